import { Heap } from './heap.ts';

interface Line<T> {
  readonly rank: number;
  readonly items: T[];
  next: number;
}

/** Items by rank, lowest first, and then in order of arrival. Where many share a rank, each costs a constant time. */
export class RankedQueue<T> {
  private readonly lines = new Map<number, Line<T>>();
  private readonly order = new Heap<Line<T>>((a, b) => a.rank - b.rank);

  push(rank: number, item: T): void {
    let line = this.lines.get(rank);
    if (!line) {
      this.lines.set(rank, (line = { rank, items: [], next: 0 }));
      this.order.push(line);
    }
    line.items.push(item);
  }

  /** The first item that still waits. Those before it are dropped, which is the only way out of the queue. */
  first(isWaiting: (item: T) => boolean): T | undefined {
    for (let line = this.order.peek(); line; line = this.order.peek()) {
      for (; line.next < line.items.length; line.next++) {
        if (isWaiting(line.items[line.next])) return line.items[line.next];
      }
      this.lines.delete(line.rank);
      this.order.pop();
    }
    return undefined;
  }
}
