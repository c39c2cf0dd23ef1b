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
  readonly displaced: Pick<Work<C>, 'at' | 'cause'> | undefined;
  /** False once it is done or displaced. It then stays in its slot until the queue gets there. */
  isWaiting: boolean;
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

  add(controller: C, key: string, at: number, cause: number | undefined, routine = false): void {
    let keys = this.waiting.get(controller);
    if (!keys) this.waiting.set(controller, (keys = new Map()));
    const queued = keys.get(key);
    if (queued && queued.at <= at) return;
    if (queued) queued.isWaiting = false;
    const work = { controller, key, at, cause, routine, displaced: queued?.displaced ?? queued, isWaiting: true };
    keys.set(key, work);

    let slot = this.slots.get(at);
    if (!slot) {
      this.slots.set(at, (slot = { at, items: [], next: 0 }));
      this.order.push(slot);
    }
    slot.items.push(work);
  }

  peek(): Work<C> | undefined {
    for (let slot = this.order.peek(); slot; slot = this.order.peek()) {
      for (; slot.next < slot.items.length; slot.next++) {
        if (slot.items[slot.next].isWaiting) return slot.items[slot.next];
      }
      this.slots.delete(slot.at);
      this.order.pop();
    }
    return undefined;
  }

  remove(work: Work<C>): void {
    work.isWaiting = false;
    this.waiting.get(work.controller)?.delete(work.key);
  }

  *[Symbol.iterator](): Generator<Work<C>> {
    for (const keys of this.waiting.values()) yield* keys.values();
  }
}
