// Sets of completion indexes, which a Job's status writes as `0,2-5`.

type Span = readonly [first: number, last: number];

export class IndexSet {
  /** In order, and never touching each other. */
  private readonly spans: Span[] = [];

  private constructor(spans: readonly Span[]) {
    for (const [first, last] of spans.toSorted((a, b) => a[0] - b[0])) {
      const previous = this.spans.at(-1);
      if (!previous || first > previous[1] + 1) this.spans.push([first, last]);
      else this.spans[this.spans.length - 1] = [previous[0], Math.max(previous[1], last)];
    }
  }

  /** Leaves out what is unreadable, and the indexes from `limit` on. */
  static parse(text: string | undefined, limit: number): IndexSet {
    const spans = (text?.split(',') ?? []).map((part): Span => {
      const [first, last = first] = part.split('-').map((digits) => parseInt(digits, 10));
      return [first, Math.min(last, limit - 1)];
    });
    return new IndexSet(spans.filter(([first, last]) => first <= last));
  }

  get size(): number {
    return this.spans.reduce((total, [first, last]) => total + last - first + 1, 0);
  }

  has(index: number): boolean {
    return this.spans.some(([first, last]) => first <= index && index <= last);
  }

  with(indexes: readonly number[]): IndexSet {
    return new IndexSet([...this.spans, ...indexes.map((index): Span => [index, index])]);
  }

  union(other: IndexSet): IndexSet {
    return new IndexSet([...this.spans, ...other.spans]);
  }

  sharedWith(other: IndexSet): number {
    return this.size + other.size - this.union(other).size;
  }

  /** The indexes below `limit` that are not in the set, lowest first. */
  *gaps(limit: number): Generator<number> {
    let index = 0;
    for (const [first, last] of [...this.spans, [limit, limit]]) {
      while (index < Math.min(first, limit)) yield index++;
      index = last + 1;
    }
  }

  toString(): string {
    return this.spans
      .map(([first, last]) => (first === last ? first : `${first}${last > first + 1 ? '-' : ','}${last}`))
      .join(',');
  }
}
