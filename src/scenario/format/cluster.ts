import { makeZone } from '../../builders/index.ts';
import { schedulerPresets } from '../../engine/scheduler/config/presets.ts';
import { schedulerConfigObject } from '../../engine/scheduler/index.ts';
import type { Manifest, Node } from '../../kube/types.ts';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../kube/well-known.ts';
import { presets } from '../presets/index.ts';
import type { ClusterSpec, NodeGroup } from './schema.ts';

function nodesOf({ name, count, zone, capacity = {}, labels = {}, taints }: NodeGroup): Node[] {
  const sizes = Object.fromEntries(Object.entries(capacity).map(([resource, size]) => [resource, String(size)]));
  const builder = makeZone()
    .nodePrefix(name)
    .nodes(count ?? 1)
    .capacity(sizes);
  return (taints ? builder.taints(taints) : builder).obj().map((node) => {
    const own = count === undefined ? name : node.metadata.name;
    const usual = Object.fromEntries(Object.entries(node.metadata.labels ?? {}).filter(([key]) => key !== ZONE_LABEL));
    const all = { ...usual, [HOSTNAME_LABEL]: own, ...(zone && { [ZONE_LABEL]: zone }), ...labels };
    return { ...node, metadata: { ...node.metadata, name: own, labels: all } };
  });
}

/** The scheduler's configuration, the nodes, and what the preset has. */
export function clusterObjects(spec: ClusterSpec = {}): Manifest[] {
  const { preset, zones = [], nodesPerZone = 2, capacity, labels, taints, nodes = [], scheduler } = spec;
  const config =
    typeof scheduler === 'string' ? schedulerPresets.find(({ id }) => id === scheduler)?.config : scheduler;
  const inZones = zones.map((zone) => ({ name: zone, zone, count: nodesPerZone, capacity, labels, taints }));
  return [
    ...(config ? [schedulerConfigObject(config)] : []),
    ...[...inZones, ...nodes].flatMap(nodesOf),
    ...(presets.find(({ id }) => id === preset)?.objects() ?? []),
  ];
}
