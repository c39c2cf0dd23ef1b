import { messageOf } from '../base/text.ts';
import { keyOf } from '../kube/meta.ts';
import type { KindId } from '../kube/types.ts';
import type { Controller, ControllerContext, Result, Watch } from './controller.ts';
import { defineState, defineStateMap, type StateMap } from './runtime/slots.ts';
import type { Change, TraceEntry } from './runtime/trace.ts';
import { type Visit, type Work, WorkQueue } from './runtime/work-queue.ts';
import { serviceAccountUser } from './server/api.ts';
import type { Backend } from './server/backend.ts';
import { ApiError } from './server/errors.ts';

/** A watcher wakes this long after a write, so that two controllers that fight still let time pass. */
export const WATCH_DELAY_MS = 5;
const FIRST_BACKOFF_MS = 5;
const MAX_BACKOFF_MS = 1_000_000;

interface SavedWork extends Visit {
  controller: string;
}

/** The ids of the controllers that have seen every object, and their work in order of arrival. */
const savedQueue = defineState<{ controllers: string[]; work: SavedWork[] }>('work-queue', {
  controllers: [],
  work: [],
});
/** By the controller's id and the key: how many times in a row it has failed. */
const failureCounts = defineStateMap<number>('work-failures');

export interface Running {
  /** Its name, with a number where several controllers have the same. */
  readonly id: string;
  readonly controller: Controller;
  readonly context: ControllerContext;
  /** Its name, as a list that all the trace entries share which woke it alone. */
  readonly names: readonly string[];
}

interface Subscription {
  readonly kind: KindId;
  readonly running: Running;
  readonly keys: Watch['keys'];
  readonly ignoresStatus: boolean;
}

/** Who hears of a change to an object of some kind. */
interface Audience {
  readonly ofEdits: readonly Subscription[];
  readonly ofStatus: readonly Subscription[];
}

const ownKey: Watch['keys'] = ({ key }) => [key];

/** Turns changes into work for the controllers, and runs that work, with retries. */
export class Dispatcher {
  queue = new WorkQueue<Running>();
  private readonly backend: Backend;
  private readonly failures: StateMap<number>;
  private readonly controllers = new Map<string, Running>();
  /** Those that have not been shown the objects that were there before them. */
  private unstarted: Running[] = [];
  /** The queue changes at every step, so it is read from its slot when first needed, and written back for a copy. */
  private queueIs: 'unread' | 'saved' | 'changed' = 'unread';
  /** Who wrote the change that the watches are being shown. */
  private writer: string | undefined = undefined;
  private readonly subscriptions: Subscription[] = [];
  private readonly audiences = new Map<KindId, Audience>();
  private kindsRevision = 0;
  private readonly onBug: ((error: unknown) => void) | undefined;

  constructor(backend: Backend, onBug?: (error: unknown) => void) {
    this.backend = backend;
    this.failures = backend.context.state(failureCounts);
    this.onBug = onBug;
  }

  add(controller: Controller): void {
    const { trace } = this.backend;
    const context: ControllerContext = {
      ...this.backend.contextFor(
        controller.user ?? serviceAccountUser('kube-system', controller.name),
        controller.name,
      ),
      cause: () => trace.cause,
      because: (cause) => void (trace.cause = cause),
      isOwnWrite: () => this.writer === controller.name,
    };
    let id = controller.name;
    for (let number = 2; this.controllers.has(id); number++) id = `${controller.name}#${number}`;
    const running = { id, controller, context, names: [controller.name] };
    this.controllers.set(id, running);
    this.unstarted.push(running);
    const own: Watch[] = controller.for ? [{ kind: controller.for, keys: ownKey }] : [];
    for (const { kind, keys, ignoresStatus = false } of [...own, ...(controller.watches ?? [])]) {
      this.subscriptions.push({ kind, running, keys, ignoresStatus });
    }
    this.audiences.clear();
  }

  /** The controllers that hear of changes to a kind because they name it. */
  watchersOf(kind: KindId): Controller[] {
    return this.audienceOf(kind).ofEdits.flatMap((each) => (each.kind === kind ? [each.running.controller] : []));
  }

  /** Shows the watches what was written since they last looked. A copy that is only read never gets this far. */
  deliver(): void {
    if (this.queueIs === 'unread') this.readQueue();
    if (this.unstarted.length > 0) this.start();
    if (this.backend.wakeUps.length > 0) this.deliverWakeUps();
    const entries = this.backend.undelivered;
    if (entries.length === 0) return;
    this.backend.undelivered = [];
    for (let i = 0; i < entries.length; i++) {
      const entry = entries[i];
      if (!entry.change) continue;
      const { ofEdits, ofStatus } = this.audienceOf(entry.change.kind);
      this.announce(entry.change, entry.subresource === 'status' && entry.change.after ? ofStatus : ofEdits, entry);
    }
  }

  /** Brings the state up to date, so that it can be copied. */
  save(): void {
    if (this.backend.undelivered.length > 0 || this.backend.wakeUps.length > 0) this.deliver();
    if (this.queueIs !== 'changed') return;
    this.queueIs = 'saved';
    const started = [...this.controllers.values()].filter((running) => !this.unstarted.includes(running));
    const work = [...this.queue]
      .sort((a, b) => a.number - b.number)
      .map(({ controller, number, isWaiting, ...visit }) => ({ controller: controller.id, ...visit }));
    this.backend.context.state(savedQueue).set({ controllers: started.map(({ id }) => id), work });
  }

  /** Drops the queue, to read it from the state again. */
  reset(): void {
    this.queue = new WorkQueue();
    this.queueIs = 'unread';
    this.unstarted = [...this.controllers.values()];
  }

  /** The work of a controller that this cluster lacks is dropped. If it is added later, it starts afresh. */
  private readQueue(): void {
    const { controllers, work } = this.backend.context.state(savedQueue).get();
    this.queueIs = controllers.every((id) => this.controllers.has(id)) ? 'saved' : 'changed';
    this.unstarted = this.unstarted.filter(({ id }) => !controllers.includes(id));
    for (const visit of work) {
      const running = this.controllers.get(visit.controller);
      if (running) this.queue.put(running, visit);
    }
  }

  /** Shows new controllers every object as if it had just been created, as a real one lists them when it starts. */
  private start(): void {
    const { store } = this.backend;
    const starting = new Set(this.unstarted);
    this.unstarted = [];
    this.queueIs = 'changed';
    for (const kind of store.kindsInUse()) {
      const subscribers = this.audienceOf(kind).ofEdits.filter(({ running }) => starting.has(running));
      if (subscribers.length === 0) continue;
      for (const after of store.list(kind)) this.announce({ kind, key: keyOf(after), after }, subscribers);
    }
  }

  private deliverWakeUps(): void {
    const at = this.backend.clock.now() + WATCH_DELAY_MS;
    this.queueIs = 'changed';
    for (const { topic, key, cause } of this.backend.wakeUps.splice(0)) {
      for (const running of this.controllers.values())
        if (running.controller.wokenBy === topic) this.queue.add(running, key, at, cause);
    }
  }

  private announce(change: Change, subscribers: readonly Subscription[], entry?: TraceEntry): void {
    this.backend.trace.cause = entry?.id;
    this.writer = entry?.actor;
    this.queueIs = 'changed';
    for (let i = 0; i < subscribers.length; i++) {
      const { running, keys } = subscribers[i];
      const woken = keys(change, running.context);
      if (woken) this.wake(running, Array.isArray(woken) ? woken : [...woken], entry);
    }
  }

  private wake(running: Running, keys: readonly string[], entry: TraceEntry | undefined): void {
    const at = this.backend.clock.now() + WATCH_DELAY_MS;
    for (let i = 0; i < keys.length; i++) this.queue.add(running, keys[i], at, entry?.id);
    if (entry && keys.length > 0) noteWoken(entry, running);
  }

  /** Runs one key. Returns a promise if that must be awaited first, in which case the key keeps its turn. */
  run(work: Work<Running>): Promise<unknown> | undefined {
    const { controller: running, key, cause } = work;
    const { trace, clock } = this.backend;
    this.queueIs = 'changed';
    trace.cause = cause;
    let result: Result | undefined;
    try {
      result = running.controller.reconcile(key, running.context);
      if (result?.pending) return result.pending;
      if (this.failures.size > 0) this.failures.delete(`${running.id} ${key}`);
    } catch (error) {
      result = this.failed(running, key, error);
    }
    const at = clock.now() + Math.max(0, Math.ceil(result?.requeueAfterMs ?? Infinity));
    if (Number.isFinite(at)) this.queue.repeat(work, at, result?.routine ?? false);
    else this.queue.remove(work);
    return undefined;
  }

  private failed({ id, controller }: Running, key: string, error: unknown): Result {
    // A refusal is in the trace already. Anything else is a fault in the controller, which must not stop the cluster.
    if (!(error instanceof ApiError)) {
      this.onBug?.(error);
      const summary = `it failed, and will try again: ${messageOf(error)}`;
      this.backend.trace.record({ actor: controller.name, verb: 'note', kind: controller.for ?? '', key, summary });
    }
    const count = this.failures.get(`${id} ${key}`) ?? 0;
    this.failures.set(`${id} ${key}`, count + 1);
    const { firstMs = FIRST_BACKOFF_MS, maxMs = MAX_BACKOFF_MS } = controller.backoff ?? {};
    return { requeueAfterMs: Math.min(firstMs * 2 ** count, maxMs) };
  }

  private audienceOf(kind: KindId): Audience {
    const { store } = this.backend;
    if (this.kindsRevision !== store.kindsRevision) this.audiences.clear();
    this.kindsRevision = store.kindsRevision;
    return this.audiences.get(kind) ?? this.gatherAudience(kind);
  }

  private gatherAudience(kind: KindId): Audience {
    const ofEdits = this.subscriptions.filter(({ kind: watched, running: { controller } }) => {
      const needed = controller.needs ?? controller.for ?? kind;
      return (watched === kind || watched === '*') && (needed === kind || this.backend.store.count(needed) > 0);
    });
    const audience = { ofEdits, ofStatus: ofEdits.filter(({ ignoresStatus }) => !ignoresStatus) };
    this.audiences.set(kind, audience);
    return audience;
  }
}

function noteWoken(entry: TraceEntry, { controller, names }: Running): void {
  if (!entry.woke) entry.woke = names;
  else if (!entry.woke.includes(controller.name)) entry.woke = entry.woke.concat(names);
}
