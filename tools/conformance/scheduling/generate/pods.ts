// A plain pod, and what it may ask of a node by itself: resources, ports and tolerations.
import type { Container, core, Labels } from '../../../../src/kube/types.ts';
import { CORDON, IMAGE_SIZES, TAINTS } from './nodes.ts';
import { NAMESPACES, present, type DraftPod, type Scene } from './scene.ts';

type Resources = core.IResourceRequirements;

const IMAGES = [...Object.keys(IMAGE_SIZES), 'shop/api', 'shop/web', 'store:5000/tools'];
const PORTS = [
  [80, 'TCP'],
  [80, 'UDP'],
  [443, 'TCP'],
  [9100, 'TCP'],
] as const;

function modestResources({ dice: { pick, maybe } }: Scene): Resources | undefined {
  return maybe(0.85, () => ({
    requests: { cpu: pick('50m', '100m', '250m'), memory: pick('64Mi', '128Mi', '512Mi') },
  }));
}

export function anyContainer({ dice, uses, unique }: Scene, resources?: Resources): Container {
  return { name: unique('c'), image: uses.images ? dice.pick(...IMAGES) : 'shop/web:1.2', resources };
}

export function anyPod(scene: Scene, name: string, chosenNamespace?: string): DraftPod {
  const { chance, pick, maybe } = scene.dice;
  const namespace = chosenNamespace ?? (chance(scene.uses.podAffinity ? 0.6 : 0.85) ? 'default' : pick(...NAMESPACES));
  const labels = present({
    app: pick(...scene.apps),
    tier: maybe(0.5, () => pick('front', 'back')),
    'pod-template-hash': maybe(0.8, () => pick('6d4f', '6d4f', '9b7c')),
  });
  const containers = [anyContainer(scene, modestResources(scene))];
  return { apiVersion: 'v1', kind: 'Pod', metadata: { name, namespace, labels }, spec: { containers } };
}

export function addBoundPod(scene: Scene, nodeName: string, namespace?: string): DraftPod {
  const pod = anyPod(scene, scene.unique('pod'), namespace);
  pod.spec.nodeName = nodeName;
  pod.status = { phase: 'Running', startTime: `2025-01-01T00:${10 + scene.startMinutes[scene.boundPods.length]}:00Z` };
  if (scene.crowded)
    pod.spec.priorityClassName = scene.dice.pick(undefined, 'scavenger', 'low', 'low', 'low', 'medium', 'high');
  scene.objects.push(pod);
  scene.boundPods.push(pod);
  return pod;
}

function anyResources({ dice: { chance, pick, maybe } }: Scene, large: number): Resources {
  if (chance(0.12)) return {};
  const cpu = maybe(0.85, () =>
    chance(large)
      ? pick('1', '1500m', '1.93', '2', '3', '3.5', '6')
      : pick('0', '0.0005', '0.1', '125m', '333m', '0.5'),
  );
  const memory = maybe(0.85, () =>
    chance(large)
      ? pick('2Gi', '3.5Gi', '4G', '6Gi', '7950Mi', '12Gi')
      : pick('0', '1500m', '100M', '129e6', '0.3Gi', '123456789', '1Gi'),
  );
  const asked = present({ cpu, memory, 'ephemeral-storage': maybe(0.15, () => pick('1Gi', '8Gi', '20G')) });
  const whole = present({
    'example.com/gpu': maybe(0.15, () => pick('1', '1', '2')),
    'hugepages-2Mi': maybe(cpu ? 0.07 : 0, () => pick('64Mi', '256Mi')),
  });
  return chance(0.2) ? { limits: { ...asked, ...whole } } : { requests: asked, limits: whole };
}

/** `large` is the chance that an amount is a good part of a node. */
export function giveResources(scene: Scene, { spec }: DraftPod, large: number): void {
  const { chance, pick, maybe, times } = scene.dice;
  const podLevel = chance(0.18);
  const container = (): Container =>
    anyContainer(scene, podLevel ? maybe(0.5, () => modestResources(scene)) : anyResources(scene, large));
  spec.containers = times(1, 2, container);
  spec.initContainers = maybe(0.4, () =>
    times(1, 3, () => ({ ...container(), restartPolicy: maybe(0.45, () => 'Always') })),
  );
  spec.overhead = maybe(0.2, () => present({ cpu: pick('250m', '10m'), memory: maybe(0.8, () => '120Mi') }));
  if (spec.overhead) spec.runtimeClassName = 'sandboxed';
  if (!podLevel) return;
  const [cpu, memory] = [pick('1250m', '2', '4'), pick('2560Mi', '4Gi', '9Gi')];
  spec.resources = { [pick('requests', 'requests', 'limits')]: pick<Labels>({ cpu }, { memory }, { cpu, memory }) };
}

export function giveTolerations({ dice: { chance, pick, some } }: Scene, { spec }: DraftPod): void {
  spec.tolerations = some([...TAINTS, CORDON], 1, 3).map(({ key, value, effect }) =>
    pick<core.IToleration>(
      { key, value, effect },
      { key, value, effect },
      { key, operator: 'Equal', value },
      { key, operator: 'Exists' },
      { key, operator: 'Exists', effect },
      { key, value: 'other', effect },
      chance(0.3) ? { operator: 'Exists' } : { operator: 'Exists', effect },
    ),
  );
}

export function givePorts(scene: Scene, { spec }: DraftPod): void {
  const { chance, pick, maybe, some } = scene.dice;
  const ports = some(PORTS, 1, 3);
  spec.hostNetwork = maybe(0.15, () => true);
  let [holder] = spec.containers;
  if (!chance(0.8)) {
    holder = { ...anyContainer(scene), restartPolicy: maybe(0.6, () => 'Always') };
    (spec.initContainers ??= []).push(holder);
  }
  holder.ports = ports.map(([port, protocol]) => ({
    containerPort: port,
    protocol,
    hostPort: maybe(spec.hostNetwork ? 0 : 0.92, () => port),
    hostIP: maybe(0.55, () => pick('0.0.0.0', '192.0.2.1', '192.0.2.2')),
  }));
}
