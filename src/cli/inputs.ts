// What the arguments of a command name. All of it is read before anything runs.
import { sep } from 'node:path';
import { type Found, ImportError, readFiles, type SourceFile } from '../insight/import/read.ts';
import { decodeText } from '../kube/manifests/index.ts';
import { messageOf } from '../kube/text.ts';
import { baseName, cleanPath, dirName, type Files, KUSTOMIZATION_NAMES } from '../render/files.ts';
import { KIND } from '../scenario/format/recognise.ts';
import type { Scenario } from '../scenario/format/schema.ts';
import { SAVED_RUN } from '../scenario/from-manifests.ts';
import { UsageError } from './command.ts';
import { isChart, kustomizationIn, readAll, readBytes, statsOf, walk } from './files.ts';
import { buildFolder } from './kustomizations.ts';
import { readScenario } from './scenarios.ts';
import type { Terminal } from './terminal.ts';

const MANIFEST_NAME = /\.(ya?ml|json)(\.gz)?$/i;

export type Input =
  | { type: 'objects'; found: Found[] }
  | { type: 'chart'; path: string; files: Files }
  | { type: 'scenario'; file: string; scenario: Scenario };

/** Files that are yet to be read. */
interface Unread {
  type: 'files';
  files: SourceFile[];
}

/** A stream can be read only once, so its bytes are kept. */
function streamed(name: string, read: () => Promise<Uint8Array>): SourceFile {
  let bytes: Promise<Uint8Array> | undefined;
  return { name, size: 1, read: () => (bytes ??= read()) };
}

function sourceFile(path: string): SourceFile {
  const stats = statsOf(path);
  const read = async (): Promise<Uint8Array> => readBytes(path);
  return stats.isFile() ? { name: path, size: stats.size, read } : streamed(path, read);
}

async function manifestsIn(folder: string, terminal: Terminal): Promise<SourceFile[]> {
  const skipped: string[] = [];
  const enters = (inner: string): boolean => {
    if (baseName(inner).startsWith('.')) return false;
    const isRendered = isChart(inner) || kustomizationIn(inner) !== undefined;
    if (isRendered) skipped.push(inner);
    return !isRendered;
  };
  const paths = [...walk(folder, enters)].filter((path) => MANIFEST_NAME.test(path) && !baseName(path).startsWith('.'));
  for (const inner of skipped)
    await terminal.err(`Left out ${inner}: a chart or a kustomization runs only when it is named.\n`);
  if (paths.length === 0)
    throw new ImportError({ file: folder }, 'there is no .yaml, .yml or .json file in this folder');
  return paths.map(sourceFile);
}

async function open(given: string, terminal: Terminal): Promise<Input | Unread> {
  if (given === '-') return { type: 'files', files: [streamed('standard input', terminal.readInput)] };
  if (/^https?:\/\//.test(given))
    throw new ImportError({ file: given }, 'nothing is downloaded: save it as a file first');
  const path = cleanPath(given.replaceAll(sep, '/'));
  if (statsOf(given).isDirectory()) {
    if (isChart(path)) return { type: 'chart', path, files: readAll(walk(path)) };
    if (!kustomizationIn(path)) return { type: 'files', files: await manifestsIn(path, terminal) };
    const objects = await buildFolder(path);
    return { type: 'objects', found: objects.map((object) => ({ object, file: path })) };
  }
  if (path.endsWith('.kubarium')) throw new ImportError({ file: given }, SAVED_RUN);
  if ([...KUSTOMIZATION_NAMES, 'Chart.yaml'].includes(baseName(path))) return open(dirName(path), terminal);
  if (/\.(tgz|tar\.gz)$/.test(path)) return { type: 'chart', path, files: { [path]: readBytes(path) } };
  return { type: 'files', files: [sourceFile(given)] };
}

/** The scenarios among the files of one argument, and then all its other objects as one. */
async function inputsOf(files: readonly SourceFile[], read: readonly Found[][]): Promise<Input[]> {
  const isScenario = (found: Found[]): boolean =>
    found.some(({ object }) => object.kind === KIND && object.apiVersion.startsWith('kubarium/'));
  const inputs: Input[] = [];
  for (const source of files.filter((_, i) => isScenario(read[i]))) {
    const content = await source.read();
    const text = typeof content === 'string' ? content : decodeText(content);
    inputs.push({ type: 'scenario', file: source.name, scenario: readScenario(source.name, text) });
  }
  return [...inputs, { type: 'objects', found: read.filter((found) => !isScenario(found)).flat() }];
}

/** Throws an error that names the file, the line and the cause. */
export async function readInputs(names: readonly string[], terminal: Terminal): Promise<Input[]> {
  if (names.length === 0) throw new UsageError('name at least one file or folder, or - for standard input');
  const opened: (Input | Unread)[] = [];
  for (const name of names) opened.push(await open(name, terminal));
  const read = await readFiles(
    opened.flatMap((input) => (input.type === 'files' ? input.files : [])),
    { onProgress: ({ file, fraction }) => void terminal.status(`Reading ${file}: ${Math.floor(fraction * 100)}%`) },
  ).catch((error: unknown) => {
    if (!messageOf(error).endsWith('has no kind')) throw error;
    throw new Error(`${messageOf(error)}. Add its apiVersion and kind, or give a chart's values with -f`);
  });
  terminal.status('');
  const inputs: Input[] = [];
  for (const input of opened) {
    inputs.push(
      ...(input.type === 'files' ? await inputsOf(input.files, read.splice(0, input.files.length)) : [input]),
    );
  }
  if (inputs.every((input) => input.type === 'objects' && input.found.length === 0)) {
    const file = names.map((name) => (name === '-' ? 'standard input' : name)).join(', ');
    throw new ImportError({ file }, 'there is no Kubernetes object in it');
  }
  return inputs;
}
