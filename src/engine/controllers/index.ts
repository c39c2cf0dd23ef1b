import type { Controller } from '../controller.ts';
import { deploymentController } from './deployment/index.ts';
import { replicaSetController, replicationController } from './replica-set.ts';
import { kubeletNodes } from './kubelet/node.ts';
import { kubeletPods } from './kubelet/pods.ts';
import { nodeHealth } from './node-lifecycle/health.ts';
import { zoneEvictions } from './node-lifecycle/zones.ts';
import { taintEviction } from './taint-eviction.ts';
import { podGarbageCollector } from './pod-gc.ts';
import { garbageCollector } from './garbage-collector.ts';
import { absenceMarkers } from './absence-markers.ts';

export const builtInControllers: readonly Controller[] = [
  // Workloads
  deploymentController,
  replicaSetController,
  replicationController,
  // Nodes, storage and housekeeping
  kubeletNodes,
  kubeletPods,
  nodeHealth,
  zoneEvictions,
  taintEviction,
  podGarbageCollector,
  garbageCollector,
  absenceMarkers,
];
