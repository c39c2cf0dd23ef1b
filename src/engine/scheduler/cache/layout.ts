import { compareStrings, own } from '../../../base/json.ts';
import type { NodeInfo } from './node-info.ts';
import { NodeResults } from './node-results.ts';

/** How many values worked out from the nodes are kept. */
const MAX_DERIVED = 256;

export const NO_DOMAIN = -1;

/** The nodes, divided into numbered domains. */
export interface Topology {
  /** By node index; `NO_DOMAIN` for a node that takes no part. */
  readonly domainOf: Int32Array;
  readonly names: readonly string[];
  /** How many nodes take part. */
  readonly size: number;
}

export function divide(nodes: readonly NodeInfo[], nameOf: (node: NodeInfo) => string | undefined): Topology {
  const numbers = new Map<string, number>();
  const domainOf = new Int32Array(nodes.length);
  for (let i = 0; i < nodes.length; i++) {
    const name = nameOf(nodes[i]);
    if (name !== undefined && !numbers.has(name)) numbers.set(name, numbers.size);
    domainOf[i] = name === undefined ? NO_DOMAIN : (numbers.get(name) ?? NO_DOMAIN);
  }
  return { domainOf, names: [...numbers.keys()], size: domainOf.filter((domain) => domain !== NO_DOMAIN).length };
}

export function labelOf({ node }: NodeInfo, key: string): string | undefined {
  return own(node.metadata.labels, key);
}

/** Puts the nodes in order of name, and gives each its index. */
export function numbered(nodes: Iterable<NodeInfo>): readonly NodeInfo[] {
  const sorted = [...nodes].sort((a, b) => compareStrings(a.name, b.name));
  sorted.forEach((node, index) => (node.index = index));
  return sorted;
}

function remembered<T>(known: Map<string, unknown>, key: string, compute: () => T): T {
  if (!known.has(key)) {
    if (known.size >= MAX_DERIVED) known.clear();
    known.set(key, compute());
  }
  return known.get(key) as T;
}

/** The numbered nodes, and all that follows from them. It is made anew when one comes or goes, or its labels or images change. */
export class Layout {
  readonly nodes: readonly NodeInfo[];
  /** By node index: grows whenever the node, or the pods on it or nominated to it, change. Never 0. */
  readonly versions: Int32Array;
  /** How many such changes there have been. */
  revision = 0;
  /** The indexes of the nodes that changed last, in a ring. */
  private readonly changes: Int32Array;
  private readonly results = new Map<string, unknown>();
  private readonly derived = new Map<string, unknown>();
  private readonly lasting: Map<string, unknown>;

  /** `lasting` may be shared with any layout whose nodes have the same names, labels and images. */
  constructor(nodes: readonly NodeInfo[], lasting: Map<string, unknown>) {
    this.nodes = nodes;
    this.lasting = lasting;
    this.versions = new Int32Array(this.nodes.length).fill(1);
    this.changes = new Int32Array(this.nodes.length);
  }

  /** Marks all results for a node as out of date. */
  touch({ index }: NodeInfo): void {
    this.versions[index]++;
    this.changes[this.revision++ % this.changes.length] = index;
  }

  /** The indexes of the nodes that may have changed since a revision. */
  changedSince(revision: number): number[] {
    const { changes } = this;
    const length = this.revision - revision;
    if (length >= changes.length) return this.nodes.map((_, index) => index);
    return Array.from({ length }, (_, i) => changes[(revision + i) % changes.length]);
  }

  /** A function's results for each node. Those who give the same `key` share them. */
  resultsOf<T>(key: string, compute: (node: NodeInfo) => T): NodeResults<T> {
    return remembered(this.results, key, () => new NodeResults(this, compute));
  }

  /** Whether any node passes a test that reads that node alone. `key` names the test. */
  hasNode(key: string, test: (node: NodeInfo) => boolean): boolean {
    return this.resultsOf(key, test).countBy(Boolean).has(true);
  }

  /** Call it when a node's taints, cordon or allocatable resources have changed. */
  forgetDerived(): void {
    this.derived.clear();
  }

  /** Works something out from all nodes, once for each `key`. */
  derive<T>(key: string, compute: (nodes: readonly NodeInfo[]) => T): T {
    return remembered(this.derived, key, () => compute(this.nodes));
  }

  /** As `derive`, for what reads only the nodes' names, labels and images. It outlasts a taint, and forks share it. */
  deriveLasting<T>(key: string, compute: (nodes: readonly NodeInfo[]) => T): T {
    return remembered(this.lasting, key, () => compute(this.nodes));
  }

  /** A topology in which no node takes part. */
  get withoutDomains(): Topology {
    return this.deriveLasting('no domains', (nodes) => divide(nodes, () => undefined));
  }

  /** The domains of a label. */
  topology(key: string): Topology {
    return this.deriveLasting(`topology ${key}`, (nodes) => divide(nodes, (node) => labelOf(node, key)));
  }
}
