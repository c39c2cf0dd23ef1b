import { Chance } from '../../src/engine/runtime/chance.ts';

/** Random choices that the seed alone decides. */
export class Dice {
  private readonly chance: Chance;

  constructor(seed: number) {
    this.chance = new Chance(seed);
  }

  /** A whole number from `least` to `most`, both included. */
  between(least: number, most: number): number {
    return least + ((this.chance.next('dice') >>> 0) % (most - least + 1));
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)];
  }

  /** The value once in `times`, and otherwise nothing. */
  onceIn<T>(times: number, value: T): T | undefined {
    return this.between(1, times) === 1 ? value : undefined;
  }
}
