import type { core, JsonObject, KubeObject, Labels, ObjectMeta, PodSpec } from '../../../../src/kube/types.ts';
import { createDice, type Dice } from './dice.ts';
import type { Features } from './families.ts';

export { HOSTNAME_LABEL as HOST, REGION_LABEL as REGION, ZONE_LABEL as ZONE } from '../../../../src/kube/well-known.ts';
export const RACK = 'rack';
export const APPS = ['web', 'api', 'db', 'cache'];
export const NAMESPACES = ['default', 'team-a', 'team-b'];

export interface DraftPod extends KubeObject {
  metadata: ObjectMeta & { namespace: string; labels: Labels };
  spec: PodSpec;
  status?: core.IPodStatus;
}

/** A case in the making: its dice, the traits drawn for it, and what has been made so far. */
export interface Scene {
  dice: Dice;
  uses: Features;
  /** Whether the nodes are small and full, so that probes must preempt. */
  crowded: boolean;
  zones: string[];
  apps: string[];
  nodes: string[];
  objects: KubeObject[];
  boundPods: DraftPod[];
  /** When each bound pod started. No two share a minute, so that preemption has one right answer. */
  startMinutes: number[];
  add(apiVersion: string, kind: string, metadata: ObjectMeta, rest?: JsonObject): void;
  unique(prefix: string): string;
}

export function createScene(key: string, uses: Features): Scene {
  const dice = createDice(key);
  const objects: KubeObject[] = [];
  let serial = 0;
  return {
    dice,
    uses,
    crowded: dice.chance(uses.preemption),
    zones: ['zone-a', 'zone-b', 'zone-c', 'zone-d'].slice(0, dice.pick(1, 2, 2, 3, 3, 3, 4)),
    apps: APPS.slice(0, dice.pick(1, 2, 2, 3, 4)),
    nodes: [],
    objects,
    boundPods: [],
    startMinutes: [],
    add: (apiVersion, kind, metadata, rest) => objects.push({ apiVersion, kind, metadata, ...rest }),
    unique: (prefix) => `${prefix}-${serial++}`,
  };
}

/** Without the entries that the dice left out. */
export function present(entries: Partial<Labels>): Labels {
  return Object.fromEntries(
    Object.entries(entries).filter((entry): entry is [string, string] => entry[1] !== undefined),
  );
}

export function oneOf(key: string, ...values: string[]): core.INodeSelectorRequirement {
  return { key, operator: 'In', values };
}

export function nodesWhere(key: string, value: string): core.INodeSelector {
  return { nodeSelectorTerms: [{ matchExpressions: [oneOf(key, value)] }] };
}
