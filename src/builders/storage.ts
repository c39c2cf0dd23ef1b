import type { core, PersistentVolume, PersistentVolumeClaim, ResourceList } from '../kube/types.ts';
import { canonicalResources, NamespacedBuilder, ObjectBuilder } from './builder.ts';
import { NodeSelectorBuilder } from './selectors.ts';

export type AccessMode = 'ReadWriteOnce' | 'ReadOnlyMany' | 'ReadWriteMany' | 'ReadWriteOncePod';

export class PersistentVolumeClaimBuilder extends NamespacedBuilder<PersistentVolumeClaim> {
  accessModes(accessModes: AccessMode[]): this {
    return this.set(this.draft.spec, { accessModes });
  }

  resources(resources: core.IVolumeResourceRequirements): this {
    return this.set(this.draft.spec, { resources });
  }

  storageClassName(storageClassName: string): this {
    return this.set(this.draft.spec, { storageClassName });
  }

  volumeName(volumeName: string): this {
    return this.set(this.draft.spec, { volumeName });
  }
}

export function makePersistentVolumeClaim(): PersistentVolumeClaimBuilder {
  return new PersistentVolumeClaimBuilder({
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: '' },
    spec: {},
    status: {},
  });
}

export class PersistentVolumeBuilder extends ObjectBuilder<PersistentVolume> {
  accessModes(accessModes: AccessMode[]): this {
    return this.set(this.draft.spec, { accessModes });
  }

  capacity(capacity: ResourceList): this {
    return this.set(this.draft.spec, { capacity: canonicalResources(capacity) });
  }

  hostPathVolumeSource(hostPath: core.IHostPathVolumeSource): this {
    return this.set(this.draft.spec, { hostPath });
  }

  storageClassName(storageClassName: string): this {
    return this.set(this.draft.spec, { storageClassName });
  }

  /** Adds a term, unlike the pod's method: a node needs to match only one. */
  nodeAffinityIn(key: string, values: string[]): this {
    const selector = new NodeSelectorBuilder(this.draft.spec.nodeAffinity?.required ?? { nodeSelectorTerms: [] });
    return this.set(this.draft.spec, { nodeAffinity: { required: selector.in(key, values).obj() } });
  }
}

export function makePersistentVolume(): PersistentVolumeBuilder {
  return new PersistentVolumeBuilder({
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name: '' },
    spec: {},
    status: {},
  });
}
