// How a workload comes to own objects, lets go of them, and hears of their changes.
import { controllerOf, controllerReference, isTerminating, keyFor, keyOf, withMetadata } from '../../../kube/meta.ts';
import { matchesSelector } from '../../../kube/selectors.ts';
import type { KindId, KubeObject, LabelSelector, Labels, ObjectOf } from '../../../kube/types.ts';
import { type Watch, watch } from '../../controller.ts';
import type { Api } from '../../server/api.ts';
import { controlledBy, orphansIn } from '../../server/indexes.ts';

type Selecting = KubeObject & { spec: { selector?: LabelSelector | Labels } };
type OwnerKind = 'Deployment' | 'ReplicaSet' | 'ReplicationController' | 'StatefulSet' | 'DaemonSet' | 'Job';

export function selects({ kind, spec: { selector } }: Selecting, { metadata }: KubeObject): boolean {
  const wanted = kind === 'ReplicationController' && selector ? { matchLabels: selector } : selector;
  return matchesSelector(wanted as LabelSelector | undefined, metadata.labels);
}

function otherOwners(object: KubeObject, owner: KubeObject): NonNullable<KubeObject['metadata']['ownerReferences']> {
  return object.metadata.ownerReferences?.filter(({ uid }) => uid !== owner.metadata.uid) ?? [];
}

export function release(api: Api, owner: KubeObject, object: KubeObject): void {
  const rest = otherOwners(object, owner);
  api.update(withMetadata(object, { ownerReferences: rest.length > 0 ? rest : undefined }), {
    why: `it no longer matches the selector of ${owner.kind} ${owner.metadata.name}`,
  });
}

/** Takes over the objects without a controller that the owner selects and that are `eligible`. Returns them. */
export function adopt<K extends KindId>(
  api: Api,
  kind: K,
  owner: Selecting,
  eligible: (object: ObjectOf<K>) => boolean = () => true,
): ObjectOf<K>[] {
  const why = `it had no controller and matches the selector of ${owner.kind} ${owner.metadata.name}`;
  return orphansIn(api, kind, owner.metadata.namespace)
    .filter((orphan) => selects(owner, orphan) && !isTerminating(orphan) && eligible(orphan))
    .map((orphan) => {
      const ownerReferences = [...otherOwners(orphan, owner), controllerReference(owner)];
      return api.update(withMetadata(orphan, { ownerReferences }), { why });
    });
}

/** What an owner controls, once it has let go of what it no longer selects and adopted what it does. */
export function claim<K extends KindId>(
  api: Api,
  kind: K,
  owner: Selecting,
  eligible?: (object: ObjectOf<K>) => boolean,
): readonly ObjectOf<K>[] {
  if (!isTerminating(owner)) {
    for (const object of controlledBy(api, kind, owner)) if (!selects(owner, object)) release(api, owner, object);
    adopt(api, kind, owner, eligible);
  }
  return controlledBy(api, kind, owner);
}

/** The key of an object's controller, if that is of the given kind. */
export function controllerKey(object: KubeObject | undefined, kind: string): string | undefined {
  const owner = object && controllerOf(object);
  return owner?.kind === kind ? keyFor(object?.metadata.namespace, owner.name) : undefined;
}

/**
 * Wakes the controller of a changed object or, for a new or relabelled orphan, those that could adopt it. `isNews` tells
 * which other changes to its own objects a controller wants to hear of.
 */
export function watchOwned<K extends KindId>(
  kind: K,
  ownerKind: OwnerKind,
  isNews: (before: ObjectOf<K>, after: ObjectOf<K>) => boolean = () => true,
): Watch {
  return watch(kind, ({ before, after }, { api }) => {
    const sameOwners = before && after && before.metadata.ownerReferences === after.metadata.ownerReferences;
    const key = controllerKey(after, ownerKind);
    if (sameOwners && key)
      return before.metadata.labels !== after.metadata.labels || isNews(before, after) ? [key] : undefined;
    if (sameOwners && before.metadata.labels === after.metadata.labels) return undefined;

    const keys = [key, controllerKey(before, ownerKind)].filter((found) => found !== undefined);
    if (!after || controllerOf(after)) return keys;
    const owners = api.list(ownerKind, after.metadata.namespace);
    return [...keys, ...owners.filter((owner) => selects(owner, after)).map(keyOf)];
  });
}
