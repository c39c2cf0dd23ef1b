// ReplicaSets and ReplicationControllers, which differ only in how they write their selector.
import { omitEmpty } from '../../base/json.ts';
import { conditionOf, controllerOf, isTerminating } from '../../kube/meta.ts';
import { isActive } from '../../kube/pod.ts';
import { hasLabels } from '../../kube/selectors.ts';
import type { Condition, Pod, ReplicaSet, ReplicationController } from '../../kube/types.ts';
import type { Controller, Result } from '../controller.ts';
import type { Api, Context } from '../server/api.ts';
import type { ApiError } from '../server/errors.ts';
import { controlledBy } from '../server/indexes.ts';
import { allowance, burstFor } from './workload/limits.ts';
import { scaleDownOrder } from './workload/order.ts';
import { claim, watchOwned } from './workload/ownership.ts';
import { paced } from './workload/pacing.ts';
import { attempt, changesCounts, createPod, deletePod, podFrom, readinessOf, revisitAt } from './workload/pods.ts';

type Replicator = ReplicaSet | ReplicationController;

/** The pods of every ReplicaSet with the same owner. One that stands alone has none, as in Kubernetes. */
function relatedPods(api: Api, set: Replicator): Pod[] {
  const uid = controllerOf(set)?.uid;
  if (!uid) return [];
  return controlledBy(api, set.kind, { ...set, metadata: { name: '', uid } })
    .flatMap((sibling) => controlledBy(api, 'Pod', sibling))
    .filter(isActive);
}

function resize({ api, clock }: Context, set: Replicator, pods: Pod[], wanted: number): void {
  if (pods.length < wanted) {
    const { count, refusal } = allowance(pods, wanted - pods.length);
    const draft = podFrom(set, set.spec.template);
    for (let i = 0; i < count; i++) {
      createPod(api, set, draft, `it had ${pods.length + i} of ${wanted} replicas`, refusal);
    }
  } else if (pods.length > wanted) {
    const ranked = wanted === 0 ? pods : pods.toSorted(scaleDownOrder(relatedPods(api, set), clock.now()));
    ranked.slice(0, Math.min(pods.length - wanted, burstFor(pods.length))).forEach((pod, i) => {
      deletePod(api, set, pod, `it wants ${wanted} replicas and had ${pods.length - i}`);
    });
  }
}

/** The first failure stays for as long as there is any, so that retries write nothing. */
function conditionsOf(set: Replicator, error: ApiError | undefined, reason: string, timestamp: string): Condition[] {
  const conditions: Condition[] = set.status.conditions ?? [];
  if (!error) return conditions.filter(({ type }) => type !== 'ReplicaFailure');
  if (conditionOf(set, 'ReplicaFailure')) return conditions;
  const { message } = error;
  return [...conditions, { type: 'ReplicaFailure', status: 'True', reason, message, lastTransitionTime: timestamp }];
}

function reconcile(set: Replicator, context: Context): Result | undefined {
  const { api, clock } = context;
  const { replicas: wanted = 1, minReadySeconds, template } = set.spec;
  const found = claim(api, 'Pod', set, isActive).filter(isActive);
  const mustResize = found.length !== wanted && !isTerminating(set);
  const error = mustResize ? attempt(() => resize(context, set, found, wanted)) : undefined;

  const pods = mustResize ? controlledBy(api, 'Pod', set).filter(isActive) : found;
  const { ready, available, nextAt } = readinessOf(pods, minReadySeconds, clock.now());
  const details = omitEmpty({
    fullyLabeledReplicas: pods.filter(({ metadata }) => hasLabels(template.metadata?.labels, metadata.labels)).length,
    readyReplicas: ready,
    availableReplicas: available,
    observedGeneration: set.metadata.generation,
    conditions: conditionsOf(set, error, found.length < wanted ? 'FailedCreate' : 'FailedDelete', clock.timestamp()),
  });
  api.updateStatus(set, { replicas: pods.length, ...details }, { why: `${ready} of ${wanted} replicas are ready` });
  if (error) throw error;
  return revisitAt(nextAt, clock.now());
}

function controllerFor(kind: 'ReplicaSet' | 'ReplicationController', name: string): Controller {
  return {
    name,
    for: kind,
    watches: [watchOwned('Pod', kind, changesCounts)],
    reconcile(key, context) {
      const set = context.api.get(kind, key);
      return set && paced(set, context, reconcile);
    },
  };
}

export const replicaSetController = controllerFor('ReplicaSet', 'replicaset-controller');
export const replicationController = controllerFor('ReplicationController', 'replication-controller');
