// What the scheduler makes of a pod that fits nowhere, and how it words that.
import { compareStrings } from '../../base/json.ts';
import type { Pod } from '../../kube/types.ts';
import type { FailureFacts } from './facts.ts';
import type { Plan, Rejection, Rejections } from './plan.ts';
import type { Refusal, Remedy } from './plugin.ts';
import { defaultPreemption } from './plugins/default-preemption.ts';
import { dynamicResources, NOTHING_TO_DEALLOCATE } from './plugins/dynamic-resources.ts';
import { type Candidate, preempt, type Preemption, type RefusedNodes } from './preemption.ts';

export interface Diagnosis {
  /** The message of the pod's PodScheduled condition. */
  readonly message: string;
  readonly facts: FailureFacts;
  /** The names of the plugins that refused some node. */
  readonly plugins: readonly string[];
  readonly remedies: readonly Remedy[];
  /** Absent where preemption did not get a turn. */
  readonly preemption?: Preemption;
}

const pluginOf = (rejection: Rejection | undefined): string | undefined => rejection?.plugin;
const refusalOf = (rejection: Rejection | undefined): Refusal | undefined => rejection?.refusal;

/** Most nodes that are refused for the same thing share one refusal, so a large cluster has few. */
function refusalsIn(rejections: Rejections): RefusedNodes[] {
  return Array.from(rejections.countBy(refusalOf), ([{ reasons }, nodes]) => ({ reasons, nodes }));
}

function countReasons(groups: readonly RefusedNodes[]): FailureFacts['reasons'] {
  const counts = new Map<string, number>();
  for (const { reasons, nodes } of groups) {
    if (nodes > 0) for (const reason of reasons) counts.set(reason, (counts.get(reason) ?? 0) + nodes);
  }
  return Array.from(counts, ([reason, count]) => ({ reason, count })).sort((a, b) =>
    compareStrings(`${a.count} ${a.reason}`, `${b.count} ${b.reason}`),
  );
}

const listReasons = (reasons: FailureFacts['reasons']): string =>
  reasons.map(({ reason, count }) => `${count} ${reason}`).join(', ');

const unavailable = (nodes: number, why: string): string => `0/${nodes} nodes are available: ${why}.`;

function whyNoPreemption(preemption: Exclude<Preemption, { outcome: 'found' }>, nodes: number): string {
  if (preemption.outcome === 'never') return 'not eligible due to preemptionPolicy=Never.';
  if (preemption.outcome === 'waiting') return 'not eligible due to a terminating pod on the nominated node.';
  return unavailable(nodes, listReasons(countReasons(preemption.reasons)));
}

interface PostFilterResult {
  /** What it adds to the message. */
  remarks: string[];
  remedies: Remedy[];
  preemption: Preemption | undefined;
}

/** Gives each PostFilter plugin its turn, until preemption finds a node. */
function postFilter(plan: Plan, pod: Pod, rejections: Rejections, seed: number): PostFilterResult {
  const remarks: string[] = [];
  const remedies: Remedy[] = [];
  let preemption: Preemption | undefined;
  for (const name of plan.profile.postFilters) {
    if (name === defaultPreemption.name) {
      preemption = preempt(plan, pod, rejections, seed);
      if (preemption.outcome === 'found') return { remarks: [], remedies, preemption };
      remarks.push(`preemption: ${whyNoPreemption(preemption, plan.layout.nodes.length)}`);
    } else if (name === dynamicResources.name && plan.veto && plan.veto.plugin !== name) {
      // In kube-scheduler this plugin then misses the state that it never got to write, and its error ends the attempt.
      return { remarks: ['not found'], remedies, preemption: undefined };
    } else {
      const remedy = plan.filters.find(({ plugin }) => plugin === name)?.filter.remedy?.();
      if (remedy) remedies.push(remedy);
      if (remedy || name === dynamicResources.name) remarks.push(remedy?.message ?? NOTHING_TO_DEALLOCATE);
    }
  }
  return { remarks, remedies, preemption };
}

function factsOf({ node, victims }: Candidate): FailureFacts['preemption'] {
  return { node: node.name, victims: victims.map(({ key }) => key).sort() };
}

/** For a pod that every node refuses. */
export function diagnose(plan: Plan, pod: Pod, rejections: Rejections, seed: number): Diagnosis {
  const nodes = plan.layout.nodes.length;
  const plugins = Array.from(rejections.countBy(pluginOf).keys()).sort();
  const facts: FailureFacts = { nodes, reasons: countReasons(refusalsIn(rejections)) };
  if (nodes === 0) return { message: 'no nodes available to schedule pods', facts, plugins, remedies: [] };

  const summary = unavailable(nodes, plan.veto?.veto ?? listReasons(facts.reasons));
  const { remarks, remedies, preemption } = postFilter(plan, pod, rejections, seed);
  if (preemption?.outcome === 'found') facts.preemption = factsOf(preemption.chosen);
  return { message: `${summary} ${remarks.join(', ')}`.trimEnd(), facts, plugins, remedies, preemption };
}
