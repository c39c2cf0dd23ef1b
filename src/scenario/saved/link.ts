// The link: `v1=`, then a gzipped saved file in base64url. It is a URL's fragment, which no server is sent.
import { bytesFromBase64, toBase64 } from '../../kube/base64.ts';
import type { Breathe } from '../../engine/driver.ts';
import { MAX_REOPENED_STEPS, type Run } from '../history/run.ts';
import { type Bytes, gzipLines, isGzip } from './bytes.ts';
import { type Document, type RunDocument, type Screen, type StoredSnapshot, VERSION } from './document.ts';
import { damaged, tooNew } from './error.ts';
import { readFile } from './file.ts';
import { toLines } from './pieces.ts';
import { documentAsSeen, fingerprintOf } from './runs.ts';
import { cleanScenario, historyMayHoldSecrets, withoutSecrets } from './secrets.ts';

/** Of the wrapping. The document inside names its own. */
const LINK_VERSION = 1;
/** Browsers take more, but chat and mail programs do not. */
export const MAX_LINK_LENGTH = 32_000;
export const MAX_LINK_BYTES = 16 * 2 ** 20;

export interface Link {
  fragment: string;
  holds: 'scenario' | 'history' | 'objects';
  /** Whether anything was taken out because it might hold a Secret's values. */
  isCleaned: boolean;
}

async function toFragment(document: Document, breathe?: Breathe): Promise<string | undefined> {
  let size = 0;
  async function* counted(): AsyncGenerator<string> {
    for await (const line of toLines(document, breathe)) {
      if ((size += new TextEncoder().encode(line).length) > MAX_LINK_BYTES) return;
      yield line;
    }
  }
  const prefix = `v${LINK_VERSION}=`;
  const bytes = await gzipLines(counted(), Math.floor(((MAX_LINK_LENGTH - prefix.length) * 3) / 4));
  if (!bytes || size > MAX_LINK_BYTES) return undefined;
  return prefix + toBase64(bytes).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

function beginningWith(
  snapshot: StoredSnapshot,
  { screen, files }: Pick<RunDocument, 'screen' | 'files'>,
): RunDocument {
  const start = { seed: snapshot.seed, snapshot, files };
  const end = { at: snapshot.now, step: 0 };
  return { kubarium: 'run', version: VERSION, screen, start, actions: [], end, files: [], branches: [] };
}

/** From the most complete to the shortest. */
function* formsOf(whole: RunDocument & { snapshot: StoredSnapshot }): Generator<[Link['holds'], RunDocument]> {
  const canReplay = whole.end.step <= MAX_REOPENED_STEPS;
  const withoutEvents = { ...whole.snapshot, events: [] };
  if (canReplay) yield ['history', { ...whole, snapshot: withoutEvents }];
  yield ['objects', beginningWith(whole.snapshot, whole)];
  yield ['objects', beginningWith(withoutEvents, whole)];
  if (canReplay)
    yield ['history', { ...whole, snapshot: undefined, files: [], fingerprint: fingerprintOf(whole.snapshot) }];
}

/** The cluster as it is being looked at, and never a Secret's values. Answers nothing if it does not fit. */
export async function linkToRun(run: Run, screen: Screen, breathe?: Breathe): Promise<Link | undefined> {
  const whole = documentAsSeen(run, screen);
  if (historyMayHoldSecrets(whole)) {
    const cleaned = withoutSecrets(whole);
    const fragment = await toFragment(beginningWith(cleaned.snapshot, { screen: cleaned.screen, files: [] }), breathe);
    return fragment === undefined ? undefined : { fragment, holds: 'objects', isCleaned: true };
  }
  for (const [holds, document] of formsOf(whole)) {
    const fragment = await toFragment(document, breathe);
    if (fragment !== undefined) return { fragment, holds, isCleaned: false };
  }
  return undefined;
}

/** A scenario from its start. Answers nothing if it does not fit, or cannot be cleaned with certainty. */
export async function linkToScenario(source: string, lesson?: string): Promise<Link | undefined> {
  const text = cleanScenario({ text: source, lesson });
  const fragment = text && (await toFragment({ kubarium: 'scenario', version: VERSION, text, lesson }));
  return fragment ? { fragment, holds: 'scenario', isCleaned: text !== source } : undefined;
}

function unwrap(encoded: string): Bytes {
  const isBase64 = /^[\w-]+$/.test(encoded) && encoded.length % 4 !== 1;
  const bytes = isBase64 && bytesFromBase64(encoded.replaceAll('-', '+').replaceAll('_', '/'));
  if (!bytes || !isGzip(bytes)) throw damaged('part of it is missing or was changed');
  return bytes;
}

/** Takes the fragment with or without its `#`. Throws a `SavedError`. */
export async function readLink(fragment: string, breathe?: Breathe): Promise<Document> {
  const match = /^#?v(\d+)(?:=|%3D)([^]*)$/i.exec(fragment.trim());
  if (!match) throw damaged('it names no version');
  if (Number(match[1]) > LINK_VERSION) throw tooNew(Number(match[1]), LINK_VERSION);
  return readFile(unwrap(match[2]), breathe, MAX_LINK_BYTES);
}
