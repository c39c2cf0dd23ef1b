// Fixes, tried first: each idea runs on a copy of the cluster, and only those that work are offered.
import type { Breathe } from '../../engine/driver.ts';
import { quote } from '../../kubectl/shell/syntax.ts';
import type { Simulation } from '../simulation.ts';
import { ideasFor } from './ideas.ts';
import type { Problem } from './problem.ts';
import type { Proposal } from './proposal.ts';
import { type Outcome, tryOn } from './trial.ts';

export { type Problem, problemOf } from './problem.ts';

const MAX_FIXES = 6;
const MAX_TRIALS = 32;

export interface Fix extends Omit<Proposal, 'commands'>, Outcome {
  /** What to type. */
  line: string;
}

/** `passing`: the problem goes away by itself. */
export type Ending = 'passing' | 'tried-all';

async function* search(base: Simulation, problem: Problem): AsyncGenerator<Fix, Ending> {
  if (await tryOn(base.fork(), problem)) return 'passing';
  let [found, tried] = [0, 0];
  for (const idea of ideasFor(base, problem)) {
    for (const proposal of idea) {
      if (found === MAX_FIXES || tried++ === MAX_TRIALS) return 'tried-all';
      const outcome = await tryOn(base.fork(), problem, proposal);
      if (!outcome) continue;
      const { commands, ...words } = proposal;
      found++;
      yield { ...words, ...outcome, line: commands.map((argv) => quote(['kubectl', ...argv])).join(' && ') };
      break;
    }
  }
  return 'tried-all';
}

/**
 * Yields each fix as it is found. All trials start from the cluster as it is at this call, and none touches it.
 * `breathe` may throw, to call the search off.
 */
export function findFixes(simulation: Simulation, problem: Problem, breathe?: Breathe): AsyncGenerator<Fix, Ending> {
  return search(simulation.fork({ breathe }), problem);
}
