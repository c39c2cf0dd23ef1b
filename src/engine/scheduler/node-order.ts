// The order in which a pod looks at the nodes, and breaks ties between them.
import { fnv32, scramble } from '../../base/hash.ts';
import { firstIndexWhere } from '../../base/sorted.ts';
import type { Context } from '../server/api.ts';
import type { Layout } from './cache/layout.ts';
import type { NodeInfo } from './cache/node-info.ts';

/** All that is random in a pod's placement. It depends on the cluster's seed and the pod's key alone. */
export function seedOf(key: string, { chance }: Context): number {
  // Thirty bits stay a small integer in every JavaScript engine.
  return chance.of(key) >>> 2;
}

/**
 * A pod's sample and its tie-breaks both follow from its own seed and the nodes' names. So a node that comes or goes
 * leaves other pods where they were.
 */
export class NodeOrder {
  private readonly nameHashes: Int32Array;
  /** By node index. They have the same range as a pod's seed. */
  private readonly ringHashes: Int32Array;
  /** The nodes' indexes, in order of those hashes, twice over. */
  private readonly ring: Int32Array;

  constructor(nodes: readonly NodeInfo[]) {
    this.nameHashes = new Int32Array(nodes.map(({ name }) => fnv32(name)));
    const hashes = (this.ringHashes = this.nameHashes.map((hash) => scramble(hash) >>> 2));
    const order = hashes.map((_, index) => index).sort((a, b) => hashes[a] - hashes[b]);
    this.ring = Int32Array.from([...order, ...order]);
  }

  /** A signed 32-bit number. Of equally good nodes, the pod takes the one with the highest draw. */
  draw(index: number, seed: number): number {
    return scramble(this.nameHashes[index] ^ seed) | 0;
  }

  /** The nodes' indexes in the order in which a pod looks at them. As in kube-scheduler, it goes round a ring. */
  from(seed: number): Int32Array {
    const { length } = this.ringHashes;
    const start = firstIndexWhere(this.ring.subarray(0, length), (index) => this.ringHashes[index] >= seed);
    return this.ring.subarray(start, start + length);
  }
}

export function nodeOrderOf(layout: Layout): NodeOrder {
  return layout.deriveLasting('order', (nodes) => new NodeOrder(nodes));
}
