import type { KindId, KubeObject, ObjectOf } from '../../kube/types.ts';
import type { Change, Stage } from '../runtime/trace.ts';
import { shareParts } from './sharing.ts';
import { type Baseline, type Index, NONE, type Owner, Table } from './table.ts';

export type { Baseline, Index };

export function defineIndex<K extends KindId>(
  kind: K,
  valuesOf: (object: ObjectOf<K>) => readonly string[],
): Index<ObjectOf<K>> {
  return { kind, valuesOf };
}

export type Observer<T extends KubeObject = KubeObject> = (change: Change<T>) => void;

const NO_OBSERVERS: readonly Observer[] = [];

/** All objects of a cluster. It checks nothing: writes come through the API server. */
export class Store {
  /** Grows by one with each change. */
  revision = 0;
  /** The changes up to this revision cannot be told to a client, as after a compaction of etcd. */
  compactedRevision = 0;
  /** Grows whenever a kind gets its first object or loses its last. */
  kindsRevision = 0;
  /** The kinds that this store and its forks go without, and whether anything has asked for one since. */
  omitted: { readonly kinds: readonly KindId[]; wereMissed: boolean } | undefined = undefined;
  private tables = new Map<KindId, Table>();
  private owner: Owner = Symbol();
  private inUse: readonly KindId[] | undefined = undefined;
  /** By kind, the last object that `share` returned. It is a cache, which copies start without. */
  private readonly lastShared = new Map<KindId, KubeObject>();
  private lastStages: readonly Stage[] | undefined = undefined;
  private readonly observers = new Map<KindId | '*', readonly Observer[]>();

  get(kind: KindId, key: string): KubeObject | undefined {
    return this.tableOf(kind)?.get(key);
  }

  list(kind: KindId, namespace?: string): readonly KubeObject[] {
    const table = this.tableOf(kind);
    if (!table?.size) return NONE;
    return namespace === undefined ? table.list() : table.lookup(table.byNamespace, namespace);
  }

  count(kind: KindId): number {
    return this.tableOf(kind)?.size ?? 0;
  }

  lookup(index: Index, value: string): readonly KubeObject[] {
    return this.tableOf(index.kind)?.lookup(index, value) ?? NONE;
  }

  baseline(kind: KindId): Baseline {
    return this.tableOf(kind)?.baseline() ?? { objects: NONE, changes: NONE };
  }

  /** The kinds that have objects, in order of name. */
  kindsInUse(): readonly KindId[] {
    return (this.inUse ??= [...this.tables.keys()].filter((kind) => this.count(kind) > 0).sort());
  }

  apply(change: Change): void {
    const { kind, before, after } = change;
    let table = this.tableOf(kind);
    if (table?.owner !== this.owner) this.tables.set(kind, (table = new Table(kind, this.owner, table)));
    this.revision++;
    table.apply(change);
    if (!after ? table.size === 0 : !before && table.size === 1) {
      this.kindsRevision++;
      this.inUse = undefined;
    }
    for (const observer of this.observers.get(kind) ?? NO_OBSERVERS) observer(change);
    for (const observer of this.observers.get('*') ?? NO_OBSERVERS) observer(change);
  }

  /**
   * Returns the object with all that it has in common with the last one of its kind shared between the two. Replicas
   * are written one after another, so this saves most of their memory, and lets work on their parts be memoized.
   * `sibling` is for a writer that knows of a closer match.
   */
  share<T extends KubeObject>(kind: KindId, object: T, previous?: KubeObject, sibling = this.lastShared.get(kind)): T {
    const shared = shareParts(object, sibling, previous);
    this.lastShared.set(kind, shared);
    return shared;
  }

  /** The same for what admission made of a new object, which the trace keeps. Replicas have all of it in common. */
  shareStages(stages: readonly Stage[]): readonly Stage[] {
    return (this.lastStages = shareParts(stages, this.lastStages));
  }

  observe(kind: KindId | '*', observer: Observer): () => void {
    const { observers } = this;
    observers.set(kind, [...(observers.get(kind) ?? []), observer]);
    return () => observers.set(kind, observers.get(kind)?.filter((other) => other !== observer) ?? []);
  }

  /** The same objects and indexes, with no observers. Neither store owns a table until it writes to it. */
  fork(without?: readonly KindId[]): Store {
    const fork = new Store();
    fork.revision = this.revision;
    fork.compactedRevision = this.compactedRevision;
    fork.tables = new Map(this.tables);
    fork.omitted = this.omitted ?? (without && { kinds: without, wereMissed: false });
    for (const kind of fork.omitted?.kinds ?? []) fork.tables.delete(kind);
    this.owner = Symbol();
    return fork;
  }

  private tableOf(kind: KindId): Table | undefined {
    const table = this.tables.get(kind);
    if (!table && this.omitted?.kinds.includes(kind)) this.omitted.wereMissed = true;
    return table;
  }
}
