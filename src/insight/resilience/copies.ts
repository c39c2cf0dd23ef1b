// Trying things on a copy of the cluster.
import type { Breathe } from '../../engine/driver.ts';
import { runLine } from '../../kubectl/shell/index.ts';
import type { Simulation } from '../simulation.ts';

export interface TrialOptions {
  /** Called every few milliseconds. It may answer a promise to let other work through, or throw to cancel. */
  breathe?: Breathe;
}

/** A copy in which the controllers have finished what they were doing, so that it is not blamed on a trial. */
export async function restingCopy(cluster: Simulation, { breathe }: TrialOptions): Promise<Simulation> {
  const copy = cluster.fork({ breathe });
  await copy.driver.finishWork();
  return copy;
}

/** Runs a line of the terminal to its end. Answers its complaint, if it fails. */
export async function perform({ engine, driver }: Simulation, line: string): Promise<string | undefined> {
  let stderr = '';
  const io = { stdin: '', out: () => undefined, err: (text: string) => (stderr += text) };
  const exitCode = await driver.complete(engine.spawn(line, runLine(line, engine, io)));
  return exitCode === 0 ? undefined : stderr.trim();
}
