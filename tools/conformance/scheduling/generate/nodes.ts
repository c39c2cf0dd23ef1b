import type { core, Labels } from '../../../../src/kube/types.ts';
import { UNSCHEDULABLE_TAINT } from '../../../../src/kube/well-known.ts';
import { HOST, present, RACK, REGION, ZONE, type Scene } from './scene.ts';

export const TAINTS: core.ITaint[] = [
  { key: 'dedicated', value: 'batch', effect: 'NoSchedule' },
  { key: 'dedicated', value: 'infra', effect: 'NoExecute' },
  { key: 'gpu', effect: 'NoSchedule' },
  { key: 'spot', value: 'true', effect: 'PreferNoSchedule' },
  { key: 'aging', effect: 'PreferNoSchedule' },
  { key: 'dedicated', value: 'batch', effect: 'PreferNoSchedule' },
];
export const CORDON: core.ITaint = { key: UNSCHEDULABLE_TAINT, effect: 'NoSchedule' };

/** One size per name: where nodes disagree, the real scheduler keeps whichever it saw first. */
export const IMAGE_SIZES = {
  'shop/web:1.2': 187e6,
  'shop/api:latest': 412e6,
  'shop/db:16': 950e6,
  'ml/train:3': 4.8e9,
  'pause:3.10': 7e5,
  'store:5000/tools:latest': 1.3e9,
};

function anySize({ dice: { pick }, crowded }: Scene): Labels {
  return {
    cpu: crowded ? pick('2', '3', '4') : pick('2', '4', '4', '8', '3920m', '1930m'),
    memory: pick('4Gi', '8Gi', '16Gi', '7950Mi', '8G', '16374584Ki'),
  };
}

function rareResources({ dice: { pick, maybe } }: Scene): Labels {
  return present({
    pods: pick('110', '110', '110', '8', '3'),
    'ephemeral-storage': maybe(0.85, () => pick('10Gi', '50G')),
    'example.com/gpu': maybe(0.45, () => pick('0', '1', '2', '4')),
    'hugepages-2Mi': maybe(0.4, () => pick('128Mi', '1Gi')),
  });
}

function nodeLabels(
  { dice: { int, chance, pick, maybe } }: Scene,
  name: string,
  zone: string,
  unlabelled: number,
): Labels {
  return present({
    [HOST]: maybe(1 - unlabelled / 4, () => name),
    [ZONE]: maybe(1 - unlabelled, () => zone),
    [REGION]: maybe(1 - unlabelled, () => (zone < 'zone-c' ? 'east' : 'west')),
    [RACK]: maybe(1 - unlabelled, () => (chance(0.04) ? '' : `rack-${int(1, 4)}`)),
    disk: maybe(0.8, () => pick('ssd', 'ssd', 'hdd')),
    generation: maybe(0.85, () => pick('1', '2', '3', '05', '10', 'next')),
  });
}

export function addNodes(scene: Scene): void {
  const { uses, zones, crowded } = scene;
  const { chance, pick, maybe, times, some } = scene.dice;
  const unlabelled = pick(0, 0, 0.1, 0.25);
  const tainted = uses.taints > 0.8 ? pick(0.5, 0.8, 1) : uses.taints ? pick(0, 0.25, 0.45) : pick(0, 0, 0.1);
  const commonSize = maybe(0.45, () => anySize(scene));

  scene.nodes = times(3, crowded ? 6 : pick(4, 6, 8, 12), (index) => {
    const name = `node-${index + 1}`;
    const zone = chance(0.7) ? zones[index % zones.length] : pick(...zones);
    const unschedulable = maybe(uses.taints ? 0.08 : 0.03, () => true);
    const taints = maybe(tainted, () => some(TAINTS, 1, 3)) ?? [];
    if (unschedulable && chance(0.8)) taints.push(CORDON);
    const allocatable = {
      ...(commonSize ?? anySize(scene)),
      pods: '110',
      ...(uses.resources ? rareResources(scene) : {}),
    };
    const labels = nodeLabels(scene, name, zone, unlabelled);
    const images = some(Object.entries(IMAGE_SIZES), 0, uses.images ? 4 : 1).map(([image, sizeBytes]) => ({
      names: [image],
      sizeBytes,
    }));
    const capacity = chance(0.3) ? { ...allocatable, cpu: '8', memory: '16Gi' } : allocatable;
    const status = { capacity, allocatable, images, conditions: [{ type: 'Ready', status: 'True' }] };
    scene.add('v1', 'Node', { name, labels }, { spec: { unschedulable, taints }, status });
    return name;
  });
}
