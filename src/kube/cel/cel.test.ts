import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cel } from './index.ts';
import { FUNCTIONS } from './library/index.ts';
import { CelError } from './values.ts';

const variables = {
  object: { count: 3, ratio: 0.5, names: ['a', 'b'], labels: JSON.parse('{"__proto__": "text"}') as unknown },
  device: { attributes: cel.withDefault({ gpu: { driver: cel.semver('1.2.3'), memory: cel.quantity('80Gi') } }, {}) },
};
const run = (source: string): unknown => cel.compile(source).evaluate(variables);

test.each([
  ['object.count / 2', 1],
  ['object.ratio * 3.0', 1.5],
  ['-9223372036854775808 < 0', true],
  ['object.absent == 1 || true', true],
  ['[0, 1].exists(n, 1 / n == 1)', true],
  ['object.?absent.deeper.orValue(7)', 7],
  ["object.names.map(n, n != 'a', {n: 1u})", [{ b: 1 }]],
  ['cel.bind(n, object.count, n * n)', 9],
  ['has(object.constructor)', false],
  ["object.labels['__proto__']", 'text'],
  ["size('añ😀')", 3],
  ["device.attributes['gpu'].driver.isGreaterThan(semver('1.2.3-rc.1'))", true],
  ["device.attributes['gpu'].memory == quantity('81920Mi')", true],
  ["has(device.attributes['other'].model)", false],
])('%s', (source, expected) => {
  expect(run(source)).toEqual(expected);
});

test.each([
  ['object.names.length', "unsupported index type 'string' in list"],
  ['object.toString', 'no such key: toString'],
  ['object.count + object.ratio > 0', 'no such overload'],
  ['true &&\n  nope(1)', "ERROR: <input>:2:7: undeclared reference to 'nope'"],
  [`${'!'.repeat(100_000)}true`, 'ERROR: <input>:1:'],
  [
    `${"cel.bind(s, 'ab', "}${'cel.bind(s, s + s, '.repeat(40)}s${')'.repeat(41)} == '' || true`,
    'actual cost limit exceeded',
  ],
  [`cel.bind(l, [1], ${'cel.bind(l, [l, l], '.repeat(40)}l${')'.repeat(41)}`, 'actual cost limit exceeded'],
])('refusal %#', (source, message) => {
  expect(() => run(source)).toThrow(message);
});

const LEAVES = [
  '0',
  '-1',
  '9223372036854775807',
  '2u',
  '1.5',
  '1e300',
  "''",
  "'%s %.2f %x'",
  "'(a'",
  "'::1'",
  "'10.0.0.1/8'",
  "'1Gi'",
  "'1.2.3'",
  "'-9:30'",
  "b'\\xff'",
  'null',
  'true',
  '[]',
  '{}',
  'object',
  'object.names',
  'object.?x',
  "duration('1h')",
  'timestamp(0)',
  "quantity('1m')",
  "cidr('::/0')",
  "url('/a?b')",
];

const { expression } = fc.letrec<{ expression: string }>((tie) => {
  const operand = tie('expression').map((text) => `dyn(${text})`);
  const call = fc
    .tuple(fc.constantFrom(...FUNCTIONS), fc.nat(), fc.array(operand, { minLength: 4, maxLength: 4 }))
    .map(([[name, overloads], pick, operands]) => {
      const args = operands.slice(0, overloads[pick % overloads.length].parameters.length);
      if (/^[_@]/.test(name)) return args.join(` ${name.replace(/[_@]/g, '')} `);
      return name.startsWith('.')
        ? `${args[0]}${name}(${args.slice(1).join()})`
        : `${name.replace('_', '')}(${args.join()})`;
    });
  const form = fc
    .tuple(fc.constantFrom('A[B]', 'A.map(x, B)', 'A.all(k, v, B)', '{A: B}', '[A, B]', 'A || B'), operand, operand)
    .map(([text, a, b]) => text.replace(/[AB]/g, (slot) => (slot === 'A' ? a : b)));
  return { expression: fc.oneof({ maxDepth: 2 }, fc.constantFrom(...LEAVES), call, call, form) };
});

test('any expression, whole or cut short, gives a result or a CEL error', () => {
  const property = fc.property(expression, fc.nat(60), (source, cut) => {
    for (const text of [source, source.slice(0, cut)]) {
      let outcome: unknown;
      try {
        outcome = run(text);
      } catch (error) {
        if (!(
          error instanceof CelError ||
          (error instanceof SyntaxError && error.message.startsWith('ERROR: <input>'))
        ))
          throw error;
        outcome = error.message;
      }
      expect(outcome).toBeDefined();
    }
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
