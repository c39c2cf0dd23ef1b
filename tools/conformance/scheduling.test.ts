import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import { recordedSchedulingFiles } from './recorded.ts';
import { readCases } from './scheduling/cases.ts';
import { checkCase } from './scheduling/check.ts';

describe.each(recordedSchedulingFiles().map((file) => [basename(file), readCases(file)]))('%s', (_name, cases) => {
  test.each([...new Set(cases.map(({ family }) => family))])('%s probes get the real answers', (family) => {
    const misses = cases.filter((found) => found.family === family).flatMap(checkCase);

    expect(misses).toEqual([]);
  });
});
