import { describe, expect, test } from 'vitest';
import { type Cluster, createCluster, makePersistentVolume, makePersistentVolumeClaim, whyPod } from '../../index.ts';
import { HOSTNAME_LABEL } from '../../kube/well-known.ts';
import { built, messageFor, node, nodeOf, pod, podOf, remove } from './testing.ts';

async function settled(objects: Parameters<typeof built>[0]): Promise<Cluster> {
  const cluster = createCluster({ strict: true });
  cluster.load(built(objects));
  await cluster.settle();
  return cluster;
}

const writesOf = ({ engine }: Cluster) =>
  engine.trace
    .after(0)
    .filter(({ actor, change }) => actor === 'default-scheduler' && change)
    .map(({ kind, key }) => `${kind} ${key}`);

describe('volumes', () => {
  const storageClass = (provisioner: string) => ({
    apiVersion: 'storage.k8s.io/v1',
    kind: 'StorageClass',
    metadata: { name: 'late' },
    provisioner,
    volumeBindingMode: 'WaitForFirstConsumer',
  });
  const claim = (name: string) =>
    makePersistentVolumeClaim()
      .name(name)
      .namespace('default')
      .storageClassName('late')
      .accessModes(['ReadWriteOnce'])
      .resources({ requests: { storage: '5Gi' } });
  const volume = (name: string, storage: string, host: string) => ({
    ...makePersistentVolume()
      .name(name)
      .storageClassName('late')
      .accessModes(['ReadWriteOnce'])
      .capacity({ storage })
      .hostPathVolumeSource({ path: '/data' })
      .nodeAffinityIn(HOSTNAME_LABEL, [host])
      .obj(),
    status: { phase: 'Available' },
  });
  const local = storageClass('kubernetes.io/no-provisioner');

  test('the smallest volume that fits is pointed at the claim before the pod is bound', async () => {
    const volumes = [volume('tiny', '1Gi', 'a1'), volume('large', '50Gi', 'b1'), volume('right', '10Gi', 'b1')];
    const cluster = await settled([node('a1'), node('b1'), local, ...volumes, claim('data'), pod('p').pvc('data')]);

    expect(writesOf(cluster)).toEqual(['PersistentVolume right', 'Pod default/p']);
    expect(nodeOf(cluster, 'p')).toBe('b1');
    expect(cluster.list('PersistentVolumeClaim')[0].spec.volumeName).toBe('right');
  });

  test('two pods never get the same volume', async () => {
    const pods = [claim('one'), claim('two'), pod('p').pvc('one'), pod('q').pvc('two')];
    const cluster = await settled([node('a1'), local, volume('only', '10Gi', 'a1'), ...pods]);

    expect(nodeOf(cluster, 'p')).toBe('a1');
    expect(messageFor(cluster, 'q')).toContain("1 node(s) didn't find available persistent volumes to bind");
  });

  test('a claim is told its node, and the pod keeps its place until the volume is there', async () => {
    const cluster = createCluster({ strict: true });
    cluster.load(
      built([node('a1'), storageClass('disk.example.com'), claim('data'), pod('p', '2').pvc('data'), pod('q', '2')]),
    );
    await cluster.advance(5);
    expect(cluster.list('PersistentVolumeClaim')[0].metadata.annotations).toMatchObject({
      'volume.kubernetes.io/selected-node': 'a1',
    });
    expect(nodeOf(cluster, 'p')).toBeUndefined();
    expect(messageFor(cluster, 'q')).toContain('Insufficient cpu');

    const abandoned = cluster.fork();
    remove(abandoned, 'Pod', 'default/p');
    await Promise.all([cluster.settle(), abandoned.settle()]);
    expect([nodeOf(cluster, 'p'), nodeOf(cluster, 'q'), nodeOf(abandoned, 'q')]).toEqual(['a1', undefined, 'a1']);
  });

  test('a pod that is deleted while it waits gives its place to the next', async () => {
    const cluster = createCluster({ strict: true });
    cluster.load(
      built([node('a1'), storageClass('disk.example.com'), claim('data'), pod('p', '2').pvc('data'), pod('q', '2')]),
    );
    await cluster.advance(5);
    remove(cluster, 'Pod', 'default/p');
    await cluster.settle();

    expect(nodeOf(cluster, 'q')).toBe('a1');
  });

  test('a pod is woken by its claim', async () => {
    const cluster = await settled([node('a1'), local, volume('only', '10Gi', 'a1'), pod('p').pvc('data')]);
    expect(messageFor(cluster, 'p')).toContain('persistentvolumeclaim "data" not found');

    cluster.load(built([claim('data')]));
    await cluster.settle();
    expect(nodeOf(cluster, 'p')).toBe('a1');
  });
});

describe('devices', () => {
  const resource = (kind: string, name: string, spec: object) => ({
    apiVersion: 'resource.k8s.io/v1',
    kind,
    metadata: { name },
    spec,
  });
  const devices = [0, 1, 1].map((numa, i) => ({ name: `gpu-${i}`, attributes: { numa: { int: numa } } }));
  const supply = [
    node('a1'),
    node('b1'),
    resource('DeviceClass', 'gpu', {}),
    resource('ResourceSlice', 'b1', {
      driver: 'gpu.example.com',
      nodeName: 'b1',
      pool: { name: 'b1', generation: 1, resourceSliceCount: 1 },
      devices,
    }),
  ];
  const claim = (name: string, count: number) =>
    resource('ResourceClaim', name, {
      devices: {
        requests: [{ name: 'gpu', exactly: { deviceClassName: 'gpu', count } }],
        constraints: [{ matchAttribute: 'gpu.example.com/numa' }],
      },
    });
  const user = (name: string, resourceClaimName: string) =>
    pod(name).podResourceClaims({ name: 'gpu', resourceClaimName });

  test('a claim is allocated, and reserved for each pod that shares it', async () => {
    const cluster = await settled([...supply, claim('pair', 2), user('p', 'pair'), user('q', 'pair')]);
    const [{ metadata, status }] = cluster.list('ResourceClaim');

    expect([nodeOf(cluster, 'p'), nodeOf(cluster, 'q')]).toEqual(['b1', 'b1']);
    expect(metadata.finalizers).toEqual(['resource.kubernetes.io/delete-protection']);
    expect(status).toEqual({
      allocation: {
        devices: {
          results: ['gpu-1', 'gpu-2'].map((device) => ({
            request: 'gpu',
            driver: 'gpu.example.com',
            pool: 'b1',
            device,
          })),
        },
        nodeSelector: {
          nodeSelectorTerms: [{ matchFields: [{ key: 'metadata.name', operator: 'In', values: ['b1'] }] }],
        },
      },
      reservedFor: ['p', 'q'].map((name) => ({ resource: 'pods', name, uid: podOf(cluster, name).metadata.uid })),
    });
  });

  test('devices that are taken go to the next pod once they are given up', async () => {
    const cluster = await settled([...supply, claim('one', 2), claim('two', 2), user('p', 'one'), user('q', 'two')]);
    expect(messageFor(cluster, 'q')).toContain('2 cannot allocate all claims');

    remove(cluster, 'Pod', 'default/p');
    await cluster.settle();
    expect(nodeOf(cluster, 'q')).toBe('b1');
  });

  test.each([
    { expression: 'device.attributes["gpu.example.com"].numa == 1', sentence: 'the node has 2 free of 2 that match' },
    { expression: 'has(device.attributes["other.example.com"].numa)', sentence: 'the node has none that match' },
  ])('why counts the devices for which $expression', async ({ expression, sentence }) => {
    const picky = resource('DeviceClass', 'gpu', { selectors: [{ cel: { expression } }] });
    const cluster = await settled([...supply, picky, claim('three', 3), user('p', 'three')]);

    expect(whyPod(cluster, podOf(cluster, 'p')).nodes[1].sentence).toBe(
      `Request gpu of claim three needs 3 devices of class gpu, and ${sentence}.`,
    );
  });

  test('a pod is not tried before its claim exists', async () => {
    const cluster = await settled([...supply, user('p', 'late')]);
    expect(podOf(cluster, 'p').status.conditions).toBeUndefined();

    cluster.load([claim('late', 1)]);
    await cluster.settle();
    expect(nodeOf(cluster, 'p')).toBe('b1');
  });
});
