import type { Layout } from './cache/layout.ts';
import type { NodeInfo } from './cache/node-info.ts';
import type { NodeScore, NodeTest } from './plugin.ts';

export const REFUSED = -1;

/** For each node, the sum of the scores that depend on that node alone. Each is kept until its node changes. */
export class OwnScores {
  readonly layout: Layout;
  private readonly nodes: readonly NodeInfo[];
  private readonly versions: Int32Array;
  private readonly tests: readonly NodeTest[];
  private readonly scorers: readonly { weight: number; scoreOf: NodeScore }[];
  private readonly commonScore: number;
  private readonly scores: Float64Array;
  /** By node index: the version of the node that its score is for. */
  private readonly seen: Int32Array;

  constructor(layout: Layout, tests: readonly NodeTest[], scorers: OwnScores['scorers'], commonScore: number) {
    this.layout = layout;
    this.nodes = layout.nodes;
    this.versions = layout.versions;
    this.tests = tests;
    this.scorers = scorers;
    this.commonScore = commonScore;
    this.scores = new Float64Array(layout.nodes.length);
    this.seen = new Int32Array(layout.nodes.length);
  }

  /** The node's sum, or `REFUSED`. */
  of(index: number): number {
    if (this.seen[index] !== this.versions[index]) {
      this.scores[index] = this.assess(this.nodes[index]);
      this.seen[index] = this.versions[index];
    }
    return this.scores[index];
  }

  private assess(node: NodeInfo): number {
    const { tests, scorers } = this;
    for (let t = 0; t < tests.length; t++) if (tests[t](node)) return REFUSED;
    let score = this.commonScore;
    for (let s = 0; s < scorers.length; s++) score += scorers[s].weight * scorers[s].scoreOf(node);
    return score;
  }
}
