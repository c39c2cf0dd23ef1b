import { fn, type Functions } from '../../gotemplate/signature.ts';
import { Integer, Struct, type Value } from '../../gotemplate/value.ts';
import { compareVersions, formatVersion, parseVersion, satisfies, type Version } from '../semver.ts';

function expectVersion(text: string): Version {
  const version = parseVersion(text);
  if (!version) throw new Error(`invalid semantic version: "${text}"`);
  return version;
}

/** One that was computed has no `original`. */
function versionObject(version: Version, original?: string): Struct {
  const text = formatVersion(version);
  const [major, minor, patch] = version.numbers;
  const constant = (value: Value) => fn([], () => value);
  const number = (value: number) => constant(new Integer(BigInt(value), 'uint64'));
  const compared = (answer: (order: number) => Value) =>
    fn(['any'], (other) => {
      const otherText = other instanceof Struct && other.type === '*semver.Version' ? other.traits.text : undefined;
      if (otherText === undefined) throw new Error('wrong type for value; expected *semver.Version');
      return answer(compareVersions(version, expectVersion(otherText)));
    });
  const next = (...numbers: number[]) => fn([], () => versionObject({ numbers, prerelease: '', metadata: '' }));
  const methods: Functions = {
    Major: number(major),
    Minor: number(minor),
    Patch: number(patch),
    Prerelease: constant(version.prerelease),
    Metadata: constant(version.metadata),
    ...(original === undefined ? {} : { Original: constant(original) }),
    String: constant(text),
    Compare: compared(BigInt),
    Equal: compared((order) => order === 0),
    LessThan: compared((order) => order < 0),
    LessThanEqual: compared((order) => order <= 0),
    GreaterThan: compared((order) => order > 0),
    GreaterThanEqual: compared((order) => order >= 0),
    IncMajor: next(major + 1, 0, 0),
    IncMinor: next(major, minor + 1, 0),
    IncPatch: next(major, minor, version.prerelease === '' ? patch + 1 : patch),
  };
  return new Struct('*semver.Version', {}, { text, json: text, methods });
}

export const VERSIONS: Functions = {
  semver: fn(['string'], (text) => versionObject(expectVersion(text), text)),
  semverCompare: fn(['string', 'string'], (range, text) => {
    const answer = satisfies(expectVersion(text), range);
    if (answer === undefined) throw new Error(`improper constraint: ${range}`);
    return answer;
  }),
};
