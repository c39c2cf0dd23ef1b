import type { Controller } from '../controller.ts';
import { deploymentController } from './deployment/index.ts';
import { replicaSetController, replicationController } from './replica-set.ts';

export const builtInControllers: readonly Controller[] = [
  // Workloads
  deploymentController,
  replicaSetController,
  replicationController,
  // Nodes, storage and housekeeping
];
