/** The newest `limit` items of a sequence, each found by its number in that sequence, counted from 1. */
export class Ring<T> {
  private readonly items: T[] = [];
  private readonly limit: number;
  private count = 0;

  constructor(limit: number) {
    this.limit = limit;
  }

  /** How many items there have ever been, which is also the number of the newest. */
  get total(): number {
    return this.count;
  }

  get dropped(): number {
    return Math.max(0, this.count - this.limit);
  }

  push(item: T): void {
    this.items[this.count++ % this.limit] = item;
  }

  get(number: number): T | undefined {
    return number > this.dropped && number <= this.count ? this.items[(number - 1) % this.limit] : undefined;
  }

  /** The items that came after the given one, oldest first. */
  after(number = 0): T[] {
    const found: T[] = [];
    for (let i = Math.max(number, this.dropped); i < this.count; i++) found.push(this.items[i % this.limit]);
    return found;
  }

  *newestFirst(): Generator<T> {
    for (let i = this.count - 1; i >= this.dropped; i--) yield this.items[i % this.limit];
  }
}
