import { type FieldError, required } from '../../../kube/field-errors.ts';
import type { KubeObject } from '../../../kube/types.ts';
import type { Kind } from '../kind.ts';

/** The faults of an object's `metadata`. `old` is set on an update. */
export function validateMetadata(_kind: Kind, { metadata }: KubeObject, _old: KubeObject | undefined): FieldError[] {
  return metadata.name ? [] : [required('metadata.name', 'name or generateName is required')];
}
