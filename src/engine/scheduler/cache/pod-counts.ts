// Counts of pods per selector and domain, kept current as pods come and go.
import { changeCount } from '../../../base/groups.ts';
import { memoize } from '../../../base/json.ts';
import type { Labels, LabelSelector, ObjectMeta } from '../../../kube/types.ts';
import { indexKeysOfSelector, indexKeysOfLabels, LabelIndex } from './label-index.ts';
import type { Topology } from './layout.ts';
import type { NodeInfo } from './node-info.ts';
import { Tally } from './tally.ts';

/** Which pods to count. */
export interface Selection {
  /** Equal for equal selections over equal topologies. */
  readonly key: string;
  /** A selector that all of them match, to find them by. */
  readonly selector: LabelSelector | undefined;
  /** It may read the namespace, the labels, and whether there is a deletion timestamp. */
  includes(metadata: ObjectMeta): boolean;
}

/** Pods with the same namespace and labels that are all terminating or all not, so that every selector treats them alike. */
interface PodGroup {
  readonly metadata: ObjectMeta;
  /** By the node's name. */
  readonly perNode: Map<string, number>;
  tallies: Tally[];
}

const textOf = memoize((labels: Labels) => JSON.stringify(labels));

export function labelsKey(labels: Labels | undefined): string {
  return labels ? textOf(labels) : '';
}

export function groupKeyOf({ namespace, deletionTimestamp, labels }: ObjectMeta): string {
  return `${namespace} ${deletionTimestamp === undefined} ${labelsKey(labels)}`;
}

export function addCounts(tally: Tally, perNode: Map<string, number>, nodes: ReadonlyMap<string, NodeInfo>): void {
  for (const [name, count] of perNode) {
    const node = nodes.get(name);
    if (node) tally.add(node.index, count);
  }
}

/** A binding touches only the tallies that count its pod, and a new tally visits only the pods that it may count. */
export class PodCounts {
  private readonly nodes: ReadonlyMap<string, NodeInfo>;
  /** The groups of the original. These counts hold only the difference from them, which may be below zero. */
  private readonly inherited: LabelIndex<PodGroup>;
  private readonly groups = new Map<string, PodGroup>();
  private readonly groupIndex = new LabelIndex<PodGroup>();
  private readonly tallies = new Map<string, Tally>();
  private readonly tallyIndex = new LabelIndex<{ selection: Selection; tally: Tally }>();
  private readonly counted = new Set<PodGroup>();

  /** `original` must have none of its own, and must not change any more. */
  constructor(nodes: ReadonlyMap<string, NodeInfo>, original?: PodCounts) {
    this.nodes = nodes;
    this.inherited = original?.groupIndex ?? new LabelIndex();
  }

  get size(): number {
    return this.tallies.size;
  }

  /** `key` is the `groupKeyOf` the pod. */
  count(key: string, metadata: ObjectMeta, node: NodeInfo, amount: number): void {
    const group = this.groups.get(key) ?? this.addGroup(key, metadata);
    changeCount(group.perNode, node.name, amount);
    for (const tally of group.tallies) tally.add(node.index, amount);
    if (group.perNode.size > 0) return;
    this.groups.delete(key);
    this.groupIndex.delete(indexKeysOfLabels(group.metadata.labels), group);
    this.counted.delete(group);
  }

  tally(selection: Selection, topology: Topology): Tally {
    const known = this.tallies.get(selection.key);
    if (known) return known;

    const tally = new Tally(topology);
    const sizeOf = (indexKey: string): number =>
      this.inherited.under(indexKey).size + this.groupIndex.under(indexKey).size + this.tallyIndex.under(indexKey).size;
    const indexKeys = indexKeysOfSelector(selection.selector, sizeOf);
    this.tallies.set(selection.key, tally);
    this.tallyIndex.add(indexKeys, { selection, tally });
    for (const { metadata, perNode } of this.inherited.find(indexKeys)) {
      if (selection.includes(metadata)) addCounts(tally, perNode, this.nodes);
    }
    for (const group of this.groupIndex.find(indexKeys)) {
      if (!selection.includes(group.metadata)) continue;
      this.addTally(group, tally);
      addCounts(tally, group.perNode, this.nodes);
    }
    return tally;
  }

  forgetTallies(): void {
    for (const group of this.counted) group.tallies = [];
    this.counted.clear();
    this.tallies.clear();
    this.tallyIndex.clear();
  }

  private addTally(group: PodGroup, tally: Tally): void {
    group.tallies.push(tally);
    this.counted.add(group);
  }

  private addGroup(key: string, metadata: ObjectMeta): PodGroup {
    const group: PodGroup = { metadata, perNode: new Map(), tallies: [] };
    const keys = indexKeysOfLabels(metadata.labels);
    this.groups.set(key, group);
    this.groupIndex.add(keys, group);
    for (const { selection, tally } of this.tallyIndex.find(keys)) {
      if (selection.includes(metadata)) this.addTally(group, tally);
    }
    return group;
  }
}
