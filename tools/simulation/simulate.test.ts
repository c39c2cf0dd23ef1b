import { expect, test } from 'vitest';
import { node, pod } from '../../src/engine/controllers/testing.ts';
import { createCluster } from '../../src/index.ts';
import { orphans, watchWrites } from './invariants.ts';
import { throwShapes } from './shapes.ts';
import { simulate } from './simulate.ts';

const LENGTH = 25;

test.each([2, 3])('random commands and faults break no invariant under seed %i', async (seed) => {
  const { faults } = await simulate(seed, LENGTH);

  expect(faults, `npm run simulate -- --seed ${seed} --length ${LENGTH}`).toEqual([]);
});

test('a binding past what the node has is noticed', () => {
  const cluster = createCluster();
  const containers = [{ name: 'main', image: 'app:1', resources: { requests: { cpu: '5' } } }];
  cluster.load([node('a1'), pod('large', { nodeName: undefined, containers })]);
  const faults: string[] = [];
  watchWrites(cluster, (found) => faults.push(...found));

  cluster.engine.act('bind', () => cluster.engine.api.bind(cluster.list('Pod')[0], 'a1'));

  expect(faults).toEqual(['binding default/large takes a1 to 5 of 4 cpu']);
});

test('an orphan is noticed until it is collected', async () => {
  const cluster = createCluster();
  await cluster.kubectl(['create', 'deployment', 'web', '--image=app:1']);
  await cluster.settle();

  await cluster.kubectl(['delete', 'deployment', 'web', '--wait=false']);
  expect(orphans(cluster)).toEqual([expect.stringContaining('outlives Deployment web')]);

  await cluster.settle();
  expect(orphans(cluster)).toEqual([]);
});

test('ill-shaped objects are refused in plain words, or do no harm', async () => {
  const { faults } = await throwShapes(1, 100);

  expect(faults, 'npm run simulate -- --shapes --seed 1 --length 100').toEqual([]);
});
