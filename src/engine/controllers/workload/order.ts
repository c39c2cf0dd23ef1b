// Which object is older, and which pod is missed least.
import { compareStrings } from '../../../base/json.ts';
import { fromTimestamp } from '../../../base/time.ts';
import { isReady, isSidecar } from '../../../kube/pod.ts';
import type { KubeObject, Pod } from '../../../kube/types.ts';
import { DELETION_COST_ANNOTATION } from '../../../kube/well-known.ts';
import { readySince } from './pods.ts';

export function oldestFirst({ metadata: a }: KubeObject, { metadata: b }: KubeObject): number {
  return compareStrings(a.creationTimestamp ?? '', b.creationTimestamp ?? '') || compareStrings(a.name, b.name);
}

function phaseRank({ status }: Pod): number {
  return status.phase === 'Running' ? 2 : status.phase === 'Unknown' ? 1 : 0;
}

function leastStartedFirst(a: Pod, b: Pod): number {
  return (
    Number(Boolean(a.spec.nodeName)) - Number(Boolean(b.spec.nodeName)) ||
    phaseRank(a) - phaseRank(b) ||
    Number(isReady(a)) - Number(isReady(b))
  );
}

function mostRestarts(statuses: Pod['status']['containerStatuses'] = []): number {
  return Math.max(0, ...statuses.map(({ restartCount }) => restartCount));
}

function sidecarRestarts({ spec, status }: Pod): number {
  const sidecars = spec.initContainers?.filter(isSidecar).map(({ name }) => name);
  return mostRestarts(status.initContainerStatuses?.filter(({ name }) => sidecars?.includes(name)));
}

function mostRestartedFirst(a: Pod, b: Pod): number {
  const restarts = mostRestarts(b.status.containerStatuses) - mostRestarts(a.status.containerStatuses);
  return restarts || sidecarRestarts(b) - sidecarRestarts(a);
}

function deletionCost({ metadata }: Pod): number {
  return Number(metadata.annotations?.[DELETION_COST_ANNOTATION]) || 0;
}

/** The order in which a Job gives up pods. */
export function leastUsefulFirst(a: Pod, b: Pod): number {
  return (
    leastStartedFirst(a, b) ||
    compareStrings(readySince(b) ?? '', readySince(a) ?? '') ||
    mostRestartedFirst(a, b) ||
    compareStrings(b.metadata.creationTimestamp ?? '', a.metadata.creationTimestamp ?? '')
  );
}

/** The order in which a ReplicaSet gives up pods. `related` are the active pods of all ReplicaSets of its owner. */
export function scaleDownOrder(related: readonly Pod[], now: number): (a: Pod, b: Pod) => number {
  const perNode = new Map<string | undefined, number>();
  for (const { spec } of related) perNode.set(spec.nodeName, (perNode.get(spec.nodeName) ?? 0) + 1);
  const neighbours = ({ spec }: Pod): number => perNode.get(spec.nodeName) ?? 0;

  // Ages count by their power of two in nanoseconds, so that among pods of about the same age the uid decides.
  const ageRank = (timestamp: string | undefined): number => {
    const age = now - (fromTimestamp(timestamp) ?? now);
    return age > 0 ? Math.floor(Math.log2(age * 1e6)) : -1;
  };
  const youngestFirst = (a: Pod, b: Pod, timeOf: (pod: Pod) => string | undefined): number => {
    if (timeOf(a) === timeOf(b)) return 0;
    return ageRank(timeOf(a)) - ageRank(timeOf(b)) || compareStrings(a.metadata.uid ?? '', b.metadata.uid ?? '');
  };

  return (a, b) =>
    leastStartedFirst(a, b) ||
    deletionCost(a) - deletionCost(b) ||
    neighbours(b) - neighbours(a) ||
    youngestFirst(a, b, readySince) ||
    mostRestartedFirst(a, b) ||
    youngestFirst(a, b, (pod) => pod.metadata.creationTimestamp);
}
