// From the arguments of `run` and `check` to a cluster that has done all they ask.
import { type Cluster, createCluster } from '../index.ts';
import { type Applied, applyAll } from '../insight/import/apply.ts';
import { type Found, isCore, isStored } from '../insight/import/read.ts';
import { restore, type Restored } from '../insight/import/restore.ts';
import { threeZones } from '../scenario/presets.ts';
import { type ChartOptions, installChart } from './charts.ts';
import { type Arguments, UsageError, wholeNumber } from './command.ts';
import { type Input, readInputs } from './inputs.ts';
import type { Terminal } from './terminal.ts';

export const INPUT_OPTIONS = {
  seed: { type: 'string' },
  namespace: { type: 'string', short: 'n' },
  release: { type: 'string' },
  values: { type: 'string', short: 'f', multiple: true },
  set: { type: 'string', multiple: true },
} as const;

export const INPUT_HELP = `      --seed N          Decides ties and generated names (default 1)
  -n, --namespace NAME  For charts, and for manifests that name none. It is created if it is missing
      --release NAME    The name of a chart's release (default: the chart's own)
  -f, --values FILE     Values for a chart
      --set KEY=VALUE   A value for a chart`;

export interface SetUp extends Applied {
  cluster: Cluster;
  restored: Restored[];
}

async function addDefaultNodes(cluster: Cluster): Promise<void> {
  const { engine } = cluster;
  engine.act('add three zones', () => threeZones().forEach((node) => engine.api.create(node)));
  await cluster.driver.finishWork();
}

/** Stored objects that follow one another are restored together, since a dump may be split over many files. */
async function takeInputs(setUp: SetUp, inputs: readonly Input[], options: ChartOptions): Promise<void> {
  const { cluster } = setUp;
  let stored: Found[] = [];
  const restoreWaiting = async (): Promise<void> => {
    if (stored.length > 0) setUp.restored.push(await restore(stored, (objects) => cluster.load(objects)));
    stored = [];
  };

  for (const input of inputs) {
    const found = input.type === 'objects' ? input.found : [];
    const manifests = found.filter(({ object }) => !isStored(object));
    stored = stored.concat(found.filter(({ object }) => isStored(object)));
    if (input.type === 'objects' && manifests.length === 0) continue;
    await restoreWaiting();
    if (input.type === 'chart') setUp.refusals.push(...(await installChart(cluster, input.path, input.files, options)));
    const { refusals, warnings } = await applyAll(cluster, manifests, options.namespace);
    setUp.refusals = setUp.refusals.concat(refusals);
    setUp.warnings = setUp.warnings.concat(warnings);
    if (input !== inputs.at(-1)) await cluster.driver.finishWork();
  }
  await restoreWaiting();
}

/** Takes the files in order, and runs until no controller has unfinished work. */
export async function setUpCluster(
  { positionals, values }: Arguments<typeof INPUT_OPTIONS>,
  terminal: Terminal,
): Promise<SetUp> {
  const seed = wholeNumber('seed', values.seed);
  if (values.values && positionals.length === 0)
    throw new UsageError("-f is for a chart's values: name manifests without it");
  const inputs = await readInputs(positionals, terminal);
  if ((values.values ?? values.set ?? values.release) && !inputs.some(({ type }) => type === 'chart'))
    throw new UsageError('-f, --set and --release are for charts, and none was named');

  const cluster = createCluster({ seed });
  const setUp: SetUp = { cluster, restored: [], refusals: [], warnings: [] };
  const hasNodes = inputs.some(
    (input) => input.type === 'objects' && input.found.some(({ object }) => isCore(object, 'Node')),
  );
  if (!hasNodes) await addDefaultNodes(cluster);
  if (values.namespace && !cluster.engine.api.get('Namespace', values.namespace)) {
    const { exitCode, stderr } = await cluster.kubectl(['create', 'namespace', values.namespace]);
    if (exitCode !== 0) throw new UsageError(stderr.trim());
  }
  terminal.status('Running');
  await takeInputs(setUp, inputs, values);
  await cluster.driver.finishWork();
  terminal.status('');
  return setUp;
}
