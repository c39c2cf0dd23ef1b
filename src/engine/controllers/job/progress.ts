// How far a Job has come: what its status has counted, and the pods that have ended since.
import { isTerminating } from '../../../kube/meta.ts';
import { isActive } from '../../../kube/pod.ts';
import type { Job, Pod } from '../../../kube/types.ts';
import { earlierAttempts, failsItsIndex, rulingOn } from './failures.ts';
import { IndexSet } from './indexes.ts';
import { hasFailed, indexOf, isIndexed, isTracked } from './job-pods.ts';

export interface Tally {
  succeeded: number;
  failed: number;
  completedIndexes: IndexSet;
  failedIndexes: IndexSet;
}

export interface Progress extends Tally {
  /** The open pods, and of those, the ones that are running and the ones that have ended but are not counted yet. */
  pods: readonly Pod[];
  active: Pod[];
  ended: Pod[];
  /** By index, the failed pod that is kept uncounted until its replacement has taken over its tally. */
  awaitingRetry: Map<number, Pod>;
}

const hasSucceeded = (pod: Pod): boolean => pod.status.phase === 'Succeeded';

/** The status's counts with these pods added. One that has not succeeded counts as failed. */
export function tallyWith(job: Job, ended: readonly Pod[]): Tally {
  const { spec, status } = job;
  // A restored Job may have been caught between noting a pod and counting it.
  const { succeeded: noted = [], failed: notedFailed = [] } = status.uncountedTerminatedPods ?? {};
  const fresh = ended.filter(({ metadata: { uid = '' } }) => !noted.includes(uid) && !notedFailed.includes(uid));
  const indexesOf = (pods: Pod[]): number[] => pods.flatMap((pod) => indexOf(job, pod) ?? []);
  const successes = fresh.filter(hasSucceeded);
  const failures = fresh.filter(
    (pod) =>
      !hasSucceeded(pod) &&
      rulingOn(job, pod).action !== 'Ignore' &&
      (!isIndexed(job) || indexOf(job, pod) !== undefined),
  );
  const completedIndexes = IndexSet.parse(status.completedIndexes, spec.completions ?? 0).with(indexesOf(successes));
  const lost = indexesOf(failures.filter((pod) => hasFailed(job, pod) && failsItsIndex(job, pod)));
  return {
    succeeded: isIndexed(job) ? completedIndexes.size : (status.succeeded ?? 0) + noted.length + successes.length,
    failed: (status.failed ?? 0) + notedFailed.length + failures.length,
    completedIndexes,
    failedIndexes: IndexSet.parse(status.failedIndexes, spec.completions ?? 0).with(
      lost.filter((index) => !completedIndexes.has(index)),
    ),
  };
}

function awaitingRetry(job: Job, pods: readonly Pod[], { completedIndexes, failedIndexes }: Tally): Map<number, Pod> {
  const latest = new Map<number, Pod>();
  if (job.spec.backoffLimitPerIndex === undefined || isTerminating(job)) return latest;
  for (const pod of pods.filter(isTracked)) {
    const index = indexOf(job, pod);
    if (index === undefined || completedIndexes.has(index) || failedIndexes.has(index)) continue;
    const other = latest.get(index);
    if (!other || earlierAttempts(pod) >= earlierAttempts(other)) latest.set(index, pod);
  }
  return new Map([...latest].filter(([, pod]) => hasFailed(job, pod)));
}

export function progressOf(job: Job, pods: readonly Pod[]): Progress {
  const ended = pods.filter((pod) => isTracked(pod) && (hasSucceeded(pod) || hasFailed(job, pod)));
  const tally = tallyWith(job, ended);
  return { ...tally, pods, ended, active: pods.filter(isActive), awaitingRetry: awaitingRetry(job, pods, tally) };
}
