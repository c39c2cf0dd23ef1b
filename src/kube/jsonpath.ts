// kubectl's dialect of JSONPath: text with `{actions}` in it.
import { compareStrings, goJson, isRecord, own } from './json.ts';

export class JsonPathError extends Error {}

type Step =
  | { type: 'field'; name: string }
  | { type: 'children' }
  | { type: 'descendants' }
  | { type: 'slice'; start?: number; end?: number; stride: number; isIndex: boolean }
  | { type: 'union'; choices: Step[][] }
  | { type: 'filter'; left: Step[]; operator?: string; right: Step[] }
  | { type: 'literal'; value: unknown }
  | { type: 'word'; name: string };

type Part = string | { steps: Step[]; body?: Part[] };
export type JsonPath = readonly Part[];

const MAX_DEPTH = 50;
/** Unions and descents multiply what a path finds. It may go over this many values, and over all of a large document a few times. */
const FREE_VALUES = 200_000;
const MAX_PASSES = 10;
const FIELD = /(?:\\[^]|[^\s.,[\]$@{}])*/y;
const WORD = /[^\s.,[\]$@{}]+/y;
const NUMBER = /[+-]?[\d.]*/y;
const STRING = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/y;
const FILTER = /\[\?\(((?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^)"'\n])*)\)/y;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\\': '\\', '"': '"', "'": "'" };

function match(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function unquote(quoted: string): string {
  return quoted.slice(1, -1).replace(/\\(u[\da-fA-F]{4}|x[\da-fA-F]{2}|.)/g, (_, code: string) => {
    const char = code.length > 1 ? String.fromCharCode(parseInt(code.slice(1), 16)) : own(ESCAPES, code);
    if (char === undefined) throw new JsonPathError(`unquote string ${quoted} error invalid syntax`);
    return char;
  });
}

function parseSubscript(text: string, depth: number): Step[] {
  if (text.includes(',')) {
    return [{ type: 'union', choices: text.split(',').map((choice) => parseSubscript(choice.trim(), depth)) }];
  }
  const key = /^'([^']*)'$/.exec(text);
  if (key) return parseAction(`.${key[1]}}`, 0, depth + 1).steps;
  const bounds = /^(-?\d+)?(:(-?\d+)?)?(?::(-?\d+)?)?$/.exec(text === '*' ? ':' : text);
  if (!bounds) throw new JsonPathError(`invalid array index ${text}`);
  const [start, end, stride = 1] = [1, 3, 4].map((group) => (bounds[group] ? Number(bounds[group]) : undefined));
  return [{ type: 'slice', start, end, stride, isIndex: !bounds[2] }];
}

function parseFilter(text: string, depth: number): Step {
  const side = (source: string) => parseAction(`${source}}`, 0, depth + 1).steps;
  const parts = /^([^!<>=]+)([!<>=]+)(.+)$/.exec(text);
  if (!parts) return { type: 'filter', left: side(text), right: [] };
  return { type: 'filter', left: side(parts[1]), operator: parts[2], right: side(parts[3]) };
}

/** The steps at `at`, and how many characters they take. */
function parseStep(text: string, at: number, depth: number): [Step[], number] {
  const char = text[at];
  if (' \t@$'.includes(char)) return [[], 1];
  if (text.startsWith('..', at)) return [[{ type: 'descendants' }], /\w/.test(text.charAt(at + 2)) ? 1 : 2];
  if (char === '.') {
    const name = match(FIELD, text, at + 1)?.[0] ?? '';
    return [
      [name === '*' ? { type: 'children' } : { type: 'field', name: name.replaceAll('\\', '') }],
      name.length + 1,
    ];
  }
  if (text.startsWith('[?(', at)) {
    const filter = match(FILTER, text, at);
    if (!filter) throw new JsonPathError('unterminated filter');
    if (text[at + filter[0].length] !== ']') throw new JsonPathError('unclosed array expect ]');
    return [[parseFilter(filter[1], depth)], filter[0].length + 1];
  }
  if (char === '[') {
    const end = text.indexOf(']', at);
    if (end < 0) throw new JsonPathError('unterminated array');
    return [parseSubscript(text.slice(at + 1, end), depth), end + 1 - at];
  }
  if (char === '"' || char === "'") {
    const quoted = match(STRING, text, at)?.[0];
    if (!quoted) throw new JsonPathError('unterminated quoted string');
    return [[{ type: 'literal', value: unquote(quoted) }], quoted.length];
  }
  if (/[\d+-]/.test(char)) {
    const digits = match(NUMBER, text, at)?.[0] ?? char;
    if (Number.isNaN(Number(digits))) throw new JsonPathError(`cannot parse number ${digits}`);
    return [[{ type: 'literal', value: Number(digits) }], digits.length];
  }
  const name = /\w/.test(char) && match(WORD, text, at)?.[0];
  if (!name) {
    const code = char.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
    throw new JsonPathError(`unrecognized character in action: U+${code} '${char}'`);
  }
  const isBoolean = name === 'true' || name === 'false';
  return [[isBoolean ? { type: 'literal', value: name === 'true' } : { type: 'word', name }], name.length];
}

function parseAction(text: string, start: number, depth: number): { steps: Step[]; end: number } {
  if (depth > MAX_DEPTH) throw new JsonPathError('the expression is nested too deeply');
  const steps: Step[] = [];
  let at = start;
  while (text[at] !== '}') {
    if (at >= text.length || text[at] === '\n') throw new JsonPathError('unclosed action');
    const [found, length] = parseStep(text, at, depth);
    if (found.at(0)?.type === 'descendants' && steps.at(-1)?.type === 'descendants')
      throw new JsonPathError('invalid multiple recursive descent');
    steps.push(...found);
    at += length;
  }
  return { steps, end: at + 1 };
}

export function parseJsonPath(template: string): JsonPath {
  const open: Part[][] = [[]];
  for (let at = 0; at < template.length;) {
    const parts = open[open.length - 1];
    const brace = template.indexOf('{', at);
    if (brace !== at) parts.push(template.slice(at, brace < 0 ? undefined : brace));
    if (brace < 0) break;
    const { steps, end } = parseAction(template, brace + 1, 0);
    const first = steps.at(0);
    const word = first?.type === 'word' ? first.name : undefined;
    at = end;
    if (word === 'range') {
      const body: Part[] = [];
      parts.push({ steps: steps.slice(1), body });
      if (open.push(body) > MAX_DEPTH) throw new JsonPathError('the expression is nested too deeply');
    } else if (word === 'end' && open.length > 1) open.pop();
    else parts.push({ steps });
  }
  return open[0];
}

function childrenOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  if (!isRecord(value)) return [];
  return Object.keys(value)
    .sort()
    .flatMap((key) => (value[key] === undefined ? [] : [value[key]]));
}

function descendantsOf(value: unknown): unknown[] {
  const children = childrenOf(value);
  return children.length > 0 ? [value, ...children.flatMap(descendantsOf)] : [];
}

/** One evaluation over one document. */
interface Search {
  /** A missing key is an error. */
  strict: boolean;
  counted(found: unknown[]): unknown[];
}

function sizeOf(value: unknown): number {
  return childrenOf(value).reduce<number>((size, child) => size + sizeOf(child), 1);
}

function searchOf(document: unknown, strict: boolean): Search {
  let spent = 0;
  let allowance: number | undefined;
  return {
    strict,
    counted(found) {
      spent += found.length;
      if (spent > FREE_VALUES && spent > (allowance ??= MAX_PASSES * sizeOf(document)))
        throw new JsonPathError('the expression finds too many values');
      return found;
    },
  };
}

function goTypeOf(value: unknown): string {
  if (typeof value === 'number') return Number.isInteger(value) ? 'int64' : 'float64';
  return typeof value === 'object' ? 'map[string]interface {}' : typeof value === 'boolean' ? 'bool' : 'string';
}

function slice(list: unknown, { start = 0, end, stride, isIndex }: Step & { type: 'slice' }): unknown[] {
  if (list === null) return [];
  if (!Array.isArray(list)) throw new JsonPathError(`${goTypeOf(list)} is not array or slice`);
  const { length } = list;
  const from = start < 0 ? start + length : start;
  const to = isIndex ? from + 1 : end === undefined ? length : end < 0 ? end + length : end;
  if (from === to) return [];
  const outside = from < 0 || from >= length ? from : to < 0 || to > length ? to - 1 : undefined;
  if (outside !== undefined) throw new JsonPathError(`array index out of bounds: index ${outside}, length ${length}`);
  if (from > to) throw new JsonPathError(`starting index ${from} is greater than ending index ${to}`);
  if (stride <= 0) throw new JsonPathError('step must be > 0');
  return list.slice(from, to).filter((_, index) => index % stride === 0);
}

const COMPARISONS: Record<string, (order: number) => boolean> = {
  '==': (order) => order === 0,
  '!=': (order) => order !== 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

function passes(item: unknown, { left, operator, right }: Step & { type: 'filter' }, search: Search): boolean {
  const lefts = follow(left, item, operator === undefined ? { ...search, strict: false } : search);
  if (operator === undefined || lefts.length === 0) return lefts.length > 0;
  const rights = follow(right, item, search);
  if (rights.length === 0) return false;
  if (lefts.length > 1 || rights.length > 1) throw new JsonPathError('can only compare one element at a time');
  const holds = own(COMPARISONS, operator);
  if (!holds) throw new JsonPathError(`unrecognized filter operator ${operator}`);
  const [a, b] = [lefts[0], rights[0]];
  if (typeof a === 'object' || typeof b === 'object') throw new JsonPathError('invalid type for comparison');
  if (typeof a !== typeof b) throw new JsonPathError('incompatible types for comparison');
  return holds(typeof a === 'string' ? compareStrings(a, b as string) : Number(a) - Number(b));
}

function take(step: Step, values: unknown[], search: Search): unknown[] {
  switch (step.type) {
    case 'field': {
      const found = values.map((value) => (isRecord(value) ? own(value, step.name) : undefined));
      const present = found.filter((value) => value !== undefined);
      if (search.strict && values.length > 0 && present.length === 0)
        throw new JsonPathError(`${step.name} is not found`);
      return present;
    }
    case 'children':
      return values.flatMap((value) => search.counted(childrenOf(value)));
    case 'descendants':
      return values.flatMap((value) => search.counted(descendantsOf(value)));
    case 'slice':
      return values.flatMap((value) => search.counted(slice(value, step)));
    case 'union':
      return step.choices.flatMap((choice) => values.flatMap((value) => search.counted(follow(choice, value, search))));
    case 'filter':
      return values.flatMap((value) => {
        if (!Array.isArray(value))
          throw new JsonPathError(`${goJson(value)} is not array or slice and cannot be filtered`);
        return search.counted(value).filter((item) => passes(item, step, search));
      });
    case 'literal':
      return [step.value];
    case 'word':
      throw new JsonPathError(
        step.name === 'end' ? 'not in range, nothing to end' : `unrecognized identifier ${step.name}`,
      );
  }
}

function follow(steps: readonly Step[], value: unknown, search: Search): unknown[] {
  return steps.reduce((values, step) => take(step, values, search), [value]);
}

function evaluate(path: JsonPath, value: unknown, search: Search): unknown[][] {
  return path.flatMap((part) => {
    if (typeof part === 'string') return [[part]];
    const { steps, body } = part;
    const found = follow(steps, value, search);
    return body ? found.flatMap((item) => evaluate(body, item, search)) : [found];
  });
}

/** What each part of the template finds. With `strict`, a missing key is an error. */
export function evaluateJsonPath(path: JsonPath, value: unknown, strict = false): unknown[][] {
  return evaluate(path, value, searchOf(value, strict));
}

export function printJsonPath(path: JsonPath, value: unknown, strict = false): string {
  const show = (item: unknown) => (typeof item === 'string' ? item : goJson(item));
  return evaluateJsonPath(path, value, strict)
    .map((found) => found.map(show).join(' '))
    .join('');
}

/** Reads one path, whose braces and first dot may be left out, as columns and `--sort-by` take it. */
export function parseField(text: string): (value: unknown) => unknown[] {
  const parts = /^\{\.?([^{}]+)\}$|^\.?([^{}]+)$/.exec(text);
  if (!parts) {
    throw new JsonPathError(
      "unexpected path string, expected a 'name1.name2' or '.name1.name2' or '{name1.name2}' or '{.name1.name2}'",
    );
  }
  const path = parseJsonPath(`{.${parts[1] || parts[2]}}`);
  return (value) => evaluateJsonPath(path, value).flat();
}
