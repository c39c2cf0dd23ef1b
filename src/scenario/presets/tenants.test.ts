import { expect, test } from 'vitest';
import { createCluster } from '../../index.ts';
import { flatten, tenantTree } from '../../operators/tenancy/overview.ts';
import { tenants } from './tenants.ts';

test('every tenant is provisioned, and one waits for nodes within its quota until the other leaves', async () => {
  const cluster = createCluster({ strict: true });
  await cluster.kubectl(['create', '-f', '-'], {
    stdin: JSON.stringify({ apiVersion: 'v1', kind: 'List', items: tenants.objects() }),
  });
  await cluster.advance(180_000);
  const tree = tenantTree(cluster.engine.api);
  expect(new Set(flatten(tree).map(({ provisioningStatus }) => provisioningStatus))).toEqual(new Set(['provisioned']));
  expect(tree[1].usage?.cpu).toEqual({ requested: 18_000, quota: 20_000 });
  expect(tree.map(({ usage }) => Boolean(usage?.unplaced))).toEqual([false, true]);

  await cluster.kubectl(['delete', 'organizations', '-A', '-l', 'unikorn-cloud.org/name=acme']);
  expect(tenantTree(cluster.engine.api)).toMatchObject([{ name: 'globex', usage: { pods: 9, unplaced: 0 } }]);
});
