import { own } from '../../../kube/json.ts';
import { REGION_LABEL, ZONE_LABEL } from '../../../kube/well-known.ts';
import { labelOf } from '../cache/layout.ts';
import type { SchedulerPlugin } from '../plugin.ts';
import { claimsOf, mayConcern, volumeOf } from './claims.ts';
import { nodeRelabelled } from './node-hints.ts';

const REASONS = ['node(s) had no available volume zone'];
/** Each label that places a volume, and the label that a node may have in its stead. */
const PLACES = new Map([
  ['failure-domain.beta.kubernetes.io/zone', ZONE_LABEL],
  ['failure-domain.beta.kubernetes.io/region', REGION_LABEL],
  [ZONE_LABEL, ZONE_LABEL],
  [REGION_LABEL, REGION_LABEL],
]);

/** Keeps a pod in the zones that its volumes' labels name. */
export const volumeZone: SchedulerPlugin = {
  name: 'VolumeZone',
  sameForReplicas: true,
  filter(pod, { api }) {
    const claims = claimsOf(pod, api);
    const lost = claims.find((claim) => claim.spec.volumeName && !volumeOf(claim, api));
    if (lost) {
      const facts = { type: 'claim', claim: lost.metadata.name, problem: 'lost' } as const;
      return { veto: `persistentvolume "${lost.spec.volumeName}" not found`, facts };
    }
    const pins = claims.flatMap((claim) =>
      [...PLACES].flatMap(([key, successor]) => {
        const values = own(volumeOf(claim, api)?.metadata.labels, key)?.split('__');
        return values
          ? [{ claim: claim.metadata.name, volume: claim.spec.volumeName ?? '', key, successor, values }]
          : [];
      }),
    );
    if (pins.length === 0) return undefined;

    return (node) => {
      // A node that says nothing of where it is may be in a cluster of one zone.
      if (![...PLACES.keys()].some((key) => labelOf(node, key) !== undefined)) return undefined;
      for (const { claim, volume, key, successor, values } of pins) {
        const actual = labelOf(node, key) ?? labelOf(node, successor);
        if (actual !== undefined && values.includes(actual)) continue;
        const mismatch = { requirement: { key, operator: 'In', values }, actual };
        return {
          reasons: REASONS,
          unresolvable: true,
          facts: () => ({ type: 'volume-zone', claim, volume, mismatch }),
        };
      }
      return undefined;
    };
  },
  hints: {
    node: nodeRelabelled,
    kinds: ['PersistentVolume', 'PersistentVolumeClaim', 'StorageClass'],
    object: mayConcern,
  },
};
