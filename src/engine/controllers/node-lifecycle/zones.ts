// Puts the NoExecute taint on unhealthy nodes, one at a time in each zone. The more nodes look dead, the likelier it
// is that the fault lies with the network or the control plane, and the slower it goes.
import { compareStrings, memoize } from '../../../base/json.ts';
import { fromTimestamp, SECOND } from '../../../base/time.ts';
import { conditionOf } from '../../../kube/meta.ts';
import type { Taint } from '../../../kube/taints.ts';
import type { Node } from '../../../kube/types.ts';
import { NOT_READY_TAINT, REGION_LABEL, UNREACHABLE_TAINT, ZONE_LABEL } from '../../../kube/well-known.ts';
import { type Controller, type ControllerContext, watch } from '../../controller.ts';
import { defineStateMap } from '../../runtime/slots.ts';
import type { Context } from '../../server/api.ts';
import { unhealthyTaintOf, withTaints } from './health.ts';

const NORMAL_INTERVAL_MS = 10 * SECOND;
const SLOW_INTERVAL_MS = 100 * SECOND;
const UNHEALTHY_SHARE = 0.55;
const LARGE_ZONE = 50;
const EXCLUDED_LABEL = 'node.kubernetes.io/exclude-disruption';
const ALL_ZONES = ['zones'];

function isEvictionTaint({ key, effect }: Taint): boolean {
  return effect === 'NoExecute' && (key === NOT_READY_TAINT || key === UNREACHABLE_TAINT);
}

/** All that this controller reads of a node. */
const healthOf = memoize((node: Node) => {
  const { labels = {} } = node.metadata;
  const region = labels['failure-domain.beta.kubernetes.io/region'] ?? labels[REGION_LABEL] ?? '';
  const zone = labels['failure-domain.beta.kubernetes.io/zone'] ?? labels[ZONE_LABEL] ?? '';
  const taint = node.spec.taints?.find(isEvictionTaint);
  return {
    node,
    zone: `${region} ${zone}`,
    isCounted: labels[EXCLUDED_LABEL] === undefined,
    /** The key of the NoExecute taint that it should have, and of the one that it has. */
    wanted: unhealthyTaintOf(node),
    present: taint?.key,
    taintedAt: fromTimestamp(taint?.timeAdded) ?? -Infinity,
    since: conditionOf(node, 'Ready')?.lastTransitionTime ?? '',
  };
});
type NodeHealth = ReturnType<typeof healthOf>;

interface Zone {
  /** How many nodes count towards its health, and how many of those are unhealthy. */
  counted: number;
  unhealthy: number;
  /** By name, the nodes that have the taint or should have it. */
  readonly troubled: Map<string, NodeHealth>;
}

/** The zones by name. They are kept current with each change to a node, so that a taint does not cost a look at every node. */
function zonesOf({ api }: Context): Map<string, Zone> {
  const zones = new Map<string, Zone>();
  const count = (node: Node, amount: 1 | -1): void => {
    const health = healthOf(node);
    const zone = zones.get(health.zone) ?? { counted: 0, unhealthy: 0, troubled: new Map() };
    zones.set(health.zone, zone);
    if (health.isCounted) zone.counted += amount;
    if (health.isCounted && health.wanted) zone.unhealthy += amount;
    if (amount > 0 && (health.wanted || health.present)) zone.troubled.set(node.metadata.name, health);
    else zone.troubled.delete(node.metadata.name);
  };
  for (const node of api.list('Node')) count(node, 1);
  api.observe('Node', ({ before, after }) => {
    if (before) count(before, -1);
    if (after) count(after, 1);
  });
  return zones;
}

const byName = (a: NodeHealth, b: NodeHealth): number => compareStrings(a.node.metadata.name, b.node.metadata.name);

/** The time from one node's NoExecute taint in a zone to the next. `Infinity` while evictions are suspended. */
function intervalIn({ counted, unhealthy }: Zone): number {
  const isPartialDisruption = unhealthy > 2 && unhealthy < counted && unhealthy / counted >= UNHEALTHY_SHARE;
  if (!isPartialDisruption) return NORMAL_INTERVAL_MS;
  return counted > LARGE_ZONE ? SLOW_INTERVAL_MS : Infinity;
}

function isBlackout(zones: readonly Zone[]): boolean {
  return zones.some(({ counted }) => counted > 0) && zones.every(({ counted, unhealthy }) => unhealthy === counted);
}

function setEvictionTaint(node: Node, key: string | undefined, why: string, { api, clock }: Context): void {
  const taints = node.spec.taints?.filter((taint) => !isEvictionTaint(taint)) ?? [];
  if (key) taints.push({ key, effect: 'NoExecute', timeAdded: clock.timestamp() });
  api.update(withTaints(node, taints), { why });
}

/** Taints the zone's next node if its turn has come. Returns the milliseconds until the one after. */
function taintNext(zone: Zone, context: ControllerContext): number {
  const troubled = [...zone.troubled.values()];
  const queue = troubled.filter(({ wanted, present }) => wanted && !present);
  const intervalMs = queue.length > 0 ? intervalIn(zone) : Infinity;
  if (intervalMs === Infinity) return Infinity;
  const remainingMs = Math.max(...troubled.map(({ taintedAt }) => taintedAt)) + intervalMs - context.clock.now();
  if (remainingMs > 0) return remainingMs;

  const { node, wanted } = queue.reduce((first, other) =>
    (compareStrings(other.since, first.since) || byName(other, first)) < 0 ? other : first,
  );
  const why = `the node is unhealthy, and its zone may give up one node every ${intervalMs / SECOND} s`;
  context.because(context.state(troubledNodes).get(node.metadata.name)?.cause);
  setEvictionTaint(node, wanted, why, context);
  return queue.length > 1 ? intervalMs : Infinity;
}

/**
 * The nodes that are unhealthy or tainted for it, each with the trace entry in which that began. While there are none,
 * a change to a node costs nothing.
 */
const troubledNodes = defineStateMap<{ cause: number | undefined }>('troubled-nodes');

export const zoneEvictions: Controller = {
  name: 'node-controller',
  watches: [
    watch('Node', ({ key, before, after }, { state, cause, isOwnWrite }) => {
      const troubled = state(troubledNodes);
      const health = after && healthOf(after);
      if (!health?.wanted && !health?.present) troubled.delete(key);
      else if (!troubled.has(key)) troubled.set(key, { cause: cause() });
      const isOwnTaint = isOwnWrite() && before && healthOf(before).present !== health?.present;
      return troubled.size > 0 && !isOwnTaint ? ALL_ZONES : undefined;
    }),
  ],
  reconcile(_, context) {
    const zones = [...context.cache(zonesOf)].sort(([a], [b]) => compareStrings(a, b)).map(([, zone]) => zone);
    const blackout = isBlackout(zones);
    const isWrong = ({ present, wanted }: NodeHealth): boolean => !!present && (blackout || present !== wanted);
    const wronglyTainted = zones.flatMap(({ troubled }) => [...troubled.values()].filter(isWrong));
    for (const { node, wanted } of wronglyTainted.sort(byName)) {
      if (blackout) setEvictionTaint(node, undefined, 'no node is ready, so there is nowhere to evict to', context);
      else setEvictionTaint(node, wanted, wanted ? 'its Ready condition changed' : 'the node is ready', context);
    }
    return blackout ? undefined : { requeueAfterMs: Math.min(...zones.map((zone) => taintNext(zone, context))) };
  },
};
