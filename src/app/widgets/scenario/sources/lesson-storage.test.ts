import { expect, test } from 'vitest';
import { withNewest } from './lesson-storage.ts';

const MB = 1e6;
const three = ['a', 'b', 'c'].map((key) => [key, 30 * MB]);

test.each([
  ['nothing while all fits', three, 'd', 5 * MB, []],
  ['the oldest files, to make room', three, 'd', 50 * MB, ['a', 'b']],
  ['nothing for a file that is dropped again', three, 'a', 30 * MB, []],
  ['never the newest', three, 'd', 500 * MB, ['a', 'b', 'c']],
  ['the oldest of too many', Array.from({ length: 2000 }, (_, i) => [`${i}`, 0]), 'd', 0, ['0']],
])('storage drops %s', (_, index, key, bytes, dropped) => {
  expect(withNewest(index, key, bytes).dropped).toEqual(dropped);
});
