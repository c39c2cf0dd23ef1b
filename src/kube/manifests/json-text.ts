// Finds things in JSON text that `JSON.parse` does not tell: where a value ends, where a List's items lie, and why
// the text is not JSON.

export interface Span {
  start: number;
  end: number;
}

export interface JsonOutline {
  /** Just past the closing bracket, or `undefined` if the text ends first. */
  end?: number;
  depth: number;
  /** The mappings directly under the top-level key `items`. */
  items: Span[];
}

/** The offset of the quote that closes the string opening at `start`, or the text's length. */
function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let slashes = 0;
    while (text[at - slashes - 1] === '\\') slashes++;
    if (slashes % 2 === 0) return at;
  }
  return text.length;
}

/** Follows the brackets of the mapping that opens at `start`, without checking what lies between them. */
export function outlineJson(text: string, start: number): JsonOutline {
  const outline: JsonOutline = { depth: 0, items: [] };
  let depth = 0;
  let inItems = false;
  let itemStart = 0;
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (char === ' ') continue;
    if (char === '"') {
      if (depth === 1) inItems = text.startsWith('"items"', at);
      at = endOfString(text, at);
    } else if (char === '{' || char === '[') {
      if (++depth === 2) inItems &&= char === '[';
      if (depth === 3) itemStart = at;
      outline.depth = Math.max(outline.depth, depth);
    } else if (char === '}' || char === ']') {
      if (depth === 3 && inItems) outline.items.push({ start: itemStart, end: at + 1 });
      if (--depth === 0) return { ...outline, end: at + 1 };
    }
  }
  return outline;
}

export function skipSpace(text: string, offset: number): number {
  const space = /[ \t\r\n]*/y;
  space.lastIndex = offset;
  return space.test(text) ? space.lastIndex : offset;
}

/** Where JSON goes wrong, in the words of Go's `encoding/json`. */
export interface JsonFault {
  offset: number;
  message: string;
}

export const UNEXPECTED_END = 'unexpected EOF';

/** The offset past the string, number or literal at `start`, or the offset and context of its first wrong character. */
function scanScalar(text: string, start: number): { end: number; context?: string } {
  if (text[start] === '"') {
    for (let at = start + 1; ; at++) {
      if (text[at] === '"') return { end: at + 1 };
      if (text.charAt(at) < ' ') return { end: at, context: 'in string literal' };
      if (text[at] === '\\' && !/^(?:["\\/bfnrt]|u[\da-fA-F]{4})/.test(text.slice(++at, at + 5))) {
        return { end: at, context: 'in string escape code' };
      }
    }
  }
  const literal = ['true', 'false', 'null'].find((word) => word[0] === text[start]);
  if (literal) {
    const wrong = Array.from(literal).findIndex((char, index) => text[start + index] !== char);
    if (wrong === -1) return { end: start + literal.length };
    return { end: start + wrong, context: `in literal ${literal} (expecting '${literal[wrong]}')` };
  }
  const number = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?/y;
  number.lastIndex = start;
  if (number.test(text)) return { end: number.lastIndex };
  if (text[start] === '-') return { end: start + 1, context: 'in numeric literal' };
  return { end: start, context: 'looking for beginning of value' };
}

function faultAt(text: string, offset: number, context: string): JsonFault {
  if (offset >= text.length) return { offset: text.length, message: UNEXPECTED_END };
  const char = text[offset];
  const shown = char === '"' ? char : char === "'" ? "\\'" : JSON.stringify(char).slice(1, -1);
  return { offset, message: `invalid character '${shown}' ${context}` };
}

/** The first mistake in the value at `start`, if it has one. */
export function findJsonFault(text: string, start: number): JsonFault | undefined {
  const closers: string[] = [];
  let expected: 'value' | 'key' | 'colon' | 'comma' = 'value';
  let at = start;
  while (expected !== 'comma' || closers.length > 0) {
    at = skipSpace(text, at);
    const char = text.charAt(at);
    const inObject = closers.at(-1) === '}';
    if (expected === 'colon') {
      if (char !== ':') return faultAt(text, at, 'after object key');
      expected = 'value';
      at++;
    } else if (expected === 'comma') {
      if (char === ',') expected = inObject ? 'key' : 'value';
      else if (char !== closers.pop())
        return faultAt(text, at, `after ${inObject ? 'object key:value pair' : 'array element'}`);
      at++;
    } else if (expected === 'key' && char !== '"') {
      return faultAt(text, at, 'looking for beginning of object key string');
    } else if (char === '{' || char === '[') {
      closers.push(char === '{' ? '}' : ']');
      at = skipSpace(text, at + 1);
      expected = text[at] === closers.at(-1) ? 'comma' : char === '{' ? 'key' : 'value';
    } else {
      const { end, context } = scanScalar(text, at);
      if (context) return faultAt(text, end, context);
      expected = expected === 'key' ? 'colon' : 'comma';
      at = end;
    }
  }
  return undefined;
}
