import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  addQuantities,
  canonicalQuantity,
  compareQuantities,
  milliValue,
  parseQuantity,
  QuantityError,
  scaledValue,
  subtractQuantities,
  wholeValue,
} from './quantity.ts';

test.each([
  ['0.5', '500m'],
  ['1024Mi', '1Gi'],
  ['1.5Gi', '1536Mi'],
  ['1000000', '1M'],
  ['12e6', '12e6'],
  ['0.1n', '1n'],
  ['-0', '0'],
])('%s is stored as %s', (given, stored) => {
  expect(canonicalQuantity(given)).toBe(stored);
});

test('amounts are exact, and round up', () => {
  expect([milliValue('2.007'), milliValue('0.0001'), wholeValue('100m')]).toEqual([2007, 1, 1]);
  expect([scaledValue('25%', 10, 'up'), scaledValue('25%', 10, 'down'), scaledValue(4, 10, 'up')]).toEqual([3, 2, 4]);
});

test.each(['', '1GB', '1 Gi', '1mi', '1.2.3', '1e', '1e999999999', '9'.repeat(100_000)])('%# is refused', (text) => {
  expect(() => parseQuantity(text)).toThrow(QuantityError);
});

test('any text is refused, or means the same as its stored form', () => {
  const pieces = fc.constantFrom(...'0 1 9 1024 . - + e E i K k M G m n u x'.split(' '));
  const readsBack = (parts: string[]): boolean => {
    const text = parts.join('');
    try {
      parseQuantity(text);
    } catch (error) {
      return error instanceof QuantityError;
    }
    return compareQuantities(canonicalQuantity(text), text) === 0;
  };
  fc.assert(fc.property(fc.array(pieces, { maxLength: 6 }), readsBack), { seed: 1, numRuns: 2000 });
});

test('subtracting undoes adding', () => {
  const quantity = fc
    .tuple(fc.integer({ min: -9999, max: 9999 }), fc.constantFrom('n', 'm', '', 'k', 'Mi', 'Gi', 'e3'))
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(quantity, quantity, (a, b) => compareQuantities(subtractQuantities(addQuantities(a, b), b), a) === 0),
    { seed: 1 },
  );
});
