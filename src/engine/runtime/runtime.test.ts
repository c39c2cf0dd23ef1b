import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Chance, COUNTER_LIMIT } from './chance.ts';
import { SimulatedClock } from './clock.ts';
import { Ring } from './ring.ts';
import { WorkQueue } from './work-queue.ts';

test('each key is worked once, at its earliest time, and the times come in order', () => {
  const requests = fc.array(fc.record({ key: fc.constantFrom(...'abcdefghij'.split('')), at: fc.nat(20) }), {
    size: 'medium',
  });
  fc.assert(
    fc.property(requests, (asked) => {
      const queue = new WorkQueue<string>();
      for (const { key, at } of asked) queue.add('one', key, at, undefined);
      const worked: [string, number][] = [];
      for (let work = queue.peek(); work; work = queue.peek()) {
        worked.push([work.key, work.at]);
        queue.remove(work);
      }
      const earliest = new Map(asked.toSorted((a, b) => b.at - a.at).map(({ key, at }) => [key, at]));
      expect(new Map(worked)).toEqual(earliest);
      expect(worked.map(([, at]) => at)).toEqual([...earliest.values()].sort((a, b) => a - b));
    }),
    { seed: 1 },
  );
});

test('a ring keeps the newest items under their numbers', () => {
  const ring = new Ring<string>(2);
  for (const item of ['a', 'b', 'c']) ring.push(item);

  expect([ring.dropped, ring.get(1), ring.get(3), ring.after(), [...ring.newestFirst()]]).toEqual([
    1,
    undefined,
    'c',
    ['b', 'c'],
    ['c', 'b'],
  ]);
});

test("one subject's draws do not shift another's, and go on after saving", () => {
  const [alone, disturbed] = [new Chance(7), new Chance(7)];
  disturbed.uuid('other');

  expect(disturbed.uuid('web')).toBe(alone.uuid('web'));
  expect(new Chance(7, alone.save()).uuid('web')).toBe(alone.uuid('web'));
});

test('a subject whose count was forgotten repeats no uid', () => {
  const chance = new Chance(1);
  const first = chance.uuid('web');
  for (let i = 0; i < COUNTER_LIMIT; i++) chance.count(`job-${i}`);

  expect(chance.save().length).toBeLessThan(COUNTER_LIMIT);
  expect(chance.uuid('web')).not.toBe(first);
});

test('time never runs backwards', () => {
  const clock = new SimulatedClock(2000);
  clock.moveTo(1000);

  expect(clock.timestamp()).toBe('1970-01-01T00:00:02Z');
});
