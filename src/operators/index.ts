import type { Plugin } from '../engine/plugin.ts';

/** The add-ons. Each does nothing until an object of its own is applied. */
export function createOperators(): Plugin[] {
  return [];
}
