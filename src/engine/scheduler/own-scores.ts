import type { Layout } from './cache/layout.ts';
import { wholeScore } from './plan.ts';
import type { NodeScore, NodeTest } from './plugin.ts';

export const REFUSED = -1;

export interface OwnScorer {
  readonly plugin: string;
  readonly weight: number;
  readonly scoreOf: NodeScore;
}

/** For each node, the sum of the scores that depend on that node alone. Each is kept until its node changes. */
export class OwnScores {
  readonly layout: Layout;
  /** By node index: the sum, or `REFUSED`. */
  readonly scores: number[];
  /** By node index: the version of the node that its score is for. Where the layout has another, call `assess`. */
  readonly seen: Int32Array;
  private readonly tests: readonly NodeTest[];
  private readonly scorers: readonly OwnScorer[];
  private readonly commonScore: number;

  constructor(layout: Layout, tests: readonly NodeTest[], scorers: readonly OwnScorer[], commonScore: number) {
    this.layout = layout;
    this.tests = tests;
    this.scorers = scorers;
    this.commonScore = commonScore;
    this.scores = new Array<number>(layout.nodes.length).fill(REFUSED);
    this.seen = new Int32Array(layout.nodes.length);
  }

  /** Brings one node's score up to date. */
  assess(index: number): void {
    const { tests, scorers } = this;
    const node = this.layout.nodes[index];
    let score = this.commonScore;
    for (let t = 0; score !== REFUSED && t < tests.length; t++) if (tests[t](node)) score = REFUSED;
    for (let s = 0; score !== REFUSED && s < scorers.length; s++) {
      const { plugin, weight, scoreOf } = scorers[s];
      score += weight * wholeScore(plugin, scoreOf(node));
    }
    this.scores[index] = score;
    this.seen[index] = this.layout.versions[index];
  }
}
