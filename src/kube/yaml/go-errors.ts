// go-yaml's words for a mistake that js-yaml found. The two stop at the same place for the common mistakes, so the
// text around that place tells which of go-yaml's messages applies.
import type { YamlError } from './error.ts';
import { BAD_MERGE, MAPPING_AS_KEY, TOO_DEEP, TOO_MANY_ALIASES } from './expand.ts';

interface Site {
  reason: string;
  line: string;
  /** The line from the column of the error on. */
  rest: string;
  /** The lines before it that are not blank or comments, nearest first. */
  above: string[];
  /** Everything up to the error. */
  before: string;
}

/** go-yaml's scanner names the line of the mistake, its parser the line before, and its decoder none. */
interface Problem {
  stage: 'scanner' | 'parser' | 'decoder';
  message: string;
}

const scanner = (message: string): Problem => ({ stage: 'scanner', message });
const parser = (message: string): Problem => ({ stage: 'parser', message });
const decoder = (message: string): Problem => ({ stage: 'decoder', message });

const NO_TOKEN = scanner('found character that cannot start any token');
const NO_NODE = parser('did not find expected node content');
const NO_COLON = scanner("could not find expected ':'");
const NO_NAME = scanner('did not find expected alphabetic or numeric character');

const BY_REASON: [fragment: string, problem: Problem][] = [
  ['quoted scalar', scanner('found unexpected end of stream')],
  ['multiline key', NO_COLON],
  ['expected the node content', NO_NODE],
  ['must contain at least one character', NO_NAME],
  ['unknown escape', scanner('found unknown escape character')],
  ['hexadecimal', scanner('did not find expected hexdecimal number')],
  ['a line break is expected', scanner('did not find expected comment or line break')],
  ['non-printable', decoder('control characters are not allowed')],
  ['valid JSON character', decoder('control characters are not allowed')],
  ['null byte', decoder('control characters are not allowed')],
  [TOO_MANY_ALIASES, decoder(TOO_MANY_ALIASES)],
  [BAD_MERGE, decoder(BAD_MERGE)],
];

const indentOf = (line: string): number => line.search(/[^ ]|$/);
const isItem = (line: string): boolean => /^ *-(?: |$)/.test(line);

function tabProblem({ above: [previous = ''] }: Site): Problem {
  if (/[:-] +[|>][-+\d]*$/.test(previous))
    return scanner('found a tab character where an indentation space is expected');
  return /[:"'\]}]$|^$/.test(previous) ? NO_TOKEN : scanner('found a tab character that violates indentation');
}

function flowProblem({ before, rest, line }: Site): Problem {
  if (line.trimStart().startsWith('{{-') || /^(?:- |[\]}])/.test(rest))
    return indentOf(line) === 0 ? NO_COLON : NO_NODE;
  const open: string[] = [];
  for (const [token] of before.matchAll(/"[^"\n]*"|'[^'\n]*'|[[\]{}]/g)) {
    if (token === '[' || token === '{') open.push(token);
    else if (token.length === 1) open.pop();
  }
  if (rest === '' && /[,[{:]$/.test(before.trimEnd())) return NO_NODE;
  return parser(`did not find expected ',' or '${open.at(-1) === '[' ? ']' : '}'}'`);
}

function blockProblem({ reason, line, rest, above }: Site): Problem {
  const startsLine = rest === line.trimStart();
  if (/^[@`%]/.test(rest)) return NO_TOKEN;
  if (/^:(?: |$)/.test(rest)) return scanner('mapping values are not allowed in this context');
  if (!startsLine && isItem(rest)) return scanner('block sequence entries are not allowed in this context');
  if (!startsLine && rest.startsWith('? ')) return scanner('mapping keys are not allowed in this context');
  if (/^[\]},]/.test(rest) && line.slice(0, -rest.length).trimEnd().endsWith(':')) return NO_NODE;

  const sibling = above.find((other) => indentOf(other) <= indentOf(line)) ?? '';
  const endsSequence = startsLine && isItem(sibling) && !isItem(line) && indentOf(sibling) === indentOf(line);
  if (endsSequence) return parser("did not find expected '-' indicator");
  // A sequence that stands level with its key has no end of its own, so the mapping around it is the one to complain.
  const owner = above.find((other) => indentOf(other) <= indentOf(sibling) && !isItem(other));
  const isIndented = owner === undefined || indentOf(owner) < indentOf(sibling);
  return parser(`did not find expected ${reason.includes('sequence entry') && isIndented ? "'-' indicator" : 'key'}`);
}

function problemAt(site: Site): Problem {
  const { reason, line } = site;
  if (/^ *\t/.test(line) && !reason.includes('flow collection')) return tabProblem(site);
  const known = BY_REASON.find(([fragment]) => reason.includes(fragment));
  if (known) return known[1];

  const alias = /^unidentified alias "(.*)"/.exec(reason)?.[1];
  if (alias !== undefined) return /^[\w-]+$/.test(alias) ? decoder(`unknown anchor '${alias}' referenced`) : NO_NAME;
  if (reason === MAPPING_AS_KEY) {
    const key = JSON.stringify(/\{\{([^{}]*)\}/.exec(line)?.[1].trim() ?? '');
    return decoder(`invalid map key: map[interface {}]interface {}{${key}:interface {}(nil)}`);
  }
  if (reason === TOO_DEEP) {
    const anchor = /\*([\w-]+)/.exec(line)?.[1];
    return anchor ? decoder(`anchor '${anchor}' value contains itself`) : scanner(reason);
  }
  const tag = /^cannot resolve a node with !<tag:yaml.org,2002:(\w+)>/.exec(reason)?.[1];
  if (tag) return decoder(`cannot decode !!str \`${line.split(`!!${tag}`).at(-1)?.trim() ?? ''}\` as a !!${tag}`);
  return reason.includes('flow collection') ? flowProblem(site) : blockProblem(site);
}

/** What follows `error converting YAML to JSON: `, such as `yaml: line 4: did not find expected key`. */
export function goYamlMessage({ reason, line: lineNumber, column = 1 }: YamlError, text: string): string {
  if (reason.startsWith('unsupported value')) return `json: ${reason}`;
  const lines = text.split(/\r?\n/, lineNumber);
  const line = lines.at(lineNumber - 1) ?? '';
  const earlier = lines.slice(0, lineNumber - 1).filter((other) => !/^\s*(?:#|$)/.test(other));
  const { stage, message } = problemAt({
    reason,
    line,
    rest: line.slice(column - 1),
    above: earlier.map((other) => other.trimEnd()).reverse(),
    before: [...earlier, line.slice(0, column - 1)].join('\n'),
  });
  if (stage === 'decoder' || lineNumber === 1) return `yaml: ${message}`;
  // A template action in a key's place is only found wanting on the next line.
  const shift = stage === 'parser' ? -1 : line.startsWith('{{-') ? 1 : 0;
  return `yaml: line ${lineNumber + shift}: ${message}`;
}
