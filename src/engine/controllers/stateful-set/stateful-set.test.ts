import { expect, test } from 'vitest';
import { MINUTE, SECOND } from '../../../base/time.ts';
import { type AdmissionHook, ApiError, createCluster } from '../../../index.ts';
import { create, nodes, patchSpec, reported, setImage, workload } from '../workload/testing.ts';

test('pods come lowest first, and are updated and removed highest first', async () => {
  const cluster = createCluster({ strict: true });
  const log: string[] = [];
  cluster.engine.api.observe('Pod', ({ key, before, after }) => {
    if (!before || !after) log.push(`${after ? '+' : '-'}${key.at(-1)}`);
  });
  create(cluster, ...nodes(1), workload('StatefulSet', { replicas: 3 }));
  await cluster.settle();
  setImage(cluster, 'StatefulSet', 'app:2');
  await cluster.settle();
  patchSpec(cluster, 'StatefulSet', { replicas: 0 });
  await cluster.settle();

  expect(log.join(' ')).toBe('+0 +1 +2 -2 +2 -1 +1 -0 +0 -2 -1 -0');
});

test('the next ordinal waits out minReadySeconds', async () => {
  const cluster = createCluster({ strict: true });
  create(cluster, ...nodes(1), workload('StatefulSet', { replicas: 3, minReadySeconds: 30 }));
  await cluster.advance(29 * SECOND);
  expect(cluster.list('Pod')).toHaveLength(1);

  await cluster.advance(10 * SECOND);
  expect(cluster.list('Pod')).toHaveLength(2);
});

test('a refused delete is reported, and tried again ever more slowly', async () => {
  const tries: number[] = [];
  const guard: AdmissionHook = {
    name: 'guard',
    kinds: ['Pod'],
    operations: ['DELETE'],
    validate(_, { clock }) {
      if (tries.push(clock.now()) < 13) throw new ApiError('', 400, 'not yet');
    },
  };
  const cluster = createCluster({ strict: true, plugins: [{ admission: [guard] }] });
  create(cluster, ...nodes(1), workload('StatefulSet'));
  await cluster.settle();
  patchSpec(cluster, 'StatefulSet', { replicas: 0 });
  await cluster.advance(MINUTE);

  expect(reported(cluster, 'FailedDelete')).toEqual(['delete Pod app-0 in StatefulSet app failed error: not yet']);
  expect(tries[12] - tries[11]).toBe(2 * (tries[11] - tries[10]));
  expect(cluster.list('Pod')).toEqual([]);
});

test('a claim of a healthy pod gets its owner back after someone has removed it', async () => {
  const cluster = createCluster({ strict: true });
  const claimSpec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  const volumeClaimTemplates = [{ metadata: { name: 'my-data' }, spec: claimSpec }];
  const volume = { accessModes: ['ReadWriteOnce'], capacity: { storage: '1Gi' }, hostPath: { path: '/data' } };
  create(
    cluster,
    ...nodes(1),
    { apiVersion: 'v1', kind: 'PersistentVolume', metadata: { name: 'disk' }, spec: volume },
    workload('StatefulSet', { volumeClaimTemplates, persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' } }),
  );
  await cluster.settle();
  expect(cluster.list('StatefulSet')[0].status.readyReplicas).toBe(1);

  await cluster.kubectl(['patch', 'pvc', 'my-data-app-0', '-p', '{"metadata":{"ownerReferences":null}}']);
  await cluster.kubectl(['label', 'statefulset', 'app', 'touched=yes']);
  await cluster.settle();

  expect(cluster.list('PersistentVolumeClaim')[0].metadata.ownerReferences).toMatchObject([{ name: 'app' }]);
});

test('a pod wakes its set when it is made and when it runs, and not on the way there', async () => {
  const cluster = createCluster({ strict: true });
  create(cluster, ...nodes(1), workload('StatefulSet', { replicas: 1 }));
  await cluster.settle();

  const writes = cluster.engine.trace.after(0).filter(({ kind, change }) => kind === 'Pod' && change);
  expect(writes.map(({ woke }) => woke?.includes('statefulset-controller') ?? false)).toEqual([
    true,
    false,
    false,
    true,
  ]);
});
