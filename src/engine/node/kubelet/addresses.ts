import { changeCount } from '../../../base/groups.ts';
import { memoize } from '../../../base/json.ts';
import type { Pod } from '../../../kube/types.ts';
import { SharedMap } from '../../runtime/shared-map.ts';
import type { Change } from '../../runtime/trace.ts';
import type { Context } from '../../server/api.ts';

const HOSTS_PER_BLOCK = 253;
/** From 10.244.0.2 to 10.249.255.254. */
const POOL_SIZE = 6 * 256 * HOSTS_PER_BLOCK;

function addressAt(position: number): string {
  const block = Math.floor(position / HOSTS_PER_BLOCK);
  return `10.${244 + (block >> 8)}.${block & 255}.${2 + (position % HOSTS_PER_BLOCK)}`;
}

function count(counts: SharedMap<number>, pod: Pod | undefined, change: number): void {
  const address = pod?.status.podIP;
  if (address) changeCount(counts, address, change);
}

/** How many pods have each address. Those on a host's network share one. */
const addressesOf = memoize((pods: readonly Pod[]) => {
  const counts = new SharedMap<number>();
  for (const pod of pods) count(counts, pod, 1);
  return counts;
});

function addressesInUse({ api }: Context): SharedMap<number> {
  const { objects, changes } = api.baseline('Pod');
  const counts = addressesOf(objects).forkInto(new SharedMap<number>());
  const follow = ({ before, after }: Change<Pod>): void => {
    if (before?.status.podIP === after?.status.podIP) return;
    count(counts, before, -1);
    count(counts, after, 1);
  };
  changes.forEach(follow);
  api.observe('Pod', follow);
  return counts;
}

/** The next pod address that is not taken. They count upward, so a replacement never gets its predecessor's. */
export function nextAddress({ chance, cache }: Context): string {
  const taken = cache(addressesInUse);
  for (let tries = 0; tries < POOL_SIZE; tries++) {
    const address = addressAt(chance.count('pod address') % POOL_SIZE);
    if (!taken.has(address)) return address;
  }
  throw new Error(`all ${POOL_SIZE} pod addresses are taken`);
}
