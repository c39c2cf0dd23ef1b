import { blockingTaint, isTolerated, type Taint } from '../../../kube/taints.ts';
import type { NodeInfo } from '../cache/node-info.ts';
import type { Facts } from '../facts.ts';
import { MAX_SCORE, type Refusal, type SchedulerPlugin } from '../plugin.ts';
import { nowPasses } from './node-hints.ts';
import { shareOfHighest } from './ranking.ts';

const REASONS = ['node(s) had untolerated taint(s)'];

const isSoft = ({ effect }: Taint): boolean => effect === 'PreferNoSchedule';
const taintsOf = ({ node }: NodeInfo): Taint[] => node.spec?.taints ?? [];

export const taintToleration: SchedulerPlugin = {
  name: 'TaintToleration',
  weight: 3,
  sameForReplicas: true,
  signature: ({ spec }) => spec.tolerations,
  filter({ spec: { tolerations } }, { cache }) {
    if (!cache.layout.hasNode('hard taint', (node) => !taintsOf(node).every(isSoft))) return undefined;
    const facts = (refused: NodeInfo): Facts => ({
      type: 'taint',
      taint: blockingTaint(taintsOf(refused), tolerations) as Taint,
    });
    const refusal: Refusal = { reasons: REASONS, unresolvable: true, facts };
    return ({ node }) => blockingTaint(node.spec?.taints, tolerations) && refusal;
  },
  score({ spec: { tolerations } }, { cache }) {
    if (!cache.layout.hasNode('soft taint', (node) => taintsOf(node).some(isSoft))) return MAX_SCORE;
    const isUnwanted = (taint: Taint): boolean => isSoft(taint) && !isTolerated(taint, tolerations);
    return shareOfHighest(cache.layout, (node) => taintsOf(node).filter(isUnwanted).length, 'less');
  },
  hints: { node: nowPasses((node, pod) => !blockingTaint(node.spec?.taints, pod.spec.tolerations)) },
};
