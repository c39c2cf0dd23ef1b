// Pod affinity terms: those that one pod has, and those of all placed pods together.
import { changeCount } from '../../../base/groups.ts';
import { matchesSelector } from '../../../kube/selectors.ts';
import type { core, ObjectMeta, Pod } from '../../../kube/types.ts';
import type { Reader } from '../../server/api.ts';
import { indexKeysOfSelector, indexKeysOfLabels, LabelIndex } from './label-index.ts';
import type { Layout } from './layout.ts';
import type { NodeInfo } from './node-info.ts';
import { addCounts } from './pod-counts.ts';
import { Tally } from './tally.ts';

export interface PodTerm extends core.IPodAffinityTerm {
  /** Equal for equal terms. */
  readonly key: string;
  readonly role: 'affinity' | 'anti-affinity' | 'preference';
  /** Of a preference; below 0 for keeping apart. */
  readonly weight: number;
  readonly namespaces: string[];
}

const NO_TERMS: readonly PodTerm[] = [];

function readTerms({ podAffinity, podAntiAffinity }: core.IAffinity, namespace: string): PodTerm[] {
  const read = (term: core.IPodAffinityTerm, role: PodTerm['role'], weight = 0): PodTerm => {
    const { labelSelector, namespaceSelector, topologyKey } = term;
    const namespaces = term.namespaces?.length ? term.namespaces : namespaceSelector ? [] : [namespace];
    const fields = { role, weight, namespaces, namespaceSelector, labelSelector, topologyKey };
    return { ...fields, key: JSON.stringify(fields) };
  };
  const side = (terms: core.IPodAffinity | undefined, role: PodTerm['role'], sign: number): PodTerm[] => [
    ...(terms?.requiredDuringSchedulingIgnoredDuringExecution ?? []).map((term) => read(term, role)),
    ...(terms?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(({ podAffinityTerm, weight }) =>
      read(podAffinityTerm, 'preference', sign * weight),
    ),
  ];
  return [...side(podAffinity, 'affinity', 1), ...side(podAntiAffinity, 'anti-affinity', -1)];
}

const read = new WeakMap<core.IAffinity, { namespace: string; terms: readonly PodTerm[] }>();

export function termsOf({ metadata: { namespace = '' }, spec: { affinity } }: Pod): readonly PodTerm[] {
  if (!affinity?.podAffinity && !affinity?.podAntiAffinity) return NO_TERMS;
  let known = read.get(affinity);
  if (known?.namespace !== namespace)
    read.set(affinity, (known = { namespace, terms: readTerms(affinity, namespace) }));
  return known.terms;
}

export function termSelects(term: PodTerm, { namespace = '', labels }: ObjectMeta, api: Reader): boolean {
  if (!matchesSelector(term.labelSelector, labels)) return false;
  if (term.namespaces.includes(namespace)) return true;
  return matchesSelector(term.namespaceSelector, api.get('Namespace', namespace)?.metadata.labels);
}

interface Holding {
  readonly term: PodTerm;
  readonly indexKeys: readonly string[];
  /** By the node's name. */
  readonly perNode: Map<string, number>;
}

/** Each distinct term of the placed pods, with where its holders are. */
export class HeldTerms {
  private readonly nodes: ReadonlyMap<string, NodeInfo>;
  private readonly original: HeldTerms | undefined;
  /** By the term's key. One of the original's is copied here before it is changed. */
  private readonly holdings = new Map<string, Holding>();
  private readonly index = new LabelIndex<Holding>();
  private readonly tallies = new Map<string, Tally>();

  /** `original` must have none of its own, and must not change any more. */
  constructor(nodes: ReadonlyMap<string, NodeInfo>, original?: HeldTerms) {
    this.nodes = nodes;
    this.original = original;
  }

  get size(): number {
    return this.tallies.size;
  }

  /** Returns whether no pod held this term before. */
  count(term: PodTerm, node: NodeInfo, amount: number): boolean {
    const holding = this.holdings.get(term.key) ?? this.addHolding(term);
    const isFirst = holding.perNode.size === 0;
    changeCount(holding.perNode, node.name, amount);
    this.tallies.get(term.key)?.add(node.index, amount);
    if (holding.perNode.size === 0 && !this.original?.holdings.has(term.key)) {
      this.holdings.delete(term.key);
      this.index.delete(holding.indexKeys, holding);
      this.tallies.delete(term.key);
    }
    return isFirst;
  }

  /** The terms that select a pod, each with the count of its holders per domain. */
  selecting({ metadata }: Pod, layout: Layout, api: Reader): { term: PodTerm; tally: Tally }[] {
    if (this.holdings.size === 0 && !this.original?.holdings.size) return [];
    const keys = indexKeysOfLabels(metadata.labels);
    const unchanged = this.original?.index.find(keys).filter(({ term }) => !this.holdings.has(term.key)) ?? [];
    return [...unchanged, ...this.index.find(keys)]
      .filter(({ term, perNode }) => perNode.size > 0 && termSelects(term, metadata, api))
      .map((holding) => ({ term: holding.term, tally: this.tallyOf(holding, layout) }));
  }

  forgetTallies(): void {
    this.tallies.clear();
  }

  private addHolding(term: PodTerm): Holding {
    const indexKeys = indexKeysOfSelector(term.labelSelector, (indexKey) => this.index.under(indexKey).size);
    const holding = { term, indexKeys, perNode: new Map(this.original?.holdings.get(term.key)?.perNode) };
    this.holdings.set(term.key, holding);
    this.index.add(indexKeys, holding);
    return holding;
  }

  private tallyOf({ term, perNode }: Holding, layout: Layout): Tally {
    let tally = this.tallies.get(term.key);
    if (!tally) {
      this.tallies.set(term.key, (tally = new Tally(layout.topology(term.topologyKey))));
      addCounts(tally, perNode, this.nodes);
    }
    return tally;
  }
}
