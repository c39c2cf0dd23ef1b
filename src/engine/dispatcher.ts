import type { KindId } from '../kube/types.ts';
import { serviceAccountUser } from './api/api.ts';
import type { Backend } from './api/backend.ts';
import { ApiError, messageOf } from './api/errors.ts';
import type { Controller, ControllerContext, Result, Watch } from './controller.ts';
import type { Change, TraceEntry } from './runtime/trace.ts';
import { type Work, WorkQueue } from './runtime/work-queue.ts';

/** A watcher wakes this long after a write, so that two controllers that fight still let time pass. */
const WATCH_DELAY_MS = 5;
const FIRST_BACKOFF_MS = 5;
const MAX_BACKOFF_MS = 1_000_000;

export interface Running {
  readonly controller: Controller;
  readonly context: ControllerContext;
  /** How many times in a row each key has failed. */
  readonly failures: Map<string, number>;
}

interface Subscription {
  readonly running: Running;
  readonly keys?: Watch['keys'];
}

/** Turns changes into work for the controllers, and runs that work, with retries. */
export class Dispatcher {
  readonly queue = new WorkQueue<Running>();
  private readonly backend: Backend;
  private readonly subscriptions: (Subscription & { kind: KindId })[] = [];
  private readonly subscriptionsByKind = new Map<KindId, Subscription[]>();
  private kindsRevision = 0;
  private readonly onBug: ((error: unknown) => void) | undefined;

  constructor(backend: Backend, onBug?: (error: unknown) => void) {
    this.backend = backend;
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
    };
    const running = { controller, context, failures: new Map() };
    if (controller.for) this.subscriptions.push({ kind: controller.for, running });
    for (const { kind, keys } of controller.watches ?? []) this.subscriptions.push({ kind, running, keys });
    this.subscriptionsByKind.clear();
  }

  /** Shows the watches what was written since they last looked. */
  deliver(): void {
    const entries = this.backend.undelivered;
    if (entries.length === 0) return;
    this.backend.undelivered = [];
    for (const entry of entries) if (entry.change) this.announce(entry.change, entry);
  }

  announce(change: Change, entry?: TraceEntry): void {
    const at = this.backend.clock.now() + WATCH_DELAY_MS;
    const cause = (this.backend.trace.cause = entry?.id);
    for (const { running, keys } of this.subscribersOf(change.kind)) {
      const woken = keys ? keys(change, running.context) : [change.key];
      if (!woken) continue;
      let isWoken = false;
      for (const key of woken) {
        this.queue.add({ controller: running, key, at, cause, routine: false });
        isWoken = true;
      }
      const { name } = running.controller;
      if (isWoken && entry && !entry.woke?.includes(name)) (entry.woke ??= []).push(name);
    }
  }

  /** Runs one key. Answers a promise if that must be awaited first, in which case the key keeps its turn. */
  run(work: Work<Running>): Promise<unknown> | undefined {
    const { controller: running, key, cause } = work;
    const { trace, clock } = this.backend;
    trace.cause = cause;
    let result: Result | undefined;
    try {
      result = running.controller.reconcile(key, running.context);
      if (result?.pending) return result.pending;
      if (running.failures.size > 0) running.failures.delete(key);
    } catch (error) {
      result = this.failed(running, key, error);
    }
    this.queue.remove(work);
    if (result?.requeueAfterMs === undefined) return undefined;
    const at = clock.now() + Math.max(0, Math.ceil(result.requeueAfterMs));
    if (!Number.isFinite(at)) return undefined;
    // A timer that is set again for the same time is still owed to what first set it, not to what came in between.
    const owedTo = work.displaced?.at === at ? work.displaced.cause : cause;
    this.queue.add({ controller: running, key, at, cause: owedTo, routine: result.routine ?? false });
    return undefined;
  }

  private failed({ controller, failures }: Running, key: string, error: unknown): Result {
    // A refusal is in the trace already. Anything else is a fault in the controller, which must not stop the cluster.
    if (!(error instanceof ApiError)) {
      this.onBug?.(error);
      const summary = `it failed, and will try again: ${messageOf(error)}`;
      this.backend.trace.record({ actor: controller.name, verb: 'note', kind: controller.for ?? '', key, summary });
    }
    const count = failures.get(key) ?? 0;
    failures.set(key, count + 1);
    const { firstMs = FIRST_BACKOFF_MS, maxMs = MAX_BACKOFF_MS } = controller.backoff ?? {};
    return { requeueAfterMs: Math.min(firstMs * 2 ** count, maxMs) };
  }

  private subscribersOf(kind: KindId): Subscription[] {
    const { store } = this.backend;
    if (this.kindsRevision !== store.kindsRevision) this.subscriptionsByKind.clear();
    this.kindsRevision = store.kindsRevision;
    let found = this.subscriptionsByKind.get(kind);
    if (!found) {
      found = this.subscriptions.filter(({ kind: watched, running: { controller } }) => {
        const needed = controller.needs ?? controller.for ?? kind;
        return (watched === kind || watched === '*') && (needed === kind || store.count(needed) > 0);
      });
      this.subscriptionsByKind.set(kind, found);
    }
    return found;
  }
}
