import { isConditionTrue, isTerminating } from './meta.ts';
import type { Container, Pod, PodSpec } from './types.ts';

/** Succeeded or Failed: it holds no resources, and will not run again. */
export function isFinished({ status }: Pod): boolean {
  return status.phase === 'Succeeded' || status.phase === 'Failed';
}

/** Neither finished nor on its way out: what a controller counts as a replica. */
export function isActive(pod: Pod): boolean {
  return !isFinished(pod) && !isTerminating(pod);
}

export function isReady(pod: Pod): boolean {
  return isConditionTrue(pod, 'Ready');
}

/** Whether an init container keeps running beside the others. */
export function isSidecar(container: Container): boolean {
  return container.restartPolicy === 'Always';
}

export function allContainers({ initContainers, containers }: PodSpec): Container[] {
  return initContainers ? [...initContainers, ...containers] : containers;
}
