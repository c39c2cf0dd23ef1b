import { omitEmpty } from '../../../base/json.ts';
import { sumOf } from '../../../base/numbers.ts';
import { controllerOf, isTerminating, keyFor } from '../../../kube/meta.ts';
import type { StatefulSet } from '../../../kube/types.ts';
import { type Controller, type Result, watch } from '../../controller.ts';
import type { Context } from '../../server/api.ts';
import { History } from '../workload/history.ts';
import { adopt, release, selects, watchOwned } from '../workload/ownership.ts';
import { paced } from '../workload/pacing.ts';
import { attempt, changesCounts, type Readiness, readinessOf, revisitAt } from '../workload/pods.ts';
import { revisionLabelOf } from '../workload/provenance.ts';
import { ordinalOf } from './identity.ts';
import { type Members, membersOf } from './members.ts';
import { type Revisions, revisionsOf } from './revisions.ts';
import { advance, isOrdered } from './steps.ts';

/** A pod is not created again while a claim that its predecessor owned still exists, so that claim's removal wakes the set. */
const claimRemovals = watch('PersistentVolumeClaim', ({ before, after }) => {
  const owner = before && !after ? controllerOf(before) : undefined;
  return owner?.kind === 'Pod' ? [keyFor(before?.metadata.namespace, owner.name.replace(/-\d+$/, ''))] : undefined;
});

interface PodCounts extends Readiness {
  total: number;
  /** How many pods that are not terminating run a revision. */
  countAt(revision: string): number;
  isInUse(revision: string): boolean;
}

function countPods(set: StatefulSet, members: Members, now: number): PodCounts {
  const unsettled = members.unsettled().map(({ pod }) => pod);
  const settled = sumOf([...members.settled.values()], ({ size }) => size);
  const { ready, available, nextAt } = readinessOf(unsettled, set.spec.minReadySeconds, now);
  return {
    total: settled + unsettled.length,
    ready: settled + ready,
    available: settled + available,
    nextAt,
    countAt: (name) =>
      (members.settled.get(name)?.size ?? 0) +
      unsettled.filter((pod) => !isTerminating(pod) && revisionLabelOf(pod) === name).length,
    isInUse: (name) => members.settled.has(name) || unsettled.some((pod) => revisionLabelOf(pod) === name),
  };
}

function statusOf(
  set: StatefulSet,
  { total, ready, available, countAt }: PodCounts,
  { current, update }: Revisions,
): StatefulSet['status'] {
  const updated = countAt(update.name);
  const isRolledOut =
    set.spec.updateStrategy?.type !== 'OnDelete' &&
    [total, updated, ready].every((count) => count === set.spec.replicas);
  const currentRevision = isRolledOut ? update.name : current.name;
  return {
    replicas: total,
    availableReplicas: available,
    ...omitEmpty({
      observedGeneration: set.metadata.generation,
      readyReplicas: ready,
      currentReplicas: countAt(currentRevision),
      updatedReplicas: updated,
      currentRevision,
      updateRevision: update.name,
      conditions: set.status.conditions,
    }),
  };
}

function reconcile(set: StatefulSet, context: Context): Result | undefined {
  const { api, clock } = context;
  const now = clock.now();
  const members = membersOf(set, context);
  if (!isTerminating(set)) {
    for (const { pod } of members.unsettled()) if (!selects(set, pod)) release(api, set, pod);
    adopt(api, 'Pod', set, (pod) => ordinalOf(set, pod) !== undefined);
  }
  const history = new History(api, set);
  const revisions = revisionsOf(api, history, set);
  const pass = { api, now, set, members, unsettled: members.unsettled(), ...revisions };
  const error = isTerminating(set) ? undefined : attempt(() => advance(pass));

  const counts = countPods(set, members, now);
  const status = { ...statusOf(set, counts, revisions), collisionCount: history.collisionCount };
  api.updateStatus(set, status, { why: `${counts.ready} of ${set.spec.replicas} replicas are ready` });
  history.prune(
    ({ metadata: { name } }) =>
      name === status.currentRevision || name === status.updateRevision || counts.isInUse(name),
  );
  if (error) throw error;
  return revisitAt(counts.nextAt, now);
}

export const statefulSetController: Controller = {
  name: 'statefulset-controller',
  for: 'StatefulSet',
  watches: [watchOwned('Pod', 'StatefulSet', changesCounts), claimRemovals],
  reconcile(key, context) {
    const set = context.api.get('StatefulSet', key);
    // An ordered set changes one pod at a time, so it needs no pacing.
    return set && (isOrdered(set) ? reconcile(set, context) : paced(set, context, reconcile));
  },
};
