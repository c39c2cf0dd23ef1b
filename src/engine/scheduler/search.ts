// Finding a pod's node: the best of a sample, as kube-scheduler takes one.
import { memoize } from '../../base/json.ts';
import { keyOf } from '../../kube/meta.ts';
import type { Pod } from '../../kube/types.ts';
import type { NodeInfo } from './cache/node-info.ts';
import type { BindingFacts } from './facts.ts';
import { nodeOrderOf } from './node-order.ts';
import type { Plan } from './plan.ts';

const MIN_SAMPLE = 100;
const MIN_PERCENTAGE = 5;
/** How many different draws there are. */
const DRAWS = 2 ** 32;

/** How many feasible nodes are enough to choose from. */
export function sampleSize(nodes: number, percentage: number): number {
  if (nodes < MIN_SAMPLE) return nodes;
  const share = percentage || Math.max(MIN_PERCENTAGE, 50 - Math.floor(nodes / 125));
  return Math.max(MIN_SAMPLE, Math.floor((nodes * share) / 100));
}

/** Every search uses the same arrays, so that placing a pod allocates nothing for each node. */
const buffersOf = memoize(({ length }: readonly NodeInfo[]) => ({
  feasible: new Int32Array(length),
  totals: new Float64Array(length),
  scores: new Float64Array(length),
}));

/** The node with the highest total. A tie goes to the highest draw. */
function highestScoring(plan: Plan, candidates: Int32Array, seed: number): { index: number; score: number } {
  const { totals, scores } = buffersOf(plan.layout.nodes);
  plan.totalScores(candidates, totals, scores);
  const order = nodeOrderOf(plan.layout);
  let best = 0;
  let highest = -Infinity;
  for (let i = 0, { length } = candidates; i < length; i++) {
    if (totals[i] < totals[best]) continue;
    const merit = totals[i] * DRAWS + order.draw(candidates[i], seed);
    if (merit <= highest) continue;
    best = i;
    highest = merit;
  }
  return { index: candidates[best], score: totals[best] };
}

/** The best of the nodes with these names or, given none, of a sample. */
function bestOf(plan: Plan, pod: Pod, seed: number, names?: Iterable<string>): BindingFacts | undefined {
  const { layout, scheduling, profile } = plan;
  const { feasible } = buffersOf(layout.nodes);
  const order = names
    ? Int32Array.from([...names].flatMap((name) => scheduling.cache.node(name)?.index ?? []))
    : nodeOrderOf(layout).from(seed);
  const wanted = names ? Infinity : sampleSize(layout.nodes.length, profile.percentageOfNodesToScore);
  const { found, examined } = plan.search(keyOf(pod), order, feasible.subarray(0, wanted));
  if (found.length === 0) return undefined;
  // As in kube-scheduler, a single feasible node is not scored.
  const { index, score } = found.length > 1 ? highestScoring(plan, found, seed) : { index: found[0], score: undefined };
  return { node: layout.nodes[index].name, feasible: found.length, examined, score };
}

/** The pod's nominated node if it fits there, or else the best node of a sample. */
export function findNode(plan: Plan, pod: Pod, seed: number): BindingFacts | undefined {
  const { nominatedNodeName } = pod.status;
  return (
    (nominatedNodeName && bestOf(plan, pod, seed, [nominatedNodeName])) ||
    bestOf(plan, pod, seed, plan.shortlist?.names)
  );
}
