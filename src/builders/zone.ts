import type { core, Labels, Node, ResourceList } from '../kube/types.ts';
import { HOSTNAME_LABEL, KUBERNETES_VERSION, REGION_LABEL, ZONE_LABEL } from '../kube/well-known.ts';
import { makeNode } from './node.ts';

const DEFAULT_CAPACITY = { cpu: '4', memory: '16Gi', 'ephemeral-storage': '100Gi', pods: '110' };

/** Equal nodes in one zone, with the labels and version that a kubelet and a cloud provider give them. */
export class ZoneBuilder {
  private zone = 'zone-a';
  private prefix?: string;
  private count = 1;
  private readonly template = makeNode()
    .capacity(DEFAULT_CAPACITY)
    .labels({ 'kubernetes.io/os': 'linux', 'kubernetes.io/arch': 'amd64' });

  name(zone: string): this {
    this.zone = zone;
    return this;
  }

  nodes(count: number): this {
    if (!Number.isInteger(count) || count < 0) throw new RangeError(`a zone cannot have ${count} nodes`);
    this.count = count;
    return this;
  }

  /** Nodes are named by this and a number from 1. By default it is the zone's name and a dash. */
  nodePrefix(prefix: string): this {
    this.prefix = prefix;
    return this;
  }

  region(region: string): this {
    return this.label(REGION_LABEL, region);
  }

  label(key: string, value: string): this {
    return this.labels({ [key]: value });
  }

  labels(labels: Labels): this {
    this.template.labels(labels);
    return this;
  }

  /** Of each node. What is not given stays at 4 CPUs, 16Gi of memory, 100Gi of disk and 110 pods. */
  capacity(resources: ResourceList): this {
    this.template.capacity({ ...DEFAULT_CAPACITY, ...resources });
    return this;
  }

  taints(taints: core.ITaint[]): this {
    this.template.taints(taints);
    return this;
  }

  obj(): Node[] {
    return Array.from({ length: this.count }, (_, index) => {
      const name = `${this.prefix ?? `${this.zone}-`}${index + 1}`;
      const node = this.template
        .name(name)
        .labels({ [HOSTNAME_LABEL]: name, [ZONE_LABEL]: this.zone })
        .obj();
      // The API server fills in the other fields, as blanks.
      node.status.nodeInfo = { kubeletVersion: KUBERNETES_VERSION } as core.INodeSystemInfo;
      return node;
    });
  }
}

export function makeZone(): ZoneBuilder {
  return new ZoneBuilder();
}
