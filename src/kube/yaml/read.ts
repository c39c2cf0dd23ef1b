// Reads YAML as kubectl and Helm do: `yes` is a boolean, `0644` is octal, a date is a string, the last equal key wins.
import { loadAll, YAMLException, type LoadOptions } from 'js-yaml';
import { YamlError } from './error.ts';
import { expand, MAX_NESTING, newAliasBudget, TOO_DEEP } from './expand.ts';
import { countLineBreaks, nextLine, skipComments } from './lines.ts';
import { KUBECTL_SCHEMA } from './schema.ts';

export { YamlError };

export interface YamlDocument {
  value: unknown;
  /** The first line that is not blank, a comment or `---`. */
  line: number;
}

/** The text of one document, with the line and the offset at which it starts. */
export interface DocumentText {
  text: string;
  line: number;
  offset: number;
}

const OPTIONS: LoadOptions & { maxDepth: number } = { schema: KUBECTL_SCHEMA, json: true, maxDepth: MAX_NESTING + 2 };
const BARE_MARKER = /^---[ \t]*(?:#[^\n]*)?\r?(?:\n|$)/;

/** js-yaml supplies a missing last line break, which a block scalar that ends the text must not gain. */
export function dropSuppliedLineBreak(text: string): LoadOptions['listener'] {
  let done = text.endsWith('\n');
  if (done) return undefined;
  const ending = `${text.slice(text.lastIndexOf('\n') + 1).trimStart()}\n`;
  done = ending === '\n';
  return (event, state) => {
    const result: unknown = state.result;
    if (done || event !== 'close' || state.position <= text.length || typeof result !== 'string') return;
    done = true;
    if (result.endsWith(ending)) state.result = result.slice(0, -1);
  };
}

/** Reads the text of a single document, whose first line has the given number. */
export function parseDocumentText(text: string, firstLine: number, budget = newAliasBudget()): unknown {
  try {
    const [value = null] = loadAll(text, null, { ...OPTIONS, listener: dropSuppliedLineBreak(text) });
    return expand(value, text, firstLine, budget);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const reason = error.reason.includes('maxDepth') ? TOO_DEEP : error.reason;
    const line = error.reason.startsWith('null byte') ? countLineBreaks(text, 0, text.indexOf('\0')) : error.mark.line;
    throw new YamlError(reason, firstLine + line, error.mark.column + 1);
  }
}

/** Cuts a stream at its `---` and `...` lines. Pieces with nothing but comments or directives are left out. */
export function* splitDocuments(stream: string): Generator<DocumentText> {
  const marker = /\n(?=(---|\.\.\.)(?:\s|$))/g;
  let line = 1;
  for (let offset = stream.startsWith('\uFEFF') ? 1 : 0; offset < stream.length;) {
    marker.lastIndex = offset;
    const end = marker.test(stream) ? marker.lastIndex : stream.length;
    const piece = stream.slice(offset, end);
    const opensWithMarker = BARE_MARKER.test(piece) || /^\.\.\.[ \t]*(?:#|\r?\n|$)/.test(piece);
    const start = skipComments(piece, opensWithMarker ? nextLine(piece, 0) : 0);
    if (start < piece.length && !/^%(?:YAML|TAG) /.test(piece.slice(start, start + 6))) {
      yield { text: piece.slice(start), line: line + countLineBreaks(piece, 0, start), offset: offset + start };
    }
    line += countLineBreaks(piece);
    offset = end;
  }
}

/** The first document of the text, as Go's `yaml.Unmarshal` reads it: `null` if there is none. */
export function parseYaml(text: string): unknown {
  for (const document of splitDocuments(text)) return parseDocumentText(document.text, document.line);
  return null;
}

/** Every document that is not empty. An anchor does not reach from one into the next. */
export function parseYamlDocuments(text: string): YamlDocument[] {
  const budget = newAliasBudget();
  const documents = Array.from(splitDocuments(text), ({ text, line }) => ({
    value: parseDocumentText(text, line, budget),
    line,
  }));
  return documents.filter(({ value }) => value !== null);
}
