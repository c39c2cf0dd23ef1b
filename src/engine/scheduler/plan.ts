import { memoize } from '../../base/json.ts';
import { keyOf } from '../../kube/meta.ts';
import type { Pod } from '../../kube/types.ts';
import type { Context } from '../server/api.ts';
import { cacheOf } from './cache/cache.ts';
import type { Layout } from './cache/layout.ts';
import { type NodeInfo, priorityOf } from './cache/node-info.ts';
import { NodeResults } from './cache/node-results.ts';
import type { Profile } from './config/profile.ts';
import { LiveTest } from './live-test.ts';
import { type Filter, MAX_SCORE, type Refusal, type Scheduling, type Scorer, type Veto } from './plugin.ts';

export interface Rejection {
  readonly plugin: string;
  readonly refusal: Refusal;
  /** The node as it was tested: with the pods that are nominated to it, if the pod fits only without those. */
  readonly node: NodeInfo;
}

/** For each node, why it refuses a pod, if it does. */
export type Rejections = NodeResults<Rejection | undefined>;

export interface PlannedFilter {
  readonly plugin: string;
  readonly filter: Filter;
  readonly reserves: boolean;
}

export interface PlannedScorer {
  readonly plugin: string;
  readonly weight: number;
  readonly scorer: Scorer;
}

const argsKey = memoize((args: Profile['args']) => JSON.stringify(args));

/** One node's score, as a plugin gave it. */
function wholeScore(plugin: string, score: number): number {
  if (score >= 0 && score <= MAX_SCORE) return score | 0;
  throw new Error(
    `plugin "${plugin}" returns an invalid score ${score}, it should in the range of [0, 100] after normalizing`,
  );
}

function firstRefusal(filters: readonly PlannedFilter[], node: NodeInfo): Rejection | undefined {
  for (const { plugin, filter } of filters) {
    const refusal = filter.test(node);
    if (refusal) return { plugin, refusal, node };
  }
  return undefined;
}

/**
 * A profile's plugins, prepared for a pod. Placing and explaining both go through it. Replicas share one plan, and with
 * it each result that depends on a single node, until that node changes.
 */
export class Plan {
  readonly profile: Profile;
  readonly scheduling: Scheduling;
  readonly layout: Layout;
  readonly filters: PlannedFilter[] = [];
  /** Whether any filter has something to claim on the chosen node. */
  readonly reserves: boolean = false;
  readonly veto: (Veto & { plugin: string }) | undefined;
  /** Set where plugins named the only nodes that are worth testing. */
  readonly shortlist: { names: ReadonlySet<string>; plugins: string[] } | undefined;
  readonly priority: number;
  private readonly pod: Pod;
  /** The tests that count pods on other nodes, and so must run again for each replica. */
  private readonly liveTests: LiveTest[] = [];
  /** The first refusal by the other filters. */
  private readonly nodeRejections: Rejections;
  /** The weighted sum of the scores that depend on each node alone. */
  private nodeScores: NodeResults<number> | undefined = undefined;
  private prepared: PlannedScorer[] | undefined = undefined;

  constructor(pod: Pod, profile: Profile, context: Context) {
    const cache = cacheOf(context);
    this.pod = pod;
    this.profile = profile;
    this.layout = cache.layout;
    this.scheduling = { api: context.api, tools: context.tools, cache, args: profile.args };
    this.priority = priorityOf(pod);
    for (const { plugin, testsNodes, reserves } of profile.filters) {
      const prepared = plugin.filter?.(pod, this.scheduling);
      if (!prepared) continue;
      const filter = typeof prepared === 'function' ? { test: prepared } : prepared;
      if ('veto' in filter) {
        this.veto = { ...filter, plugin: plugin.name };
        break;
      }
      if (testsNodes) this.filters.push({ plugin: plugin.name, filter, reserves });
      if (testsNodes && filter.live) {
        const parts = filter.parts ?? [{ test: filter.test, topology: this.layout.withoutDomains }];
        this.liveTests.push(...parts.map((part) => new LiveTest(this.layout, part)));
      }
      if (reserves && filter.reserve) this.reserves = true;
      if (!filter.only) continue;
      const earlier = this.shortlist;
      const names = new Set([...filter.only].filter((name) => earlier?.names.has(name) ?? true));
      this.shortlist = { names, plugins: [...(earlier?.plugins ?? []), plugin.name].sort() };
    }
    const local = this.filters.filter(({ filter }) => !filter.live);
    this.nodeRejections = this.resultsOf(['filter', this.priority], local, (node) =>
      this.rejectionOf(node, undefined, local),
    );
  }

  /** Whether the two plans' pods are refused by the same nodes for the same reasons, and can preempt the same pods. */
  failsLike(other: Plan): boolean {
    return (
      this === other ||
      (this.nodeRejections === other.nodeRejections &&
        this.profile === other.profile &&
        this.liveTests.length + other.liveTests.length === 0 &&
        this.pod.spec.preemptionPolicy === other.pod.spec.preemptionPolicy)
    );
  }

  /** Prepared only once there is a choice to make. */
  get scorers(): readonly PlannedScorer[] {
    return (this.prepared ??= this.profile.scorers.flatMap(({ plugin, weight }) => {
      const scorer = plugin.score?.(this.pod, this.scheduling);
      return scorer === undefined ? [] : [{ plugin: plugin.name, weight, scorer }];
    }));
  }

  /**
   * The first refusal of a node. The pod must fit both with and without the pods that are nominated to the node, as
   * they may or may not come. Those of lower priority do not count, nor does the pod itself, whose key is `podKey`.
   */
  rejectionOf(node: NodeInfo, podKey?: string, filters = this.filters): Rejection | undefined {
    const early = this.earlyRejectionOf(node);
    if (early) return early;
    const nominated = this.scheduling.cache.nominatedTo(node);
    if (nominated.length === 0) return firstRefusal(filters, node);
    const added = nominated.filter(({ key, priority }) => key !== podKey && priority >= this.priority);
    return (added.length > 0 && firstRefusal(filters, node.modified([], added))) || firstRefusal(filters, node);
  }

  rejectionsOf(pod: Pod): Rejections {
    return this.resultsFor(pod, this.nodeRejections, (node, key) => this.rejectionOf(node, key));
  }

  /**
   * Goes through the nodes in `order` until `feasible` is full of those for which `rejectionOf` would find nothing, and
   * returns the part of it that was filled. Of a node that has not changed, only the live tests run.
   */
  search(podKey: string, order: Int32Array, feasible: Int32Array): { found: Int32Array; examined: number } {
    for (const test of this.liveTests) test.forgetResults();
    let count = 0;
    let examined = 0;
    while (count < feasible.length && examined < order.length) {
      const batch = order.subarray(examined, examined + feasible.length - count);
      feasible.set(batch, count);
      examined += batch.length;
      let end = count + batch.length;
      for (const test of this.liveTests) end = test.keepPassing(feasible, count, end);
      count = this.keepFeasible(podKey, feasible, count, end);
    }
    return { found: feasible.subarray(0, count), examined };
  }

  /** What `compute` returns for a pod on each node. It is taken from `shared` wherever all replicas get the same. */
  resultsFor<T>(pod: Pod, shared: NodeResults<T>, compute: (node: NodeInfo, podKey: string) => T): NodeResults<T> {
    const key = keyOf(pod);
    const own = this.scheduling.cache.nominatedNodeOf(key);
    const isLive = this.liveTests.length > 0;
    if (!isLive && !own) return shared;
    return new NodeResults(this.layout, (node) =>
      isLive || node === own ? compute(node, key) : shared.at(node.index),
    );
  }

  /** Writes each candidate's weighted sum of all scores to `totals`. `scores` is working space. */
  totalScores(candidates: Int32Array, totals: Float64Array, scores: Float64Array): void {
    const nodeScores = (this.nodeScores ??= this.prepareNodeScores());
    const constant = this.scorers.reduce(
      (sum, { weight, scorer }) => sum + (typeof scorer === 'number' ? weight * scorer : 0),
      0,
    );
    const { length } = candidates;
    for (let i = 0; i < length; i++) totals[i] = constant + nodeScores.at(candidates[i]);
    for (const { weight, scorer } of this.scorers) {
      if (typeof scorer !== 'object') continue;
      scorer.rank(candidates, scores);
      for (let i = 0; i < length; i++) totals[i] += weight * scores[i];
    }
  }

  /** One plugin's scores for the candidates, before its weight. */
  scoresOf({ plugin, scorer }: PlannedScorer, candidates: Int32Array, scores: Float64Array): void {
    if (typeof scorer === 'number') scores.fill(scorer, 0, candidates.length);
    else if (typeof scorer === 'object') scorer.rank(candidates, scores);
    else candidates.forEach((index, i) => (scores[i] = wholeScore(plugin, scorer(this.layout.nodes[index]))));
  }

  /** As `LiveTest.keepPassing`, for all the other tests. */
  private keepFeasible(podKey: string, nodes: Int32Array, from: number, to: number): number {
    const { layout, nodeRejections } = this;
    const { cache } = this.scheduling;
    const own = cache.nominatedNodeOf(podKey)?.index ?? -1;
    const hasNominations = this.liveTests.length > 0 && cache.hasNominations;
    let end = from;
    for (let i = from; i < to; i++) {
      const index = nodes[i];
      const isSpecial = index === own || (hasNominations && cache.nominatedTo(layout.nodes[index]).length > 0);
      const rejection = isSpecial ? this.rejectionOf(layout.nodes[index], podKey) : nodeRejections.at(index);
      if (rejection === undefined) nodes[end++] = index;
    }
    return end;
  }

  private prepareNodeScores(): NodeResults<number> {
    const local = this.scorers.flatMap(({ plugin, weight, scorer }) =>
      typeof scorer === 'function' ? { plugin, weight, scorer } : [],
    );
    return this.resultsOf(['score', local.map(({ weight }) => weight)], local, (node) =>
      local.reduce((sum, { plugin, weight, scorer }) => sum + weight * wholeScore(plugin, scorer(node)), 0),
    );
  }

  /** Results for each node that follow from these plugins and `inputs`. Plans with equal signatures get the same. */
  private resultsOf<T>(
    inputs: unknown,
    used: readonly { plugin: string }[],
    compute: (node: NodeInfo) => T,
  ): NodeResults<T> {
    const { layout, profile, pod } = this;
    const plugins = used.map(({ plugin }) => profile.plugins.find(({ name }) => name === plugin));
    if (this.veto || this.shortlist || !plugins.every((plugin) => plugin?.signature))
      return new NodeResults(layout, compute);
    const key =
      argsKey(profile.args) +
      JSON.stringify([inputs, plugins.map((plugin) => [plugin?.name, plugin?.signature?.(pod)])]);
    return layout.resultsOf(key, compute);
  }

  private earlyRejectionOf(node: NodeInfo): Rejection | undefined {
    const { veto, shortlist } = this;
    if (veto) {
      const { plugin, facts } = veto;
      return { plugin, node, refusal: { reasons: [veto.veto], unresolvable: true, facts: facts && (() => facts) } };
    }
    if (!shortlist || shortlist.names.has(node.name)) return undefined;
    const refusal: Refusal = {
      reasons: [`node(s) didn't satisfy plugin(s) [${shortlist.plugins.join(' ')}]`],
      unresolvable: true,
      facts: () => ({ type: 'other-node', wanted: [...shortlist.names].sort() }),
    };
    return { plugin: shortlist.plugins[0], refusal, node };
  }
}
