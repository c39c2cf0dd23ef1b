// The first half of loading: each input becomes a private, defaulted draft, or the whole load fails.
import { extended, share } from '../../kube/json.ts';
import { groupOf } from '../../kube/meta.ts';
import { messageOf } from '../../kube/text.ts';
import type { KubeObject, Manifest, ObjectMeta } from '../../kube/types.ts';
import { receive, receiveMetadata } from './decode.ts';
import { draftOf } from './draft.ts';
import type { Kind, RegisteredKind } from './kind.ts';
import type { Kinds } from './registry.ts';

/** The kinds that come in thousands. Their defaults do not depend on their metadata. */
const NUMEROUS = new Set(['Pod', 'Node']);
/** How many different bodies are remembered. */
const MAX_MODELS = 1000;

/** Stands in for the definition of a custom kind whose objects were restored without it. */
export function improviseKind({ apiVersion = '', kind = '', metadata }: Manifest): Kind {
  const plural = `${kind
    .toLowerCase()
    .replace(/s$/, 'se')
    .replace(/(?<![aeiou])y$/, 'ie')}s`;
  return { apiVersion, kind, plural, namespaced: Boolean(metadata?.namespace), custom: true, standIn: true };
}

export function knownKind(kinds: Kinds, { apiVersion = '', kind = '' }: Manifest): RegisteredKind | undefined {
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

/** A private copy with its defaults, and with the status that a new object has under what it came with. */
export function readObject(kind: Kind, input: Manifest): KubeObject {
  const draft = receive(kind, input);
  const initial = kind.status ? (kind.initialStatus?.(draft) ?? (kind.custom ? undefined : {})) : undefined;
  const status = initial && draft.status && initial !== draft.status ? extended(initial, draft.status) : initial;
  return draftOf(draft, draft.spec, status ?? draft.status, draft.metadata);
}

/** In a dump, replicas differ in little but their nodes and addresses. Sharing the rest saves most of their memory. */
function shareParts(draft: KubeObject, sibling: KubeObject): void {
  draft.spec = share(draft.spec, sibling.spec);
  draft.status = share(draft.status, sibling.status);
  const [{ metadata }, { metadata: theirs }] = [draft, sibling];
  if (metadata.labels) metadata.labels = share(metadata.labels, theirs.labels);
  if (metadata.annotations) metadata.annotations = share(metadata.annotations, theirs.annotations);
  if (metadata.ownerReferences) metadata.ownerReferences = share(metadata.ownerReferences, theirs.ownerReferences);
}

function namelessText({ metadata = {} }: Manifest): string {
  return JSON.stringify(extended(metadata, { name: undefined }));
}

/** Reads inputs one after another. Those that differ from a recent one only in their metadata take its body, ready made. */
export class LoadReader {
  private readonly kinds: Kinds;
  private readonly models = new Map<string, KubeObject>();
  private latestPod: KubeObject | undefined = undefined;
  private latest: { text: string; metadata: ObjectMeta } | undefined = undefined;

  constructor(kinds: Kinds) {
    this.kinds = kinds;
  }

  read(input: Manifest, position: number): KubeObject {
    const name = input.metadata?.name;
    if (!input.apiVersion || !input.kind || !name) {
      throw new LoadError(input, position, 'it needs apiVersion, kind and metadata.name');
    }
    if (String(name).includes('/')) throw new LoadError(input, position, "a name may not contain '/'");
    const kind = knownKind(this.kinds, input);
    try {
      return kind && NUMEROUS.has(kind.id)
        ? this.readOneOfMany(kind, input)
        : readObject(kind ?? improviseKind(input), input);
    } catch (error) {
      throw new LoadError(input, position, messageOf(error));
    }
  }

  private readOneOfMany(kind: RegisteredKind, input: Manifest): KubeObject {
    // One with a uid has lived in a cluster, so its body is its own.
    const body = input.metadata?.uid === undefined ? JSON.stringify([kind.id, input.spec, input.status]) : '';
    const model = this.models.get(body);
    const metadata = model && (kind.id === 'Pod' ? this.podMetadata(kind, input) : receiveMetadata(kind, input));
    if (metadata) return draftOf(model, model.spec, model.status, metadata);

    const draft = readObject(kind, input);
    if (kind.id === 'Pod') {
      if (this.latestPod) shareParts(draft, this.latestPod);
      this.latestPod = draft;
      if (body) this.latest = { text: namelessText(input), metadata: draft.metadata };
    }
    if (this.models.size >= MAX_MODELS) this.models.clear();
    if (body) this.models.set(body, draft);
    return draft;
  }

  /** Replicas differ from the one before them in nothing but the name. */
  private podMetadata(kind: RegisteredKind, input: Manifest): ObjectMeta | undefined {
    const text = namelessText(input);
    if (this.latest?.text === text) return extended(this.latest.metadata, { name: input.metadata?.name ?? '' });
    const metadata = receiveMetadata(kind, input);
    this.latest = metadata && { text, metadata };
    return metadata;
  }
}
