import { expect, test } from 'vitest';
import { type Cluster, createCluster } from '../../index.ts';
import { conditionOf } from '../../kube/meta.ts';
import { built, merge, messageFor, node, nodeOf, pod, podOf, remove } from './testing.ts';

const hold = { metadata: { finalizers: ['example.com/hold'] } };

/** `urgent` has preempted `victim`, which a finalizer keeps on the node. */
async function midway(): Promise<Cluster> {
  const cluster = createCluster({ strict: true });
  cluster.load(built([node('a1'), pod('victim', '1').node('a1').priority(1)]));
  await cluster.settle();
  merge(cluster, 'Pod', 'default/victim', hold);
  cluster.load(built([pod('urgent', '2').priority(100)]));
  await cluster.advance(10);
  return cluster;
}

test('the victim is marked and deleted, and the node promised', async () => {
  const cluster = await midway();
  const [victim, urgent] = [podOf(cluster, 'victim'), podOf(cluster, 'urgent')];

  expect(victim.metadata.deletionTimestamp).toBeDefined();
  expect(conditionOf(victim, 'DisruptionTarget')).toMatchObject({
    status: 'True',
    reason: 'PreemptionByScheduler',
    message: 'default-scheduler: preempting to accommodate a higher priority pod',
  });
  expect(cluster.engine.eventsAbout(victim)).toContainEqual(
    expect.objectContaining({ reason: 'Preempted', message: `Preempted by pod ${urgent.metadata.uid} on node a1` }),
  );
  expect(urgent.status.nominatedNodeName).toBe('a1');
  expect(messageFor(cluster, 'urgent')).toBe('0/1 nodes are available: 1 Insufficient cpu.');
  expect(cluster.explain(urgent).message).toMatch(
    /preemption: not eligible due to a terminating pod on the nominated node\.$/,
  );
});

test('a lesser pod cannot take the promised room, in a fork either', async () => {
  const cluster = (await midway()).fork();
  cluster.load(built([pod('sneak', '1').priority(1)]));
  await cluster.advance(10);
  expect(nodeOf(cluster, 'sneak')).toBeUndefined();

  await cluster.settle();
  expect([nodeOf(cluster, 'urgent'), nodeOf(cluster, 'sneak')]).toEqual(['a1', undefined]);
});

test('the room is free again when the promised pod is deleted', async () => {
  const cluster = await midway();
  cluster.load(built([pod('sneak', '1').priority(1)]));
  await cluster.advance(10);
  remove(cluster, 'Pod', 'default/urgent');
  await cluster.advance(10);

  expect(nodeOf(cluster, 'sneak')).toBe('a1');
});

test('a pod of higher priority takes over the promise', async () => {
  const cluster = await midway();
  cluster.load(built([pod('supreme', '2').priority(200)]));
  await cluster.advance(10);
  expect(podOf(cluster, 'urgent').status.nominatedNodeName).toBeUndefined();

  await cluster.settle();
  expect([nodeOf(cluster, 'supreme'), nodeOf(cluster, 'urgent')]).toEqual(['a1', undefined]);
});

test('the promised node is tried first, even where another scores higher', async () => {
  const cluster = createCluster({ strict: true });
  cluster.load(built([node('a1'), node('b1'), pod('other', '1').node('a1'), pod('p').nominatedNodeName('a1')]));
  await cluster.settle();

  expect(nodeOf(cluster, 'p')).toBe('a1');
});
