import { Heap } from './heap.ts';

/** One key that a controller is due to reconcile. */
export interface Work<C> {
  readonly controller: C;
  readonly key: string;
  readonly at: number;
  /** The trace entry that asked for it. */
  readonly cause: number | undefined;
  /** A periodic look at something that is in order, as opposed to unfinished work. */
  readonly routine: boolean;
  /** The later visit that this one came before, and took the place of. */
  displaced?: Pick<Work<C>, 'at' | 'cause'>;
}

interface Slot<C> {
  readonly at: number;
  readonly items: Work<C>[];
  next: number;
}

/**
 * The work of all controllers, by time and then in order of arrival. A key waits at most once, for its earliest
 * time: a reconcile reads the present, and asks again for any later visit that it still wants.
 */
export class WorkQueue<C> {
  private readonly waiting = new Map<C, Map<string, Work<C>>>();
  private readonly slots = new Map<number, Slot<C>>();
  private readonly order = new Heap<Slot<C>>((a, b) => a.at - b.at);

  add(work: Work<C>): void {
    let keys = this.waiting.get(work.controller);
    if (!keys) this.waiting.set(work.controller, (keys = new Map()));
    const queued = keys.get(work.key);
    if (queued && queued.at <= work.at) return;
    if (queued) work.displaced = queued.displaced ?? queued;
    keys.set(work.key, work);

    let slot = this.slots.get(work.at);
    if (!slot) {
      this.slots.set(work.at, (slot = { at: work.at, items: [], next: 0 }));
      this.order.push(slot);
    }
    slot.items.push(work);
  }

  peek(): Work<C> | undefined {
    for (let slot = this.order.peek(); slot; slot = this.order.peek()) {
      for (; slot.next < slot.items.length; slot.next++) {
        const work = slot.items[slot.next];
        if (this.waiting.get(work.controller)?.get(work.key) === work) return work;
      }
      this.slots.delete(slot.at);
      this.order.pop();
    }
    return undefined;
  }

  remove({ controller, key }: Work<C>): void {
    this.waiting.get(controller)?.delete(key);
  }

  *[Symbol.iterator](): Generator<Work<C>> {
    for (const keys of this.waiting.values()) yield* keys.values();
  }
}
