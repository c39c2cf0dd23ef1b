import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseFieldSelector, parseLabelSelector, SelectorError, toLabelSelector } from './selector-text.ts';
import { formatSelector, matchesRequirement, matchesSelector } from './selectors.ts';

const labels = { app: 'web', size: '3', blank: '' };

test.each([
  ['', true],
  ['app=web,size==3', true],
  ['app!=web', false],
  ['other!=web', true],
  ['app in (api, web)', true],
  ['app notin (web)', false],
  ['app,!other', true],
  ['size>2,size<3', false],
  ['blank=', true],
  ['blank in ()', true],
])('%j matches: %s', (text, matches) => {
  expect(parseLabelSelector(text).every((requirement) => matchesRequirement(requirement, labels))).toBe(matches);
});

test.each([
  ['app in web', "found 'web' expected: '('"],
  ['app=web,', "expected: identifier after ','"],
  ['size>big', 'the value must be an integer'],
  ['-app', 'name part must consist of'],
])('%j is refused', (text, message) => {
  expect(() => parseLabelSelector(text)).toThrow(message);
});

test('a field selector takes escapes', () => {
  expect(parseFieldSelector('b!=x\\,y,a==1')).toEqual([
    { field: 'a', value: '1', negated: false },
    { field: 'b', value: 'x,y', negated: true },
  ]);
});

test('a printed selector reads back to one that matches the same labels', () => {
  const word = fc.constantFrom('a', 'b', 'c');
  const requirement = fc.oneof(
    fc.record({ key: word, operator: fc.constantFrom('In', 'NotIn'), values: fc.array(word, { minLength: 1 }) }),
    fc.record({ key: word, operator: fc.constantFrom('Exists', 'DoesNotExist') }),
  );
  const selector = fc.record({
    matchLabels: fc.dictionary(word, word),
    matchExpressions: fc.array(requirement, { maxLength: 2 }),
  });
  fc.assert(
    fc.property(selector, fc.dictionary(word, word), (given, some) => {
      expect(matchesSelector(toLabelSelector(formatSelector(given)), some)).toBe(matchesSelector(given, some));
    }),
    { seed: 4, numRuns: 500 },
  );
});

test.each([parseLabelSelector, parseFieldSelector])(
  'any text is read, or refused with a SelectorError (%#)',
  (parse) => {
    const pieces = [...'a 1 in notin = == != ! , ( ) < > \\ / __proto__'.split(' '), ' '];
    const isHandled = (parts: string[]) => {
      try {
        return Array.isArray(parse(parts.join('')));
      } catch (error) {
        return error instanceof SelectorError;
      }
    };
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 10 }), (parts) => {
        expect(isHandled(parts)).toBe(true);
      }),
      { seed: 4, numRuns: 2000 },
    );
  },
);
