// One pass over a StatefulSet: fill its ordinals, remove the surplus, then update. An ordered set
// stops at the first pod that it has to wait for.
import { isTerminating, keyOf, withMetadata } from '../../../kube/meta.ts';
import { isFinished } from '../../../kube/pod.ts';
import type { Pod, StatefulSet } from '../../../kube/types.ts';
import type { Api } from '../../server/api.ts';
import type { ApiError } from '../../server/errors.ts';
import { allowance, burstFor, requireClusterRoom } from '../workload/limits.ts';
import { attempt, isInDoomedNamespace } from '../workload/pods.ts';
import { revisionLabelOf } from '../workload/provenance.ts';
import { applyRetentionPolicy, createMissingClaims, hasStaleClaim } from './claims.ts';
import { isWanted, restoredLabels, ordinalRange, podAt, podName } from './identity.ts';
import { isHealthy, type Member, type Members } from './members.ts';
import type { Revisions } from './revisions.ts';

export interface Pass extends Revisions {
  api: Api;
  now: number;
  set: StatefulSet;
  members: Members;
  /** As they were when the pass began. */
  unsettled: readonly Member[];
}

const REASONS = { create: 'Create', update: 'Update', delete: 'Delete' };

function reported({ api, set }: Pass, verb: keyof typeof REASONS, name: string, write: () => void): void {
  const error = attempt(write);
  const action = `${verb} Pod ${name} in StatefulSet ${set.metadata.name}`;
  if (!error) return api.event(set, 'Normal', `Successful${REASONS[verb]}`, `${action} successful`);
  // Kubernetes says nothing of a name that another pod holds.
  if (error.reason !== 'AlreadyExists')
    api.event(set, 'Warning', `Failed${REASONS[verb]}`, `${action} failed error: ${error.message}`);
  throw error;
}

function remove(pass: Pass, pod: Pod, why: string): void {
  reported(pass, 'delete', pod.metadata.name, () => pass.api.delete('Pod', keyOf(pod), { why }));
}

export function isOrdered({ spec }: StatefulSet): boolean {
  return spec.podManagementPolicy !== 'Parallel';
}

function firstUpdatedOrdinal(set: StatefulSet): number {
  return ordinalRange(set).start + (set.spec.updateStrategy?.rollingUpdate?.partition ?? 0);
}

function create(pass: Pass, ordinal: number, refusal: ApiError | undefined): void {
  const { api, set } = pass;
  if (hasStaleClaim(api, set, ordinal) || isInDoomedNamespace(api, set)) return;
  // With no `rollingUpdate` at all, Kubernetes takes the count of current replicas for the partition.
  const { type, rollingUpdate } = set.spec.updateStrategy ?? {};
  const implied = type === 'RollingUpdate' && !rollingUpdate ? (set.status.currentReplicas ?? 0) : 0;
  const revision = ordinal < firstUpdatedOrdinal(set) + implied ? pass.current : pass.update;
  reported(pass, 'create', podName(set, ordinal), () => {
    if (refusal) throw refusal;
    requireClusterRoom(api);
    createMissingClaims(api, set, ordinal);
    const pod = api.create<Pod>(podAt(set, ordinal, revision), { why: `ordinal ${ordinal} had no pod` });
    applyRetentionPolicy(api, set, pod, ordinal);
  });
}

function maintain(pass: Pass, pod: Pod, ordinal: number): void {
  const { api, set } = pass;
  if (isFinished(pod)) {
    if (!isTerminating(pod))
      remove(pass, pod, `it had ${pod.status.phase?.toLowerCase()}, and its ordinal needs a running pod`);
    return;
  }
  if (!pod.spec.nodeName && !isTerminating(pod)) createMissingClaims(api, set, ordinal);
  if (isOrdered(set) && !isHealthy(set, pod, pass.now)) return;
  applyRetentionPolicy(api, set, pod, ordinal);
  const labels = restoredLabels(set, pod, ordinal);
  if (!labels) return;
  reported(pass, 'update', pod.metadata.name, () =>
    api.update(withMetadata(pod, { labels }), { why: 'it had lost its name label' }),
  );
}

/** Returns whether every wanted pod is there and healthy. */
function fillInOrder(pass: Pass): boolean {
  const { set, members, unsettled, now } = pass;
  const { start, end } = ordinalRange(set);
  const missing = Math.min(members.ordinals.firstGapFrom(start), end);
  for (const { pod, ordinal } of unsettled) {
    if (ordinal < start || ordinal >= missing) continue;
    maintain(pass, pod, ordinal);
    if (!isHealthy(set, pod, now)) return false;
  }
  if (missing < end) create(pass, missing, undefined);
  return missing === end;
}

function fillAtOnce(pass: Pass): void {
  const { set, unsettled } = pass;
  const { byOrdinal, ordinals } = pass.members;
  const { start, end } = ordinalRange(set);
  const lacking = end - start - (ordinals.countBelow(end) - ordinals.countBelow(start));
  const { count, refusal } = allowance(lacking > 0 ? [...byOrdinal.values()] : [], lacking);
  // Listed first, because a finished pod that is deleted below gets its successor only in the next pass.
  const missing: number[] = [];
  while (missing.length < count) missing.push(ordinals.firstGapFrom((missing.at(-1) ?? start - 1) + 1));

  for (const { pod, ordinal } of unsettled) if (isWanted(set, ordinal)) maintain(pass, pod, ordinal);
  for (const ordinal of missing) create(pass, ordinal, refusal);
}

/** Returns whether the pass may go on. */
function removeSurplus(pass: Pass): boolean {
  const { api, set, members, now } = pass;
  const { start, end } = ordinalRange(set);
  const surplus = members.ordinals.outside(start, end);
  const highest = members.byOrdinal.get(surplus.at(-1) ?? -1);
  if (!highest) return true;
  const unsettled = pass.unsettled.filter(({ ordinal }) => ordinal >= 0 && !isWanted(set, ordinal));
  for (const { pod, ordinal } of unsettled) applyRetentionPolicy(api, set, pod, ordinal);

  const why = `its ordinal is not among the ${set.spec.replicas} that are wanted`;
  if (!isOrdered(set)) {
    const pods = surplus
      .flatMap((ordinal) => members.byOrdinal.get(ordinal) ?? [])
      .filter((pod) => !isTerminating(pod));
    for (const pod of pods.reverse().slice(0, burstFor(surplus.length))) remove(pass, pod, why);
    return true;
  }
  const firstUnhealthy = unsettled.find(({ pod }) => !isHealthy(set, pod, now))?.pod;
  const mayGo = isHealthy(set, highest, now) || highest === firstUnhealthy;
  if (mayGo && !isTerminating(highest)) remove(pass, highest, why);
  return false;
}

/** The highest pod that does not run the new template, if all pods above it are healthy. */
function nextToUpdate({ set, update, members, unsettled, now }: Pass): Pod | undefined {
  if (set.spec.updateStrategy?.type === 'OnDelete') return undefined;
  const { end } = ordinalRange(set);
  // The walk down from the top can end only at one of these.
  const stops = [
    members.ordinals.lastGapBelow(end),
    ...unsettled.map(({ ordinal }) => ordinal),
    ...Array.from(members.settled.values(), (ordinals) => ordinals.highestBelow(end)),
  ].filter((ordinal) => ordinal >= firstUpdatedOrdinal(set) && ordinal < end);
  for (const ordinal of stops.sort((a, b) => b - a)) {
    const pod = members.byOrdinal.get(ordinal);
    if (pod && !isTerminating(pod) && !isFinished(pod) && revisionLabelOf(pod) !== update.name) return pod;
    if (!isHealthy(set, pod, now)) return undefined;
  }
  return undefined;
}

export function advance(pass: Pass): void {
  if (isOrdered(pass.set) && !fillInOrder(pass)) return;
  // Chosen first, since a parallel set goes by its pods as they were before it filled the gaps.
  const outdated = nextToUpdate(pass);
  if (!isOrdered(pass.set)) fillAtOnce(pass);
  if (removeSurplus(pass) && outdated)
    remove(pass, outdated, 'it is the highest ordinal that does not run the new template');
}
