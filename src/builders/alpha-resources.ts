// The shapes of `resource.k8s.io/v1alpha3`, which the device builders make, and their way into Kubernetes 1.34.
import type { core, KubeObject, Manifest, resource } from '../kube/types.ts';

export const ALPHA_RESOURCE_API = 'resource.k8s.io/v1alpha3';
const SERVED_RESOURCE_API = 'resource.k8s.io/v1';

export interface AlphaAllocation {
  devices?: resource.IDeviceAllocationResult;
  nodeSelector?: core.INodeSelector;
  controller?: string;
}

export interface AlphaResourceClaim extends KubeObject {
  spec: {
    /** The driver that allocates the claim. Without one the scheduler does. */
    controller?: string;
    devices: Omit<resource.IDeviceClaim, 'requests'> & {
      requests?: (resource.IExactDeviceRequest & { name: string })[];
    };
  };
  status: {
    allocation?: AlphaAllocation;
    reservedFor?: resource.IResourceClaimConsumerReference[];
    deallocationRequested?: boolean;
  };
}

export interface AlphaResourceSlice extends KubeObject {
  spec: Omit<resource.IResourceSliceSpec, 'devices'> & {
    devices?: { name: string; basic?: Pick<resource.IDevice, 'attributes'> }[];
  };
}

export interface ClaimSchedulingStatus {
  /** The claim's name in the pod's spec. */
  name: string;
  unsuitableNodes?: string[];
}

/** How the scheduler and a driver agreed on a node before Kubernetes 1.32. No cluster of 1.34 serves it. */
export interface PodSchedulingContext extends KubeObject {
  spec: { selectedNode?: string; potentialNodes?: string[] };
  status: { resourceClaims?: ClaimSchedulingStatus[] };
}

function servedClaim({ spec, status }: Partial<AlphaResourceClaim>): Pick<KubeObject, 'spec' | 'status'> {
  const requests = spec?.devices?.requests?.map(({ name, ...exactly }) => ({ name, exactly }));
  const allocation = status?.allocation && {
    devices: status.allocation.devices,
    nodeSelector: status.allocation.nodeSelector,
  };
  return {
    spec: { devices: { ...spec?.devices, requests } },
    status: { allocation, reservedFor: status?.reservedFor },
  };
}

function servedSlice({ spec }: AlphaResourceSlice): Pick<KubeObject, 'spec'> {
  // A pool of no slices would count as incomplete, and none of its devices would be handed out.
  const pool = { ...spec.pool, resourceSliceCount: Math.max(spec.pool?.resourceSliceCount ?? 0, 1) };
  return { spec: { ...spec, pool, devices: spec.devices?.map(({ name, basic }) => ({ name, ...basic })) } };
}

/** A v1alpha3 claim or slice as `resource.k8s.io/v1`, without the fields that are gone. Anything else is unchanged. */
export function toServedVersion<T extends Manifest>(object: T): T {
  if (object.apiVersion !== ALPHA_RESOURCE_API || !object.spec) return object;
  const served = { ...object, apiVersion: SERVED_RESOURCE_API };
  if (object.kind === 'ResourceClaim') return { ...served, ...servedClaim(object as Manifest as AlphaResourceClaim) };
  if (object.kind === 'ResourceSlice') return { ...served, ...servedSlice(object as Manifest as AlphaResourceSlice) };
  return object;
}
