// A pod's PersistentVolumeClaims, as the four volume plugins find them.
import { keyFor } from '../../../kube/meta.ts';
import type { PersistentVolume, PersistentVolumeClaim, Pod } from '../../../kube/types.ts';
import type { Reader } from '../../api/api.ts';
import type { Hint, Veto } from '../plugin.ts';

export interface Mount {
  readonly name: string;
  /** Made for this pod alone, from a template in its spec. */
  readonly isEphemeral: boolean;
  readonly claim: PersistentVolumeClaim | undefined;
}

export function mountsOf({ metadata, spec }: Pod, api: Reader): Mount[] {
  return (spec.volumes ?? []).flatMap((volume) => {
    const name = volume.ephemeral ? `${metadata.name}-${volume.name}` : volume.persistentVolumeClaim?.claimName;
    if (name === undefined) return [];
    const claim = api.get('PersistentVolumeClaim', keyFor(metadata.namespace, name));
    return [{ name, isEphemeral: volume.ephemeral !== undefined, claim }];
  });
}

export function claimsOf(pod: Pod, api: Reader): PersistentVolumeClaim[] {
  return [...new Set(mountsOf(pod, api).flatMap(({ claim }) => claim ?? []))];
}

/** Rules out changes to the claims of other pods. */
export const mayConcern: Hint = ({ kind, key }, pod, api) =>
  kind !== 'PersistentVolumeClaim' ||
  mountsOf(pod, api).some(({ name }) => keyFor(pod.metadata.namespace, name) === key);

export function missingClaim({ name, isEphemeral }: Mount): Veto {
  return {
    veto: isEphemeral
      ? `waiting for ephemeral volume controller to create the persistentvolumeclaim "${name}"`
      : `persistentvolumeclaim "${name}" not found`,
    facts: { type: 'claim', claim: name, problem: 'missing' },
  };
}

export function volumeOf({ spec }: PersistentVolumeClaim, api: Reader): PersistentVolume | undefined {
  return spec.volumeName ? api.get('PersistentVolume', spec.volumeName) : undefined;
}
