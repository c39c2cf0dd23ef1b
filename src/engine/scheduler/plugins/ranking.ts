import type { Layout } from '../cache/layout.ts';
import type { NodeInfo } from '../cache/node-info.ts';
import { MAX_SCORE, type Ranking } from '../plugin.ts';

/** Scores each candidate as a share of the highest raw score, which must depend on the node object alone. */
export function shareOfHighest({ nodes }: Layout, rawOf: (node: NodeInfo) => number, prefer: 'more' | 'less'): Ranking {
  const known = new Int32Array(nodes.length).fill(-1);
  return {
    rank(candidates, scores) {
      let highest = 0;
      for (let i = 0; i < candidates.length; i++) {
        const index = candidates[i];
        if (known[index] < 0) known[index] = rawOf(nodes[index]);
        highest = Math.max(highest, known[index]);
      }
      for (let i = 0; i < candidates.length; i++) {
        const share = highest && Math.trunc((MAX_SCORE * known[candidates[i]]) / highest);
        scores[i] = prefer === 'more' ? share : MAX_SCORE - share;
      }
    },
  };
}
