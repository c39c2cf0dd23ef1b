import type { core, Labels } from '../../../../src/kube/types.ts';
import { oneOf, RACK, REGION, ZONE, type DraftPod, type Scene } from './scene.ts';

type Requirement = core.INodeSelectorRequirement;

function labelRequirement({ dice: { pick, some }, zones }: Scene): Requirement {
  return pick<() => Requirement>(
    () => oneOf(ZONE, ...some(zones, 1, 2)),
    () => oneOf(ZONE, ...some(zones, 1, 3)),
    () => oneOf('disk', pick('ssd', 'hdd')),
    () => ({ key: ZONE, operator: 'NotIn', values: [pick(...zones)] }),
    () => ({ key: 'disk', operator: 'NotIn', values: ['hdd'] }),
    () => ({ key: pick('disk', RACK, 'generation'), operator: pick('Exists', 'Exists', 'DoesNotExist') }),
    () => ({ key: 'generation', operator: pick('Gt', 'Lt'), values: [pick('1', '2', '4', '9')] }),
  )();
}

function nameRequirement({ dice: { pick }, nodes }: Scene): Requirement {
  return { key: 'metadata.name', operator: pick('In', 'In', 'NotIn'), values: [pick(...nodes, 'node-gone')] };
}

function nodeTerm(scene: Scene): core.INodeSelectorTerm {
  const { chance, pick, maybe, times } = scene.dice;
  if (chance(0.03)) return {};
  const matchFields = maybe(0.22, () => times(1, pick(1, 1, 2), () => nameRequirement(scene)));
  const matchExpressions = maybe(matchFields ? 0.4 : 1, () => times(1, pick(1, 2), () => labelRequirement(scene)));
  return { matchFields, matchExpressions };
}

/** `required` and `preferred` are the chances of each part. */
export function anyNodeAffinity(scene: Scene, required: number, preferred: number): core.INodeAffinity {
  const { int, pick, maybe, times } = scene.dice;
  return {
    requiredDuringSchedulingIgnoredDuringExecution: maybe(required, () => ({
      nodeSelectorTerms: times(1, pick(1, 2, 3), () => nodeTerm(scene)),
    })),
    preferredDuringSchedulingIgnoredDuringExecution: maybe(preferred, () =>
      times(1, 3, () => ({ weight: int(1, 100), preference: nodeTerm(scene) })),
    ),
  };
}

export function giveNodeAffinity(scene: Scene, { spec }: DraftPod): void {
  const { pick, maybe } = scene.dice;
  spec.nodeSelector = maybe(0.25, () =>
    pick<Labels>({ disk: 'ssd' }, { [ZONE]: pick(...scene.zones) }, { disk: 'ssd', [REGION]: 'east' }),
  );
  spec.affinity = { ...spec.affinity, nodeAffinity: anyNodeAffinity(scene, spec.nodeSelector ? 0.3 : 0.7, 0.6) };
}

export function giveNodeSelector({ dice: { pick }, zones }: Scene, { spec }: DraftPod): void {
  spec.nodeSelector = pick<Labels>({ disk: 'ssd' }, { disk: 'ssd' }, { [REGION]: 'east' }, { [ZONE]: pick(...zones) });
}
