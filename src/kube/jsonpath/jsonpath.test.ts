import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JsonPathError, parseField, parseJsonPath, printJsonPath } from './index.ts';

const list = {
  kind: 'List',
  items: [
    { name: 'a', size: 1, labels: { 'example.com/tier': 'front' }, ready: true, seen: null },
    { name: 'b', size: 2, ready: false },
    { name: 'c)', size: 3 },
  ],
};
const print = (template: string, strict = false) => printJsonPath(parseJsonPath(template), list, strict);

test.each([
  ['kind: {.kind}!', 'kind: List!'],
  ['{$.items[0].name}', 'a'],
  ['{.items[*].size}', '1 2 3'],
  ['{.items[-1].size}', '3'],
  ['{.items[1:].size}', '2 3'],
  ['{.items[::2].size}', '1 3'],
  ['{.items[2,0].size}', '3 1'],
  ["{.items[0]['name','size']}", 'a 1'],
  ['{..size}', '1 2 3'],
  ['{.items[0].labels.*}', 'front'],
  ['{.items[0].labels.example\\.com/tier}', 'front'],
  ['{.items[0].labels} {.items[0].seen}', '{"example.com/tier":"front"} null'],
  ['{.items[?(@.size>=2)].name}', 'b c)'],
  ['{.items[?(@.name=="c)")].size}', '3'],
  ['{.items[?(@.ready==true)].name}', 'a'],
  ['{.items[?(@.labels)].name}', 'a'],
  ['{range .items[:2]}{.name}={.size}{"\\n"}{end}.', 'a=1\nb=2\n.'],
  ['{.nothing.deeper}{.constructor}', ''],
])('%s prints %j', (template, text) => {
  expect(print(template)).toBe(text);
});

test.each([
  ['{.kind', 'unclosed action'],
  ['{.items[0}', 'unterminated array'],
  ['{.items[x]}', 'invalid array index x'],
  ['{.items[3]}', 'array index out of bounds: index 3, length 3'],
  ['{.kind[0]}', 'string is not array or slice'],
  ['{.items[?(@.size=="1")]}', 'incompatible types for comparison'],
  ['{end}', 'not in range, nothing to end'],
  ['{.nothing}', 'nothing is not found'],
  ['{range .items}'.repeat(100), 'nested too deeply'],
])('%s is refused', (template, message) => {
  expect(() => print(template, true)).toThrow(message);
});

test.each(['kind', '.kind', '{kind}', '{.kind}'])('a column may write its path as %s', (path) => {
  expect(parseField(path)(list)).toEqual(['List']);
});

test('any text prints, or is refused with a JsonPathError', () => {
  const pieces = [...'{ } . .. [ ] ?( ) @ * : , \' " \\ == < - 0 7 items size range end'.split(' '), ' ', '\n'];
  const outcomeOf = (parts: string[]) => {
    try {
      return typeof print(`{${parts.join('')}}`);
    } catch (error) {
      return error instanceof JsonPathError ? 'string' : error;
    }
  };
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 12 }), (parts) => {
      expect(outcomeOf(parts)).toBe('string');
    }),
    { seed: 4, numRuns: 3000 },
  );
});

test.each([
  ['{....a}', 'invalid multiple recursive descent'],
  [`{${'[0,0]'.repeat(40)}}`, 'finds too many values'],
  [`{${'..[*]'.repeat(20)}}`, 'finds too many values'],
  ['{range [0,0]}'.repeat(40), 'finds too many values'],
])('a path whose results multiply is stopped (%#)', (template, message) => {
  const nested: unknown = JSON.parse('['.repeat(60) + ']'.repeat(60));

  expect(() => printJsonPath(parseJsonPath(template), nested)).toThrow(message);
});
