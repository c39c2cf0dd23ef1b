// A chart or a Kustomize folder that was dropped: its files are kept for the terminal, and it is run.
import { baseName, type Files, KUSTOMIZATION_NAMES, textOrBytes } from '../../render/files.ts';
import type { Entry } from '../editor/entries.ts';
import type { App } from '../store/app.ts';
import { runSteps, showSubject } from './subject.ts';

const MAX_DROPPED_MB = 50;
/** The folder for a chart's or a kustomization's files that were dropped without theirs. */
const LOOSE = 'dropped';

const isMarker = (path: string): boolean => ['Chart.yaml', ...KUSTOMIZATION_NAMES].includes(baseName(path));
const isPackedChart = (path: string): boolean => /^[^/]+\.(tgz|tar\.gz)$/i.test(path);
const rootOf = (path: string): string => (path.includes('/') ? path.split('/')[0] : '');

async function read(entries: readonly Entry[]): Promise<Files> {
  if (entries.reduce((sum, { file }) => sum + file.size, 0) > MAX_DROPPED_MB * 1e6) {
    throw new Error(`That is more than ${MAX_DROPPED_MB} MB. Drop only the chart or the Kustomize folder.`);
  }
  const contents = await Promise.all(
    entries.map(async ({ file }) => textOrBytes(new Uint8Array(await file.arrayBuffer()))),
  );
  return Object.fromEntries(entries.map(({ path }, i) => [path, contents[i]]));
}

/** Runs the first chart or kustomization in a folder. If that fails, the Charts view shows why. */
async function run(app: App, folder: string, files: Files): Promise<void> {
  app.showDialog();
  const [first, ...others] = await app.calls.charts.addFolder(folder, files);
  if (!first) return app.notify(`${folder} holds nothing that can be applied by itself.`, 'warn');
  showSubject(app, first.id);
  const { steps, fault } = await app.calls.charts.preview({ id: first.id, edits: {} });
  if (fault) return app.notify(`${first.label} could not be rendered. ${fault.message}`, 'bad');
  await runSteps(app, steps);
  if (others.length > 0)
    app.notify(`Ran ${first.label}. The Charts view lists ${others.length} more from that folder.`);
}

export async function receiveCharts(app: App, entries: readonly Entry[]): Promise<readonly Entry[]> {
  const roots = new Set(entries.filter(({ path }) => isMarker(path)).map(({ path }) => rootOf(path)));
  if (roots.has('')) {
    await run(app, LOOSE, await read(entries.map(({ path, file }) => ({ path: `${LOOSE}/${path}`, file }))));
    return [];
  }
  for (const root of roots) await run(app, root, await read(entries.filter(({ path }) => rootOf(path) === root)));
  for (const entry of entries.filter(({ path }) => isPackedChart(path))) {
    const { folder, files } = await app.calls.charts.unpack(entry.path, (await read([entry]))[entry.path]);
    await run(app, folder, files);
  }
  return entries.filter(({ path }) => !roots.has(rootOf(path)) && !isPackedChart(path));
}
