import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseYaml, parseYamlDocuments } from './read.ts';
import { toYaml } from './write.ts';

test.each([
  ['[yes, No, on, y, ~]', [true, false, true, true, null]],
  ['[0644, 0o400, 0x1ff, 1_000, 1e3, 089, .5]', [420, 256, 511, 1000, 1000, 89, 0.5]],
  ['[2024-01-15, 12:30:45, 1.2.3, !!str 80, !other x]', ['2024-01-15', '12:30:45', '1.2.3', '80', 'x']],
  ['{on: a, 9000: b, c: 1, c: 2}', { true: 'a', 9000: 'b', c: 2 }],
  [
    '[&x {a: 1, b: 1}, {a: 2, <<: *x, b: 2}]',
    [
      { a: 1, b: 1 },
      { a: 1, b: 2 },
    ],
  ],
  ['<<: [{a: 1}, {a: 2, b: 2}]', { a: 1, b: 2 }],
  ['a: |\n  no last break', { a: 'no last break' }],
  ['a: 1\n---\nb: 2', { a: 1 }],
  ['# nothing', null],
])('reads %j', (text, value) => {
  expect(parseYaml(text)).toEqual(value);
});

test('an alias is a copy', () => {
  const [first, second] = parseYaml('[&x {a: 1}, *x]') as unknown[];

  expect(second).not.toBe(first);
});

test('documents know their first line, and do not share anchors', () => {
  expect(parseYamlDocuments('---\n# note\na: 1\n---\n---\nb: 2\n...\n')).toEqual([
    { value: { a: 1 }, line: 3 },
    { value: { b: 2 }, line: 6 },
  ]);
  expect(() => parseYamlDocuments('a: &x 1\n---\nb: *x')).toThrow('line 3: unidentified alias');
});

const long = 'word '.repeat(18).trim();

test.each([
  [{ b: [{ c: 1, d: [] }], a: {}, e: undefined }, 'a: {}\nb:\n- c: 1\n  d: []\n'],
  [{ a10: 1, a9: 1, B: 1, _: 1 }, '_: 1\nB: 1\na9: 1\na10: 1\n'],
  [
    ['yes', '0644', '', '2024-01-15', '12:30', 'a: b', '-', 'a\tb'],
    `- "yes"\n- "0644"\n- ""\n- "2024-01-15"\n- "12:30"\n- 'a: b'\n- '-'\n- "a\\tb"\n`,
  ],
  [['a\nb', ' a\n', 'a\n\n', 'a \nb'], '- |-\n  a\n  b\n- |2\n   a\n- |+\n  a\n\n- "a \\nb"\n'],
  [[1e6, 1234567.5, 0.00001, 1e21], '- 1000000\n- 1.2345675e+06\n- 1e-05\n- 1e+21\n'],
  [{ a: long }, `a: ${'word '.repeat(16).trim()}\n  word word\n`],
])('writes %j', (value, text) => {
  expect(toYaml(value)).toBe(text);
});

test('reads back what it writes', () => {
  const pieces = [
    'a',
    long,
    ' ',
    '\n',
    ': ',
    ' #',
    '-',
    "'",
    '"',
    '\\',
    '\t',
    'é',
    '😀',
    '0',
    '1',
    '.',
    'yes',
    '{',
    '---',
  ];
  const text = fc.array(fc.constantFrom(...pieces)).map((chosen) => chosen.join(''));
  const value = fc.dictionary(
    text,
    fc.oneof(text, fc.integer(), fc.array(fc.dictionary(text, text, { maxKeys: 2 }), { maxLength: 2 })),
  );

  fc.assert(
    fc.property(value, (data) => void expect(parseYaml(toYaml(data))).toEqual(data)),
    { seed: 1, numRuns: 200 },
  );
});
