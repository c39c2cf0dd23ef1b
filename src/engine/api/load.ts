// Restoring objects as a cluster stored them: defaults are filled in, and nothing else is checked or changed.
import { equal, extended, share } from '../../kube/json.ts';
import { groupOf, keyOf } from '../../kube/meta.ts';
import { fromTimestamp } from '../../kube/time.ts';
import type { Condition, KubeObject, Manifest, Namespace } from '../../kube/types.ts';
import { absentOwnerKind } from './absent-owner.ts';
import { markersFor } from './absent-references.ts';
import type { Backend, Caller } from './backend.ts';
import { receive } from './decode.ts';
import { messageOf, qualified } from './errors.ts';
import type { Kind, RegisteredKind } from './kind.ts';

/** Stands in for the definition of a custom kind whose objects were restored without it. */
export function improviseKind({ apiVersion = '', kind = '', metadata }: Manifest): Kind {
  const plural = `${kind
    .toLowerCase()
    .replace(/s$/, 'se')
    .replace(/(?<![aeiou])y$/, 'ie')}s`;
  return { apiVersion, kind, plural, namespaced: Boolean(metadata?.namespace), custom: true, standIn: true };
}

const NO_SPEC = {};

function knownKind({ kinds }: Backend, { apiVersion = '', kind = '' }: Manifest): RegisteredKind | undefined {
  return kinds.find(apiVersion, kind) ?? kinds.findInGroup(groupOf(apiVersion), kind);
}

/** One of the objects given to `load` cannot be restored. */
export class LoadError extends Error {
  override readonly name = 'LoadError';
  /** Its index among them. */
  readonly position: number;
  readonly reason: string;

  constructor({ kind = 'no kind', metadata }: Manifest, position: number, cause: string) {
    const subject = `${kind} ${metadata?.name || 'with no name'}`;
    super(`cannot load object ${position + 1} (${subject}): ${cause}`);
    this.position = position;
    this.reason = `${subject}: ${cause}`;
  }
}

function read(kind: Kind, input: Manifest, position: number): KubeObject {
  const name = input.metadata?.name;
  if (!input.apiVersion || !input.kind || !name)
    throw new LoadError(input, position, 'it needs apiVersion, kind and metadata.name');
  if (String(name).includes('/')) throw new LoadError(input, position, "a name may not contain '/'");
  try {
    return receive(kind, input);
  } catch (error) {
    throw new LoadError(input, position, messageOf(error));
  }
}

/** In a dump, replicas differ in little but their nodes and addresses. Sharing the rest saves most of their memory. */
function shareParts(draft: KubeObject, sibling: KubeObject): void {
  draft.spec = share(draft.spec, sibling.spec);
  if (draft.status) draft.status = share(draft.status, sibling.status);
  const { metadata } = draft;
  if (metadata.labels) metadata.labels = share(metadata.labels, sibling.metadata.labels);
  if (metadata.ownerReferences)
    metadata.ownerReferences = share(metadata.ownerReferences, sibling.metadata.ownerReferences);
}

/** A pod with the same spec as the one before it takes that one's, which is read and defaulted already. */
function readAll(backend: Backend, inputs: readonly Manifest[]): KubeObject[] {
  const drafts: KubeObject[] = [];
  for (const [i, input] of inputs.entries()) {
    const kind = knownKind(backend, input);
    const previous = inputs[i - 1];
    const isReplica = kind?.id === 'Pod' && previous?.kind === 'Pod' && equal(input.spec, previous.spec);
    const draft = read(kind ?? improviseKind(input), isReplica ? { ...input, spec: NO_SPEC } : input, i);
    if (isReplica) draft.spec = drafts[i - 1].spec;
    else if (kind?.id === 'Pod' && previous?.kind === 'Pod') shareParts(draft, drafts[i - 1]);
    drafts.push(draft);
  }
  return drafts;
}

/** Timestamps in RFC 3339 and UTC order as text. */
function newestTimestamp(objects: readonly KubeObject[]): string {
  let newest = '';
  for (const { metadata, status } of objects) {
    if (metadata.creationTimestamp && metadata.creationTimestamp > newest) newest = metadata.creationTimestamp;
    const conditions = (status as { conditions?: Condition[] } | undefined)?.conditions;
    if (!Array.isArray(conditions)) continue;
    for (const condition of conditions) {
      const time = condition?.lastTransitionTime;
      if (typeof time === 'string' && time > newest) newest = time;
    }
  }
  return newest;
}

function restore({ backend, actor }: Caller, draft: KubeObject): void {
  if (!knownKind(backend, draft)) backend.kinds.redefine(undefined, improviseKind(draft));
  const kind = knownKind(backend, draft) ?? backend.kindOf(qualified(draft.kind, draft.apiVersion));
  const key = keyOf(draft);
  const before = backend.store.get(kind.id, key);
  const { metadata } = draft;
  metadata.uid ??= before?.metadata.uid ?? backend.chance.uuid(`${kind.id} ${key}`);
  metadata.creationTimestamp ??= backend.clock.timestamp();
  if (kind.isNewGeneration) metadata.generation ??= 1;
  // Without its finalizer, a deleted namespace would leave its contents behind.
  if (kind.id === 'Namespace' && !metadata.deletionTimestamp) (draft as Namespace).spec.finalizers ??= ['kubernetes'];
  const initial = kind.status ? (kind.initialStatus?.(draft) ?? (kind.custom ? undefined : {})) : undefined;
  if (initial) draft.status = draft.status ? extended(initial, draft.status) : initial;

  const change = backend.save(kind, key, before, backend.likeItsSibling(kind.id, draft));
  backend.undelivered.push(backend.trace.record({ actor, verb: 'load', kind: kind.id, key, change }));
}

/** What the restored objects imply: their namespaces exist, and so do their owners, even those that were left out. */
function restoreImplied(caller: Caller, objects: readonly KubeObject[]): void {
  const { store, kinds } = caller.backend;
  const imply = (kind: Kind | undefined, name: string): void => {
    if (kind && !store.get(kind.kind, name)) restore(caller, receive(kind, { metadata: { name } }));
  };
  for (const object of objects) {
    for (const marker of markersFor(caller.backend.context.api, object)) imply(absentOwnerKind, marker);
  }
  const owners = new Set<string>();
  for (const { metadata } of objects) {
    if (metadata.namespace) imply(kinds.get('Namespace'), metadata.namespace);
    for (const { uid } of metadata.ownerReferences ?? []) if (uid) owners.add(uid);
  }
  if (owners.size === 0 && store.count(absentOwnerKind.kind) === 0) return;

  const markers = caller.backend.kindOf(absentOwnerKind.kind);
  for (const kind of store.kindsInUse()) {
    for (const { metadata } of store.list(kind)) {
      owners.delete(metadata.uid ?? '');
      const marker = store.get(markers.id, metadata.uid ?? '');
      if (!marker) continue;
      const change = caller.backend.save(markers, keyOf(marker), marker, undefined);
      caller.backend.trace.record({ actor: caller.actor, verb: 'load', kind: markers.id, key: change.key, change });
    }
  }
  for (const uid of owners) imply(absentOwnerKind, uid);
}

/** Loads all of the objects or, if one cannot be read, none. The clock moves up to their newest timestamp. */
export function load(caller: Caller, inputs: readonly Manifest[]): void {
  const { backend } = caller;
  const drafts = readAll(backend, inputs);
  backend.clock.moveTo(fromTimestamp(newestTimestamp(drafts)) ?? 0);

  const definitions = new Set(drafts.filter((draft) => knownKind(backend, draft)?.defines));
  for (const draft of definitions) restore(caller, draft);
  for (const draft of drafts) {
    if (definitions.size === 0) restore(caller, draft);
    else if (!definitions.has(draft))
      restore(caller, knownKind(backend, draft)?.custom ? redefault(backend, draft) : draft);
  }
  restoreImplied(caller, drafts);
}

/** An object that came with its definition was read before that was known. */
function redefault(backend: Backend, draft: KubeObject): KubeObject {
  return receive(knownKind(backend, draft) ?? improviseKind(draft), draft);
}
