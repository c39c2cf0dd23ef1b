// Playing a scenario from end to end, to see that all it says is true.
import type { Simulator } from '../history/replay.ts';
import type { ScenarioProblem } from './format/error.ts';
import { lineOf } from './format/locate.ts';
import { parseScenario } from './format/parse.ts';
import { isMarkdown, isMarkedLesson } from './format/recognise.ts';
import { inFull, type Step } from './format/schema.ts';
import { selectionOf, type Verdict } from './goals.ts';
import { Playthrough } from './play.ts';
import { type CommandRun, unexpectedOutcome } from './script.ts';
import { setUp } from './set-up.ts';
import { tryShellBlocks } from './tutorial.ts';

export interface GoalReport extends Verdict {
  label: string;
  line: number;
}

export interface StepReport {
  title: string;
  line: number;
  passed: boolean;
  goals: GoalReport[];
  /** All but unmet goals: a command that failed, a wrong prediction, goals that needed no solution. */
  problems: ScenarioProblem[];
}

export interface ScenarioReport {
  title: string;
  passed: boolean;
  steps: StepReport[];
}

export const describeUnmet = ({ label, found }: GoalReport): string => `the goal "${label}" is not met: found ${found}`;

async function checkStep(
  play: Playthrough,
  step: Step,
  outcomesOnEntry: CommandRun[],
  isUnmarked: boolean,
): Promise<StepReport> {
  const at = (field: string): number => lineOf(play.scenario.source, `steps[${play.position.step}]${field}`);
  const problems: ScenarioProblem[] = [];
  const report = (field: string, reason: string | undefined): void => {
    if (reason) problems.push({ line: at(field), reason });
  };
  const review = (list: 'run' | 'solution', outcomes: CommandRun[]): void =>
    step[list]?.forEach((command, i) => report(`.${list}[${i}]`, unexpectedOutcome(inFull(command), outcomes[i])));
  const context = () => play.run.cluster.engine.context;

  const outcomes = [...outcomesOnEntry, ...(await play.proceed())];
  await play.finish();
  review('run', outcomes);
  if (isUnmarked) {
    const { source, steps } = play.scenario;
    const end = step === steps.at(-1) ? Infinity : lineOf(source, `steps[${play.position.step + 1}]`);
    problems.push(...(await tryShellBlocks(play.run, source, at(''), end)));
  }
  for (const [i, check] of (step.question?.check ?? []).entries()) {
    const { met, found } = await play.judge(check);
    if (!met) report(`.question.check[${i}]`, `the answer "${step.question?.answer}" is wrong: found ${found}`);
  }
  let selection = selectionOf(context().api, step.show);
  if (step.solution) {
    if (step.goals && (await play.areGoalsMet())) report('.goals', 'the goals are met without the solution');
    const solved = await play.solve();
    await play.finish();
    review('solution', solved);
    selection ??= selectionOf(context().api, step.show);
  }
  if (step.show?.select && !selection) report('.show.select', 'there is no such object to select');

  const verdicts = await play.verdicts();
  const goals = (step.goals ?? []).map((goal, i) => ({
    label: goal.label,
    line: at(`.goals[${i}]`),
    ...verdicts[i],
  }));
  const passed = problems.length === 0 && goals.every(({ met }) => met);
  return { title: step.title, line: at(''), passed, goals, problems };
}

/** Plays every step with its solution. A scenario that cannot be read or set up throws a `ScenarioError`. */
export async function testScenario(text: string, simulator: Simulator): Promise<ScenarioReport> {
  const scenario = parseScenario(text);
  const play = new Playthrough(scenario, await setUp(simulator, scenario));
  const isUnmarked = isMarkdown(text) && !isMarkedLesson(text);
  const steps: StepReport[] = [];
  for (const [i, step] of scenario.steps.entries()) {
    steps.push(await checkStep(play, step, await (i === 0 ? play.begin() : play.next()), isUnmarked));
  }
  return { title: scenario.title, passed: steps.every(({ passed }) => passed), steps };
}
