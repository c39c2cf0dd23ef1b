import { expect, test } from 'vitest';
import { matchesNodeTerm, matchesRequirement, matchesSelector } from './selectors.ts';
import { blockingTaint, type Taint, type Toleration, tolerates } from './taints.ts';

test.each([
  { key: 'cores', operator: 'In', values: ['8'], matches: true },
  { key: 'absent', operator: 'NotIn', values: ['8'], matches: true },
  { key: 'constructor', operator: 'Exists', matches: false },
  { key: 'cores', operator: 'Gt', values: ['10'], matches: false },
  { key: 'cores', operator: 'Lt', values: ['10'], matches: true },
  { key: 'cores', operator: 'Gt', values: ['1.5'], matches: false },
])('$key $operator $values on cores=8 is $matches', ({ matches, ...requirement }) => {
  expect(matchesRequirement(requirement, { cores: '8' })).toBe(matches);
});

test('an empty label selector matches all, but an absent one and an empty node term match nothing', () => {
  expect(matchesSelector({}, undefined)).toBe(true);
  expect(matchesSelector(undefined, {})).toBe(false);
  expect(matchesNodeTerm({}, { metadata: { name: 'a1' } })).toBe(false);
});

const taint: Taint = { key: 'gpu', value: 'yes', effect: 'NoSchedule' };

test.each<[Toleration, boolean]>([
  [{ operator: 'Exists' }, true],
  [{ key: 'gpu', value: 'yes' }, true],
  [{ key: 'gpu' }, false],
  [{ key: 'gpu', operator: 'Exists', effect: 'NoExecute' }, false],
])('%j tolerating gpu=yes:NoSchedule is %s', (toleration, expected) => {
  expect(tolerates(toleration, taint)).toBe(expected);
});

test('a preference keeps no pod off a node', () => {
  expect(blockingTaint([{ key: 'old', effect: 'PreferNoSchedule' }, taint], [])).toBe(taint);
});
