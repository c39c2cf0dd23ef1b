import { createHash } from 'node:crypto';

/** Seeded chance. A case is the sequence of its draws, so reordering two calls changes what a seed generates. */
export interface Dice {
  int(min: number, max: number): number;
  chance(probability: number): boolean;
  pick<T>(...choices: T[]): T;
  maybe<T>(probability: number, make: () => T): T | undefined;
  times<T>(min: number, max: number, make: (index: number) => T): T[];
  /** Between `min` and `max` of the list's items, shuffled. */
  some<T>(list: readonly T[], min: number, max: number): T[];
}

export function createDice(key: string): Dice {
  let draws = 0;
  const next = (): number => createHash('sha256').update(`${key}/${draws++}`).digest().readUInt32BE() / 2 ** 32;
  const int: Dice['int'] = (min, max) => min + Math.floor(next() * (max - min + 1));
  const chance: Dice['chance'] = (probability) => next() < probability;
  return {
    int,
    chance,
    pick: (...choices) => choices[int(0, choices.length - 1)],
    maybe: (probability, make) => (chance(probability) ? make() : undefined),
    times: (min, max, make) => Array.from({ length: int(min, max) }, (_, index) => make(index)),
    some: (list, min, max) =>
      list
        .map((item) => ({ item, rank: next() }))
        .sort((a, b) => a.rank - b.rank)
        .slice(0, int(min, max))
        .map(({ item }) => item),
  };
}
