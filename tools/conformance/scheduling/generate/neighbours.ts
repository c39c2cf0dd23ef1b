// What a pod may ask about other pods: affinity, spread, and the owners that the default spread goes by.
import type { core, Labels, LabelSelector } from '../../../../src/kube/types.ts';
import { uidOf } from '../cases.ts';
import { anyContainer } from './pods.ts';
import { APPS, HOST, NAMESPACES, oneOf, present, RACK, REGION, ZONE, type DraftPod, type Scene } from './scene.ts';

export function podSelector({ dice: { chance, pick, some }, apps }: Scene, app: string): LabelSelector | undefined {
  if (chance(0.65)) return { matchLabels: { app } };
  return pick<LabelSelector | undefined>(
    { matchLabels: { app: pick(...APPS) } },
    { matchLabels: { app, tier: 'front' } },
    { matchExpressions: [oneOf('app', ...some(APPS, 2, 3))] },
    { matchExpressions: [{ key: 'app', operator: 'NotIn', values: [pick(...apps)] }] },
    { matchExpressions: [{ key: 'tier', operator: pick('Exists', 'DoesNotExist') }] },
    pick({}, {}, undefined),
  );
}

function labelKeys({ dice }: Scene): string[] {
  return dice.pick(['pod-template-hash'], ['pod-template-hash'], ['pod-template-hash', 'absent']);
}

function podTerm(scene: Scene): core.IPodAffinityTerm {
  const { pick, maybe, some } = scene.dice;
  const labelSelector = podSelector(scene, pick(...scene.apps));
  return {
    labelSelector,
    topologyKey: pick(HOST, HOST, ZONE, ZONE, RACK, REGION),
    namespaces: maybe(0.2, () => some(NAMESPACES, 1, 2)),
    namespaceSelector: maybe(0.25, () =>
      pick<LabelSelector>(
        {},
        { matchLabels: { env: 'prod' } },
        { matchExpressions: [oneOf('kubernetes.io/metadata.name', 'team-a')] },
      ),
    ),
    ...maybe(labelSelector ? 0.25 : 0, () => ({ [pick('matchLabelKeys', 'mismatchLabelKeys')]: labelKeys(scene) })),
  };
}

/** `required` is the chance of hard terms. */
export function givePodAffinity(scene: Scene, { spec }: DraftPod, required: number): void {
  const { int, pick, maybe, times } = scene.dice;
  const terms = (): core.IPodAffinity => ({
    requiredDuringSchedulingIgnoredDuringExecution: maybe(required, () =>
      times(1, pick(1, 1, 2), () => podTerm(scene)),
    ),
    preferredDuringSchedulingIgnoredDuringExecution: maybe(0.6, () =>
      times(1, 2, () => ({ weight: int(1, 100), podAffinityTerm: podTerm(scene) })),
    ),
  });
  const [together, apart] = pick([1, 0], [0, 1], [1, 1]);
  spec.affinity = { ...spec.affinity, podAffinity: maybe(together, terms), podAntiAffinity: maybe(apart, terms) };
}

/** Without an `app` they have no selector, as a scheduler's default constraints must not. */
export function spreadConstraints(scene: Scene, hardShare: number, app?: string): core.ITopologySpreadConstraint[] {
  const { int, chance, pick, maybe, times } = scene.dice;
  const constraints = times(1, pick(1, 2, 2, 3), (): core.ITopologySpreadConstraint => {
    const hard = chance(hardShare);
    const labelSelector = app ? podSelector(scene, app) : undefined;
    return {
      topologyKey: chance(0.02) ? 'absent' : pick(ZONE, ZONE, ZONE, HOST, HOST, RACK, REGION),
      labelSelector,
      whenUnsatisfiable: hard ? 'DoNotSchedule' : 'ScheduleAnyway',
      maxSkew: hard ? pick(1, 1, 1, 2, 3) : pick(1, 1, 2, 3, 5),
      minDomains: maybe(hard && app ? 0.3 : 0, () => int(1, 5)),
      matchLabelKeys: maybe(labelSelector ? 0.25 : 0, () => labelKeys(scene)),
      nodeAffinityPolicy: pick(undefined, undefined, 'Ignore', 'Ignore', 'Honor'),
      nodeTaintsPolicy: pick(undefined, undefined, 'Honor', 'Honor', 'Ignore'),
    };
  });
  return [...new Map(constraints.map((one) => [one.topologyKey + one.whenUnsatisfiable, one])).values()];
}

export function giveOwner(scene: Scene, { metadata }: DraftPod): void {
  const { chance, pick } = scene.dice;
  const { namespace } = metadata;
  const { app, tier, 'pod-template-hash': hash } = metadata.labels;
  const kind = pick('ReplicaSet', 'ReplicaSet', 'ReplicaSet', 'StatefulSet', 'ReplicationController', undefined);
  if (!kind || chance(0.25)) {
    const spec = { clusterIP: 'None', selector: pick<Labels>({ app }, { app, tier }, { tier }) };
    scene.add('v1', 'Service', { name: scene.unique(app), namespace }, { spec });
  }
  if (!kind) return;

  const name = scene.unique(app);
  const apiVersion = kind === 'ReplicationController' ? 'v1' : 'apps/v1';
  const labels = present({ app, 'pod-template-hash': kind === 'ReplicaSet' ? hash : undefined });
  const selector =
    apiVersion === 'v1'
      ? labels
      : chance(0.8)
        ? { matchLabels: labels }
        : { matchExpressions: [oneOf('app', app, 'cache')] };
  const template = { metadata: { labels }, spec: { containers: [anyContainer(scene)] } };
  scene.add(apiVersion, kind, { name, namespace }, { spec: { selector, template } });
  metadata.ownerReferences = [{ apiVersion, kind, name, uid: uidOf(kind, namespace, name), controller: chance(0.95) }];
}
