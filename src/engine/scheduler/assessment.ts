// The whole table for one pod: every node's verdict and every score. It is worked out on demand, and changes nothing.
import { keyOf } from '../../kube/meta.ts';
import type { Pod } from '../../kube/types.ts';
import type { Context } from '../server/api.ts';
import { cacheOf } from './cache/cache.ts';
import type { NodeInfo } from './cache/node-info.ts';
import type { Profile } from './config/profile.ts';
import { diagnose, type Diagnosis } from './diagnosis.ts';
import { seedOf } from './node-order.ts';
import { Plan, type Rejection } from './plan.ts';

export interface ScoredNode {
  readonly node: NodeInfo;
  /** By plugin: the normalised score times the plugin's weight. */
  readonly scores: Record<string, number>;
  readonly total: number;
}

export interface Assessment {
  readonly plan: Plan;
  readonly feasible: readonly ScoredNode[];
  readonly best: readonly ScoredNode[];
  readonly rejections: readonly Rejection[];
  /** Set where no node is feasible. */
  readonly diagnosis: Diagnosis | undefined;
}

function scoreAll(plan: Plan, nodes: readonly NodeInfo[]): ScoredNode[] {
  if (nodes.length === 0) return [];
  const candidates = Int32Array.from(nodes, ({ index }) => index);
  const columns = plan.scorers.map((planned) => {
    const scores = new Float64Array(nodes.length);
    plan.scoresOf(planned, candidates, scores);
    return { ...planned, scores };
  });
  return nodes.map((node, i) => {
    const row = columns.map(({ plugin, weight, scores }) => [plugin, weight * scores[i] || 0] as const);
    return { node, scores: Object.fromEntries(row), total: row.reduce((sum, [, score]) => sum + score, 0) };
  });
}

export function assess(pod: Pod, profile: Profile, context: Context): Assessment {
  cacheOf(context).trim();
  const plan = new Plan(pod, profile, context);
  const { nodes } = plan.layout;
  const verdicts = plan.rejectionsOf(pod);
  const rejections = nodes.flatMap(({ index }) => verdicts.at(index) ?? []);
  const feasible = scoreAll(
    plan,
    nodes.filter(({ index }) => !verdicts.at(index)),
  );
  const top = feasible.reduce((most, { total }) => Math.max(most, total), -Infinity);
  const best = feasible.filter(({ total }) => total === top);
  const diagnosis = feasible.length > 0 ? undefined : diagnose(plan, pod, verdicts, seedOf(keyOf(pod), context));
  return { plan, feasible, best, rejections, diagnosis };
}
