import type { KubeObject, StatefulSet } from '../../kube/types.ts';
import { DELETE_SLOTS } from './names.ts';

export function ordinalOf(podName: string): number | undefined {
  const digits = /(?:^|-)(\d{1,9})$/.exec(podName)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** The JSON list of integers in an annotation. One that cannot be read counts as empty. */
export function ordinalsIn({ metadata }: KubeObject, annotation: string): number[] {
  try {
    const list: unknown = JSON.parse(metadata.annotations?.[annotation] ?? '[]');
    return Array.isArray(list) && list.every(Number.isInteger) ? (list as number[]) : [];
  } catch {
    return [];
  }
}

/** The first `replicas` ordinals that are not among the set's delete slots, lowest first. */
export function wantedOrdinals(set: StatefulSet, replicas = set.spec.replicas ?? 1): number[] {
  const slots = new Set(ordinalsIn(set, DELETE_SLOTS));
  const ordinals: number[] = [];
  for (let ordinal = 0; ordinals.length < replicas; ordinal++) if (!slots.has(ordinal)) ordinals.push(ordinal);
  return ordinals;
}

export function isUpgrading({ status }: StatefulSet): boolean {
  return status.currentRevision !== status.updateRevision;
}
