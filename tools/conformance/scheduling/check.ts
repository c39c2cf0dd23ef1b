import { createCluster, type Cluster } from '../../../src/index.ts';
import type { Answer, AnsweredProbe, RecordedCase } from './cases.ts';

const list = (names: string[]): string => `[${names.toSorted().join(', ')}]`;

/** An answer as named facts, free of order. A score of 0 is no fact. */
function factsOf({ feasible, best, message, preemption, scores = {} }: Answer, scored: boolean): Map<string, string> {
  const facts = new Map([
    ['feasible', list(feasible)],
    ['best', list(best)],
  ]);
  if (message) facts.set('message', message);
  if (preemption) facts.set('preemption', `${preemption.node} ${list(preemption.victims)}`);
  for (const [node, byPlugin] of Object.entries(scored ? scores : {})) {
    for (const [plugin, score] of Object.entries(byPlugin))
      if (score !== 0) facts.set(`${node} ${plugin}`, String(score));
  }
  return facts;
}

function differences(expected: Answer, answer: Answer): string[] {
  // The real scheduler scores nothing unless it has a choice, so only then are scores compared.
  const [real, ours] = [expected, answer].map((explanation) => factsOf(explanation, expected.feasible.length > 1));
  return [...new Set([...real.keys(), ...ours.keys()])]
    .filter((name) => real.get(name) !== ours.get(name))
    .map(
      (name) => `  ${name}\n    Kubernetes: ${real.get(name) ?? 'none'}\n    Kubarium:   ${ours.get(name) ?? 'none'}`,
    );
}

/** One description for each probe on which Kubarium and the real scheduler disagree. */
export function checkCase({ name, schedulerConfig, objects, probes }: RecordedCase): string[] {
  let cluster: Cluster | undefined;
  function differencesOf({ pod, expected }: AnsweredProbe): string[] {
    try {
      if (!cluster) {
        const fresh = createCluster({ seed: 1, schedulerConfig });
        fresh.load(objects);
        cluster = fresh;
      }
      return differences(expected, cluster.explain(pod));
    } catch (error) {
      return [`  threw: ${error instanceof Error ? error.stack : String(error)}`];
    }
  }
  return probes.flatMap((probe) => {
    const found = differencesOf(probe);
    return found.length > 0 ? [[`${name}/${probe.pod.metadata.name}`, ...found].join('\n')] : [];
  });
}
