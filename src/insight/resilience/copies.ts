// Trying things on a copy of the cluster.
import type { Breathe } from '../../engine/driver.ts';
import { HOUR, MINUTE, SECOND } from '../../kube/time.ts';
import { runLine } from '../../kubectl/shell/index.ts';
import type { Simulation } from '../simulation.ts';

/** How many engine steps the aftermath of one failure may take. Only the loss of a very large zone comes near it. */
const MAX_STEPS = 100_000;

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

/** Runs until no controller has unfinished work, for at most a simulated hour. Answers false if it had to stop early. */
export async function playOut({ engine, driver }: Simulation): Promise<boolean> {
  const [lastStep, end] = [engine.steps + MAX_STEPS, engine.clock.now() + HOUR];
  for (;;) {
    let next = Infinity;
    for (const { at, routine } of engine.agenda()) if (!routine) next = Math.min(next, at);
    if (next > end) return next === Infinity || engine.lastChangeAt < end - MINUTE;
    if (engine.steps >= lastStep) return false;
    const stop = Math.max(next, engine.clock.now()) + SECOND;
    await driver.runWhile((due) => due <= stop && engine.steps < lastStep);
  }
}

/** Runs a line of the terminal to its end. Answers its complaint, if it fails. */
export async function perform({ engine, driver }: Simulation, line: string): Promise<string | undefined> {
  let stderr = '';
  const io = { stdin: '', out: () => undefined, err: (text: string) => (stderr += text) };
  const exitCode = await driver.complete(engine.spawn(line, runLine(line, engine, io)));
  return exitCode === 0 ? undefined : stderr.trim();
}
