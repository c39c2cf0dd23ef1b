import { expect, test } from 'vitest';
import { createCluster } from '../../../index.ts';
import { conditionOf } from '../../../kube/meta.ts';
import { MAX_WAITING_PODS } from './limits.ts';
import { create, nodes, reported, workload } from './testing.ts';

const BILLION = 1_000_000_000;
const WORDS = `at most ${MAX_WAITING_PODS} pods of one workload wait for a node`;

test.each([
  { kind: 'StatefulSet', spec: { replicas: BILLION, podManagementPolicy: 'Parallel' } },
  { kind: 'Job', spec: { parallelism: BILLION } },
])('a $kind of a billion pods stops at the limit, and says so', async ({ kind, spec }) => {
  const cluster = createCluster();
  create(cluster, workload(kind, spec));
  await cluster.advance(15_000);

  expect(cluster.list('Pod')).toHaveLength(MAX_WAITING_PODS);
  expect(reported(cluster, 'FailedCreate')[0]).toContain(WORDS);
});

test('a Deployment of a billion goes on as its pods are placed', async () => {
  const cluster = createCluster();
  create(cluster, workload('Deployment', { replicas: BILLION }));
  await cluster.settle();
  expect(conditionOf(cluster.list('Deployment')[0], 'ReplicaFailure')?.message).toContain(WORDS);

  create(cluster, ...nodes(1));
  await cluster.settle();
  expect(cluster.list('Pod')).toHaveLength(MAX_WAITING_PODS + 110);
});
