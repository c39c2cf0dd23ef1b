import { compareStrings } from '../../base/json.ts';
import { keyOf, splitKey } from '../../kube/meta.ts';
import type { KindId, KubeObject, Manifest, ObjectOf, Pod } from '../../kube/types.ts';
import type { Baseline, Index, Observer } from '../store/store.ts';
import type { Api, DeleteOptions, Patch, Reasoning, UpdateOptions, User, WriteOptions } from './api.ts';
import type { Caller } from './backend.ts';
import type { Kinds } from './registry.ts';
import { create } from './verbs/create.ts';
import { remove } from './verbs/delete.ts';
import { patch } from './verbs/patch.ts';
import { bind, evict } from './verbs/pod-subresources.ts';
import { update, updateStatus } from './verbs/update.ts';

/** The API, for one user. */
export class Client implements Api {
  readonly user: User;
  readonly kinds: Kinds;
  private readonly caller: Caller;

  constructor(caller: Caller) {
    this.caller = caller;
    this.user = caller.user;
    this.kinds = caller.backend.kinds;
  }

  get<K extends KindId>(kind: K, key: string): ObjectOf<K> | undefined {
    const object = this.caller.backend.store.get(kind, key);
    if (object || kind !== 'Event') return object as ObjectOf<K> | undefined;
    return this.list(kind, splitKey(key).namespace).find((event) => keyOf(event) === key);
  }

  list<K extends KindId>(kind: K, namespace?: string): readonly ObjectOf<K>[] {
    const { store, events, clock } = this.caller.backend;
    const objects = store.list(kind, namespace);
    if (kind !== 'Event') return objects as readonly ObjectOf<K>[];
    const reported = events.list(clock.now(), (event) => !namespace || (event.namespace ?? 'default') === namespace);
    return [...objects, ...reported].sort((a, b) => compareStrings(keyOf(a), keyOf(b))) as ObjectOf<K>[];
  }

  count(kind: KindId): number {
    return this.caller.backend.store.count(kind);
  }

  lookup<T extends KubeObject>(index: Index<T>, value: string): readonly T[] {
    return this.caller.backend.store.lookup(index, value) as readonly T[];
  }

  baseline<K extends KindId>(kind: K): Baseline<ObjectOf<K>> {
    return this.caller.backend.store.baseline(kind) as Baseline<ObjectOf<K>>;
  }

  kindsInUse(): readonly KindId[] {
    return this.caller.backend.store.kindsInUse();
  }

  observe(kind: KindId, observer: Observer<never>): () => void {
    return this.caller.backend.store.observe(kind, observer as Observer);
  }

  create<T extends KubeObject = KubeObject>(object: T | Manifest, options?: WriteOptions): T {
    return create(this.caller, object, options) as T;
  }

  update<T extends KubeObject>(object: T, options?: UpdateOptions): T {
    return update(this.caller, object, options) as T;
  }

  patch<K extends KindId>(kind: K, key: string, change: Patch, options?: UpdateOptions): ObjectOf<K> {
    return patch(this.caller, kind, key, change, options) as ObjectOf<K>;
  }

  updateStatus<T extends KubeObject>(object: T, status: T['status'], options?: Reasoning): T {
    return updateStatus(this.caller, object, status, options) as T;
  }

  delete<K extends KindId>(kind: K, key: string, options?: DeleteOptions): ObjectOf<K> | undefined {
    const { store, events } = this.caller.backend;
    const reported = kind === 'Event' && !store.get(kind, key) ? this.get('Event', key) : undefined;
    if (!reported) return remove(this.caller, kind, key, options) as ObjectOf<K> | undefined;
    const { involvedObject, message } = reported;
    if (!options?.dryRun) events.forget((event) => event.uid === involvedObject.uid && event.message === message);
    return undefined;
  }

  bind(pod: Pod, nodeName: string, options?: Reasoning): Pod {
    return bind(this.caller, pod, nodeName, options);
  }

  evict(key: string, options?: DeleteOptions): void {
    evict(this.caller, key, options);
  }

  event(
    { apiVersion, kind, metadata }: KubeObject,
    type: string,
    reason: string,
    message: string,
    source = this.caller.actor,
  ): void {
    const { clock, trace, events } = this.caller.backend;
    const { namespace, name, uid } = metadata;
    const { step } = trace;
    const at = clock.now();
    const serial = events.nextSerial(at * 1000);
    events.add({ apiVersion, kind, namespace, name, uid, type, reason, message, source, at, step, serial });
  }

  note(object: KubeObject, why: string, facts?: unknown): void {
    const { backend, actor } = this.caller;
    backend.trace.record({
      actor,
      verb: 'note',
      kind: backend.kindFor(object).id,
      key: keyOf(object),
      summary: why,
      facts,
    });
  }
}
