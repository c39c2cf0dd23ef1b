// "Save as scenario": what was done becomes steps, which are played once to learn the goals that hold after each.
import { dump } from 'js-yaml';
import type { Reader } from '../engine/api/api.ts';
import { authoredObjects, portable } from '../insight/portable.ts';
import { listWorkloads } from '../insight/workload.ts';
import { equal } from '../kube/json.ts';
import { parseManifests } from '../kube/manifests/index.ts';
import { isReady } from '../kube/pod.ts';
import { formatSelector } from '../kube/selectors.ts';
import { capitalised } from '../kube/text.ts';
import { SECOND } from '../kube/time.ts';
import type { Deployment, Manifest } from '../kube/types.ts';
import { toYaml } from '../kube/yaml/write.ts';
import { parseScenario } from './format/parse.ts';
import { API_VERSION, KIND } from './format/recognise.ts';
import { type Command, type Goal, inFull, type ScenarioDocument, type Step } from './format/schema.ts';
import { podsMatching } from './goals.ts';
import type { Action, Recorded } from './history/action.ts';
import type { Machinery, Start } from './history/replay.ts';
import type { Run } from './history/run.ts';
import { Playthrough } from './play.ts';
import { presets } from './presets/index.ts';
import { settle } from './script.ts';
import { APPLY, setUp } from './set-up.ts';

/** Things done in quicker succession than this are one step. */
const STEP_GAP_MS = 2 * SECOND;
/** A shorter pause is no more than the settling that every step gets. */
const NOTABLE_WAIT_MS = 10 * SECOND;
const MAX_GOALS = 5;
const MAX_TITLE_LENGTH = 60;
const COUNTED_KINDS = ['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet'];

const seconds = (ms: number): string => `${Math.round(ms) / SECOND}s`;
const write = (document: ScenarioDocument): string =>
  dump(document, { lineWidth: -1, noRefs: true, skipInvalid: true });

function withInput(line: string, stdin: string | undefined): string {
  if (!stdin) return line;
  let mark = 'EOF';
  while (stdin.includes(mark)) mark += '_';
  return `${line} <<'${mark}'\n${stdin.trimEnd()}\n${mark}`;
}

/** Stored objects as the manifests that would make them again. */
function asWritten(machinery: Machinery, start: Start, objects: readonly Manifest[] = []): Manifest[] {
  const { engine } = machinery.createCluster(start);
  engine.act('load', () => engine.load(objects));
  return authoredObjects(engine.api).map((object) => portable(engine.api, object));
}

function objectsOf(machinery: Machinery, action: Action): readonly Manifest[] {
  if (action.type === 'create') return action.objects;
  return action.type === 'load' ? asWritten(machinery, { seed: 1 }, action.objects) : [];
}

function commandsOf(machinery: Machinery, action: Recorded, next: Recorded | undefined): Command[] {
  if (action.type === 'shell') {
    const stopAfter = next?.type === 'interrupt' ? seconds(next.at - action.at) : undefined;
    return [{ command: withInput(action.line, action.stdin), stopAfter }];
  }
  const objects = objectsOf(machinery, action);
  return objects.length > 0 ? [{ command: withInput(APPLY, objects.map(toYaml).join('---\n')) }] : [];
}

const briefly = (command: Command): string | Command =>
  command.stopAfter || command.fails ? command : command.command;

function beginningOf(run: Run, machinery: Machinery, actions: readonly Recorded[]): Partial<ScenarioDocument> {
  const manifests = run.start.snapshot ? asWritten(machinery, run.start) : [];
  const setup: Command[] = [];
  let preset: string | undefined;
  for (const [i, action] of actions.entries()) {
    const objects = objectsOf(machinery, action);
    const same = presets.find((each) => equal(each.objects(), objects));
    if (same) preset = same.id;
    else if (action.type !== 'shell') manifests.push(...objects);
    else if (action.line === APPLY && setup.length === 0) manifests.push(...parseManifests(action.stdin ?? ''));
    else setup.push(...commandsOf(machinery, action, actions.at(i + 1)));
  }
  const files = Object.entries(run.live.files).flatMap(([path, text]) =>
    typeof text === 'string' ? [[path, text] as const] : [],
  );
  return {
    cluster: preset ? { preset } : undefined,
    manifests: manifests.length > 0 ? manifests.map((object) => ({ ...object })) : undefined,
    files: files.length > 0 ? Object.fromEntries(files) : undefined,
    setup: setup.length > 0 ? setup.map(briefly) : undefined,
  };
}

function titleOf({ command }: Command): string {
  const words = command
    .split(/\n| <</)[0]
    .replace(/^(kubectl|k) /, '')
    .replace(/ --(overwrite|force|ignore-daemonsets|delete-emptydir-data|wait=false)(?= |$)/g, '')
    .replace(
      /^annotate node (.+) kubarium\/power(=off|-)$/,
      (_, nodes, end) => `power ${end === '-' ? 'on' : 'off'} ${nodes}`,
    );
  const short = words.length > MAX_TITLE_LENGTH ? `${words.slice(0, MAX_TITLE_LENGTH)}…` : words;
  return capitalised(short);
}

function stepsOf(machinery: Machinery, actions: readonly Recorded[], endAt: number): Step[] {
  const steps: Step[] = [];
  let commands: Command[] = [];
  for (const [i, action] of actions.entries()) {
    const next = actions.at(i + 1);
    commands.push(...commandsOf(machinery, action, next));
    const gap = (next?.at ?? endAt) - action.at;
    if (commands.length === 0 || next?.type === 'interrupt') continue;
    if (next && gap < STEP_GAP_MS) {
      if (gap > 0) commands.push({ command: `sleep ${seconds(gap)}` });
      continue;
    }
    const wait = gap >= NOTABLE_WAIT_MS ? `${Math.round(gap / SECOND)}s` : undefined;
    steps.push({ title: titleOf(commands[0]), run: commands.map(briefly), wait });
    commands = [];
  }
  return steps;
}

/** A goal for each workload, that says how it stands. */
function standing(api: Reader): Goal[] {
  const workloads = listWorkloads(api).filter(({ kind }) => COUNTED_KINDS.includes(kind)) as Deployment[];
  return workloads.map(({ metadata: { name, namespace }, spec }) => {
    const selector = formatSelector(spec.selector);
    const pods = podsMatching(api, selector, namespace);
    const ready = pods.filter(isReady).length;
    const pending = pods.filter((pod) => !pod.spec.nodeName).length;
    const label = `${name} has ${ready} ready${pending > 0 ? ` and ${pending} pending` : ''}`;
    return { label, namespace: namespace === 'default' ? undefined : namespace, pods: selector, ready, pending };
  });
}

async function addGoals(machinery: Machinery, document: ScenarioDocument): Promise<void> {
  const scenario = parseScenario(write(document));
  const run = await setUp(machinery, scenario);
  await settle(run);
  let before = standing(run.cluster.engine.api);
  const play = new Playthrough(scenario, run);
  for (const [i, step] of (document.steps ?? []).entries()) {
    const outcomes = await (i === 0 ? play.begin() : play.next());
    await play.finish();
    step.run = step.run?.map(inFull).map((command, j) => {
      const fails = outcomes[j].exitCode !== 0 && !command.stopAfter;
      return briefly(fails ? { ...command, fails } : command);
    });
    const after = standing(play.run.cluster.engine.api);
    const changed = after.filter((goal) => !before.some((old) => equal(old, goal)));
    if (after.length > 0) step.goals = (changed.length > 0 ? changed : after).slice(0, MAX_GOALS);
    before = after;
  }
}

/** The text of a scenario that does what this run did, up to the moment being looked at. Binary files are left out. */
export async function scenarioFromRun(run: Run, machinery: Machinery, title = 'My scenario'): Promise<string> {
  const { at, step } = run.moment;
  const done = run.actions.filter((action) => action.at <= at && action.step < step);
  const document: ScenarioDocument = {
    apiVersion: API_VERSION,
    kind: KIND,
    title,
    seed: run.start.seed,
    ...beginningOf(
      run,
      machinery,
      done.filter(({ setup }) => setup),
    ),
    steps: stepsOf(
      machinery,
      done.filter(({ setup }) => !setup),
      at,
    ),
  };
  await addGoals(machinery, document);
  return write(document);
}
