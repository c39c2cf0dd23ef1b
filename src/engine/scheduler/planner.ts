// Shares prepared plans, and the results that they keep, between pods that the scheduler cannot tell apart.
import { memoize } from '../../base/json.ts';
import { controllerOf } from '../../kube/meta.ts';
import type { Container, Pod, PodSpec } from '../../kube/types.ts';
import type { Context } from '../server/api.ts';
import { type Cache, cacheOf } from './cache/cache.ts';
import { labelsKey } from './cache/pod-counts.ts';
import type { Profile } from './config/profile.ts';
import { diagnose, type Diagnosis } from './diagnosis.ts';
import { Plan } from './plan.ts';

const MAX_PLANS = 32;
/** Sources of volumes that tie a pod to no node. */
const NODE_INDEPENDENT = new Set(['name', 'projected', 'configMap', 'secret', 'emptyDir', 'downwardAPI', 'hostPath']);

const schedulingFieldsOf = ({ image, resources, ports, restartPolicy }: Container): unknown[] => [
  image,
  resources?.requests,
  ports,
  restartPolicy,
];

/** All of a spec that the built-in plugins read; nothing for a pod with claims, whose plan cannot be shared. */
const specKey = memoize((spec: PodSpec): string | undefined => {
  const hasStorage = spec.volumes?.some((volume) =>
    Object.keys(volume).some((source) => !NODE_INDEPENDENT.has(source)),
  );
  if (hasStorage || spec.resourceClaims?.length) return undefined;
  return JSON.stringify([
    [spec.schedulerName, spec.priority, spec.preemptionPolicy, spec.resources, spec.overhead],
    [spec.nodeSelector, spec.affinity, spec.tolerations, spec.topologySpreadConstraints],
    [spec.containers.map(schedulingFieldsOf), spec.initContainers?.map(schedulingFieldsOf)],
  ]);
});

/** Equal for pods that the built-in plugins treat alike; nothing for a pod with claims. */
export function replicaKey(pod: Pod): string | undefined {
  const spec = specKey(pod.spec);
  const owner = controllerOf(pod);
  return spec && `${pod.metadata.namespace} ${owner?.kind} ${owner?.name} ${labelsKey(pod.metadata.labels)} ${spec}`;
}

export class Planner {
  private readonly context: Context;
  private readonly cache: Cache;
  private readonly plans = new Map<string, Plan>();
  private epoch = -1;
  private failure: { plan: Plan; revision: number; diagnosis: Diagnosis } | undefined = undefined;

  constructor(context: Context) {
    this.context = context;
    this.cache = cacheOf(context);
  }

  planFor(pod: Pod, profile: Profile): Plan {
    this.cache.trim();
    if (this.epoch !== this.cache.epoch || this.plans.size >= MAX_PLANS) {
      this.epoch = this.cache.epoch;
      this.plans.clear();
    }
    const key = profile.sharesResults ? replicaKey(pod) : undefined;
    let plan = key === undefined ? undefined : this.plans.get(key);
    if (plan?.profile !== profile) plan = new Plan(pod, profile, this.context);
    if (key !== undefined) this.plans.set(key, plan);
    return plan;
  }

  /** The diagnosis of the last pod that failed, if this one would fail alike and nothing has changed since. */
  knownFailure(plan: Plan, pod: Pod): Diagnosis | undefined {
    const { failure } = this;
    const isCurrent = failure?.revision === this.cache.revision && failure.plan.failsLike(plan);
    return isCurrent && !pod.status.nominatedNodeName ? failure.diagnosis : undefined;
  }

  diagnose(plan: Plan, pod: Pod, seed: number): Diagnosis {
    const diagnosis = diagnose(plan, pod, plan.rejectionsOf(pod), seed);
    const isGeneral = !pod.status.nominatedNodeName && diagnosis.preemption?.outcome !== 'found';
    this.failure = isGeneral ? { plan, revision: this.cache.revision, diagnosis } : undefined;
    return diagnosis;
  }
}
