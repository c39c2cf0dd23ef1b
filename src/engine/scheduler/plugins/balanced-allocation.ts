import { demandOf } from '../cache/demand.ts';
import { MAX_SCORE, type SchedulerPlugin } from '../plugin.ts';
import { scoredResources } from './resource-scores.ts';

function standardDeviation(values: Float64Array, count: number): number {
  if (count < 2) return 0;
  if (count === 2) return Math.abs((values[0] - values[1]) / 2);
  const used = values.subarray(0, count);
  const mean = used.reduce((sum, value) => sum + value, 0) / count;
  return Math.sqrt(used.reduce((sum, value) => sum + (value - mean) * (value - mean), 0) / count);
}

/** Favours the node whose resources would be used in the most equal shares. */
export const balancedAllocation: SchedulerPlugin = {
  name: 'NodeResourcesBalancedAllocation',
  sameForReplicas: true,
  score(pod, { args }) {
    const resources = scoredResources(args.NodeResourcesBalancedAllocation?.resources, demandOf(pod).requests);
    if (resources.every(({ wanted }) => wanted === 0)) return undefined;
    const shares = new Float64Array(resources.length);
    return (node) => {
      let count = 0;
      for (let i = 0; i < resources.length; i++) {
        const { name, wanted } = resources[i];
        const allocatable = node.allocatable.get(name);
        if (allocatable > 0) shares[count++] = Math.min(1, (node.requested.get(name) + wanted) / allocatable);
      }
      return Math.trunc((1 - standardDeviation(shares, count)) * MAX_SCORE);
    };
  },
};
