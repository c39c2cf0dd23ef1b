import { keyOf } from '../../../kube/meta.ts';
import type { Pod } from '../../../kube/types.ts';
import { classNameOf } from '../../../kube/volumes.ts';
import type { Reader } from '../../api/api.ts';
import { defineIndex } from '../../api/store.ts';
import type { NodeInfo } from '../cache/node-info.ts';
import type { SchedulerPlugin } from '../plugin.ts';
import { claimsOf, mayConcern, missingClaim, mountsOf, volumeOf } from './claims.ts';
import { nodeAdded } from './node-hints.ts';

const REASONS = ['node(s) exceed max volume count'];

const attachmentsByNode = defineIndex('VolumeAttachment', ({ spec }) => [spec.nodeName]);

/** The identity of a volume, and its CSI driver. */
type Attachment = readonly [id: string, driver: string];

/** A claim without a volume counts as one of its class's provisioner. */
function attachmentsOf(pod: Pod, api: Reader): Attachment[] {
  return claimsOf(pod, api).flatMap((claim): Attachment[] => {
    const volume = volumeOf(claim, api);
    const driver = volume ? volume.spec.csi?.driver : api.get('StorageClass', classNameOf(claim))?.provisioner;
    return driver ? [[`${driver} ${volume?.spec.csi?.volumeHandle ?? `claim ${keyOf(claim)}`}`, driver]] : [];
  });
}

/** What is attached to a node: for its pods, or still for pods that have left. */
function attachedTo(node: NodeInfo, api: Reader): Map<string, string> {
  const lingering = api.lookup(attachmentsByNode, node.name).flatMap(({ spec }): Attachment[] => {
    const csi = api.get('PersistentVolume', spec.source.persistentVolumeName ?? '')?.spec.csi;
    return csi ? [[`${spec.attacher} ${csi.volumeHandle}`, spec.attacher]] : [];
  });
  return new Map([...node.pods.flatMap(({ pod }) => attachmentsOf(pod, api)), ...lingering]);
}

export const nodeVolumeLimits: SchedulerPlugin = {
  name: 'NodeVolumeLimits',
  sameForReplicas: true,
  filter(pod, { api }) {
    const absent = mountsOf(pod, api).find(({ claim, isEphemeral }) => !claim && !isEphemeral);
    if (absent) return missingClaim(absent);
    const needed = attachmentsOf(pod, api);
    if (needed.length === 0) return undefined;

    return (node) => {
      for (const { name: driver, allocatable } of api.get('CSINode', node.name)?.spec.drivers ?? []) {
        const limit = allocatable?.count;
        if (limit === undefined || !needed.some(([, other]) => other === driver)) continue;
        const present = attachedTo(node, api);
        const attached = [...present.values()].filter((other) => other === driver).length;
        const wanted = needed.filter(([id, other]) => other === driver && !present.has(id)).length;
        if (wanted === 0 || attached + wanted <= limit) continue;
        return { reasons: REASONS, facts: () => ({ type: 'volume-limit', driver, attached, wanted, limit }) };
      }
      return undefined;
    };
  },
  hints: {
    node: nodeAdded,
    podRemoved: ({ before }) => before?.spec.volumes?.some((v) => v.persistentVolumeClaim ?? v.ephemeral) ?? false,
    kinds: ['CSINode', 'PersistentVolumeClaim', 'VolumeAttachment'],
    object: mayConcern,
  },
};
