// Parsing, and the one view of calls and operators that checking and evaluating share.
import { type ASTNode, Environment, ParseError } from '@marcbachmann/cel-js';
import { FUNCTIONS } from './library/index.ts';
import { uint, type Value } from './values.ts';

export type Node = ASTNode;

export interface Call {
  /** As the library names it: `size`, `.size` for the method, `_+_` for the operator. */
  name: string;
  /** With the receiver first. */
  args: readonly Node[];
}

/** Keeps the recursion over an expression well within the stack. */
const MAX_NODES = 3000;
const OPERAND =
  "{'[', '{', '(', '.', '-', '!', 'true', 'false', 'null', NUM_FLOAT, NUM_INT, NUM_UINT, STRING, BYTES, IDENTIFIER}";

export const TYPE_NAMES = [
  'bool',
  'bytes',
  'double',
  'int',
  'list',
  'map',
  'null_type',
  'optional_type',
  'string',
  'type',
  'uint',
];

const parser = new Environment({ enableOptionalTypes: true, limits: { maxAstNodes: MAX_NODES } });

/** A fault with its line and a caret beneath it, as cel-go shows one. */
export function located(source: string, offset: number, message: string): string {
  const before = source.slice(0, offset).split('\n');
  const column = before[before.length - 1].length;
  const line = source.split('\n')[before.length - 1].replaceAll('\t', ' ');
  return `ERROR: <input>:${before.length}:${column + 1}: ${message}\n | ${line}\n | ${'.'.repeat(column)}^`;
}

function syntaxFault(source: string, { code, summary, range }: ParseError): string {
  const { start = 0, end = start } = range ?? {};
  const token = start >= source.length ? '<EOF>' : source.slice(start, end);
  if (summary.startsWith('has()')) return located(source, start, 'invalid argument to has() macro');
  let message = summary;
  if (code === 'unexpected_token')
    message = `${token === '<EOF>' ? 'mismatched' : 'extraneous'} input '${token}' expecting ${OPERAND}`;
  else if (summary.startsWith('Expected RPAREN')) message = `missing ')' at '${token}'`;
  return located(source, start, `Syntax error: ${message}`);
}

export function parse(source: string): Node {
  try {
    return parser.parse(source).ast;
  } catch (error) {
    const message =
      error instanceof ParseError
        ? syntaxFault(source, error)
        : located(source, 0, 'expression recursion limit exceeded');
    throw new SyntaxError(message, { cause: error });
  }
}

export function literalOf({ args }: Extract<Node, { op: 'value' }>): Value {
  return typeof args === 'object' && args !== null && !(args instanceof Uint8Array) ? uint(args.value) : args;
}

export function callOf(node: Exclude<Node, { op: 'value' | 'id' | '.' | '.?' | 'list' | 'map' }>): Call {
  if (node.op === '!_' || node.op === '-_') return { name: node.op, args: [node.args] };
  if (node.op === 'call') return { name: node.args[0], args: node.args[1] };
  if (node.op !== 'rcall') return { name: node.op === 'in' ? '@in' : `_${node.op}_`, args: node.args };
  const [method, receiver, args] = node.args;
  const qualified = receiver.op === 'id' ? `${receiver.args}.${method}` : '';
  return FUNCTIONS.has(qualified) || qualified === 'cel.bind'
    ? { name: qualified, args }
    : { name: `.${method}`, args: [receiver, ...args] };
}

/** A call that names variables for its later arguments, such as `list.all(x, x > 0)`. */
export interface Loop {
  /** What the variables are drawn from. */
  source: Node;
  names: string[];
  bodies: readonly Node[];
}

/** For each such call: how many variables it names, by its count of arguments after the receiver. */
const LOOPS = new Map<string, Readonly<Record<number, number | undefined>>>([
  ...['.all', '.exists', '.exists_one'].map((name) => [name, { 2: 1, 3: 2 }] as const),
  ...['.transformList', '.transformMap', '.transformMapEntry'].map((name) => [name, { 3: 2, 4: 2 }] as const),
  ...['.filter', '.optMap', '.optFlatMap'].map((name) => [name, { 2: 1 }] as const),
  ['.existsOne', { 3: 2 }],
  ['.map', { 2: 1, 3: 1 }],
]);

export function loopOf({ name, args }: Call): Loop | undefined {
  const [source, ...rest] = name === 'cel.bind' && args.length === 3 ? [args[1], args[0], args[2]] : args;
  const count = name === 'cel.bind' && args.length === 3 ? 1 : LOOPS.get(name)?.[rest.length];
  const names = rest.slice(0, count ?? 0).flatMap((node) => (node.op === 'id' ? [node.args] : []));
  return names.length === count ? { source, names, bodies: rest.slice(count) } : undefined;
}
