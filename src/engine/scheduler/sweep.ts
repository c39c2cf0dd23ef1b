// Going round the nodes for a plan's pods. This is the hot loop: it allocates nothing per node.
import type { Pod } from '../../kube/types.ts';
import { NO_DOMAIN, type Topology } from './cache/layout.ts';
import type { NodeInfo } from './cache/node-info.ts';
import { type OwnScorer, OwnScores, REFUSED } from './own-scores.ts';
import type { Plan } from './plan.ts';
import type { NodeTest, Ranking } from './plugin.ts';

const [UNTESTED, OPEN, CLOSED] = [0, 1, 2];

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

/** A plan's tests and scores, sorted by how long their answers last. */
export class Sweep {
  readonly own: OwnScores;
  readonly rankings: { weight: number; ranking: Ranking }[] = [];
  examined = 0;
  private readonly liveTests: NodeTest[] = [];
  private readonly gate: DomainGate | undefined;
  private readonly plan: Plan;

  constructor(plan: Plan) {
    this.plan = plan;
    const ownTests: NodeTest[] = [];
    for (const { filter } of plan.filters) {
      const { test, live, onlyIfSupposed } = filter;
      if (onlyIfSupposed) continue;
      if (typeof live === 'object' && !this.gate) this.gate = new DomainGate(test, live, plan.layout.nodes);
      else (live ? this.liveTests : ownTests).push(test);
    }
    const ownScorers: OwnScorer[] = [];
    let commonScore = 0;
    for (const { plugin, weight, scorer } of plan.scorers) {
      if (typeof scorer === 'number') commonScore += weight * scorer;
      else if (typeof scorer === 'function') ownScorers.push({ plugin, weight, scoreOf: scorer });
      else this.rankings.push({ weight, ranking: scorer });
    }
    this.own = new OwnScores(plan.layout, ownTests, ownScorers, commonScore);
  }

  /** Whether each node's verdict and total depend on that node alone. */
  get isLocal(): boolean {
    return !this.gate && this.rankings.length === 0 && this.hasNoMoreTests;
  }

  private get hasNoMoreTests(): boolean {
    return this.liveTests.length === 0 && !this.plan.scheduling.cache.hasNominations;
  }

  /** Goes round the nodes from `start` until `wanted` are feasible, and answers how many were. */
  collect(pod: Pod, start: number, wanted: number, { candidates, totals }: Scratch): number {
    const { own, gate, hasNoMoreTests } = this;
    const { scores, seen } = own;
    const { versions } = own.layout;
    const size = versions.length;
    gate?.reset();
    let found = 0;
    let examined = 0;
    for (let i = start; examined < size && found < wanted; examined++, i = i + 1 < size ? i + 1 : 0) {
      if (gate !== undefined && !gate.admits(i)) continue;
      if (seen[i] !== versions[i]) own.assess(i);
      const score = scores[i];
      if (score === REFUSED || !(hasNoMoreTests || this.passesTheRest(i, pod))) continue;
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
}
