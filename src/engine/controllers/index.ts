import type { Controller } from '../controller.ts';
import { absenceMarkers } from './absence-markers.ts';
import { cronJobController } from './cron-job/index.ts';
import { daemonSetController } from './daemon-set/index.ts';
import { definitionCleanup } from './definition-cleanup.ts';
import { deploymentController } from './deployment/index.ts';
import { disruptionBudgets } from './disruption.ts';
import { endpoints } from './endpoints/endpoints.ts';
import { endpointSliceMirroring, endpointSlices } from './endpoints/slices.ts';
import { garbageCollector } from './garbage-collector.ts';
import { jobController, jobPodReleaser } from './job/index.ts';
import { kubeletNodes } from './kubelet/node.ts';
import { kubeletPods } from './kubelet/pods.ts';
import { defaultServiceAccounts, rootCertificatePublisher } from './namespace-contents.ts';
import { namespaceDeletion } from './namespace-deletion.ts';
import { nodeHealth } from './node-lifecycle/health.ts';
import { zoneEvictions } from './node-lifecycle/zones.ts';
import { podGarbageCollector } from './pod-gc.ts';
import { policyStatus } from './policy-status.ts';
import { replicaSetController, replicationController } from './replica-set.ts';
import { resourceClaimRelease, resourceClaimTemplates } from './resource-claims.ts';
import { resourceQuota } from './resource-quota.ts';
import { statefulSetController } from './stateful-set/index.ts';
import { taintEviction } from './taint-eviction.ts';
import { ttlAfterFinishedController } from './ttl-after-finished.ts';
import { claimBinder } from './volumes/claims.ts';
import { ephemeralVolumes } from './volumes/ephemeral.ts';
import { claimProtection, volumeProtection } from './volumes/protection.ts';
import { provisioner } from './volumes/provisioner.ts';
import { volumeBinder } from './volumes/volumes.ts';

export const builtInControllers: readonly Controller[] = [
  // Workloads
  deploymentController,
  replicaSetController,
  replicationController,
  statefulSetController,
  daemonSetController,
  jobController,
  jobPodReleaser,
  cronJobController,
  ttlAfterFinishedController,
  // Nodes, storage and housekeeping
  kubeletNodes,
  kubeletPods,
  nodeHealth,
  zoneEvictions,
  taintEviction,
  podGarbageCollector,
  garbageCollector,
  absenceMarkers,
  definitionCleanup,
  policyStatus,
  resourceQuota,
  defaultServiceAccounts,
  rootCertificatePublisher,
  namespaceDeletion,
  disruptionBudgets,
  endpointSlices,
  endpointSliceMirroring,
  endpoints,
  claimBinder,
  volumeBinder,
  provisioner,
  claimProtection,
  volumeProtection,
  ephemeralVolumes,
  resourceClaimTemplates,
  resourceClaimRelease,
];
