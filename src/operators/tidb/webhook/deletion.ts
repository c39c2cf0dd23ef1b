// What the rules for PD pods and for TiKV pods have in common.
import { withMetadata } from '../../../kube/meta.ts';
import type { Pod, StatefulSet } from '../../../kube/types.ts';
import { CLAIM_MARK, claimKey } from '../names.ts';
import { ordinalOf, wantedOrdinals } from '../ordinals.ts';
import type { PdClient } from '../pd/client.ts';
import type { Component, TidbCluster } from '../types.ts';
import { allow, carryOut, type Connection, type PodAdmissionResponse } from './verdict.ts';

const EVENT_SOURCE = 'tidb-admission-controller';

export interface Deletion extends Omit<Connection, 'pdOf'> {
  pod: Pod;
  set: StatefulSet;
  tc: TidbCluster;
  pd: PdClient;
  /** Whether the gate AdvancedStatefulSet is on. */
  hasDeleteSlots: boolean;
}

export function requireOrdinal({ metadata: { name } }: Pod): number {
  const ordinal = ordinalOf(name);
  if (ordinal !== undefined) return ordinal;
  throw new Error(`strconv.ParseInt: parsing ${JSON.stringify(name.split('-').at(-1))}: invalid syntax`);
}

/** Whether the set still wants this pod's ordinal, so that the pod will come back. */
export function isInRange({ pod, set, hasDeleteSlots }: Deletion): boolean {
  const ordinal = requireOrdinal(pod);
  return hasDeleteSlots ? wantedOrdinals(set).includes(ordinal) : ordinal < (set.spec.replicas ?? 1);
}

/** The names of the pods that upgrade before this one. */
export function higherPeers({ pod, set, tc }: Deletion, component: Component): string[] {
  const ordinal = requireOrdinal(pod);
  return wantedOrdinals(set, tc.spec[component]?.replicas ?? 0)
    .filter((other) => other > ordinal)
    .map((other) => `${tc.metadata.name}-${component}-${other}`);
}

export function stampPod({ api, clock, pod }: Deletion, annotation: string, why: string): void {
  const annotations = { ...pod.metadata.annotations, [annotation]: clock.timestamp() };
  api.update(withMetadata(pod, { annotations }), { why });
}

export function announce({ api, tc, pod }: Deletion, reason: string): void {
  api.event(tc, 'Normal', reason, `pod [${pod.metadata.name}] deleted`, EVENT_SOURCE);
}

/** The last step of a scale-in. `finding` says why it is safe. */
export function letGoForGood(deletion: Deletion, component: 'pd' | 'tikv', finding: string): PodAdmissionResponse {
  const { api, clock, pod } = deletion;
  const [rule, reason] = component === 'pd' ? ['PD6', 'PDScaleIn'] : ['KV4', 'TiKVScaleIn'];
  return carryOut(rule, "mark the pod's claim", () => {
    const claim = api.get('PersistentVolumeClaim', claimKey(pod.metadata.namespace, component, pod.metadata.name));
    if (claim) {
      const annotations = { ...claim.metadata.annotations, [CLAIM_MARK]: clock.timestamp() };
      api.update(withMetadata(claim, { annotations }), {
        why: 'its pod goes for good, so its data must not be used again',
      });
    }
    announce(deletion, reason);
    const marked = claim ? ' The webhook marked its claim, so that a later scale-out starts afresh.' : '';
    return allow(rule, `${finding}, so the pod may go.${marked}`);
  });
}
