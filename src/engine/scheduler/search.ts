// Finding a pod's node. This is the hot loop: it allocates nothing per node, and keeps each answer until its node changes.
import { scramble } from '../../kube/hash.ts';
import type { Pod } from '../../kube/types.ts';
import { NO_DOMAIN, type Topology } from './cache/layout.ts';
import type { NodeInfo } from './cache/node-info.ts';
import type { BindingFacts } from './facts.ts';
import type { Plan } from './plan.ts';
import type { NodeScore, NodeTest, Ranking } from './plugin.ts';

const MIN_SAMPLE = 100;
const MIN_PERCENTAGE = 5;
const REFUSED = -1;
const [UNTESTED, OPEN, CLOSED] = [0, 1, 2];

/** How many feasible nodes are enough to choose from. */
export function sampleSize(nodes: number, percentage: number): number {
  if (nodes < MIN_SAMPLE) return nodes;
  const share = percentage || Math.max(MIN_PERCENTAGE, 50 - Math.floor(nodes / 125));
  return Math.max(MIN_SAMPLE, Math.floor((nodes * share) / 100));
}

/** Working space for one search at a time, by position among the candidates. */
export class Scratch {
  candidates = new Int32Array(0);
  totals = new Float64Array(0);
  scores = new Float64Array(0);

  makeRoom(size: number): void {
    if (size <= this.candidates.length) return;
    this.candidates = new Int32Array(2 * size);
    this.totals = new Float64Array(2 * size);
    this.scores = new Float64Array(2 * size);
  }
}

function addWeighted(totals: Float64Array, scores: Float64Array, count: number, weight: number): void {
  for (let i = 0; i < count; i++) totals[i] += weight * scores[i];
}

/** A live test that is asked once per domain and pod. */
class DomainGate {
  private readonly test: NodeTest;
  private readonly nodes: readonly NodeInfo[];
  private readonly domainOf: Int32Array;
  private readonly states: Uint8Array;

  constructor(test: NodeTest, { domainOf, names }: Topology, nodes: readonly NodeInfo[]) {
    this.test = test;
    this.nodes = nodes;
    this.domainOf = domainOf;
    this.states = new Uint8Array(names.length);
  }

  reset(): void {
    this.states.fill(UNTESTED);
  }

  admits(index: number): boolean {
    const domain = this.domainOf[index];
    if (domain === NO_DOMAIN) return !this.test(this.nodes[index]);
    return (this.states[domain] ||= this.test(this.nodes[index]) ? CLOSED : OPEN) === OPEN;
  }
}

/** Searches the whole cluster for the pods of one plan. */
class Sweep {
  /** By node index: the sum of the scores that depend on that node alone, or `REFUSED`. */
  private readonly ownScores: Float64Array;
  /** By node index: the version of the node that its entry above is for. */
  private readonly seen: Int32Array;
  private readonly ownTests: NodeTest[] = [];
  private readonly liveTests: NodeTest[] = [];
  private readonly gate: DomainGate | undefined;
  private readonly ownScorers: { weight: number; scoreOf: NodeScore }[] = [];
  readonly rankings: { weight: number; ranking: Ranking }[] = [];
  private readonly commonScore: number = 0;
  private readonly plan: Plan;
  examined = 0;

  constructor(plan: Plan) {
    this.plan = plan;
    this.ownScores = new Float64Array(plan.layout.nodes.length);
    this.seen = new Int32Array(plan.layout.nodes.length);
    for (const { filter } of plan.filters) {
      const { test, live } = filter;
      if (typeof live === 'object' && !this.gate) this.gate = new DomainGate(test, live, plan.layout.nodes);
      else (live ? this.liveTests : this.ownTests).push(test);
    }
    for (const { weight, scorer } of plan.scorers) {
      if (typeof scorer === 'number') this.commonScore += weight * scorer;
      else if (typeof scorer === 'function') this.ownScorers.push({ weight, scoreOf: scorer });
      else this.rankings.push({ weight, ranking: scorer });
    }
  }

  /** Goes round the nodes from `start` until enough are feasible, and answers how many were. */
  collect(pod: Pod, start: number, { candidates, totals }: Scratch): number {
    const { plan, seen, ownScores, gate } = this;
    const { versions } = plan.layout;
    const size = versions.length;
    const wanted = sampleSize(size, plan.profile.percentageOfNodesToScore);
    const isSettledByNow = this.liveTests.length === 0 && !plan.scheduling.cache.hasNominations;
    gate?.reset();
    let found = 0;
    let examined = 0;
    for (let i = start; examined < size && found < wanted; examined++, i = i + 1 < size ? i + 1 : 0) {
      if (gate !== undefined && !gate.admits(i)) continue;
      if (seen[i] !== versions[i]) this.assess(i);
      const score = ownScores[i];
      if (score === REFUSED || !(isSettledByNow || this.passesTheRest(i, pod))) continue;
      candidates[found] = i;
      totals[found++] = score;
    }
    this.examined = examined;
    return found;
  }

  private passesTheRest(index: number, pod: Pod): boolean {
    const { plan, liveTests } = this;
    const node = plan.layout.nodes[index];
    for (let t = 0; t < liveTests.length; t++) if (liveTests[t](node)) return false;
    const { cache } = plan.scheduling;
    return !cache.hasNominations || cache.nominatedTo(node).length === 0 || !plan.rejectionOf(node, pod);
  }

  private assess(index: number): void {
    const { ownTests, ownScorers } = this;
    const { nodes, versions } = this.plan.layout;
    const node = nodes[index];
    let score = this.commonScore;
    for (let t = 0; score !== REFUSED && t < ownTests.length; t++) if (ownTests[t](node)) score = REFUSED;
    for (let s = 0; score !== REFUSED && s < ownScorers.length; s++) {
      score += ownScorers[s].weight * ownScorers[s].scoreOf(node);
    }
    this.ownScores[index] = score;
    this.seen[index] = versions[index];
  }
}

export class Search {
  readonly plan: Plan;
  private readonly scratch: Scratch;
  private sweep: Sweep | undefined;

  constructor(plan: Plan, scratch: Scratch) {
    this.plan = plan;
    this.scratch = scratch;
  }

  /** The best node of a sample. `luck` says where the sample starts, and who wins a tie. */
  findNode(pod: Pod, luck: number): BindingFacts | undefined {
    const { plan, scratch } = this;
    const { nodes } = plan.layout;
    if (plan.veto || nodes.length === 0) return undefined;
    scratch.makeRoom(nodes.length);

    const promised = pod.status.nominatedNodeName;
    const kept = promised ? this.chooseAmong([promised], pod, luck) : undefined;
    if (kept) return kept;
    if (plan.shortlist) return this.chooseAmong([...plan.shortlist.names], pod, luck);

    const sweep = (this.sweep ??= new Sweep(plan));
    const found = sweep.collect(pod, luck % nodes.length, scratch);
    if (found > 1) {
      for (const { weight, ranking } of sweep.rankings) {
        ranking.rank(scratch.candidates.subarray(0, found), scratch.scores);
        addWeighted(scratch.totals, scratch.scores, found, weight);
      }
    }
    return this.winner(found, sweep.examined, luck);
  }

  private chooseAmong(names: readonly string[], pod: Pod, luck: number): BindingFacts | undefined {
    const { plan } = this;
    const { candidates, totals, scores } = this.scratch;
    let found = 0;
    for (const name of names) {
      const node = plan.scheduling.cache.node(name);
      if (node && !plan.rejectionOf(node, pod)) candidates[found++] = node.index;
    }
    totals.fill(0, 0, found);
    for (const planned of found > 1 ? plan.scorers : []) {
      plan.scoresOf(planned, candidates.subarray(0, found), scores);
      addWeighted(totals, scores, found, planned.weight);
    }
    return this.winner(found, names.length, luck);
  }

  /** A tie goes to the node whose name draws highest with the pod's, so a node that comes or goes shifts no other draw. */
  private winner(feasible: number, examined: number, luck: number): BindingFacts | undefined {
    if (feasible === 0) return undefined;
    const { candidates, totals } = this.scratch;
    const { nodes, hashes } = this.plan.layout;
    let best = 0;
    let bestTotal = -Infinity;
    let bestDraw = 0;
    for (let i = 0; i < feasible; i++) {
      if (totals[i] < bestTotal) continue;
      const draw = scramble(hashes[candidates[i]] ^ luck) | 0;
      if (totals[i] === bestTotal && draw <= bestDraw) continue;
      best = i;
      bestTotal = totals[i];
      bestDraw = draw;
    }
    return { node: nodes[candidates[best]].name, feasible, examined, score: feasible > 1 ? bestTotal : undefined };
  }
}
