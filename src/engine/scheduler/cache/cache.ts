import { changeCount } from '../../../base/groups.ts';
import { equal, getPath, memoize } from '../../../base/json.ts';
import { keyOf } from '../../../kube/meta.ts';
import { isFinished } from '../../../kube/pod.ts';
import type { KubeObject, Node, Pod } from '../../../kube/types.ts';
import { SharedMap } from '../../runtime/shared-map.ts';
import type { Change } from '../../runtime/trace.ts';
import type { Context } from '../../server/api.ts';
import { reservations } from '../reservations.ts';
import { demandOf } from './demand.ts';
import { Layout, numbered } from './layout.ts';
import { NodeInfo, type PodInfo, priorityOf } from './node-info.ts';
import { groupKeyOf, PodCounts } from './pod-counts.ts';
import { HeldTerms, termsOf } from './pod-terms.ts';

/** How many tallies are kept current. Beyond that all are dropped, and made again when asked for. */
const MAX_TALLIES = 512;
/** The kinds whose selectors give a pod its default spread constraints. */
const GROUPING_KINDS = ['Service', 'ReplicaSet', 'StatefulSet', 'ReplicationController'];
const NO_PODS: readonly PodInfo[] = [];

interface Placement extends PodInfo {
  readonly nodeName: string;
  readonly groupKey: string;
}

function placementOf(key: string, pod: Pod, nodeName: string, former?: Placement): Placement {
  const demand = former?.demand ?? demandOf(pod);
  const groupKey = former?.groupKey ?? groupKeyOf(pod.metadata);
  return { key, pod, demand, priority: priorityOf(pod), startTime: pod.status.startTime, nodeName, groupKey };
}

/** Whether two versions of a node are the same to a filter. */
export function filtersAlike(a: Node, b: Node): boolean {
  return (
    equal(a.metadata.labels, b.metadata.labels) &&
    equal(a.spec?.taints, b.spec?.taints) &&
    a.spec?.unschedulable === b.spec?.unschedulable &&
    equal(a.status?.allocatable, b.status?.allocatable)
  );
}

/** Whether two versions of a pod count the same on their node. */
export function countsAlike(a: Pod, b: Pod): boolean {
  if (a.metadata.deletionTimestamp !== b.metadata.deletionTimestamp) return false;
  if (!equal(a.metadata.labels, b.metadata.labels) || !equal(a.spec.affinity, b.spec.affinity)) return false;
  const first = demandOf(a);
  const second = demandOf(b);
  if (first === second) return true;
  const names = [...first.requests.names(), ...second.requests.names()];
  return (
    names.every((name) => first.requests.get(name) === second.requests.get(name)) &&
    first.assumed.cpu === second.assumed.cpu &&
    first.assumed.memory === second.assumed.memory &&
    equal(first.ports, second.ports)
  );
}

/** The nodes and the pods on them, as the scheduler reads them. It follows every write. */
export class Cache {
  readonly podCounts: PodCounts;
  readonly heldTerms: HeldTerms;
  /** Grows when what a plugin prepared for a pod may be out of date. Placing a pod seldom does that. */
  epoch = 0;
  /** Grows with every change that could alter a verdict on a pod without claims. */
  revision = 0;

  private readonly nodes = new Map<string, NodeInfo>();
  private readonly placements = new SharedMap<Placement>();
  /** The keys of the pods whose node does not exist, by its name. */
  private readonly onMissingNodes = new Map<string, readonly string[]>();
  /** The nominated pods by the node's name, and that name by the pod's key. */
  private readonly nominations: Map<string, readonly PodInfo[]>;
  private readonly nominatedNodes: Map<string, string>;
  private readonly nominatedWithTerms: Set<string>;
  private readonly podsByPriority: Map<number, number>;
  /** It outlasts a layout, until a node comes or goes. */
  private numberedNodes: readonly NodeInfo[] | undefined = undefined;
  private lasting: Map<string, unknown>;
  private currentLayout: Layout | undefined = undefined;

  /** Starts empty, or from an `original` that started empty and does not change any more. The two share their pods. */
  constructor(original?: Cache) {
    original?.nodes.forEach((node, name) => this.nodes.set(name, node.copy()));
    original?.placements.forkInto(this.placements);
    original?.onMissingNodes.forEach((keys, name) => this.onMissingNodes.set(name, keys));
    this.podCounts = new PodCounts(this.nodes, original?.podCounts);
    this.heldTerms = new HeldTerms(this.nodes, original?.heldTerms);
    this.lasting = original?.lasting ?? new Map();
    this.nominations = new Map(original?.nominations);
    this.nominatedNodes = new Map(original?.nominatedNodes);
    this.nominatedWithTerms = new Set(original?.nominatedWithTerms);
    this.podsByPriority = new Map(original?.podsByPriority);
  }

  get layout(): Layout {
    return (this.currentLayout ??= new Layout((this.numberedNodes ??= numbered(this.nodes.values())), this.lasting));
  }

  get hasNominations(): boolean {
    return this.nominations.size > 0;
  }

  /** Whether a nominated pod has pod affinity terms, which `heldTerms` does not count. */
  get hasNominatedTerms(): boolean {
    return this.nominatedWithTerms.size > 0;
  }

  node(name: string): NodeInfo | undefined {
    return this.nodes.get(name);
  }

  /** The node on which a pod holds a place, bound or not yet. */
  nodeOf(key: string): NodeInfo | undefined {
    return this.nodes.get(this.placements.get(key)?.nodeName ?? '');
  }

  /** The pending pods that preemption has nominated to a node. */
  nominatedTo(node: NodeInfo): readonly PodInfo[] {
    return (this.hasNominations && this.nominations.get(node.name)) || NO_PODS;
  }

  nominatedNodeOf(key: string): NodeInfo | undefined {
    return this.nominatedNodes.size > 0 ? this.nodes.get(this.nominatedNodes.get(key) ?? '') : undefined;
  }

  hasPodBelow(priority: number): boolean {
    for (const other of this.podsByPriority.keys()) if (other < priority) return true;
    return false;
  }

  /** Keeps memory bounded. Call it between pods, because it makes prepared plans out of date. */
  trim(): void {
    if (this.podCounts.size + this.heldTerms.size > MAX_TALLIES) this.forgetTallies();
  }

  /** Holds a place for a pod. One that waits for its volumes gets it before it is bound. */
  place(key: string, pod: Pod, nodeName: string): void {
    this.release(key);
    const placement = placementOf(key, pod, nodeName);
    this.placements.set(key, placement);
    this.addToNode(placement);
  }

  release(key: string): void {
    const placement = this.placements.get(key);
    if (!placement) return;
    this.placements.delete(key);
    this.removeFromNode(placement);
  }

  /** Looks at the cluster as if a pod held no place. */
  without<T>(key: string, look: () => T): T {
    const placement = this.placements.get(key);
    this.release(key);
    try {
      return look();
    } finally {
      if (placement) this.place(key, placement.pod, placement.nodeName);
    }
  }

  forgetTallies(): void {
    if (this.podCounts.size > 0) this.podCounts.forgetTallies();
    if (this.heldTerms.size > 0) this.heldTerms.forgetTallies();
    this.epoch++;
  }

  /** Follows a write. A planner also calls it, to try a node and take it back. */
  nodeChanged({ key, before, after }: Change<Node>): void {
    const known = this.nodes.get(key);
    if (known && after) known.node = after;
    const keepsImages = before && after && equal(before.status?.images, after.status?.images);
    if (keepsImages && filtersAlike(before, after)) return;

    this.forgetTallies();
    if (after) known?.readAllocatable();
    if (known && keepsImages && equal(before.metadata.labels, after.metadata.labels)) {
      this.currentLayout?.forgetDerived();
      return this.touch(known);
    }

    this.lasting = new Map();
    this.currentLayout = undefined;
    const node = after && (known ?? new NodeInfo(after));
    if (node === known) return;
    this.numberedNodes = undefined;

    const keys = known ? known.pods.map((info) => info.key) : (this.onMissingNodes.get(key) ?? []);
    const placements = keys.flatMap((podKey) => this.placements.get(podKey) ?? []);
    for (const placement of placements) this.removeFromNode(placement);
    if (node) this.nodes.set(key, node);
    else this.nodes.delete(key);
    for (const placement of placements) this.addToNode(placement);
  }

  podChanged({ key, before, after }: Change<Pod>): void {
    if (before?.status?.nominatedNodeName || after?.status?.nominatedNodeName)
      this.updateNomination(key, before, after);
    const placement = this.placements.get(key);
    const reserved = before?.spec.nodeName ? undefined : placement?.nodeName;
    const nodeName = after && !isFinished(after) ? after.spec.nodeName || reserved : undefined;
    if (!after || !nodeName) this.release(key);
    else if (placement?.nodeName !== nodeName || !isSamePlacement(placement, after)) this.place(key, after, nodeName);
    else this.refresh(placement, after);
  }

  /** Swaps a pod for a version that counts the same. */
  private refresh(placement: Placement, pod: Pod): void {
    const { key, nodeName } = placement;
    const fresh = placementOf(key, pod, nodeName, placement);
    const node = this.nodes.get(nodeName);
    this.placements.set(key, fresh);
    if (node) node.pods[node.pods.indexOf(placement)] = fresh;
    // Preemption spares the pods that started first.
    if (placement.startTime !== fresh.startTime) this.touch(node);
  }

  private updateNomination(key: string, before: Pod | undefined, after: Pod | undefined): void {
    const former = before?.status?.nominatedNodeName;
    if (former) this.setNominations(former, this.nominations.get(former)?.filter((info) => info.key !== key) ?? []);
    const hadTerms = this.hasNominatedTerms;
    this.nominatedWithTerms.delete(key);
    this.nominatedNodes.delete(key);
    const name = after?.status?.nominatedNodeName;
    if (!name || after.spec.nodeName || isFinished(after)) return;
    this.nominatedNodes.set(key, name);
    if (termsOf(after).length > 0) this.nominatedWithTerms.add(key);
    if (this.hasNominatedTerms && !hadTerms) this.epoch++;
    this.setNominations(name, [...(this.nominations.get(name) ?? []), placementOf(key, after, name)]);
  }

  private setNominations(nodeName: string, pods: readonly PodInfo[]): void {
    if (pods.length > 0) this.nominations.set(nodeName, pods);
    else this.nominations.delete(nodeName);
    this.touch(this.nodes.get(nodeName));
  }

  private addToNode(placement: Placement): void {
    const { key, nodeName } = placement;
    const node = this.nodes.get(nodeName);
    node?.add(placement);
    if (node) this.count(node, placement, 1);
    else this.onMissingNodes.set(nodeName, [...(this.onMissingNodes.get(nodeName) ?? []), key]);
  }

  private removeFromNode(placement: Placement): void {
    const { key, nodeName } = placement;
    const node = this.nodes.get(nodeName);
    node?.remove(placement);
    if (node) return this.count(node, placement, -1);
    const others = this.onMissingNodes.get(nodeName)?.filter((other) => other !== key) ?? [];
    if (others.length > 0) this.onMissingNodes.set(nodeName, others);
    else this.onMissingNodes.delete(nodeName);
  }

  private count(node: NodeInfo, { pod, groupKey, priority }: Placement, amount: number): void {
    this.podCounts.count(groupKey, pod.metadata, node, amount);
    if (pod.spec.affinity) for (const term of termsOf(pod)) if (this.heldTerms.count(term, node, amount)) this.epoch++;
    changeCount(this.podsByPriority, priority, amount);
    this.touch(node);
  }

  private touch(node: NodeInfo | undefined): void {
    if (node) this.currentLayout?.touch(node);
    this.revision++;
  }
}

function isSamePlacement({ pod, priority }: Placement, next: Pod): boolean {
  return priority === priorityOf(next) && countsAlike(pod, next);
}

/** It is built once for all forks of a cluster. */
const originalCacheOf = memoize((pods: readonly Pod[]) =>
  memoize((nodes: readonly Node[]) => {
    const cache = new Cache();
    for (const after of nodes) cache.nodeChanged({ kind: 'Node', key: after.metadata.name, after });
    for (const after of pods) {
      if (after.spec.nodeName || after.status.nominatedNodeName)
        cache.podChanged({ kind: 'Pod', key: keyOf(after), after });
    }
    return cache;
  }),
);

function createCache({ api, state }: Context): Cache {
  const [nodes, pods] = [api.baseline('Node'), api.baseline('Pod')];
  const cache = new Cache(originalCacheOf(pods.objects)(nodes.objects));
  for (const change of nodes.changes) cache.nodeChanged(change);
  for (const change of pods.changes) cache.podChanged(change);
  for (const [key, { facts }] of state(reservations).entries()) {
    const pod = api.get('Pod', key);
    if (pod && !pod.spec.nodeName && !isFinished(pod)) cache.place(key, pod, facts.node);
  }
  api.observe('Node', (change) => cache.nodeChanged(change));
  api.observe('Pod', (change) => cache.podChanged(change));
  api.observe('Namespace', ({ before, after }) => {
    if (!equal(before?.metadata.labels, after?.metadata.labels)) cache.forgetTallies();
  });
  api.observe('PodDisruptionBudget', () => cache.revision++);
  const selectorOf = (object: KubeObject | undefined): unknown => getPath(object, ['spec', 'selector']);
  for (const kind of GROUPING_KINDS) {
    api.observe(kind, ({ before, after }) => {
      if (!equal(selectorOf(before), selectorOf(after))) cache.epoch++;
    });
  }
  return cache;
}

export function cacheOf(context: Context): Cache {
  return context.cache(createCache);
}
