import type { JsonObject } from '../../../../src/kube/types.ts';
import type { SchedulerConfig } from '../cases.ts';
import { spreadConstraints } from './neighbours.ts';
import { anyNodeAffinity } from './node-affinity.ts';
import type { Scene } from './scene.ts';

const SCORERS = [
  'TaintToleration',
  'NodeAffinity',
  'NodeResourcesFit',
  'PodTopologySpread',
  'InterPodAffinity',
  'NodeResourcesBalancedAllocation',
  'ImageLocality',
];

function weightedResources({ dice: { int, pick, some } }: Scene, maxWeight: number): JsonObject[] {
  const names = [
    ...some(['cpu', 'memory', 'example.com/gpu', 'ephemeral-storage'], 0, 2),
    ...pick(['cpu', 'memory'], ['cpu'], ['memory']),
  ];
  return [...new Set(names)].map((name) => ({ name, weight: int(1, maxWeight) }));
}

function pluginArguments(scene: Scene): JsonObject[] {
  const { int, chance, pick, maybe, some } = scene.dice;
  const type = pick(
    'MostAllocated',
    'MostAllocated',
    'RequestedToCapacityRatio',
    'RequestedToCapacityRatio',
    'LeastAllocated',
  );
  const shape = some([0, 15, 40, 70, 100], 2, 4)
    .sort((a, b) => a - b)
    .map((utilization) => ({ utilization, score: int(0, 10) }));
  const requestedToCapacityRatio = type === 'RequestedToCapacityRatio' ? { shape } : undefined;
  const byPlugin = {
    NodeResourcesFit: maybe(0.75, () => ({
      scoringStrategy: { type, resources: maybe(0.7, () => weightedResources(scene, 5)), requestedToCapacityRatio },
      ...maybe(0.15, () => pick({ ignoredResources: ['example.com/gpu'] }, { ignoredResourceGroups: ['example.com'] })),
    })),
    NodeResourcesBalancedAllocation: maybe(0.3, () => ({ resources: weightedResources(scene, 1) })),
    PodTopologySpread: maybe(0.45, () => ({
      defaultingType: 'List',
      defaultConstraints: chance(0.15) ? [] : spreadConstraints(scene, 0.4),
    })),
    InterPodAffinity: maybe(0.45, () => ({
      hardPodAffinityWeight: pick(0, 10, 100),
      ignorePreferredTermsOfExistingPods: chance(0.4),
    })),
    NodeAffinity: maybe(0.2, () => ({ addedAffinity: anyNodeAffinity(scene, 0.5, 0.8) })),
  };
  return Object.entries(byPlugin).flatMap(([name, args]) => (args ? [{ name, args }] : []));
}

function pluginChoices({ dice: { int, pick, maybe, some } }: Scene): JsonObject | undefined {
  const [first, second, third] = some(SCORERS, 3, 3);
  const weighted = (...names: string[]): JsonObject[] =>
    names.map((name) => ({ name, weight: maybe(0.85, () => int(1, 10)) }));
  return maybe(0.75, () =>
    pick<JsonObject>(
      { score: { enabled: weighted(first, second) } },
      { multiPoint: { enabled: weighted(first, second) } },
      { score: { disabled: [{ name: first }], enabled: weighted(second) } },
      { multiPoint: { disabled: [{ name: first }], enabled: weighted(second) } },
      { score: { disabled: [{ name: '*' }], enabled: weighted(first, second, third) } },
      { filter: { disabled: [{ name: pick('TaintToleration', 'NodeResourcesFit', 'NodeUnschedulable') }] } },
      { multiPoint: { disabled: [{ name: pick('DefaultPreemption', 'TaintToleration') }] } },
    ),
  );
}

export function anySchedulerConfig(scene: Scene): SchedulerConfig {
  return {
    apiVersion: 'kubescheduler.config.k8s.io/v1',
    kind: 'KubeSchedulerConfiguration',
    profiles: [
      { schedulerName: 'default-scheduler', pluginConfig: pluginArguments(scene), plugins: pluginChoices(scene) },
    ],
  };
}
