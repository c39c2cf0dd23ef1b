import type { Cel } from './types.ts';

export const cel: Cel = {
  compile() {
    throw new Error('CEL is not available');
  },
};
