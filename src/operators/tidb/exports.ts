// What the library shows of TiDB Operator, under the original's names.
export { evictLeaderBeginTime } from './names.ts';
export type { PdClient } from './pd/client.ts';
export type { TidbCluster } from './types.ts';
export { astsControllerServiceAccounts, newPodAdmissionControl, PodAdmissionControl } from './webhook/control.ts';
export { connectWebhook } from './webhook/hooks.ts';
export { isPodInPdMembers, isPodWithPDDeferDeletingAnnotations } from './webhook/pd-pods.ts';
export type { PodAdmissionRequest, PodAdmissionResponse } from './webhook/verdict.ts';
