// Who would be preempted and why they, or why nobody would.
import { counted } from '../../base/text.ts';
import { priorityOf } from '../../engine/scheduler/cache/node-info.ts';
import type { Criterion, Preemption } from '../../engine/scheduler/preemption.ts';
import type { Pod } from '../../kube/types.ts';
import { listed, podName } from '../words.ts';
import type { PreemptionWhy } from './types.ts';

const MERITS: Record<Criterion, string> = {
  budgets: 'it breaks the fewest disruption budgets',
  'top-priority': 'its most important victim has the lowest priority',
  'priority-sum': 'it costs the fewest and least important victims',
  'victim-count': 'it costs the fewest victims',
  'start-time': 'its victims started last',
};

function whyUseless(
  { reasons, unresolvable, withoutVictims }: Extract<Preemption, { outcome: 'useless' }>,
  pod: Pod,
): string {
  const groups = [
    { count: withoutVictims, cause: `no pod has a priority below ${priorityOf(pod)}` },
    {
      count: reasons.length - unresolvable - withoutVictims,
      cause: 'it would not fit even with all pods of lower priority gone',
    },
    { count: unresolvable, cause: 'no eviction would cure the refusal' },
  ].filter(({ count }) => count > 0);
  const causes = groups.map(({ count, cause }) =>
    groups.length > 1 ? `on ${counted(count, 'node')} ${cause}` : cause,
  );
  return `Preemption cannot help: ${causes.join('; ')}.`;
}

function whyThey(
  { chosen, candidates, decidedBy }: Extract<Preemption, { outcome: 'found' }>,
  pod: Pod,
): PreemptionWhy {
  const victims = chosen.victims.map((info) => {
    const budget = chosen.overdrawn.get(info);
    return { pod: info.key, priority: info.priority, ...(budget && { budget }) };
  });
  const node = chosen.node.name;
  const names = victims.map((victim) => `${podName(victim.pod, pod.metadata.namespace)} (priority ${victim.priority})`);
  const budgets = [...new Set(chosen.overdrawn.values())];
  const choice = decidedBy ? `was chosen because ${MERITS[decidedBy]}` : 'ties with another, and was drawn by lot';
  const sentences = [
    `With priority ${priorityOf(pod)}, it can evict ${listed(names)} from ${node}.`,
    'Every other pod there can stay: those that are under a budget, more important or older were spared first.',
    candidates > 1
      ? `Of the ${candidates} nodes where evictions would make room, ${node} ${choice}.`
      : 'Evictions would make room on no other node.',
    budgets.length > 0
      ? `That breaks the disruption budget ${listed(budgets)}, as no choice keeps to all budgets.`
      : '',
  ];
  return { node, victims, sentence: sentences.join(' ').trimEnd() };
}

export function describePreemption(preemption: Preemption, pod: Pod): PreemptionWhy {
  switch (preemption.outcome) {
    case 'never':
      return { victims: [], sentence: 'Its preemptionPolicy is Never, so it evicts no other pod.' };
    case 'useless':
      return { victims: [], sentence: whyUseless(preemption, pod) };
    case 'found':
      return whyThey(preemption, pod);
    case 'waiting': {
      const { node, leaving } = preemption;
      const names = leaving.map(({ key }) => podName(key, pod.metadata.namespace));
      const victims = leaving.map(({ key, priority }) => ({ pod: key, priority }));
      return {
        node,
        victims,
        sentence: `It has been promised ${node}, and waits for ${listed(names)} to finish terminating.`,
      };
    }
  }
}
