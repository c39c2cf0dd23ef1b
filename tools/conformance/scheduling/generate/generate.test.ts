import { expect, test } from 'vitest';
import { FAMILIES } from './families.ts';
import { generateCases } from './index.ts';

test('a case depends only on the seed and its name', () => {
  const mixed = generateCases('1', 25).filter(({ family }) => family === 'mixed');

  expect(generateCases('1', 2, 'mixed')).toEqual(mixed);
  expect(generateCases('2', 2, 'mixed')).not.toEqual(mixed);
});

test('25 cases cover every family', () => {
  expect(new Set(generateCases('1', 25).map(({ family }) => family)).size).toBe(FAMILIES.length);
});
