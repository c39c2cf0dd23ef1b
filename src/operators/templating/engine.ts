// What the two engines have in common.
import type { KubeObject } from '../../kube/types.ts';
import type { Renderers } from '../../render/renderers.ts';
import type { Behavior } from './kinds.ts';
import type { Source } from './sources.ts';

export interface RenderJob {
  parent: KubeObject;
  behavior: Behavior;
  source: Source;
  now: number;
  seed: string;
}

export interface Rendered {
  children: KubeObject[];
  /** Whether another time or seed could give other children. */
  isVolatile: boolean;
}

/** A fault in a file is a `RenderError` with that file's path in the source, or has one as its `cause`. */
export type Render = (renderers: Renderers, job: RenderJob) => Promise<Rendered>;

/** The place of a kind in a list, where `*` stands for all kinds that are not named. */
export function rankIn(order: readonly string[], kind: string): number {
  return order.indexOf(order.includes(kind) ? kind : '*');
}
