import { execFileSync } from 'node:child_process';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { KUBERNETES_VERSION, programsFolder } from '../conformance/reference/programs.ts';
import { CASES, readFolder, RELEASE } from '../conformance/rendering/cases.ts';
import { countOption } from '../options.ts';
import { builtLibrary, type Suite } from './suite.ts';

const WARM_UP_RUNS = 3;

async function time(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const median = (times: number[]): number => times.toSorted((a, b) => a - b)[times.length >> 1];

async function run(args: string[]): Promise<boolean> {
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options: { runs: { type: 'string' } } });
  const runs = countOption('runs', values.runs ?? '11');
  const folder = positionals[0] ?? join(CASES, 'charts', 'subcharts');
  const files = readFolder(folder);
  const { renderChart } = await builtLibrary();

  const helm = join(programsFolder(), 'helm');
  const options = ['--namespace', RELEASE.namespace, '--include-crds', '--kube-version', KUBERNETES_VERSION];
  const env = { ...process.env, KUBECONFIG: devNull };
  const real = () => execFileSync(helm, ['template', RELEASE.release, folder, ...options], { env, maxBuffer: 1 << 30 });
  const ours = () => renderChart(files, RELEASE);

  // The two take turns, so that a busy machine slows both alike.
  const turns: { helmMs: number; ourMs: number }[] = [];
  while (turns.length < WARM_UP_RUNS + runs) turns.push({ helmMs: await time(real), ourMs: await time(ours) });
  const warm = turns.slice(WARM_UP_RUNS);
  const [helmMs, ourMs] = [median(warm.map((turn) => turn.helmMs)), median(warm.map((turn) => turn.ourMs))];

  console.log(`rendering ${folder}: ${(await ours()).length} objects, median of ${runs} runs`);
  console.log(`  helm template ${helmMs.toFixed(0)} ms`);
  console.log(`  Kubarium      ${ourMs.toFixed(0)} ms warm (${turns[0].ourMs.toFixed(0)} ms the first time)`);
  console.log(`  Kubarium takes ${(ourMs / helmMs).toFixed(2)} of Helm's time`);
  return ourMs <= helmMs;
}

export const rendering: Suite = {
  name: 'rendering',
  usage: `[CHART-FOLDER] [--runs N]
  Renders a chart, with its dependencies under charts/, with Helm and with Kubarium. Fails if Kubarium is slower.`,
  run,
};
