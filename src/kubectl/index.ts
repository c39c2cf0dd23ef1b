import type { Engine } from '../engine/engine.ts';
import type { Task } from '../engine/runtime/tasks.ts';
import type { Io } from './io.ts';

/** Runs one command, and answers its exit code. */
export function* kubectl(_argv: readonly string[], _engine: Engine, io: Io): Task<number> {
  yield {};
  io.err('no commands yet\n');
  return 1;
}
