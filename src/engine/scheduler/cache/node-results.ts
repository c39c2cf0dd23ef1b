import { changeCount } from '../../../base/groups.ts';
import type { Layout } from './layout.ts';
import type { NodeInfo } from './node-info.ts';

/** The nodes in groups, as of one revision of the layout. */
interface Grouping<K> {
  /** By node index. */
  readonly groups: (K | undefined)[];
  readonly sizes: Map<K, number>;
  revision: number;
}

/** Keeps a function's result for each node, until that node, or the pods on it or nominated to it, change. */
export class NodeResults<T> {
  private readonly layout: Layout;
  private readonly compute: (node: NodeInfo) => T;
  private readonly results: T[];
  /** By node index: the version of the node that its result is for. */
  private readonly versions: Int32Array;
  private readonly current: Int32Array;
  private readonly groupings = new Map<unknown, Grouping<unknown>>();

  constructor(layout: Layout, compute: (node: NodeInfo) => T) {
    this.layout = layout;
    this.compute = compute;
    this.results = new Array<T>(layout.nodes.length);
    this.current = layout.versions;
    this.versions = new Int32Array(layout.nodes.length);
  }

  at(index: number): T {
    return this.versions[index] === this.current[index] ? this.results[index] : this.refresh(index);
  }

  /** How many nodes there are in each group. Asked again with the same function, it looks only at those that changed. */
  countBy<K>(groupOf: (result: T) => K | undefined): ReadonlyMap<K, number> {
    const grouping = this.groupings.get(groupOf) ?? { groups: [], sizes: new Map(), revision: -Infinity };
    const { groups, sizes } = grouping as Grouping<K>;
    for (const index of this.layout.changedSince(grouping.revision)) {
      const former = groups[index];
      const group = (groups[index] = groupOf(this.at(index)));
      if (group === former) continue;
      if (former !== undefined) changeCount(sizes, former, -1);
      if (group !== undefined) changeCount(sizes, group, 1);
    }
    grouping.revision = this.layout.revision;
    this.groupings.set(groupOf, grouping);
    return sizes;
  }

  private refresh(index: number): T {
    const result = (this.results[index] = this.compute(this.layout.nodes[index]));
    this.versions[index] = this.current[index];
    return result;
  }
}
