// Recounts what each ResourceQuota has used. Admission adds to the count; only this gives anything back.
import { changeCount } from '../../base/groups.ts';
import { memoize, own } from '../../base/json.ts';
import { keyOf } from '../../kube/meta.ts';
import { compareQuantities, formatQuantity, type ParsedQuantity, parseQuantity } from '../../kube/quantity.ts';
import type { Pod, ResourceQuota } from '../../kube/types.ts';
import { type Controller, watch } from '../controller.ts';
import type { Change } from '../runtime/trace.ts';
import { isInScope, isMeasuredBy, quotaReleaseTime, usageOf } from '../server/admission/quota-usage.ts';
import type { Context, Reader } from '../server/api.ts';
import type { RegisteredKind } from '../server/kind.ts';

/** What the objects of one kind count for against one quota. A change to one object costs one look. */
class Tally {
  /** The keys of the objects that have changed since they were counted. */
  readonly stale: Set<string>;
  /** When each terminating pod stops counting. */
  readonly releases = new Map<string, number>();
  private readonly kind: RegisteredKind;
  private readonly names: string[];
  /** An object's amounts, in the order of `names` and joined by spaces, and how many objects have the same. */
  private readonly amountsByKey = new Map<string, string>();
  private readonly counts = new Map<string, number>();

  constructor(kind: RegisteredKind, names: string[], keys: string[]) {
    this.kind = kind;
    this.names = names;
    this.stale = new Set(keys);
  }

  refresh(quota: ResourceQuota, api: Reader, now: number): void {
    for (const [key, at] of this.releases) if (at < now) this.stale.add(key);
    for (const key of this.stale) {
      this.count(this.amountsByKey.get(key), -1);
      this.amountsByKey.delete(key);
      this.releases.delete(key);
      const object = api.get(this.kind.id, key);
      if (!object || !isInScope(quota, this.kind, object)) continue;

      const usage = usageOf(this.kind, object, now);
      const amounts = this.names.map((name) => own(usage, name) ?? '0').join(' ');
      this.amountsByKey.set(key, amounts);
      this.count(amounts, 1);
      const release = this.kind.id === 'Pod' ? quotaReleaseTime(object as Pod) : Infinity;
      if (release >= now && release < Infinity) this.releases.set(key, release);
    }
    this.stale.clear();
  }

  totals(): [name: string, amount: string][] {
    const sums = this.names.map((): ParsedQuantity => ({ nanos: 0n, format: 'DecimalSI' }));
    for (const amounts of [...this.counts.keys()].sort()) {
      const count = BigInt(this.counts.get(amounts) ?? 0);
      amounts.split(' ').forEach((amount, i) => {
        const { nanos, format } = parseQuantity(amount);
        sums[i] = { nanos: sums[i].nanos + nanos * count, format: sums[i].nanos === 0n ? format : sums[i].format };
      });
    }
    return this.names.map((name, i) => [name, formatQuantity(sums[i])]);
  }

  private count(amounts: string | undefined, change: number): void {
    if (amounts !== undefined) changeCount(this.counts, amounts, change);
  }
}

/** A quota's tallies, by kind. A kind that the quota does not measure has none. */
interface Ledger {
  readonly spec: ResourceQuota['spec'];
  readonly tallyOf: (kind: RegisteredKind) => Tally | undefined;
}

/** By the quota's key. */
const ledgers = (): Map<string, Ledger> => new Map();

function ledgerOf(quota: ResourceQuota, { api, cache }: Context): Ledger {
  const { metadata, spec } = quota;
  const known = cache(ledgers).get(keyOf(quota));
  if (known?.spec === spec) return known;
  const tallyOf = memoize((kind: RegisteredKind) => {
    const names = Object.keys(spec.hard ?? {}).filter((name) => isMeasuredBy(kind, name));
    return names.length > 0 ? new Tally(kind, names, api.list(kind.id, metadata.namespace).map(keyOf)) : undefined;
  });
  const ledger = { spec, tallyOf };
  cache(ledgers).set(keyOf(quota), ledger);
  return ledger;
}

/** Most changes to a pod, such as its binding or its start, leave its usage as it was. */
function keepsUsage({ before, after }: Change<Pod>): boolean {
  return (
    before !== undefined &&
    after !== undefined &&
    before.spec.containers === after.spec.containers &&
    before.spec.initContainers === after.spec.initContainers &&
    before.spec.activeDeadlineSeconds === after.spec.activeDeadlineSeconds &&
    before.metadata.deletionTimestamp === after.metadata.deletionTimestamp &&
    (before.status.phase === after.status.phase ||
      (before.status.phase === 'Pending' && after.status.phase === 'Running'))
  );
}

function quotasAffectedBy(change: Change, context: Context): string[] | undefined {
  const { api, cache } = context;
  const { key, before, after } = change;
  if (change.kind === 'ResourceQuota' && !after) cache(ledgers).delete(key);
  if (api.count('ResourceQuota') === 0) return undefined;
  if (change.kind === 'CustomResourceDefinition') return api.list('ResourceQuota').map(keyOf);
  const [kind, namespace] = [api.kinds.get(change.kind), (after ?? before)?.metadata.namespace];
  if (!kind || !namespace) return undefined;
  const affected = api
    .list('ResourceQuota', namespace)
    .filter((quota) => ledgerOf(quota, context).tallyOf(kind)?.stale.add(key));
  return kind.id === 'Pod' && keepsUsage(change as Change<Pod>) ? undefined : affected.map(keyOf);
}

export const resourceQuota: Controller = {
  name: 'resourcequota-controller',
  for: 'ResourceQuota',
  watches: [watch('*', quotasAffectedBy)],
  reconcile(key, context) {
    const { api, clock } = context;
    const quota = api.get('ResourceQuota', key);
    if (!quota) return undefined;
    const { tallyOf } = ledgerOf(quota, context);

    const used: [string, string | number][] = [];
    let nextRelease = Infinity;
    for (const tally of api.kinds.all().flatMap((kind) => tallyOf(kind) ?? [])) {
      tally.refresh(quota, api, clock.now());
      for (const at of tally.releases.values()) nextRelease = Math.min(nextRelease, at + 1);
      for (const [name, amount] of tally.totals()) {
        // An amount that is right stays in the units it has.
        const known = own(quota.status.used, name);
        used.push([name, known !== undefined && compareQuantities(known, amount) === 0 ? known : amount]);
      }
    }
    const { hard } = quota.spec;
    const status = { ...(hard && { hard }), ...(used.length > 0 && { used: Object.fromEntries(used) }) };
    api.updateStatus(quota, status, { why: 'it counted what the namespace holds' });
    return { requeueAfterMs: nextRelease - clock.now(), routine: true };
  },
};
