import { equal, memoize } from '../../../base/json.ts';
import { blockingTaint, type Toleration } from '../../../kube/taints.ts';
import type { Node, Pod } from '../../../kube/types.ts';
import type { Change } from '../../runtime/trace.ts';
import type { Hint } from '../plugin.ts';

const NO_TOLERATIONS: Toleration[] = [];

/** A node that passes a test now, and was not there or did not pass it before. */
export function nowPasses(passes: (node: Node, pod: Pod) => boolean): Hint<Node> {
  return ({ before, after }, pod) => after !== undefined && passes(after, pod) && !(before && passes(before, pod));
}

const taintKeysOf = ({ spec }: Node): string => [...new Set(spec?.taints?.map(({ key }) => key))].sort().join();

/** Every waiting workload asks this of a change, and most have the same tolerations. */
const retaints = memoize(({ before, after }: Change<Node>): ((tolerations: Toleration[]) => boolean) => {
  if (!before || !after) return () => false;
  if (taintKeysOf(before) !== taintKeysOf(after)) return () => true;
  return memoize(
    (tolerations) =>
      !blockingTaint(before.spec?.taints, tolerations) !== !blockingTaint(after.spec?.taints, tolerations),
  );
});

/**
 * Whether a node gained or lost a taint's key, or its taints began or ceased to keep the pod off. A second effect for
 * the same key is no such change. The nodes of a lost zone get NoExecute one by one, after NoSchedule, and each of them
 * would otherwise have all Pending pods tried again.
 */
export function isRetainted(change: Change<Node>, { spec }: Pod): boolean {
  return retaints(change)(spec.tolerations ?? NO_TOLERATIONS);
}

/** Whether a node came or went, or its labels changed. */
export function isRelabelled({ before, after }: Change<Node>): boolean {
  return !before || !after || !equal(before.metadata.labels, after.metadata.labels);
}

/**
 * A new node is tainted until it is ready. So in kube-scheduler, any change of taints wakes the pods of a plugin that
 * waits for new nodes and has no opinion on taints. That is what keeps their messages current.
 */
export function orRetainted(hint: Hint<Node>): Hint<Node> {
  return (change, pod, api) => isRetainted(change, pod) || hint(change, pod, api);
}

export const nodeAdded: Hint<Node> = orRetainted(({ before }) => before === undefined);
export const nodeRelabelled: Hint<Node> = orRetainted(isRelabelled);
