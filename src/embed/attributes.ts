import { SETTING_NAMES } from '../app/embedded/protocol.ts';

export const TAG = 'kubarium-cluster';

/** A change to one of these opens the cluster afresh. */
export const OPENING_ATTRIBUTES = ['src', 'scenario', 'site', 'height', ...SETTING_NAMES] as const;

export const ATTRIBUTES: readonly string[] = [...OPENING_ATTRIBUTES, 'theme', 'label'];
