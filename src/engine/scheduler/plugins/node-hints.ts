import { equal } from '../../../kube/json.ts';
import type { Node, Pod } from '../../../kube/types.ts';
import type { Hint } from '../plugin.ts';

/** A node that passes a test now, and was not there or did not pass it before. */
export function nowPasses(passes: (node: Node, pod: Pod) => boolean): Hint<Node> {
  return ({ before, after }, pod) => after !== undefined && passes(after, pod) && !(before && passes(before, pod));
}

export const nodeAdded: Hint<Node> = ({ before }) => before === undefined;

/** A node came or went, or its labels changed. */
export const nodeRelabelled: Hint<Node> = ({ before, after }) =>
  !before || !after || !equal(before.metadata.labels, after.metadata.labels);
