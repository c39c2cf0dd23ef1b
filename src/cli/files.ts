// The file system, as the commands need it.
import { existsSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { messageOf } from '../engine/api/errors.ts';
import { ImportError } from '../insight/import/read.ts';
import { isRecord } from '../kube/json.ts';
import { MAX_INPUT_BYTES } from '../kube/manifests/index.ts';
import { parseYamlDocuments } from '../kube/yaml/read.ts';
import { type Files, joinPath, KUSTOMIZATION_NAMES, textOrBytes, toText } from '../render/files.ts';

const SKIPPED_FOLDERS = ['.git', 'node_modules'];

function reading<T>(file: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    const { errno = 0 } = error as NodeJS.ErrnoException;
    throw new ImportError({ file }, getSystemErrorMap().get(errno)?.[1] ?? messageOf(error));
  }
}

export function statsOf(path: string): Stats {
  return reading(path, () => statSync(path));
}

export function readBytes(path: string): Uint8Array {
  if (statsOf(path).size > MAX_INPUT_BYTES)
    throw new ImportError({ file: path }, `the file is too large: the limit is ${MAX_INPUT_BYTES / 2 ** 20} MB`);
  return reading(path, () => readFileSync(path));
}

/** The files under a folder, by name. Links are followed, but to each folder only once. */
export function* walk(
  folder: string,
  enters: (folder: string) => boolean = () => true,
  seen = new Set<string>(),
): Generator<string> {
  const real = realpathSync(folder);
  if (seen.has(real)) return;
  seen.add(real);
  for (const name of reading(folder, () => readdirSync(folder)).sort()) {
    const path = joinPath(folder, name);
    if (!statsOf(path).isDirectory()) yield path;
    else if (!SKIPPED_FOLDERS.includes(name) && enters(path)) yield* walk(path, enters, seen);
  }
}

export function readAll(paths: Iterable<string>): Files {
  return Object.fromEntries(Array.from(paths, (path) => [path, textOrBytes(readBytes(path))]));
}

export function isChart(folder: string): boolean {
  return existsSync(joinPath(folder, 'Chart.yaml'));
}

export function kustomizationIn(folder: string): string | undefined {
  return KUSTOMIZATION_NAMES.map((name) => joinPath(folder, name)).find((path) => existsSync(path));
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return Array.isArray(value) || isRecord(value) ? Object.values(value).flatMap(stringsIn) : [];
}

/** Whatever in a file could be a path, be it plain or as in `key=path`. */
function mentionsIn(content: string | Uint8Array): string[] {
  try {
    return stringsIn(parseYamlDocuments(toText(content))).flatMap((text) => [text, text.slice(text.indexOf('=') + 1)]);
  } catch {
    // It is no YAML. If it had to be, the build says so.
    return [];
  }
}

/** The files that a kustomization leads to. Its bases may lie anywhere, so its folder alone would not do. */
export function kustomizationFiles(root: string): Files {
  const files = new Map<string, string | Uint8Array>();
  const seen = new Set<string>();
  const visit = (path: string, folder: string, follows: boolean): void => {
    if (!existsSync(path)) return;
    const stats = statsOf(path);
    const inner = stats.isDirectory() ? kustomizationIn(path) : undefined;
    if (inner) return visit(inner, path, true);
    if (!stats.isFile() || seen.has(path)) return;
    seen.add(path);
    const content = textOrBytes(readBytes(path));
    files.set(path, content);
    // A transformer's settings may name files of their own.
    if (follows || toText(content).includes('apiVersion: builtin'))
      for (const mention of mentionsIn(content)) visit(joinPath(folder, mention), folder, false);
  };
  visit(root, root, false);
  return Object.fromEntries(files);
}
