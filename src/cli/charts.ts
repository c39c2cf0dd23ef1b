import { resolve } from 'node:path';
import type { Cluster } from '../cluster.ts';
import type { Refusal } from '../insight/import/apply.ts';
import { ImportError } from '../insight/import/read.ts';
import { quote, runLine } from '../kubectl/shell/index.ts';
import { baseName, cleanPath, type Files } from '../render/files.ts';
import { inProcessRenderers as renderers } from '../render/in-process.ts';
import { readAll } from './files.ts';

export interface ChartOptions {
  namespace?: string;
  release?: string;
  values?: string[];
  set?: string[];
}

/** The chart's own name, without the version that a packed one carries. */
function releaseNameFor(path: string): string {
  const stem = baseName(resolve(path).replaceAll('\\', '/')).replace(/(-v?\d+\.\d+.*)?\.(tgz|tar\.gz)$/, '');
  return (
    stem
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, '-')
      .slice(0, 53)
      .replace(/^-|-$/g, '') || 'release'
  );
}

/** Runs `helm install`. A chart that does not render is bad input, and throws. One that the cluster turns down is refused. */
export async function installChart(
  cluster: Cluster,
  path: string,
  chart: Files,
  options: ChartOptions,
): Promise<Refusal[]> {
  const { namespace = 'default', release = releaseNameFor(path), values = [], set = [] } = options;
  const files = { ...chart, ...readAll(values.map(cleanPath)) };
  const flags = [
    `--namespace=${namespace}`,
    ...values.map((file) => `--values=${file}`),
    ...set.map((text) => `--set=${text}`),
  ];
  const helm = async (...verb: string[]): Promise<string | undefined> => {
    let stderr = '';
    const line = quote(['helm', ...verb, release, path, ...flags]);
    const io = { stdin: '', files, renderers, out: () => undefined, err: (text: string) => (stderr += text) };
    const exitCode = await cluster.driver.complete(cluster.engine.spawn(line, runLine(line, cluster.engine, io)));
    return exitCode === 0 ? undefined : stderr.trim();
  };

  const message = await helm('install', '--create-namespace');
  if (message === undefined) return [];
  const fault = await helm('template');
  if (fault !== undefined) throw new ImportError({ file: path }, fault.replace(/^Error: /, ''));
  return [{ place: path, message }];
}
