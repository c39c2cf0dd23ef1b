import { isTolerated, type Taint } from '../../../kube/taints.ts';
import { UNSCHEDULABLE_TAINT } from '../../../kube/well-known.ts';
import type { Refusal, SchedulerPlugin } from '../plugin.ts';
import { nowPasses } from './node-hints.ts';

const CORDON: Taint = { key: UNSCHEDULABLE_TAINT, effect: 'NoSchedule' };
const CORDONED: Refusal = {
  reasons: ['node(s) were unschedulable'],
  unresolvable: true,
  facts: () => ({ type: 'cordoned' }),
};

export const nodeUnschedulable: SchedulerPlugin = {
  name: 'NodeUnschedulable',
  sameForReplicas: true,
  signature: ({ spec }) => spec.tolerations,
  filter({ spec }, { cache }) {
    const isAnyCordoned = cache.layout.hasNode('cordoned', ({ node }) => node.spec?.unschedulable === true);
    if (!isAnyCordoned || isTolerated(CORDON, spec.tolerations)) return undefined;
    return ({ node }) => (node.spec?.unschedulable ? CORDONED : undefined);
  },
  hints: { node: nowPasses((node) => !node.spec?.unschedulable) },
};
