// The scheduler's reasons, and its settings.
import { type SchedulerPreset, schedulerPresets } from '../../engine/scheduler/config/presets.ts';
import { CONFIG_KIND, CONFIG_NAME } from '../../engine/scheduler/config/types.ts';
import { explainPlacement, type Placement } from '../../insight/placement.ts';
import { spreadOf, type SpreadTable } from '../../insight/spread.ts';
import { newestPodOf, parseRef, templateOf } from '../../insight/workload.ts';
import { equal } from '../../kube/json.ts';
import { toYaml } from '../../kube/yaml/write.ts';
import type { Session } from '../session.ts';

/** Answers `null` for a pod that does not exist at this moment. */
export function why({ run }: Session, key: string): Placement | null {
  const pod = run.cluster.engine.api.get('Pod', key);
  return pod ? explainPlacement(run.live.cluster, run.cluster, pod) : null;
}

/** A workload's own spread constraints, as its next replica would meet them. */
export function spread({ run }: Session, id: string): SpreadTable[] {
  const { api } = run.cluster.engine;
  const { kind, key } = parseRef(id);
  const workload = api.get(kind, key);
  const template = workload && templateOf(workload);
  if (!workload || !template?.spec.topologySpreadConstraints) return [];
  // A pod has what its template lacks: the labels that controllers add, and the tolerations that admission does.
  const { namespace } = workload.metadata;
  const model = newestPodOf(api, workload) ?? { ...template, metadata: { ...template.metadata, namespace } };
  return spreadOf(run.cluster, model);
}

export interface SchedulerSettings {
  text: string;
  presets: (Omit<SchedulerPreset, 'config'> & { text: string; isCurrent: boolean })[];
}

export function settings({ run }: Session): SchedulerSettings {
  const { metadata, ...config } = run.cluster.engine.api.get(CONFIG_KIND, CONFIG_NAME) ?? {
    metadata: {},
    ...schedulerPresets[0].config,
  };
  return {
    text: toYaml(config),
    presets: schedulerPresets.map(({ config: other, ...preset }) => ({
      ...preset,
      text: toYaml(other),
      isCurrent: equal(other, config),
    })),
  };
}
