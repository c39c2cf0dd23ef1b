import { large, largest } from './large-presets.ts';
import { bare, type Preset, shop } from './presets.ts';
import { templating } from './templating-preset.ts';
import { tenants } from './tenants-preset.ts';
import { tidb } from './tidb-preset.ts';

/** In the order of the menu. */
export const presets: readonly Preset[] = [shop, tidb, templating, tenants, large, largest, bare];
