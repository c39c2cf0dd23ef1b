import { expect, test } from 'vitest';
import recorded from './fixtures/kubectl-syntax-errors.json';
import { readKubectlInput } from './index.ts';

// The fixture holds what kubectl 1.34.3 printed after `error parsing STDIN: `.
test.each(recorded)('mistake %# gets the words of kubectl: $error', ({ input, error }) => {
  expect(readKubectlInput(input).error).toBe(error);
});

test('the documents before a mistake are kept', () => {
  expect(readKubectlInput('a: 1\n---\n# note\nb: 2\n---\nc: d: e').documents).toEqual([
    { value: { a: 1 }, line: 1 },
    { value: { b: 2 }, line: 4 },
  ]);
});
