import { bare, type Preset, shop } from './presets.ts';

/** In the order of the menu. */
export const presets: readonly Preset[] = [shop, bare];
