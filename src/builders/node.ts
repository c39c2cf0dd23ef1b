import type { core, Node, ResourceList } from '../kube/types.ts';
import { canonicalResources, DEFAULT_TIMESTAMP, ObjectBuilder } from './builder.ts';

const DEFAULT_POD_CAPACITY = '32';

export class NodeBuilder extends ObjectBuilder<Node> {
  /** Replaces capacity and allocatable alike. There is room for 32 pods unless `pods` is given. */
  capacity(resources: ResourceList): this {
    const capacity = { pods: DEFAULT_POD_CAPACITY, ...canonicalResources(resources) };
    return this.set(this.draft.status, { capacity, allocatable: capacity });
  }

  /** Replaces all conditions by this one. */
  condition(type: string, status: string, message: string, reason: string): this {
    const times = { lastHeartbeatTime: DEFAULT_TIMESTAMP, lastTransitionTime: DEFAULT_TIMESTAMP };
    return this.set(this.draft.status, { conditions: [{ type, status, message, reason, ...times }] });
  }

  /** The images that the node already has, each with its size in bytes. */
  images(sizes: Record<string, number>): this {
    const images = Object.entries(sizes).map(([name, sizeBytes]) => ({ names: [name], sizeBytes }));
    return this.set(this.draft.status, { images });
  }

  taints(taints: core.ITaint[]): this {
    return this.set(this.draft.spec, { taints });
  }

  unschedulable(unschedulable: boolean): this {
    return this.set(this.draft.spec, { unschedulable });
  }
}

/** A node with room for 32 pods, and no CPU, memory, labels or conditions. */
export function makeNode(): NodeBuilder {
  return new NodeBuilder({ apiVersion: 'v1', kind: 'Node', metadata: { name: '' }, spec: {}, status: {} }).capacity({});
}
