// Making, removing and judging the pods of a workload.
import { fromTimestamp, SECOND } from '../../../base/time.ts';
import { conditionOf, controllerReference, isTerminating, keyOf } from '../../../kube/meta.ts';
import type { KubeObject, Manifest, ObjectMeta, Pod, PodSpec, PodTemplate } from '../../../kube/types.ts';
import type { Result } from '../../controller.ts';
import type { Api } from '../../server/api.ts';
import { type ApiError, isApiError } from '../../server/errors.ts';
import { requireClusterRoom } from './limits.ts';

export type PodDraft = Manifest & { metadata: Partial<ObjectMeta>; spec: PodSpec };

export function podFrom(
  owner: KubeObject,
  { metadata: { labels, annotations, finalizers } = {}, spec }: PodTemplate,
): PodDraft {
  const { name, namespace } = owner.metadata;
  const ownerReferences = [controllerReference(owner)];
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { generateName: `${name}-`, namespace, labels, annotations, finalizers, ownerReferences },
    spec,
  };
}

/** Runs some writes, and returns the refusal that stopped them, so that a status can be written before it is thrown. */
export function attempt(writes: () => void): ApiError | undefined {
  try {
    writes();
    return undefined;
  } catch (error) {
    if (isApiError(error)) return error;
    throw error;
  }
}

export function isInDoomedNamespace(api: Api, { metadata }: KubeObject): boolean {
  const namespace = api.get('Namespace', metadata.namespace ?? '');
  return namespace !== undefined && isTerminating(namespace);
}

/** Creates a pod and reports the outcome in an event. A `refusal` stands in for the API server's answer. */
export function createPod(api: Api, owner: KubeObject, draft: PodDraft, why: string, refusal?: ApiError): void {
  if (isInDoomedNamespace(api, owner)) return;
  const error =
    refusal ??
    attempt(() => {
      requireClusterRoom(api);
      api.event(owner, 'Normal', 'SuccessfulCreate', `Created pod: ${api.create(draft, { why }).metadata.name}`);
    });
  if (!error) return;
  api.event(owner, 'Warning', 'FailedCreate', `Error creating: ${error.message}`);
  throw error;
}

export function deletePod(api: Api, owner: KubeObject, pod: Pod, why: string): void {
  const error = attempt(() => api.delete('Pod', keyOf(pod), { why }));
  if (!error) return api.event(owner, 'Normal', 'SuccessfulDelete', `Deleted pod: ${pod.metadata.name}`);
  api.event(owner, 'Warning', 'FailedDelete', `Error deleting: ${error.message}`);
  throw error;
}

/** When a pod counts as available, having been ready for `minReadySeconds`. `Infinity` while it is not ready. */
export function availableAt(pod: Pod, minReadySeconds = 0): number {
  const since = readySince(pod);
  if (since === undefined) return Infinity;
  if (minReadySeconds === 0) return -Infinity;
  return (fromTimestamp(since) ?? Infinity) + minReadySeconds * SECOND;
}

/** Whether a change matters to a workload that only counts its pods. A binding does not, nor do most of a kubelet's reports. */
export function changesCounts(before: Pod, after: Pod): boolean {
  return (
    after.spec.nodeName === undefined ||
    before.status.phase !== after.status.phase ||
    isTerminating(before) !== isTerminating(after) ||
    readySince(before) !== readySince(after)
  );
}

/** Nothing for a pod that is not ready, and empty for a ready one that does not say since when. */
export function readySince(pod: Pod): string | undefined {
  const ready = conditionOf(pod, 'Ready');
  return ready?.status === 'True' ? (ready.lastTransitionTime ?? '') : undefined;
}

export interface Readiness {
  ready: number;
  available: number;
  /** When the next of the ready pods turns available. */
  nextAt: number;
}

export function readinessOf(pods: readonly Pod[], minReadySeconds: number | undefined, now: number): Readiness {
  const readiness = { ready: 0, available: 0, nextAt: Infinity };
  for (const pod of pods) {
    const at = availableAt(pod, minReadySeconds);
    if (at === Infinity) continue;
    readiness.ready++;
    if (at <= now) readiness.available++;
    else readiness.nextAt = Math.min(readiness.nextAt, at);
  }
  return readiness;
}

/** Asks for a visit at a time, unless that is never. */
export function revisitAt(time: number, now: number): Result | undefined {
  return time === Infinity ? undefined : { requeueAfterMs: time - now };
}
