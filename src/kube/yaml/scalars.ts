// What an unquoted scalar means to go-yaml, the library under kubectl and Helm. It is neither YAML 1.1 nor 1.2.

function spellings<T>(value: T, words: string): [string, T][] {
  return words.split(' ').map((word) => [word, value]);
}

const WORDS = new Map<string, boolean | number | null>([
  ...spellings(true, 'y Y yes Yes YES true True TRUE on On ON'),
  ...spellings(false, 'n N no No NO false False FALSE off Off OFF'),
  ...spellings(null, ' ~ null Null NULL'),
  ...spellings(NaN, '.nan .NaN .NAN'),
  ...spellings(Infinity, '.inf .Inf .INF +.inf +.Inf +.INF'),
  ...spellings(-Infinity, '-.inf -.Inf -.INF'),
]);
const LONGEST_WORD = 5;

const STARTS_LIKE_A_NUMBER = /^[-+.\d]/;
const INTEGER_WITH_BASE = /^([-+]?)(?:(0x[\da-f]+|0o[0-7]+|0b[01]+)|0([0-7]+))$/i;
const DECIMAL = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;

function numberOf(text: string): number | undefined {
  const digits = text.startsWith('.') ? text : text.replaceAll('_', '');
  const based = INTEGER_WITH_BASE.exec(digits);
  if (based) {
    const size = Number(based[2] ?? `0o${based[3]}`);
    if (size <= 2 ** 64) return based[1] === '-' ? 0 - size : size;
  }
  const value = DECIMAL.test(digits) ? Number(digits) : NaN;
  return Number.isFinite(value) ? value + 0 : undefined;
}

export function resolvePlainScalar(text: string): string | number | boolean | null {
  const word = text.length <= LONGEST_WORD ? WORDS.get(text) : undefined;
  if (word !== undefined) return word;
  return STARTS_LIKE_A_NUMBER.test(text) ? (numberOf(text) ?? text) : text;
}

const SEXAGESIMAL = /^[-+]?\d[\d_]*(?::[0-5]?\d)+(?:\.[\d_]*)?$/;
const CLOCK = String.raw`(?:[01]?\d|2[0-3]):[0-5]?\d:[0-5]?\d(?:[.,]\d+)?`;
const TIMESTAMP = new RegExp(String.raw`^(\d{4})-(\d\d?)-(\d\d?)(?:[Tt]${CLOCK}(?:Z|[-+]\d\d:\d\d)| +${CLOCK})?$`);

function isTimestamp(text: string): boolean {
  const match = TIMESTAMP.exec(text);
  if (!match) return false;
  const [year, month, day] = match.slice(1).map(Number);
  return new Date(Date.UTC(year, month - 1, day)).getUTCMonth() === month - 1;
}

/** Whether some YAML reader would take this text, unquoted, for something other than a string. */
export function looksLikeAnotherType(text: string): boolean {
  return resolvePlainScalar(text) !== text || SEXAGESIMAL.test(text) || isTimestamp(text);
}
