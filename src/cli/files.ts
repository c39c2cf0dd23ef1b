// The file system, as the commands need it.
import { existsSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { ImportError } from '../insight/import/read.ts';
import { MAX_INPUT_BYTES } from '../kube/manifests/index.ts';
import { messageOf } from '../kube/text.ts';
import { type Files, joinPath, KUSTOMIZATION_NAMES, textOrBytes } from '../render/files.ts';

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
