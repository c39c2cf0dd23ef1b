import type { Refusal, SchedulerPlugin } from '../plugin.ts';
import { nodeAdded } from './node-hints.ts';

export const nodeName: SchedulerPlugin = {
  name: 'NodeName',
  sameForReplicas: true,
  filter({ spec: { nodeName: wanted } }) {
    if (!wanted) return undefined;
    const refusal: Refusal = {
      reasons: ["node(s) didn't match the requested node name"],
      unresolvable: true,
      facts: () => ({ type: 'other-node', wanted: [wanted] }),
    };
    return ({ name }) => (name === wanted ? undefined : refusal);
  },
  hints: { node: nodeAdded },
};
