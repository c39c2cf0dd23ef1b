import { expect, test } from 'vitest';
import { Layout, numbered } from './layout.ts';
import { NodeInfo } from './node-info.ts';

const ROOM = { allocatable: { pods: '1' } };

function setUp() {
  const nodes = numbered([...'abcd'].map((name) => new NodeInfo({ metadata: { name }, status: ROOM })));
  const layout = new Layout(nodes, new Map());
  const asked = [];
  const results = layout.resultsOf('room', ({ name, maxPods }) => (asked.push(name), maxPods));
  const resize = (index, pods) => {
    nodes[index].maxPods = pods;
    layout.touch(nodes[index]);
  };
  return { results, asked, resize };
}

test('a second count looks only at the nodes that changed', () => {
  const { results, asked, resize } = setUp();
  expect([...results.countBy(String)]).toEqual([['1', 4]]);
  asked.length = 0;
  resize(2, 5);

  expect(Object.fromEntries(results.countBy(String))).toEqual({ 1: 3, 5: 1 });
  expect(asked).toEqual(['c']);
});

test('a count misses none of more changes than there are nodes', () => {
  const { results, resize } = setUp();
  results.countBy(String);
  resize(0, 2);
  for (const pods of [3, 4, 5, 6, 7]) resize(1, pods);

  expect(Object.fromEntries(results.countBy(String))).toEqual({ 1: 2, 2: 1, 7: 1 });
});
