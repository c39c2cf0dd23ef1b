// Puts generated cases to the real kube-scheduler, and writes down its first answer for each probe.
import type { KubeObject, Pod } from '../../../src/kube/types.ts';
import { ControlPlane } from '../reference/control-plane.ts';
import type { AnsweredProbe, GeneratedCase, RecordedCase, SchedulerConfig } from './cases.ts';
import { placement, refusal, SchedulerLog, type LogLine } from './scheduler-log.ts';
import { Stage } from './stage.ts';

/** Each of these would need a controller, or a RuntimeClass, to go with it. */
const WITHOUT_CONTROLLERS =
  '--disable-admission-plugins=ServiceAccount,TaintNodesByCondition,StorageObjectInUseProtection,RuntimeClass';
const LOGS_SCORES = 10;

interface WatchedScheduler {
  log: SchedulerLog;
  stop(): Promise<void>;
}

const isPod = (object: KubeObject): object is Pod => object.kind === 'Pod';

function isCached(object: KubeObject): boolean {
  return isPod(object)
    ? object.status.phase !== 'Succeeded' && object.status.phase !== 'Failed'
    : object.kind === 'Node';
}

async function startScheduler(
  plane: ControlPlane,
  config: SchedulerConfig | undefined,
  objects: KubeObject[],
): Promise<WatchedScheduler> {
  // Without Reserve and PreBind, which come after the answer, placing a probe binds no volume and allocates no device.
  const off = { disabled: [{ name: '*' }] };
  const profile = config?.profiles[0];
  const profiles = [{ ...profile, plugins: { ...profile?.plugins, reserve: off, preBind: off } }];
  const scheduler = await plane.startScheduler({ ...config, profiles }, LOGS_SCORES);

  const log = new SchedulerLog(scheduler.log);
  const isAddition = ({ msg }: LogLine): boolean => /^Add event for (node|scheduled pod)$/.test(msg);
  await log.waitFor(
    'every node and pod',
    (lines) => lines.filter(isAddition).length === objects.filter(isCached).length,
  );
  return { log, stop: () => scheduler.stop().finally(() => log.close()) };
}

/** Submits one probe, reads its first attempt from the log, and removes it. */
async function probe(stage: Stage, log: SchedulerLog, wanted: KubeObject): Promise<AnsweredProbe> {
  const start = log.lines.length;
  const pod = (await stage.create(wanted)) as Pod;
  const { name } = pod.metadata;
  const isAbout = (line: LogLine): boolean => (line.pod ?? line.preemptor)?.name === name;
  const first = (pattern: RegExp): Promise<LogLine> =>
    log.waitFor(`${pattern.source} for ${name}`, (lines) =>
      lines.find((line) => isAbout(line) && pattern.test(line.msg)),
    );

  const end = await first(/^(Successfully bound pod|Unable to schedule pod|Error scheduling pod)/);
  if (end.msg.startsWith('Error')) throw new Error(`${name}: ${end.err}`);
  const attempt = log.lines.slice(start, log.lines.indexOf(end));

  if (end.node) {
    await first(/^Add event for scheduled pod/);
    await stage.remove(pod);
    // The event is logged just before the cache drops the pod, but the next probe's event waits behind it.
    await first(/^Delete event for scheduled pod/);
    return { pod, expected: placement(attempt, end) };
  }

  const expected = refusal(attempt, end);
  await first(/^Update event for unscheduled pod/);
  const { status } = (await stage.remove(pod)) as Pod;
  await first(/^Delete event for unscheduled pod/);
  const retried = log.lines.filter((line) => isAbout(line) && line.msg === 'Attempting to schedule pod').length > 1;
  const shown = status.conditions?.[0].message === end.err && status.nominatedNodeName === expected.preemption?.node;
  if (!retried && !shown) throw new Error(`${name}: its status differs from the log`);
  return { pod, expected };
}

async function recordCase(plane: ControlPlane, generated: GeneratedCase): Promise<RecordedCase> {
  const stage = new Stage(plane.api);
  const objects = await stage.createAll(generated.objects);
  const probes: AnsweredProbe[] = [];
  let scheduler: WatchedScheduler | undefined;
  for (const pod of generated.probes) {
    scheduler ??= await startScheduler(plane, generated.schedulerConfig, objects);
    const answered = await probe(stage, scheduler.log, pod);
    probes.push(answered);
    const { preemption } = answered.expected;
    if (!preemption) continue;
    // Put back the pods of the node where victims were evicted, and go on with a scheduler that never saw it.
    await scheduler.stop();
    scheduler = undefined;
    const neighbours = generated.objects.filter(isPod).filter(({ spec }) => spec.nodeName === preemption.node);
    await Promise.all(neighbours.map((neighbour) => stage.remove(neighbour).then(() => stage.create(neighbour))));
  }
  await scheduler?.stop();
  await stage.removeAll(objects);
  return { ...generated, objects, probes };
}

export function recordCases(cases: GeneratedCase[], onProgress: (done: number) => void): Promise<RecordedCase[]> {
  return ControlPlane.run([WITHOUT_CONTROLLERS], async (plane) => {
    const recorded: RecordedCase[] = [];
    for (const generated of cases) {
      try {
        onProgress(recorded.push(await recordCase(plane, generated)));
      } catch (cause) {
        throw new Error(`${generated.name}: ${String(cause)}`, { cause });
      }
    }
    return recorded;
  });
}
