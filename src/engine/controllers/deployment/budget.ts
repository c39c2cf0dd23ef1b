// The arithmetic of a rollout: how far above and below its replica count a Deployment may go.
import { scaledValue } from '../../../kube/quantity.ts';
import type { Deployment, ReplicaSet } from '../../../kube/types.ts';
import { sumOf } from '../workload/amounts.ts';

export function sizeOf({ spec }: Deployment | ReplicaSet): number {
  return spec.replicas ?? 1;
}

export function availableIn({ status }: ReplicaSet): number {
  return status.availableReplicas ?? 0;
}

export function isRolling({ spec }: Deployment): boolean {
  return spec.strategy?.type !== 'Recreate';
}

function maxSurge(deployment: Deployment): number {
  if (!isRolling(deployment)) return 0;
  return scaledValue(deployment.spec.strategy?.rollingUpdate?.maxSurge, sizeOf(deployment), 'up');
}

export function maxReplicas(deployment: Deployment): number {
  return sizeOf(deployment) + maxSurge(deployment);
}

export function minAvailable(deployment: Deployment): number {
  const size = sizeOf(deployment);
  if (!isRolling(deployment)) return size;
  const unavailable = scaledValue(deployment.spec.strategy?.rollingUpdate?.maxUnavailable, size, 'down');
  // Where both amounts round to nothing, one pod may go, or the rollout could never start.
  return Math.max(0, size - (unavailable === 0 && maxSurge(deployment) === 0 ? 1 : unavailable));
}

/** How large the new ReplicaSet may be beside the old ones. */
export function roomForNew(deployment: Deployment, old: readonly ReplicaSet[], size: number): number {
  if (!isRolling(deployment)) return sizeOf(deployment);
  return Math.min(sizeOf(deployment), Math.max(size, maxReplicas(deployment) - sumOf(old, sizeOf)));
}
