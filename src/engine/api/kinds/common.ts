// What the definitions of many kinds share.
import { equal } from '../../../kube/json.ts';
import type { KubeObject } from '../../../kube/types.ts';
import type { Kind } from '../kind.ts';

export const REPLICAS: Kind['scale'] = { spec: ['spec', 'replicas'], status: ['status', 'replicas'] };

export function hasNewSpec(object: KubeObject, old: KubeObject): boolean {
  return !equal(object.spec, old.spec);
}

/** For kinds that keep their content beside `metadata`, not under `spec`. */
export function hasNewContent(object: KubeObject, old: KubeObject): boolean {
  return !equal({ ...object, metadata: undefined }, { ...old, metadata: undefined });
}
