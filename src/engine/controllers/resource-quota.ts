// Recounts what each ResourceQuota has used. Admission adds to the count; only this gives anything back.
import { own, setKey } from '../../kube/json.ts';
import { keyOf } from '../../kube/meta.ts';
import { addQuantities } from '../../kube/quantity.ts';
import type { Pod, ResourceQuota } from '../../kube/types.ts';
import { isInScope, isMeasuredBy, quotaReleaseTime, usageOf } from '../admission/quota-usage.ts';
import type { Context } from '../api/api.ts';
import { type Controller, watch } from '../controller.ts';
import type { Change } from '../runtime/trace.ts';

/** Most changes to a pod, such as its binding or its start, leave its usage as it was. */
function keepsUsage({ before, after }: Change<Pod>): boolean {
  return (
    before !== undefined &&
    after !== undefined &&
    before.spec.containers === after.spec.containers &&
    before.spec.activeDeadlineSeconds === after.spec.activeDeadlineSeconds &&
    before.metadata.deletionTimestamp === after.metadata.deletionTimestamp &&
    (before.status.phase === after.status.phase || after.status.phase === 'Running')
  );
}

function quotasAffectedBy(change: Change, { api }: Context): string[] | undefined {
  if (api.count('ResourceQuota') === 0) return undefined;
  if (change.kind === 'CustomResourceDefinition') return api.list('ResourceQuota').map(keyOf);
  const kind = api.kinds.get(change.kind);
  const namespace = (change.after ?? change.before)?.metadata.namespace;
  if (!kind || !namespace || (kind.id === 'Pod' && keepsUsage(change as Change<Pod>))) return undefined;
  const measures = ({ spec }: ResourceQuota): boolean =>
    Object.keys(spec.hard ?? {}).some((name) => isMeasuredBy(kind, name));
  return api.list('ResourceQuota', namespace).filter(measures).map(keyOf);
}

export const resourceQuota: Controller = {
  name: 'resourcequota-controller',
  for: 'ResourceQuota',
  watches: [watch('*', quotasAffectedBy)],
  reconcile(key, { api, clock }) {
    const quota = api.get('ResourceQuota', key);
    if (!quota) return undefined;
    const { hard } = quota.spec;
    const now = clock.now();
    const used: Record<string, string> = {};
    let nextRelease = Infinity;

    for (const kind of api.kinds.all()) {
      const names = Object.keys(hard ?? {}).filter((name) => isMeasuredBy(kind, name));
      if (names.length === 0) continue;
      for (const name of names) setKey(used, name, '0');
      for (const object of api.list(kind.id, quota.metadata.namespace)) {
        if (!isInScope(quota, kind, object)) continue;
        const usage = usageOf(kind, object, now);
        for (const name of names) setKey(used, name, addQuantities(used[name], own(usage, name) ?? '0'));
        const release = kind.id === 'Pod' ? quotaReleaseTime(object as Pod) : Infinity;
        if (release >= now) nextRelease = Math.min(nextRelease, release + 1);
      }
    }
    const status = { ...(hard && { hard }), ...(Object.keys(used).length > 0 && { used }) };
    api.updateStatus(quota, status, { why: 'it counted what the namespace holds' });
    return { requeueAfterMs: nextRelease - now, routine: true };
  },
};
