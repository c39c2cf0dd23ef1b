import type { Controller } from '../controller.ts';

export const builtInControllers: readonly Controller[] = [
  // Workloads
  // Nodes, storage and housekeeping
];
