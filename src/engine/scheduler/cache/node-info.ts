import { memoize } from '../../../base/json.ts';
import { wholeValue } from '../../../kube/quantity.ts';
import type { Node, Pod, ResourceList } from '../../../kube/types.ts';
import { Amounts, type Demand } from './demand.ts';

const NOTHING = {};
const NO_AMOUNTS = new Amounts();
/** The nodes of a pool share one list, so it is parsed once. */
const roomOf = memoize((list: ResourceList) => ({
  allocatable: Amounts.of(list),
  maxPods: wholeValue(list.pods ?? 0),
}));

/** A pod that holds a place on a node, or is nominated to one. */
export interface PodInfo {
  readonly key: string;
  readonly pod: Pod;
  readonly demand: Demand;
  /** These two are the pod's own. Preemption reads them of every pod on a node, so they are kept at hand. */
  readonly priority: number;
  readonly startTime: string | undefined;
}

export function priorityOf({ spec }: Pod): number {
  return spec.priority ?? 0;
}

/** How a modified copy differs from the real node. A pod that was taken off and put back is in both lists. */
export interface Modification {
  readonly removed: readonly PodInfo[];
  readonly added: PodInfo[];
}

/** A node, with the pods on it and their sums. */
export class NodeInfo {
  readonly name: string;
  node: Node;
  /** Its place in the layout, and in every array that is kept per node. */
  index = -1;
  pods: PodInfo[] = [];
  allocatable = NO_AMOUNTS;
  maxPods = 0;
  readonly requested = new Amounts();
  /** The same as scoring counts it, with default requests where a container has none. */
  readonly assumed = new Amounts();
  /** Set on a copy made by `modified`. The cluster's pod counts leave it out, so a filter that reads them must add it. */
  modification: Modification | undefined = undefined;

  constructor(node: Node) {
    this.name = node.metadata.name;
    this.node = node;
    this.readAllocatable();
  }

  readAllocatable(): void {
    const { status } = this.node;
    const { allocatable, maxPods } = roomOf(status?.allocatable ?? status?.capacity ?? NOTHING);
    this.allocatable = allocatable;
    this.maxPods = maxPods;
  }

  add(info: PodInfo): void {
    this.pods.push(info);
    this.count(info.demand, 1);
  }

  remove(info: PodInfo): void {
    this.pods.splice(this.pods.indexOf(info), 1);
    this.count(info.demand, -1);
  }

  copy(): NodeInfo {
    const copy = new NodeInfo(this.node);
    copy.index = this.index;
    copy.pods = this.pods.slice();
    copy.requested.add(this.requested, 1);
    copy.assumed.add(this.assumed, 1);
    return copy;
  }

  /** A copy without some pods and with others. */
  modified(removed: readonly PodInfo[], added: readonly PodInfo[]): NodeInfo {
    const copy = this.copy();
    for (const info of removed) copy.remove(info);
    for (const info of added) copy.add(info);
    const earlier = this.modification ?? { removed: [], added: [] };
    copy.modification = { removed: [...earlier.removed, ...removed], added: [...earlier.added, ...added] };
    return copy;
  }

  /** Adds a pod to a modified copy, and takes it off again unless the node is then `acceptable`. */
  tryWith(info: PodInfo, acceptable: (node: NodeInfo) => boolean): boolean {
    this.add(info);
    this.modification?.added.push(info);
    if (acceptable(this)) return true;
    this.remove(info);
    this.modification?.added.pop();
    return false;
  }

  /** How many more pods of some sort a modified copy has than the real node. */
  addedCount(counts: (pod: Pod) => boolean | number): number {
    if (!this.modification) return 0;
    const sum = (infos: readonly PodInfo[]): number => infos.reduce((total, { pod }) => total + Number(counts(pod)), 0);
    return sum(this.modification.added) - sum(this.modification.removed);
  }

  private count({ requests, assumed }: Demand, times: number): void {
    this.requested.add(requests, times);
    this.assumed.add(assumed, times);
  }
}
