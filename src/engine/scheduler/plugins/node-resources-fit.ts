import { equal } from '../../../kube/json.ts';
import { podRequests } from '../../../kube/requests.ts';
import type { Node } from '../../../kube/types.ts';
import { Amounts, demandOf, STAND_INS } from '../cache/demand.ts';
import type { NodeInfo } from '../cache/node-info.ts';
import type { PluginArgs } from '../config/types.ts';
import type { Shortage } from '../facts.ts';
import type { Hint, Refusal, SchedulerPlugin } from '../plugin.ts';
import { orRetainted } from './node-hints.ts';
import { strategyScore } from './resource-scores.ts';

function isIgnored(name: string, args: PluginArgs['NodeResourcesFit']): boolean {
  if (!name.includes('/') || name.includes('kubernetes.io/')) return false;
  return Boolean(args?.ignoredResources?.includes(name) || args?.ignoredResourceGroups?.includes(name.split('/')[0]));
}

function refusalFor(node: NodeInfo, names: readonly string[], requests: Amounts): Refusal {
  const shortages: Shortage[] = [
    { resource: 'pods', requested: 1, used: node.pods.length, allocatable: node.maxPods },
    ...names.map((resource) => ({
      resource,
      requested: requests.get(resource),
      used: node.requested.get(resource),
      allocatable: node.allocatable.get(resource),
    })),
  ].filter(({ requested, used, allocatable }) => requested > allocatable - used);
  return {
    reasons: shortages.map(({ resource }) => (resource === 'pods' ? 'Too many pods' : `Insufficient ${resource}`)),
    unresolvable: shortages.some(
      ({ resource, requested, allocatable }) => resource !== 'pods' && requested > allocatable,
    ),
    facts: () => ({ type: 'resources', shortages }),
  };
}

const couldHold: Hint<Node> = ({ before, after }, pod) => {
  if (!after || (before && equal(before.status?.allocatable, after.status?.allocatable))) return false;
  const allocatable = Amounts.of(after.status?.allocatable ?? after.status?.capacity);
  const { requests } = demandOf(pod);
  // A profile may ignore an extended resource, so the lack of one rules nothing out.
  return requests.names().every((name) => name.includes('/') || requests.get(name) <= allocatable.get(name));
};

export const nodeResourcesFit: SchedulerPlugin = {
  name: 'NodeResourcesFit',
  sameForReplicas: true,
  filter(pod, { args }) {
    const { requests } = demandOf(pod);
    const names = requests.names().filter((name) => !isIgnored(name, args.NodeResourcesFit));
    return (node) => {
      let fits = node.pods.length < node.maxPods;
      for (let i = 0; fits && i < names.length; i++) {
        fits = requests.get(names[i]) <= node.allocatable.get(names[i]) - node.requested.get(names[i]);
      }
      return fits ? undefined : refusalFor(node, names, requests);
    };
  },
  score(pod, { args }) {
    // Unlike the filter, the score overlooks the incoming pod's own `resources`.
    const requests = pod.spec.resources
      ? Amounts.of(podRequests(pod.spec, { standIns: STAND_INS, ignorePodLevel: true }))
      : demandOf(pod).assumed;
    return strategyScore(args.NodeResourcesFit?.scoringStrategy, requests);
  },
  hints: {
    podRemoved: () => true,
    podChanged({ before, after }) {
      if (!before || !after) return false;
      const [had, has] = [demandOf(before).requests, demandOf(after).requests];
      return had.names().some((name) => has.get(name) < had.get(name));
    },
    node: orRetainted(couldHold),
  },
};
