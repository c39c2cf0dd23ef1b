import { controlledBy as ownedBy } from '../../engine/api/indexes.ts';
import type { Reader } from '../../engine/api/api.ts';
import { conditionOf, isTerminating } from '../../kube/meta.ts';
import { isFinished } from '../../kube/pod.ts';
import { formatSelector } from '../../kube/selectors.ts';
import type {
  batch,
  core,
  Deployment,
  KubeObject,
  Pod,
  PodTemplate,
  ReplicaSet,
  ReplicationController,
} from '../../kube/types.ts';
import { REVISION_ANNOTATION } from '../../kube/well-known.ts';
import { selectorText } from '../print/column.ts';
import { formatLabels, NONE, pairsOf, since } from '../print/text.ts';
import { jobDuration } from '../print/workload-columns.ts';
import { resourceLines } from './container.ts';
import {
  annotationLines,
  bracketed,
  controlledBy,
  type Describer,
  type Describers,
  fields,
  heading,
  identity,
  indent,
  listed,
  longTime,
  optional,
  section,
  type Surroundings,
  tags,
} from './lines.ts';
import {
  conditionLines,
  containerLines,
  describeTemplate,
  placementLines,
  spreadLines,
  volumeLines,
} from './pod-spec.ts';

const UNSET = '<unset>';

const statusTable = (title: string, rows: string[]) => section(title, rows.length > 0 ? ['Type\tStatus', ...rows] : []);

function phaseLines(pod: Pod, now: number): string[] {
  const { deletionTimestamp, deletionGracePeriodSeconds } = pod.metadata;
  if (!isTerminating(pod) || isFinished(pod)) return fields({ Status: pod.status.phase });
  return fields({
    Status: `Terminating (lasts ${since(deletionTimestamp, now)})`,
    'Termination Grace Period': `${deletionGracePeriodSeconds}s`,
  });
}

const describePod: Describer<Pod> = (pod, { now, events }) => {
  const { spec, status } = pod;
  const gates = spec.readinessGates?.map(
    ({ conditionType: type }) => `${type} \t${conditionOf(pod, type)?.status ?? NONE} `,
  );
  return [
    ...identity(pod),
    ...optional({
      Priority: spec.priority,
      'Priority Class Name': spec.priorityClassName,
      'Runtime Class Name': spec.runtimeClassName,
      'Service Account': spec.serviceAccountName,
      Node: spec.nodeName ? `${spec.nodeName}/${status.hostIP ?? ''}` : NONE,
      'Start Time': status.startTime && longTime(status.startTime),
    }),
    ...tags(pod),
    ...phaseLines(pod, now),
    ...optional({
      Reason: status.reason,
      Message: status.message,
      SeccompProfile: spec.securityContext?.seccompProfile?.type,
    }),
    ...fields({ IP: status.podIP }),
    ...section('IPs', status.podIPs?.map(({ ip }) => `IP:\t${ip}`) ?? [], NONE),
    ...controlledBy(pod),
    ...optional({ NominatedNodeName: status.nominatedNodeName }),
    ...section('Resources', resourceLines(spec.resources)),
    ...containerLines(spec, '', pod),
    ...statusTable('Readiness Gates', gates ?? []),
    ...statusTable(
      'Conditions',
      status.conditions?.map((condition) => `${condition.type} \t${condition.status} `) ?? [],
    ),
    ...volumeLines(spec, ''),
    ...fields({ 'QoS Class': status.qosClass }),
    ...placementLines(spec, ''),
    ...spreadLines(spec, ''),
    ...events,
  ];
};

function podsStatus(api: Reader, owner: KubeObject): string {
  const count = (phase: string) => ownedBy(api, 'Pod', owner).filter(({ status }) => status.phase === phase).length;
  return `Pods Status:\t${count('Running')} Running / ${count('Pending')} Waiting / ${count('Succeeded')} Succeeded / ${count('Failed')} Failed`;
}

const describeDeployment: Describer<Deployment> = (deployment, { api, events }) => {
  const { metadata, spec, status } = deployment;
  const { updatedReplicas = 0, replicas = 0, availableReplicas = 0, unavailableReplicas = 0 } = status;
  const rolling = spec.strategy?.rollingUpdate;
  const sets = ownedBy(api, 'ReplicaSet', deployment).toSorted(
    (a, b) => Date.parse(a.metadata.creationTimestamp ?? '') - Date.parse(b.metadata.creationTimestamp ?? ''),
  );
  const isNew = (set: ReplicaSet) =>
    set.metadata.annotations?.[REVISION_ANNOTATION] === metadata.annotations?.[REVISION_ANNOTATION];
  const summary = (some: ReplicaSet[]) =>
    some
      .map((set) => `${set.metadata.name} (${set.status.replicas}/${set.spec.replicas} replicas created)`)
      .join(', ') || NONE;
  return [
    ...identity(deployment),
    ...fields({ CreationTimestamp: longTime(metadata.creationTimestamp) }),
    ...tags(deployment),
    ...optional({
      Selector: formatSelector(spec.selector),
      Replicas: `${spec.replicas} desired | ${updatedReplicas} updated | ${replicas} total | ${availableReplicas} available | ${unavailableReplicas} unavailable`,
      StrategyType: spec.strategy?.type,
      MinReadySeconds: spec.minReadySeconds ?? 0,
      RollingUpdateStrategy: rolling && `${rolling.maxUnavailable} max unavailable, ${rolling.maxSurge} max surge`,
    }),
    ...describeTemplate(spec.template),
    ...conditionLines(status.conditions),
    ...fields({
      OldReplicaSets: summary(sets.filter((set) => !isNew(set))),
      NewReplicaSet: summary(sets.filter(isNew)),
    }),
    ...events,
  ];
};

function replicaLines(
  set: ReplicaSet | ReplicationController,
  selector: string,
  { api, events }: Surroundings,
): string[] {
  return [
    ...identity(set),
    ...fields({ Selector: selector }),
    ...tags(set),
    ...controlledBy(set),
    ...fields({ Replicas: `${set.status.replicas} current / ${set.spec.replicas} desired` }),
    podsStatus(api, set),
    ...describeTemplate(set.spec.template),
    ...conditionLines(set.status.conditions),
    ...events,
  ];
}

function claimLines({ metadata, spec }: Pick<core.IPersistentVolumeClaim, 'metadata' | 'spec'>): string[] {
  return [
    ...indent(fields({ Name: metadata?.name, StorageClass: spec?.storageClassName })),
    ...listed('  Labels', pairsOf(metadata?.labels)),
    ...annotationLines('  Annotations', metadata?.annotations),
    ...indent(fields({ Capacity: spec?.resources?.requests?.storage, 'Access Modes': bracketed(spec?.accessModes) })),
  ];
}

const seconds = (amount: number | undefined) => (amount === undefined ? undefined : `${amount}s`);

function jobTemplateLines(spec: batch.IJobSpec): string[] {
  return [
    ...optional({
      Selector: spec.selector ? formatSelector(spec.selector) : UNSET,
      Parallelism: spec.parallelism ?? UNSET,
      Completions: spec.completions ?? UNSET,
      'Active Deadline Seconds': seconds(spec.activeDeadlineSeconds),
    }),
    ...describeTemplate(spec.template as PodTemplate),
  ];
}

export const WORKLOAD_DESCRIBERS: Describers = {
  Pod: describePod,
  Deployment: describeDeployment,
  ReplicaSet: (set, around) => replicaLines(set, selectorText(set.spec.selector), around),
  ReplicationController: (set, around) => replicaLines(set, formatLabels(set.spec.selector), around),
  StatefulSet: (set, { api, events }) => {
    const { replicas, selector, updateStrategy, template, volumeClaimTemplates: claims } = set.spec;
    return [
      ...identity(set),
      ...fields({ CreationTimestamp: longTime(set.metadata.creationTimestamp), Selector: formatSelector(selector) }),
      ...tags(set),
      ...fields({
        Replicas: `${replicas} desired | ${set.status.replicas} total`,
        'Update Strategy': updateStrategy?.type,
      }),
      ...indent(
        optional({
          Partition: updateStrategy?.rollingUpdate?.partition,
          MaxUnavailable: updateStrategy?.rollingUpdate?.maxUnavailable,
        }),
      ),
      podsStatus(api, set),
      ...describeTemplate(template),
      ...(claims ? ['Volume Claims:', ...claims.flatMap(claimLines)] : [`Volume Claims:\t${NONE}`]),
      ...events,
    ];
  },
  DaemonSet: (set, { api, events }) => [
    ...identity(set),
    ...fields({
      Selector: formatSelector(set.spec.selector),
      'Node-Selector': pairsOf(set.spec.template.spec.nodeSelector).join(',') || NONE,
    }),
    ...tags(set),
    `Desired Number of Nodes Scheduled: ${set.status.desiredNumberScheduled}`,
    `Current Number of Nodes Scheduled: ${set.status.currentNumberScheduled}`,
    `Number of Nodes Scheduled with Up-to-date Pods: ${set.status.updatedNumberScheduled ?? 0}`,
    `Number of Nodes Scheduled with Available Pods: ${set.status.numberAvailable ?? 0}`,
    `Number of Nodes Misscheduled: ${set.status.numberMisscheduled}`,
    podsStatus(api, set),
    ...describeTemplate(set.spec.template),
    ...events,
  ],
  Job: (job, { now, events }) => {
    const { spec, status } = job;
    const { active = 0, ready, succeeded = 0, failed = 0 } = status;
    return [
      ...identity(job),
      ...fields({ Selector: selectorText(spec.selector) }),
      ...tags(job),
      ...controlledBy(job),
      ...optional({
        Parallelism: spec.parallelism,
        Completions: spec.completions ?? UNSET,
        'Completion Mode': spec.completionMode,
        Suspend: spec.suspend,
        'Backoff Limit': spec.backoffLimit,
        'TTL Seconds After Finished': spec.ttlSecondsAfterFinished,
        'Start Time': status.startTime && longTime(status.startTime),
        'Completed At': status.completionTime && longTime(status.completionTime),
        Duration: status.completionTime && jobDuration(job, now),
        'Active Deadline Seconds': seconds(spec.activeDeadlineSeconds),
        'Pods Statuses': `${active} Active${ready === undefined ? '' : ` (${ready} Ready)`} / ${succeeded} Succeeded / ${failed} Failed`,
        'Completed Indexes': spec.completionMode === 'Indexed' ? (status.completedIndexes ?? NONE) : undefined,
      }),
      ...describeTemplate(spec.template),
      ...events,
    ];
  },
  CronJob: (cronJob, { events }) => {
    const { spec, status } = cronJob;
    return [
      ...heading(cronJob),
      ...fields({
        Schedule: spec.schedule,
        'Concurrency Policy': spec.concurrencyPolicy,
        Suspend: spec.suspend ? 'True' : 'False',
        'Successful Job History Limit': spec.successfulJobsHistoryLimit ?? UNSET,
        'Failed Job History Limit': spec.failedJobsHistoryLimit ?? UNSET,
        'Starting Deadline Seconds': seconds(spec.startingDeadlineSeconds) ?? UNSET,
      }),
      ...(spec.jobTemplate.spec ? jobTemplateLines(spec.jobTemplate.spec) : []),
      ...fields({
        'Last Schedule Time': status.lastScheduleTime ? longTime(status.lastScheduleTime) : UNSET,
        'Active Jobs': status.active?.map(({ name }) => name).join(', ') ?? NONE,
      }),
      ...events,
    ];
  },
  PodDisruptionBudget: (budget, { events }) => {
    const { spec, status } = budget;
    const counts = {
      'Allowed disruptions': status.disruptionsAllowed,
      Current: status.currentHealthy,
      Desired: status.desiredHealthy,
      Total: status.expectedPods,
    };
    return [
      ...identity(budget),
      ...optional({
        'Min available': spec.minAvailable,
        'Max unavailable': spec.maxUnavailable,
        Selector: spec.selector ? selectorText(spec.selector) : UNSET,
      }),
      ...section('Status', indent(fields(counts))),
      ...events,
    ];
  },
};
