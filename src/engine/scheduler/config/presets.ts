// Configurations to start from.
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../../kube/well-known.ts';
import {
  CONFIG_API_VERSION,
  CONFIG_KIND,
  DEFAULT_SCHEDULER,
  type ProfileConfig,
  type SchedulerConfig,
} from './types.ts';

export interface SchedulerPreset {
  id: 'default' | 'spreading' | 'bin-packing';
  title: string;
  description: string;
  config: SchedulerConfig;
}

function configOf(profile: ProfileConfig): SchedulerConfig {
  return {
    apiVersion: CONFIG_API_VERSION,
    kind: CONFIG_KIND,
    profiles: [{ schedulerName: DEFAULT_SCHEDULER, ...profile }],
  };
}

export const schedulerPresets: readonly SchedulerPreset[] = [
  {
    id: 'default',
    title: 'Default',
    description: 'As kube-scheduler comes: it favours emptier nodes, and loosely spreads the pods of each workload.',
    config: configOf({}),
  },
  {
    id: 'spreading',
    title: 'Spreading',
    description: 'Workloads without constraints of their own are spread evenly over zones and nodes, above all else.',
    config: configOf({
      plugins: { score: { enabled: [{ name: 'PodTopologySpread', weight: 10 }] } },
      pluginConfig: [
        {
          name: 'PodTopologySpread',
          args: {
            defaultingType: 'List',
            defaultConstraints: [
              { maxSkew: 1, topologyKey: ZONE_LABEL, whenUnsatisfiable: 'ScheduleAnyway' },
              { maxSkew: 1, topologyKey: HOSTNAME_LABEL, whenUnsatisfiable: 'ScheduleAnyway' },
            ],
          },
        },
      ],
    }),
  },
  {
    id: 'bin-packing',
    title: 'Bin-packing',
    description: 'Pods fill the fullest node that has room, which leaves other nodes empty.',
    config: configOf({
      plugins: { score: { disabled: [{ name: 'NodeResourcesBalancedAllocation' }] } },
      pluginConfig: [
        { name: 'NodeResourcesFit', args: { scoringStrategy: { type: 'MostAllocated' } } },
        { name: 'PodTopologySpread', args: { defaultingType: 'List' } },
      ],
    }),
  },
];
