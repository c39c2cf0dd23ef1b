// How go-yaml spells one string or number.
import { looksLikeAnotherType } from './scalars.ts';

/** A string is folded at the first space past this column. */
const WIDTH = 80;

/** Where a value starts, and how far its further lines are indented. Keys have none: they stay on one line. */
export interface Place {
  column: number;
  indent: number;
}

const NEEDS_ESCAPE = /[^\n -~\u00a0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
const ESCAPED = new RegExp(`["\\\\\\n]|${NEEDS_ESCAPE.source}`, 'gu');
const HAS_INDICATOR = /^(?:[ #,[\]{}&*!|>'"%@`]|[-?](?: |$)|---|\.\.\.)|:(?: |$)| #| $/;
const SHORT_ESCAPES = new Map(
  Object.entries({
    '\0': '0', '\x07': 'a', '\b': 'b', '\t': 't', '\n': 'n', '\v': 'v', '\f': 'f', '\r': 'r', '\x1b': 'e',
    '"': '"', '\\': '\\', '\x85': 'N', '\u2028': 'L', '\u2029': 'P',
  }),
); // prettier-ignore

function escape(char: string): string {
  const short = SHORT_ESCAPES.get(char);
  if (short) return `\\${short}`;
  const hex = (char.codePointAt(0) ?? 0).toString(16).toUpperCase();
  if (hex.length <= 2) return `\\x${hex.padStart(2, '0')}`;
  return hex.length <= 4 ? `\\u${hex.padStart(4, '0')}` : `\\U${hex.padStart(8, '0')}`;
}

/** Only double quotes can break within a run of spaces, by escaping the space that then starts the line. */
function quoteAndFold(body: string, quote: '' | "'" | '"', place: Place | undefined): string {
  if (!place || place.column + body.length <= WIDTH) return quote + body + quote;
  let folded = quote;
  let copied = 0;
  let lineStart = -place.column - quote.length;
  for (const { index, 0: spaces } of body.matchAll(/ +/g)) {
    const isRun = spaces.length > 1;
    if (index - lineStart <= WIDTH || index === 0 || index === body.length - 1 || (isRun && quote !== '"')) continue;
    const opening = ' '.repeat(place.indent) + (isRun ? '\\' : '');
    folded += `${body.slice(copied, index)}\n${opening}`;
    copied = index + 1;
    lineStart = copied - opening.length;
  }
  return folded + body.slice(copied) + quote;
}

function blockLiteral(text: string, indent: number): string {
  const indentHint = /^[ \n]/.test(text) ? '2' : '';
  const endsInBreak = text.endsWith('\n');
  const chomping = !endsInBreak ? '-' : text === '\n' || text.endsWith('\n\n') ? '+' : '';
  const lines = (endsInBreak ? text.slice(0, -1) : text).split('\n');
  return [`|${indentHint}${chomping}`, ...lines.map((line) => line && ' '.repeat(indent) + line)].join('\n');
}

export function formatString(text: string, place?: Place): string {
  const multiline = text.includes('\n');
  if (NEEDS_ESCAPE.test(text) || (multiline ? / (?:\n|$)/.test(text) : looksLikeAnotherType(text))) {
    return quoteAndFold(text.replace(ESCAPED, escape), '"', place);
  }
  if (multiline) return blockLiteral(text, place?.indent ?? 0);
  return HAS_INDICATOR.test(text)
    ? quoteAndFold(text.replaceAll("'", "''"), "'", place)
    : quoteAndFold(text, '', place);
}

/** Values reach go-yaml by way of JSON, so a whole number that fits 64 bits is an integer and the rest print as `%g`. */
export function formatNumber(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? '.nan' : value > 0 ? '.inf' : '-.inf';
  if (Number.isInteger(value) && value > -(2 ** 63) && value < 2 ** 64) return String(value);
  const [digits, power] = value.toExponential().split('e');
  const exponent = Number(power);
  return exponent < -4 || exponent >= 6 ? `${digits}e${power[0]}${power.slice(1).padStart(2, '0')}` : String(value);
}
