import type { PersistentVolumeClaim } from '../../kube/types.ts';
import type { AdmissionHook } from '../api/admission-hook.ts';
import { defaultClassName } from './default-class.ts';

const MARKS = ['storageclass.kubernetes.io/is-default-class', 'storageclass.beta.kubernetes.io/is-default-class'];

export function storageClassNameOf({ metadata, spec }: PersistentVolumeClaim): string | undefined {
  return metadata.annotations?.['volume.beta.kubernetes.io/storage-class'] ?? spec.storageClassName;
}

/** Gives a claim that names no class the default one. An empty name means no class. */
export const defaultStorageClass: AdmissionHook<PersistentVolumeClaim> = {
  name: 'DefaultStorageClass',
  kinds: ['PersistentVolumeClaim'],
  operations: ['CREATE'],
  mutate({ object: claim }, { api }) {
    if (storageClassNameOf(claim) !== undefined) return undefined;
    const storageClassName = defaultClassName(api.list('StorageClass'), MARKS);
    return storageClassName ? { ...claim, spec: { ...claim.spec, storageClassName } } : undefined;
  },
};
