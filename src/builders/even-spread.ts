import type { Labels, Node, Pod } from '../kube/types.ts';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../kube/well-known.ts';
import { makeNode } from './node.ts';
import { makePod } from './pod.ts';

const ZONES = 10;

export interface EvenSpreadFixture {
  existingPods: Pod[];
  allNodes: Node[];
  /** The first of `allNodes`: the same objects, not copies. */
  filteredNodes: Node[];
}

/** Nodes dealt over ten zones, and pods dealt over the nodes that carry the first one, two, ... of `labels` by turns. */
export function makeNodesAndPodsForEvenPodsSpread(
  labels: Labels,
  podCount: number,
  nodeCount: number,
  filteredCount: number,
): EvenSpreadFixture {
  const pairs = Object.entries(labels);
  if (filteredCount < 0 || filteredCount > Math.max(nodeCount, 0)) {
    throw new RangeError(`cannot take ${filteredCount} filtered nodes from ${nodeCount}`);
  }
  if (podCount > 0 && (nodeCount <= 0 || pairs.length === 0)) {
    throw new RangeError('pods need at least one node and one label');
  }
  const allNodes = Array.from({ length: nodeCount }, (_, i) =>
    makeNode()
      .name(`node${i}`)
      .label(ZONE_LABEL, `zone${i % ZONES}`)
      .label(HOSTNAME_LABEL, `node${i}`)
      .obj(),
  );
  const existingPods = Array.from({ length: podCount }, (_, i) =>
    makePod()
      .name(`pod${i}`)
      .node(`node${i % nodeCount}`)
      .labels(Object.fromEntries(pairs.slice(0, (i % pairs.length) + 1)))
      .obj(),
  );
  return { existingPods, allNodes, filteredNodes: allNodes.slice(0, filteredCount) };
}
