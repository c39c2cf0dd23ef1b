import type { SchedulerPlugin } from '../plugin.ts';

export const schedulingGates: SchedulerPlugin = {
  name: 'SchedulingGates',
  sameForReplicas: true,
  gate({ spec: { schedulingGates: gates } }) {
    if (!gates?.length) return undefined;
    return `waiting for scheduling gates: [${gates.map(({ name }) => name).join(' ')}]`;
  },
  // Only a change to the pod itself lifts a gate.
  hints: {},
};
