// One failure, on one copy.
import type { Reader } from '../../engine/api/api.ts';
import { podsByNode } from '../../engine/api/indexes.ts';
import { compareStrings } from '../../kube/json.ts';
import { isActive } from '../../kube/pod.ts';
import { matchesSelector } from '../../kube/selectors.ts';
import type { Deployment, StatefulSet } from '../../kube/types.ts';
import { progressOf } from '../../kubectl/commands/rollout/status.ts';
import type { Simulation } from '../simulation.ts';
import { counted, listed } from '../why/words.ts';
import { parseRef } from '../workload.ts';
import { perform } from './copies.ts';
import { briefDuration } from './matrix.ts';
import { type Course, steadyAt, watchReplicas } from './replica-watch.ts';
import { explainShortfall } from './shortfall.ts';
import { followsNodes, subjectOf } from './subjects.ts';
import type { Failure, Outcome, Trial, Verdict } from './types.ts';

const NODES_NAMED = 3;

type Blocks = Map<string, NonNullable<Outcome['blockedBy']>>;

/** After a drain has given up: whose pods are still there, under which budgets. */
function noteBlocks(api: Reader, node: string, blocks: Blocks): void {
  for (const pod of api.lookup(podsByNode, node).filter(isActive)) {
    const id = subjectOf(api, pod);
    const budgets = api
      .list('PodDisruptionBudget', pod.metadata.namespace)
      .filter(({ spec }) => matchesSelector(spec.selector, pod.metadata.labels))
      .map(({ metadata }) => metadata.name);
    if (!id || budgets.length === 0) continue;
    const { nodes = [], budgets: earlier = [] } = blocks.get(id) ?? {};
    blocks.set(id, { budgets: [...new Set([...earlier, ...budgets])], nodes: [...new Set([...nodes, node])] });
  }
}

function hasRolled(api: Reader, id: string): boolean {
  const { kind, key } = parseRef(id);
  const workload = api.get(kind, key) as Deployment | StatefulSet | undefined;
  try {
    return !workload || progressOf(workload).done;
  } catch {
    // It has passed its progress deadline.
    return false;
  }
}

function describeCourse({ before, fewest, now, short, down }: Course): string {
  if (fewest === before) return `It keeps ${before === 1 ? 'its replica' : counted(before, 'replica')} ready.`;
  if (now === 0) return 'It is left with no ready replica.';
  const low =
    fewest === 0 ? `It has no ready replica for ${briefDuration(down.ms)}` : `It drops to ${fewest} of ${before} ready`;
  if (now < before) return now === fewest ? `${low}, and stays there.` : `${low}, and gets back to only ${now}.`;
  return before === 1 ? `${low}.` : `${low}, and is back at ${before} after ${briefDuration(short.ms)}.`;
}

function describeBlock({ budgets, nodes }: NonNullable<Outcome['blockedBy']>): string {
  const named = nodes.length > NODES_NAMED ? counted(nodes.length, 'node') : listed(nodes);
  if (budgets.length === 1) return `The budget ${budgets[0]} blocks the drain of ${named}.`;
  return `The budgets ${listed(budgets)} block the drain of ${named}.`;
}

function verdictOn({ before, fewest, now }: Course, isStuck: boolean, isBlocked: boolean): Verdict {
  if (fewest === 0 && before > 0) return 'outage';
  if (isStuck) return 'stuck';
  if (now < before) return 'short';
  if (isBlocked) return 'blocked';
  return fewest < before ? 'dips' : 'fine';
}

function outcomeOf(
  copy: Simulation,
  id: string,
  course: Course,
  isStuck: boolean,
  blockedBy: Outcome['blockedBy'],
): Outcome {
  const { before, fewest, now: after } = course;
  const shortfall = after < before || isStuck ? explainShortfall(copy, id) : undefined;
  const sentences = [
    isStuck && 'The rollout never finishes.',
    blockedBy && describeBlock(blockedBy),
    describeCourse(course),
    shortfall?.why,
  ];
  return {
    workload: id,
    verdict: verdictOn(course, isStuck, blockedBy !== undefined),
    ...{ before, fewest, after },
    recoveryMs: after >= before ? course.short.ms : undefined,
    outageMs: fewest === 0 && after > 0 ? course.down.ms : undefined,
    sentence: sentences.filter(Boolean).join(' '),
    pending: shortfall?.pending,
    blockedBy,
  };
}

/** `ready` is how many serving replicas each workload of `resting` has. */
export async function tryFailure(
  resting: Simulation,
  ready: ReadonlyMap<string, number>,
  failure: Failure,
): Promise<Trial> {
  const copy = resting.fork();
  const { api, context } = copy.engine;
  const courses = watchReplicas(context, ready);
  const blocks: Blocks = new Map();
  for (const line of failure.commands) {
    const complaint = await perform(copy, line);
    const [, verb, node] = line.split(' ');
    if (complaint !== undefined && verb === 'drain') noteBlocks(api, node, blocks);
  }
  await copy.driver.finishWork();

  const rolled = failure.type === 'rollout' ? [failure.target] : [];
  const touched = [...courses.keys(), ...blocks.keys()].filter((id) => !followsNodes(id));
  const outcomes = [...new Set([...rolled, ...touched])].sort(compareStrings).map((id) => {
    const course = courses.get(id) ?? steadyAt(ready.get(id) ?? 0);
    return outcomeOf(copy, id, course, rolled.includes(id) && !hasRolled(api, id), blocks.get(id));
  });
  return { ...failure, outcomes };
}
