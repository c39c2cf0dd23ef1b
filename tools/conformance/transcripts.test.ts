import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { createCluster } from '../../src/index.ts';
import { recordedTranscriptFiles } from './recorded.ts';
import { parseTranscript } from './transcripts/format.ts';
import { describeDifference, isUnexpected, playAll } from './transcripts/play.ts';

test.each(recordedTranscriptFiles().map((file) => [basename(file), file]))(
  '%s gets the real answers',
  async (name, file) => {
    const played = await playAll(parseTranscript(readFileSync(file, 'utf8')), createCluster({ seed: 1 }));

    expect(played).not.toHaveLength(0);
    expect(played.filter(isUnexpected).map((miss) => describeDifference(name, miss))).toEqual([]);
  },
);
