// Choosing which pods of lower priority must go, so that a pod that fits nowhere fits somewhere.
import { compareStrings, memoize } from '../../base/json.ts';
import { sumOf } from '../../base/numbers.ts';
import { fromTimestamp } from '../../base/time.ts';
import { conditionOf, isTerminating } from '../../kube/meta.ts';
import { isEmptySelector, matchesSelector } from '../../kube/selectors.ts';
import type { Pod, PodDisruptionBudget } from '../../kube/types.ts';
import type { Reader } from '../server/api.ts';
import { type NodeInfo, type PodInfo, priorityOf } from './cache/node-info.ts';
import { NodeResults } from './cache/node-results.ts';
import { type NodeOrder, nodeOrderOf } from './node-order.ts';
import type { Plan, Rejection, Rejections } from './plan.ts';

export const PREEMPTED_REASON = 'PreemptionByScheduler';
const NOT_HELPFUL = ['Preemption is not helpful for scheduling'];
const NO_VICTIMS = ['No preemption victims found for incoming pod'];
/** Sorts after every timestamp: a pod that has not started is the youngest. */
const NOT_STARTED = '~';

export interface Candidate {
  readonly node: NodeInfo;
  /** The most important first. */
  readonly victims: readonly PodInfo[];
  /** The victims whose eviction violates a disruption budget, each with that budget's name. */
  readonly overdrawn: ReadonlyMap<PodInfo, string>;
  /** One number for each of the criteria. Lower is better. */
  readonly harm: readonly number[];
}

/** Some reasons, and how many nodes gave them. */
export interface RefusedNodes {
  reasons: readonly string[];
  nodes: number;
}

export type Criterion = 'budgets' | 'top-priority' | 'priority-sum' | 'victim-count' | 'start-time';

export type Preemption =
  | { outcome: 'never' }
  /** Its victims on its nominated node are still terminating. */
  | { outcome: 'waiting'; node: string; leaving: readonly PodInfo[] }
  /** With the nodes' reasons, and counts of the nodes where it was out of the question. */
  | { outcome: 'useless'; reasons: RefusedNodes[]; unresolvable: number; withoutVictims: number }
  /** `decidedBy` is what set the node apart from the runner-up, if anything did. */
  | { outcome: 'found'; chosen: Candidate; candidates: number; decidedBy: Criterion | undefined };

const isUnresolvable = (rejection: Rejection | undefined): boolean => rejection?.refusal.unresolvable === true;

function byImportance(a: PodInfo, b: PodInfo): number {
  return (
    b.priority - a.priority ||
    compareStrings(a.startTime ?? NOT_STARTED, b.startTime ?? NOT_STARTED) ||
    compareStrings(a.key, b.key)
  );
}

/** In order of precedence. */
const CRITERIA: readonly Criterion[] = ['budgets', 'top-priority', 'priority-sum', 'victim-count', 'start-time'];

function harmOf(victims: readonly PodInfo[], violations: number): number[] {
  const top = victims[0];
  const prioritySum = sumOf(victims, ({ priority }) => priority + 2 ** 31);
  return [violations, top.priority, prioritySum, victims.length, -(fromTimestamp(top.startTime) ?? Infinity)];
}

/** The index of the first criterion that tells two candidates apart, or -1. */
function firstDifference(a: Candidate, b: Candidate): number {
  for (let i = 0; i < CRITERIA.length; i++) if (a.harm[i] !== b.harm[i]) return i;
  return -1;
}

function protects({ spec: { selector }, status }: PodDisruptionBudget, { metadata }: Pod): boolean {
  if (!selector || isEmptySelector(selector) || Object.keys(metadata.labels ?? {}).length === 0) return false;
  return matchesSelector(selector, metadata.labels) && !Object.hasOwn(status.disruptedPods ?? {}, metadata.name);
}

/** Those of the pods that would violate a budget if all were evicted in this order. */
function budgetViolations(pods: readonly PodInfo[], api: Reader): Map<PodInfo, string> {
  const found = new Map<PodInfo, string>();
  if (api.count('PodDisruptionBudget') === 0) return found;
  const left = new Map<PodDisruptionBudget, number>();
  for (const info of pods) {
    for (const budget of api.list('PodDisruptionBudget', info.pod.metadata.namespace)) {
      if (!protects(budget, info.pod)) continue;
      const allowed = (left.get(budget) ?? budget.status.disruptionsAllowed ?? 0) - 1;
      left.set(budget, allowed);
      if (allowed < 0) found.set(info, budget.metadata.name);
    }
  }
  return found;
}

/** Takes all pods of lower priority off a node and puts back as many as can stay. Returns reasons if that is no use. */
function selectVictims(plan: Plan, node: NodeInfo, podKey?: string): Candidate | readonly string[] {
  const lower = node.pods.filter(({ priority }) => priority < plan.priority).sort(byImportance);
  if (lower.length === 0) return NO_VICTIMS;
  const remaining = node.modified(lower, []);
  const rejection = plan.rejectionOf(remaining, podKey);
  if (rejection) return rejection.refusal.reasons;

  const overdrawn = budgetViolations(lower, plan.scheduling.api);
  const victims: PodInfo[] = [];
  const fits = (trial: NodeInfo): boolean => !plan.rejectionOf(trial, podKey);
  for (const info of [...overdrawn.keys(), ...lower.filter((other) => !overdrawn.has(other))]) {
    if (remaining.tryWith(info, fits)) overdrawn.delete(info);
    else victims.push(info);
  }
  victims.sort(byImportance);
  return victims.length > 0 ? { node, victims, overdrawn, harm: harmOf(victims, overdrawn.size) } : NO_VICTIMS;
}

/** Replicas find the same victims on a node, until that node or a disruption budget changes. */
const sharedVictimsOf = memoize((plan: Plan) =>
  memoize(
    (_budgets: readonly PodDisruptionBudget[]) => new NodeResults(plan.layout, (node) => selectVictims(plan, node)),
  ),
);

/**
 * Tries nodes until there are `enough` candidates, one of which violates no budget. `refused` are the nodes on which the
 * pod does not fit even without any pod of lower priority.
 */
function findCandidates(
  plan: Plan,
  pod: Pod,
  rejections: Rejections,
  seed: number,
  enough: number,
): { candidates: Candidate[]; refused: RefusedNodes[] } {
  const shared = sharedVictimsOf(plan)(plan.scheduling.api.list('PodDisruptionBudget'));
  const victims = plan.resultsFor(pod, shared, (node, key) => selectVictims(plan, node, key));
  const candidates: Candidate[] = [];
  const refused: RefusedNodes[] = [];
  let sparesBudgets = false;
  for (const index of nodeOrderOf(plan.layout).from(seed)) {
    if (isUnresolvable(rejections.at(index))) continue;
    const result = victims.at(index);
    if ('victims' in result) {
      candidates.push(result);
      sparesBudgets ||= result.overdrawn.size === 0;
    } else if (result !== NO_VICTIMS) {
      refused.push({ reasons: result, nodes: 1 });
    }
    if (sparesBudgets && candidates.length >= enough) break;
  }
  return { candidates, refused };
}

/** The two candidates that do the least harm. A tie goes to the highest draw. */
function leastHarmful(
  candidates: readonly Candidate[],
  order: NodeOrder,
  seed: number,
): { chosen?: Candidate; runnerUp?: Candidate } {
  const isBetter = (a: Candidate, b: Candidate | undefined): boolean => {
    if (!b) return true;
    const i = firstDifference(a, b);
    return i < 0 ? order.draw(a.node.index, seed) > order.draw(b.node.index, seed) : a.harm[i] < b.harm[i];
  };
  let chosen: Candidate | undefined;
  let runnerUp: Candidate | undefined;
  for (const candidate of candidates) {
    if (!isBetter(candidate, runnerUp)) continue;
    if (isBetter(candidate, chosen)) [chosen, runnerUp] = [candidate, chosen];
    else runnerUp = candidate;
  }
  return { chosen, runnerUp };
}

function awaitedVictims(pod: Pod, { node, refusal }: Rejection): PodInfo[] {
  if (refusal.unresolvable) return [];
  return node.pods.filter(({ pod: other, priority }) => {
    const { status, reason } = conditionOf(other, 'DisruptionTarget') ?? {};
    return isTerminating(other) && priority < priorityOf(pod) && status === 'True' && reason === PREEMPTED_REASON;
  });
}

/** For a pod that every node refuses. `seed` picks the sample, and breaks ties. */
export function preempt(plan: Plan, pod: Pod, rejections: Rejections, seed: number): Preemption {
  if (pod.spec.preemptionPolicy === 'Never') return { outcome: 'never' };
  const { cache, args } = plan.scheduling;
  const nominated = cache.node(pod.status.nominatedNodeName ?? '');
  const rejection = nominated && rejections.at(nominated.index);
  const leaving = rejection ? awaitedVictims(pod, rejection) : [];
  if (nominated && leaving.length > 0) return { outcome: 'waiting', node: nominated.name, leaving };

  const unresolvable = rejections.countBy(isUnresolvable).get(true) ?? 0;
  const resolvable = plan.layout.nodes.length - unresolvable;
  const { minCandidateNodesPercentage = 10, minCandidateNodesAbsolute = 100 } = args.DefaultPreemption ?? {};
  const enough = Math.max(Math.floor((resolvable * minCandidateNodesPercentage) / 100), minCandidateNodesAbsolute);
  const { candidates, refused } = cache.hasPodBelow(plan.priority)
    ? findCandidates(plan, pod, rejections, seed, enough)
    : { candidates: [], refused: [] };

  const { chosen, runnerUp } = leastHarmful(candidates, nodeOrderOf(plan.layout), seed);
  if (!chosen) {
    const withoutVictims = resolvable - refused.length;
    const reasons = [
      ...refused,
      { reasons: NOT_HELPFUL, nodes: unresolvable },
      { reasons: NO_VICTIMS, nodes: withoutVictims },
    ];
    return { outcome: 'useless', reasons, unresolvable, withoutVictims };
  }
  const decidedBy = runnerUp && (CRITERIA[firstDifference(chosen, runnerUp)] as Criterion | undefined);
  return { outcome: 'found', chosen, candidates: candidates.length, decidedBy };
}
