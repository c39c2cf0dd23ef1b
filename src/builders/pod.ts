import type { Container, core, Labels, LabelSelector, Pod, PodSpec, ResourceList } from '../kube/types.ts';
import {
  canonicalResources,
  controllerNamed,
  DEFAULT_TIMESTAMP,
  NamespacedBuilder,
  type GroupVersionKind,
} from './builder.ts';
import { makeContainer, PAUSE_IMAGE, type ContainerBuilder } from './container.ts';
import { withAffinityTerm, type PodAffinityKind } from './pod-affinity.ts';
import { makeLabelSelector, makeNodeSelector } from './selectors.ts';
import type { NodeInclusionPolicy, UnsatisfiableAction } from './topology-spread-constraint.ts';

const isEmpty = (resources: ResourceList): boolean => Object.keys(resources).length === 0;

export class PodBuilder extends NamespacedBuilder<Pod> {
  /** Replaces any fields of the spec, for those that have no method of their own. */
  spec(fields: Partial<PodSpec>): this {
    return this.set(this.draft.spec, fields);
  }

  /** Replaces all owners by one controller, whose uid is left empty. */
  ownerReference(name: string, type: GroupVersionKind): this {
    return this.set(this.draft.metadata, { ownerReferences: [controllerNamed(name, '', type)] });
  }

  creationTimestamp(creationTimestamp: string): this {
    return this.set(this.draft.metadata, { creationTimestamp });
  }

  terminating(deletionTimestamp = DEFAULT_TIMESTAMP): this {
    return this.set(this.draft.metadata, { deletionTimestamp });
  }

  zeroTerminationGracePeriod(): this {
    return this.spec({ terminationGracePeriodSeconds: 0 });
  }

  /** Adds a container with this image, named `con0`, `con1` and so on. */
  container(image: string): this {
    return this.addContainer(this.nextContainer().image(image));
  }

  containers(containers: Container[]): this {
    return this.spec({ containers });
  }

  /** Adds a container with these requests, unless there are none. */
  req(requests: ResourceList): this {
    return isEmpty(requests) ? this : this.addContainer(this.nextContainer().resourceRequests(requests));
  }

  /** Adds a container with these limits, unless there are none. */
  lim(limits: ResourceList): this {
    return isEmpty(limits) ? this : this.addContainer(this.nextContainer().resourceLimits(limits));
  }

  /** Adds a container with these requests and limits, unless there are none. */
  res(resources: ResourceList): this {
    return isEmpty(resources) ? this : this.addContainer(this.nextContainer().resources(resources));
  }

  /** Adds an init container with these requests and limits, unless there are none. */
  initReq(resources: ResourceList): this {
    if (isEmpty(resources)) return this;
    const name = `init-con${this.draft.spec.initContainers?.length ?? 0}`;
    return this.append(this.draft.spec, 'initContainers', this.nextContainer().name(name).resources(resources).obj());
  }

  overhead(overhead: ResourceList): this {
    return this.spec({ overhead: canonicalResources(overhead) });
  }

  /** Adds a container, always named `container`, that takes this port of the host. */
  hostPort(port: number): this {
    return this.addContainer(makeContainer().name('container').image('pause').hostPort(port));
  }

  /** Adds a container, always named `container`, with these ports. */
  containerPort(ports: core.IContainerPort[]): this {
    return this.addContainer(makeContainer().name('container').image('pause').containerPort(ports));
  }

  volume(volume: core.IVolume): this {
    return this.append(this.draft.spec, 'volumes', volume);
  }

  volumes(volumes: core.IVolume[]): this {
    return this.spec({ volumes });
  }

  /** Adds a volume named after the claim that it mounts. */
  pvc(name: string): this {
    return this.volume({ name, persistentVolumeClaim: { claimName: name } });
  }

  podResourceClaims(...claims: core.IPodResourceClaim[]): this {
    return this.append(this.draft.spec, 'resourceClaims', ...claims);
  }

  node(nodeName: string): this {
    return this.spec({ nodeName });
  }

  schedulerName(schedulerName: string): this {
    return this.spec({ schedulerName });
  }

  schedulingGates(names: string[]): this {
    return this.append(this.draft.spec, 'schedulingGates', ...names.map((name) => ({ name })));
  }

  priority(priority: number): this {
    return this.spec({ priority });
  }

  preemptionPolicy(preemptionPolicy: NonNullable<PodSpec['preemptionPolicy']>): this {
    return this.spec({ preemptionPolicy });
  }

  /** Tolerates every taint with this key, whatever its value and effect. */
  toleration(key: string): this {
    return this.append(this.draft.spec, 'tolerations', { key, operator: 'Exists' });
  }

  nodeSelector(nodeSelector: Labels): this {
    return this.spec({ nodeSelector });
  }

  /** Replaces the required node affinity. */
  nodeAffinityIn(key: string, values: string[]): this {
    return this.requireNodes(makeNodeSelector().in(key, values).obj());
  }

  /** Replaces the required node affinity. */
  nodeAffinityNotIn(key: string, values: string[]): this {
    return this.requireNodes(makeNodeSelector().notIn(key, values).obj());
  }

  podAffinity(topologyKey: string, labelSelector: LabelSelector | undefined, kind: PodAffinityKind): this {
    const affinity = withAffinityTerm(this.draft.spec.affinity, 'podAffinity', { topologyKey, labelSelector }, kind);
    return this.spec({ affinity });
  }

  podAffinityExists(labelKey: string, topologyKey: string, kind: PodAffinityKind): this {
    return this.podAffinity(topologyKey, makeLabelSelector().exists(labelKey).obj(), kind);
  }

  podAffinityNotExists(labelKey: string, topologyKey: string, kind: PodAffinityKind): this {
    return this.podAffinity(topologyKey, makeLabelSelector().notExist(labelKey).obj(), kind);
  }

  podAffinityIn(labelKey: string, topologyKey: string, values: string[], kind: PodAffinityKind): this {
    return this.podAffinity(topologyKey, makeLabelSelector().in(labelKey, values).obj(), kind);
  }

  podAffinityNotIn(labelKey: string, topologyKey: string, values: string[], kind: PodAffinityKind): this {
    return this.podAffinity(topologyKey, makeLabelSelector().notIn(labelKey, values).obj(), kind);
  }

  podAntiAffinity(topologyKey: string, labelSelector: LabelSelector | undefined, kind: PodAffinityKind): this {
    const affinity = withAffinityTerm(
      this.draft.spec.affinity,
      'podAntiAffinity',
      { topologyKey, labelSelector },
      kind,
    );
    return this.spec({ affinity });
  }

  podAntiAffinityExists(labelKey: string, topologyKey: string, kind: PodAffinityKind): this {
    return this.podAntiAffinity(topologyKey, makeLabelSelector().exists(labelKey).obj(), kind);
  }

  podAntiAffinityNotExists(labelKey: string, topologyKey: string, kind: PodAffinityKind): this {
    return this.podAntiAffinity(topologyKey, makeLabelSelector().notExist(labelKey).obj(), kind);
  }

  podAntiAffinityIn(labelKey: string, topologyKey: string, values: string[], kind: PodAffinityKind): this {
    return this.podAntiAffinity(topologyKey, makeLabelSelector().in(labelKey, values).obj(), kind);
  }

  podAntiAffinityNotIn(labelKey: string, topologyKey: string, values: string[], kind: PodAffinityKind): this {
    return this.podAntiAffinity(topologyKey, makeLabelSelector().notIn(labelKey, values).obj(), kind);
  }

  spreadConstraint(
    maxSkew: number,
    topologyKey: string,
    whenUnsatisfiable: UnsatisfiableAction,
    labelSelector?: LabelSelector | null,
    minDomains?: number | null,
    nodeAffinityPolicy?: NodeInclusionPolicy | null,
    nodeTaintsPolicy?: NodeInclusionPolicy | null,
    matchLabelKeys?: string[] | null,
  ): this {
    return this.append(this.draft.spec, 'topologySpreadConstraints', {
      maxSkew,
      topologyKey,
      whenUnsatisfiable,
      labelSelector: labelSelector ?? undefined,
      minDomains: minDomains ?? undefined,
      nodeAffinityPolicy: nodeAffinityPolicy ?? undefined,
      nodeTaintsPolicy: nodeTaintsPolicy ?? undefined,
      matchLabelKeys: matchLabelKeys ?? undefined,
    });
  }

  phase(phase: NonNullable<core.IPodStatus['phase']>): this {
    return this.set(this.draft.status, { phase });
  }

  nominatedNodeName(nominatedNodeName: string): this {
    return this.set(this.draft.status, { nominatedNodeName });
  }

  startTime(startTime: string): this {
    return this.set(this.draft.status, { startTime });
  }

  condition(type: string, status: string, reason: string): this {
    return this.conditions([{ type, status, reason }]);
  }

  /** Adds to the conditions that are there, even where a type repeats. */
  conditions(conditions: core.IPodCondition[]): this {
    return this.append(this.draft.status, 'conditions', ...conditions);
  }

  private nextContainer(): ContainerBuilder {
    return makeContainer().name(`con${this.draft.spec.containers.length}`).image(PAUSE_IMAGE);
  }

  private addContainer(container: ContainerBuilder): this {
    return this.append(this.draft.spec, 'containers', container.obj());
  }

  private requireNodes(selector: core.INodeSelector): this {
    const { affinity } = this.draft.spec;
    const nodeAffinity = { ...affinity?.nodeAffinity, requiredDuringSchedulingIgnoredDuringExecution: selector };
    return this.spec({ affinity: { ...affinity, nodeAffinity } });
  }
}

/** A pod with no containers, namespace or phase. */
export function makePod(): PodBuilder {
  return new PodBuilder({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: '' },
    spec: { containers: [] },
    status: {},
  });
}
