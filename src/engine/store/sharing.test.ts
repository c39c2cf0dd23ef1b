import { expect, test } from 'vitest';
import { createCluster } from '../../index.ts';
import { create, nodes, workload } from '../controllers/workload/testing.ts';
import { shareParts } from './sharing.ts';

const sibling = { name: 'a', labels: { app: 'web', tier: 'front' }, ports: [{ port: 80 }, { port: 443 }] };

test('equal parts become the same object, at any depth', () => {
  const shared = shareParts({ name: 'b', labels: { ...sibling.labels }, ports: [{ port: 80 }] }, sibling);

  expect(shared).toEqual({ name: 'b', labels: sibling.labels, ports: [{ port: 80 }] });
  expect(shared.labels).toBe(sibling.labels);
  expect(shared.ports[0]).toBe(sibling.ports[0]);
});

test('a map keeps the order of its keys', () => {
  expect(Object.keys(shareParts({ labels: { tier: 'front', app: 'web' } }, sibling).labels)).toEqual(['tier', 'app']);
});

test('whether a part is that of the previous version does not depend on the sibling', () => {
  const labels = { ...sibling.labels };

  expect(shareParts({ labels }, sibling, { labels }).labels).toBe(labels);
  expect(shareParts({ labels }, sibling, { labels: sibling.labels }).labels).toBe(labels);
});

test('replicas share what admission made of them, in the trace too', async () => {
  const cluster = createCluster();
  create(cluster, ...nodes(1), workload('Deployment', { replicas: 2 }));
  await cluster.settle();

  const [first, second] = cluster.engine.trace
    .after(0)
    .filter(({ kind, verb, subresource }) => kind === 'Pod' && verb === 'create' && !subresource);
  expect(first.stages.map(({ name }) => name)).toContain('ServiceAccount');
  expect(second.stages).toBe(first.stages);
});
