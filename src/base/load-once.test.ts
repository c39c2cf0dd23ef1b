import { expect, test, vi } from 'vitest';
import { loadOnce } from './load-once.ts';

test('callers go on in the order that they asked, where a second load would have finished first', async () => {
  const finishes = [];
  const load = loadOnce(() => new Promise((resolve) => finishes.push(resolve)));
  const order = [];
  const callers = ['first', 'second', 'third'].map((name) => load().then(() => order.push(name)));
  for (const finish of finishes.reverse()) finish();
  await Promise.all(callers);
  expect(order).toEqual(['first', 'second', 'third']);
});

test('a load that failed is tried again', async () => {
  const load = loadOnce(vi.fn().mockRejectedValueOnce(new Error('offline')).mockResolvedValue('code'));
  await expect(load()).rejects.toThrow('offline');
  await expect(load()).resolves.toBe('code');
});
