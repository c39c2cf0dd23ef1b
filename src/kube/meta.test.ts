import { expect, test } from 'vitest';
import { groupOf, keyFor, splitKey, versionOf, withCondition } from './meta.ts';

test.each([{ namespace: 'shop', name: 'web' }, { name: 'a1' }])('the key of %j splits back', (address) => {
  expect(splitKey(keyFor(address.namespace, address.name))).toEqual(address);
});

test('the core group has no name', () => {
  expect(['v1', 'apps/v1'].map((text) => [groupOf(text), versionOf(text)])).toEqual([
    ['', 'v1'],
    ['apps', 'v1'],
  ]);
});

test.each([
  ['True', 'then'],
  ['False', 'now'],
])('a condition that was True and is %s dates from %s', (status, lastTransitionTime) => {
  const before = withCondition(undefined, { type: 'Ready', status: 'True', reason: 'Old' }, 'then');

  expect(withCondition(before, { type: 'Ready', status, reason: 'New' }, 'now')).toEqual([
    { type: 'Ready', status, reason: 'New', lastTransitionTime },
  ]);
});
