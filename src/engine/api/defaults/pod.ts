// What the server fills in for a pod, but not for a template.
import { own } from '../../../kube/json.ts';
import { allContainers, isSidecar } from '../../../kube/pod.ts';
import { addQuantities, compareQuantities } from '../../../kube/quantity.ts';
import type { Pod, PodSpec, Quantity } from '../../../kube/types.ts';
import { defaultPodSpec, requestLimits } from './pod-spec.ts';

const COMPUTE_RESOURCES = ['cpu', 'memory'] as const;

/** The most that the containers ask for at any one time, or `undefined` if none asks. */
export function containerRequest(spec: PodSpec, resource: string): Quantity | undefined {
  if (!allContainers(spec).some(({ resources }) => own(resources?.requests, resource) !== undefined)) return undefined;
  let sidecars: Quantity = '0';
  let peak: Quantity = '0';
  for (const container of spec.initContainers ?? []) {
    const total = addQuantities(sidecars, own(container.resources?.requests, resource) ?? '0');
    if (isSidecar(container)) sidecars = total;
    if (compareQuantities(total, peak) > 0) peak = total;
  }
  const running = spec.containers.reduce<Quantity>(
    (sum, { resources }) => addQuantities(sum, own(resources?.requests, resource) ?? '0'),
    sidecars,
  );
  return compareQuantities(peak, running) > 0 ? peak : running;
}

export function defaultPod({ spec }: Pod): void {
  defaultPodSpec(spec);
  spec.enableServiceLinks ??= true;
  if ((spec.terminationGracePeriodSeconds ?? 0) < 0) spec.terminationGracePeriodSeconds = 1;
  for (const { resources, ports } of allContainers(spec)) {
    requestLimits(resources);
    if (spec.hostNetwork) for (const port of ports ?? []) port.hostPort ??= port.containerPort;
  }
  if (!spec.resources?.limits) return;
  for (const resource of COMPUTE_RESOURCES) {
    const request = containerRequest(spec, resource);
    if (request !== undefined) (spec.resources.requests ??= {})[resource] ??= request;
  }
  requestLimits(spec.resources);
}

export function qosClassOf(spec: PodSpec): 'BestEffort' | 'Burstable' | 'Guaranteed' {
  const hasOwn = COMPUTE_RESOURCES.some((name) => spec.resources?.requests?.[name] ?? spec.resources?.limits?.[name]);
  let [asksForSome, isGuaranteed] = [false, true];
  for (const { resources } of hasOwn ? [spec] : allContainers(spec)) {
    for (const name of COMPUTE_RESOURCES) {
      const [request, limit] = [resources?.requests?.[name] ?? '0', resources?.limits?.[name] ?? '0'];
      if (request !== '0' || limit !== '0') asksForSome = true;
      if (limit === '0' || (request !== limit && compareQuantities(request, limit) !== 0)) isGuaranteed = false;
    }
  }
  return !asksForSome ? 'BestEffort' : isGuaranteed ? 'Guaranteed' : 'Burstable';
}
