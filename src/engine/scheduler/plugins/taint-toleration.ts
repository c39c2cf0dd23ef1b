import { blockingTaint, isTolerated, type Taint } from '../../../kube/taints.ts';
import type { Layout } from '../cache/layout.ts';
import type { NodeInfo } from '../cache/node-info.ts';
import { MAX_SCORE, type SchedulerPlugin } from '../plugin.ts';
import { nowPasses } from './node-hints.ts';
import { shareOfHighest } from './ranking.ts';

const REASONS = ['node(s) had untolerated taint(s)'];

const isSoft = ({ effect }: Taint): boolean => effect === 'PreferNoSchedule';
const taintsOf = ({ node }: NodeInfo): Taint[] => node.spec?.taints ?? [];

function effectsIn(layout: Layout): { hard: boolean; soft: boolean } {
  return layout.derive('taint effects', (nodes) => {
    const taints = nodes.flatMap(taintsOf);
    return { hard: !taints.every(isSoft), soft: taints.some(isSoft) };
  });
}

export const taintToleration: SchedulerPlugin = {
  name: 'TaintToleration',
  weight: 3,
  sameForReplicas: true,
  filter({ spec: { tolerations } }, { cache }) {
    if (!effectsIn(cache.layout).hard) return undefined;
    return ({ node }) => {
      const taint = blockingTaint(node.spec?.taints, tolerations);
      return taint && { reasons: REASONS, unresolvable: true, facts: () => ({ type: 'taint', taint }) };
    };
  },
  score({ spec: { tolerations } }, { cache }) {
    if (!effectsIn(cache.layout).soft) return MAX_SCORE;
    const irks = (taint: Taint): boolean => isSoft(taint) && !isTolerated(taint, tolerations);
    return shareOfHighest(cache.layout, (node) => taintsOf(node).filter(irks).length, 'less');
  },
  hints: { node: nowPasses((node, pod) => !blockingTaint(node.spec?.taints, pod.spec.tolerations)) },
};
