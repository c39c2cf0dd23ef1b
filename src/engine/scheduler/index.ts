import type { Manifest, Pod } from '../../kube/types.ts';
import type { Context } from '../api/api.ts';
import type { Plugin } from '../plugin.ts';
import type { SchedulerPlugin } from './plugin.ts';

export interface Explanation {
  feasible: string[];
  rejected: Record<string, { plugin: string; reasons: string[] }>;
  scores: Record<string, Record<string, number>>;
  best: string[];
  message?: string;
  preemption?: { node: string; victims: string[] };
}

export interface Scheduler extends Plugin {
  explain(pod: Pod, context: Context): Explanation;
}

export function schedulerConfigObject(config: object): Manifest {
  return { ...config, metadata: { name: 'default' } };
}

export function createScheduler(_plugins: readonly SchedulerPlugin[]): Scheduler {
  return { explain: () => ({ feasible: [], rejected: {}, scores: {}, best: [] }) };
}
