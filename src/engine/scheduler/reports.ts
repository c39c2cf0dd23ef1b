// The scheduler's writes: bindings, conditions, evictions, and the events that go with them.
import { equal } from '../../base/json.ts';
import { conditionOf, isTerminating, keyOf, withCondition } from '../../kube/meta.ts';
import type { Pod } from '../../kube/types.ts';
import type { Context, Reasoning } from '../server/api.ts';
import { cacheOf } from './cache/cache.ts';
import { priorityOf } from './cache/node-info.ts';
import { DEFAULT_SCHEDULER } from './config/types.ts';
import type { BindingFacts } from './facts.ts';
import { type Candidate, PREEMPTED_REASON } from './preemption.ts';

export function bindPod(key: string, pod: Pod, facts: BindingFacts, { api }: Context): void {
  const { node, feasible, score } = facts;
  const why =
    pod.status.nominatedNodeName === node
      ? `preemption had made room on ${node}`
      : score === undefined
        ? `${node} was the only node that could take it`
        : `no node of the ${feasible} that it compared scored higher than ${node}`;
  api.event(api.bind(pod, node, { why, facts }), 'Normal', 'Scheduled', `Successfully assigned ${key} to ${node}`);
}

export interface Failure extends Reasoning {
  reason: 'Unschedulable' | 'SchedulerError' | 'SchedulingGated';
  message: string;
  /** The node that the pod is nominated to from now on. */
  nominated: string | undefined;
}

/** Sets the pod's PodScheduled condition. Returns whether that changed anything. */
export function markUnscheduled(pod: Pod, failure: Failure, { api, clock }: Context): boolean {
  const { reason, message, nominated, why, facts } = failure;
  const { nominatedNodeName, ...status } = pod.status;
  const present = conditionOf(pod, 'PodScheduled');
  if (equal([present?.reason, present?.message, nominatedNodeName], [reason, message, nominated])) return false;
  const condition = { type: 'PodScheduled', status: 'False', reason, message };
  const observed = reason !== 'SchedulingGated' && { observedGeneration: pod.metadata.generation };
  const conditions = withCondition(status.conditions, { ...condition, ...observed }, clock.timestamp());
  api.updateStatus(pod, { ...status, conditions, ...(nominated && { nominatedNodeName: nominated }) }, { why, facts });
  return true;
}

export function reportFailure(pod: Pod, failure: Failure & { why: string }, context: Context): void {
  if (!markUnscheduled(pod, failure, context)) context.api.note(pod, failure.why, failure.facts);
  context.api.event(pod, 'Warning', 'FailedScheduling', failure.message);
}

/** Deletes the victims, and clears the nominations of pods of lower priority to that node. */
export function evictVictims(pod: Pod, { node, victims }: Candidate, context: Context): void {
  const { api, clock } = context;
  const message = `${pod.spec.schedulerName ?? DEFAULT_SCHEDULER}: preempting to accommodate a higher priority pod`;
  for (const { key, priority } of victims) {
    const victim = api.get('Pod', key);
    if (!victim || isTerminating(victim)) continue;
    const why = `${keyOf(pod)} needs its room on ${node.name}, and has priority ${priorityOf(pod)} against ${priority}`;
    const target = { type: 'DisruptionTarget', status: 'True', reason: PREEMPTED_REASON, message };
    const observed = { ...target, observedGeneration: victim.metadata.generation };
    const conditions = withCondition(victim.status.conditions, observed, clock.timestamp());
    api.updateStatus(victim, { ...victim.status, conditions }, { why });
    api.delete('Pod', key, { why });
    api.event(victim, 'Normal', 'Preempted', `Preempted by pod ${pod.metadata.uid} on node ${node.name}`);
  }
  for (const { pod: other, priority } of cacheOf(context).nominatedTo(node)) {
    if (priority >= priorityOf(pod)) continue;
    const { nominatedNodeName, ...status } = other.status;
    api.updateStatus(other, status, { why: `${node.name} is now promised to ${keyOf(pod)}, which outranks it` });
  }
}
