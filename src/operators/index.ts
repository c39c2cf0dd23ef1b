import type { Plugin } from '../engine/plugin.ts';
import type { Renderers } from '../render/renderers.ts';
import { createTemplating } from './templating/index.ts';
import { tenancyOperator } from './tenancy/index.ts';
import { tidbOperator } from './tidb/index.ts';

/** The add-ons. Each does nothing until an object of its own is applied. */
export function createOperators(renderers: Renderers): Plugin[] {
  return [tidbOperator, createTemplating(renderers), tenancyOperator];
}
