import { changeCount } from '../../base/groups.ts';
import { equal } from '../../base/json.ts';
import type { Batch, NodeRow, PodRow, WorkloadRow } from '../../host/protocol.ts';
import { COLOUR_COUNT, Colours } from './colours.ts';

/** A node's pods, each in the place where it arrived. A pod that leaves makes a hole, which the next one fills. */
export type Slots = readonly (PodRow | undefined)[];

/** Another way to colour pods, by namespace. */
export interface Highlight {
  /** A namespace that is not in it has no colour. */
  colours?: ReadonlyMap<string, number>;
  /** The pods of other namespaces are dimmed. */
  only?: ReadonlySet<string>;
}

function namespaceOf(workload: string, podKey: string): string {
  return workload ? workload.split('/')[1] : podKey.split('/')[0];
}

const isNotReady = (pod: PodRow | undefined): boolean =>
  pod !== undefined && pod.state !== 'ready' && pod.state !== 'done';

const isTroubled = (pod: PodRow | undefined): boolean =>
  pod !== undefined && (pod.stuck || pod.state === 'failing' || pod.state === 'unready');

export const NO_SLOTS: Slots = [];

/**
 * The app's copy of the cluster. Copying maps of 150,000 rows on each batch would be slow, so they change in place,
 * while each row and each node's slots are replaced. A selector therefore looks one of those up, or reads a version.
 */
export class ClusterRows {
  readonly nodes = new Map<string, NodeRow>();
  readonly pods = new Map<string, PodRow>();
  readonly workloads = new Map<string, WorkloadRow>();
  readonly slots = new Map<string, Slots>();
  /** The pods with no node, in order of arrival. */
  readonly pending = new Map<string, PodRow>();
  /** The pods that belong to no workload. */
  readonly barePods = new Map<string, PodRow>();
  /**
   * Each grows with a change to what it names. `labels` covers which nodes there are too, `slots` is for their numbers,
   * and `workloads` covers bare pods and which workloads have problems.
   */
  readonly versions = { labels: 0, slots: 0, nodes: 0, pods: 0, pending: 0, workloads: 0, colours: 0 };
  /** How many pods are neither ready nor done. */
  notReady = 0;
  private highlight: Highlight = {};
  private readonly byWorkload = new Map<string, Map<string, PodRow>>();
  /** How many pods of each workload are stuck, failing or unready. */
  private readonly troubled = new Map<string, number>();
  private readonly workloadColours = new Colours();
  private readonly namespaceColours = new Colours();

  /** With more workloads than colours, a colour stands for a namespace. */
  get isColouredByNamespace(): boolean {
    return this.highlight.colours !== undefined || this.workloads.size > COLOUR_COUNT;
  }

  /** A pod of no workload has a colour only where namespaces have them. */
  colourOf(workload: string, podKey = ''): number | undefined {
    if (this.isDimmed(workload, podKey)) return undefined;
    if (!this.isColouredByNamespace) return this.workloadColours.of(workload);
    const namespace = namespaceOf(workload, podKey);
    return this.highlight.colours ? this.highlight.colours.get(namespace) : this.namespaceColours.of(namespace);
  }

  setHighlight(highlight: Highlight): void {
    this.highlight = highlight;
    this.versions.colours++;
  }

  /** Whether a pod was made from an earlier template than its workload's. */
  isOld({ workload, revision }: PodRow): boolean {
    const current = this.workloads.get(workload)?.revision;
    return Boolean(current && revision && current !== revision);
  }

  /** Pods that are merely starting are no problem, and nor are the failed tries of a Job that has succeeded. */
  hasProblem(row: WorkloadRow | PodRow): boolean {
    if ('key' in row) return isTroubled(row);
    if (row.kind === 'Job' && row.ready >= row.desired) return false;
    return row.hasFailed || (this.troubled.get(row.id) ?? 0) > 0;
  }

  /** One pod of each workload, and every bare pod. */
  *samplePods(): Iterable<PodRow> {
    for (const [[, first]] of this.byWorkload.values()) yield first;
    yield* this.barePods.values();
  }

  isDimmed(workload: string, podKey = ''): boolean {
    return this.highlight.only?.has(namespaceOf(workload, podKey)) === false;
  }

  podsOf(workload: string | undefined): Iterable<PodRow> {
    return this.byWorkload.get(workload ?? '')?.values() ?? [];
  }

  /** Makes way for another cluster. */
  clear(): void {
    const { nodes, pods, workloads, slots, pending, barePods, byWorkload, troubled, versions } = this;
    for (const map of [nodes, pods, workloads, slots, pending, barePods, byWorkload, troubled]) map.clear();
    for (const colours of [this.workloadColours, this.namespaceColours]) colours.clear();
    for (const sort of Object.keys(versions) as (keyof typeof versions)[]) versions[sort]++;
    this.notReady = 0;
  }

  apply({ nodes, pods, workloads }: Pick<Batch, 'nodes' | 'pods' | 'workloads'>): void {
    for (const name of nodes.removed) this.setNode(name, undefined);
    for (const row of nodes.changed) this.setNode(row.name, row);
    const [before, owners] = [this.workloads.size, this.byWorkload.size];
    for (const id of workloads.removed) this.workloads.delete(id);
    for (const row of workloads.changed) {
      if (!equal(row, this.workloads.get(row.id))) this.workloads.set(row.id, row);
    }
    if (workloads.removed.length + workloads.changed.length > 0) this.versions.workloads++;
    for (const key of pods.removed) this.setPod(key, undefined);
    for (const row of pods.changed) this.setPod(row.key, row);
    if (workloads.removed.length > 0 || this.workloads.size !== before || this.byWorkload.size !== owners)
      this.assignColours();
  }

  /** Workloads come before the owners that are known only from their pods, as in a dump that left them out. */
  private assignColours(): void {
    const ids = new Set([...this.workloads.keys(), ...this.byWorkload.keys()]);
    const namespaces = new Set([...ids].map((id) => namespaceOf(id, '')));
    for (const id of ids)
      this.workloadColours.assign(id, (other) => (this.workloads.has(id) ? this.workloads : ids).has(other));
    for (const namespace of namespaces) this.namespaceColours.assign(namespace, (other) => namespaces.has(other));
    this.versions.colours++;
  }

  private setNode(name: string, row: NodeRow | undefined): void {
    const old = this.nodes.get(name);
    if (equal(old, row)) return;
    if (row) this.nodes.set(name, row);
    else this.nodes.delete(name);
    this.versions.nodes++;
    if (!equal(old?.labels, row?.labels)) this.versions.labels++;
  }

  private setPod(key: string, row: PodRow | undefined): void {
    const old = this.pods.get(key);
    if (equal(old, row)) return;
    if (row) this.pods.set(key, row);
    else this.pods.delete(key);
    this.versions.pods++;
    this.notReady += Number(isNotReady(row)) - Number(isNotReady(old));
    if (old && isTroubled(old)) this.countTroubled(old.workload, -1);
    if (row && isTroubled(row)) this.countTroubled(row.workload, 1);
    if (old && old.workload !== row?.workload) this.enlist(old.workload, key, undefined);
    if (row) this.enlist(row.workload, key, row);
    if (old && old.node !== row?.node) this.place(old.node, key, old, undefined);
    if (row) this.place(row.node, key, old?.node === row.node ? old : undefined, row);
  }

  private countTroubled(workload: string, change: number): void {
    if (changeCount(this.troubled, workload, change) <= 1) this.versions.workloads++;
  }

  private enlist(workload: string, key: string, row: PodRow | undefined): void {
    if (!workload) {
      if (row) this.barePods.set(key, row);
      else this.barePods.delete(key);
      this.versions.workloads++;
      return;
    }
    const members = this.byWorkload.get(workload) ?? new Map<string, PodRow>();
    if (row) this.byWorkload.set(workload, members.set(key, row));
    else if (members.delete(key) && members.size === 0) this.byWorkload.delete(workload);
  }

  private place(node: string, key: string, old: PodRow | undefined, row: PodRow | undefined): void {
    if (!node) {
      if (row) this.pending.set(key, row);
      else this.pending.delete(key);
      this.versions.pending++;
      return;
    }
    const before = this.slots.get(node) ?? NO_SLOTS;
    const slots = [...before];
    const index = slots.indexOf(old);
    slots[index < 0 ? slots.length : index] = row;
    while (slots.length > 0 && !slots.at(-1)) slots.pop();
    this.slots.set(node, slots);
    if (slots.length !== before.length) this.versions.slots++;
  }
}
