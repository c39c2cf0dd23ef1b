import { splitKey } from '../../kube/meta.ts';
import { jsonPatch, mergePatch, strategicMergePatch } from '../../kube/patch/index.ts';
import { schemaOf } from '../../kube/schema/index.ts';
import type { KindId, KubeObject, Manifest } from '../../kube/types.ts';
import type { Patch, UpdateOptions } from './api.ts';
import type { Caller } from './backend.ts';
import { ApiError, badRequest, messageOf } from './errors.ts';
import type { RegisteredKind } from './kind.ts';
import { stored, update } from './update.ts';

const NO_STRATEGIC_MERGE =
  'the body of the request was in an unknown format - accepted media types include: ' +
  'application/json-patch+json, application/merge-patch+json, application/apply-patch+yaml';

function patched(kind: RegisteredKind, object: KubeObject, { type, body }: Patch): unknown {
  const schema = schemaOf(kind.apiVersion, kind.kind);
  if (type === 'strategic' && (!schema || kind.custom))
    throw new ApiError('UnsupportedMediaType', 415, NO_STRATEGIC_MERGE);
  try {
    if (type === 'json') return jsonPatch(object as never, body as never);
    return type === 'strategic'
      ? strategicMergePatch(object as never, body as never, schema as never)
      : mergePatch(object as never, body as never);
  } catch (error) {
    if (type !== 'json') throw badRequest(messageOf(error));
    throw new ApiError('Invalid', 422, 'the server rejected our request due to an error in our request');
  }
}

export function patch(caller: Caller, id: KindId, key: string, change: Patch, options?: UpdateOptions): KubeObject {
  const kind = caller.backend.kindOf(id);
  const result = patched(kind, stored(caller.backend, kind, key), change) as Manifest;
  const { name } = splitKey(key);
  if (result.metadata?.name !== name) {
    throw badRequest(`the name of the object (${result.metadata?.name}) does not match the name on the URL (${name})`);
  }
  return update(caller, result, options);
}
