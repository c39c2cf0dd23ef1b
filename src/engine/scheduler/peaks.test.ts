import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Layout } from './cache/layout.ts';
import { NodeInfo } from './cache/node-info.ts';
import { OwnScores, REFUSED } from './own-scores.ts';
import { Peaks } from './peaks.ts';
import { node } from './testing.ts';

const REFUSAL = { reasons: ['no'] };

/** Nodes whose totals are read from `scores`, by index. */
function landscape(scores: number[]) {
  const layout = new Layout(scores.map((_, i) => new NodeInfo(node(`a-${1000 + i}`).obj())));
  const tests = [({ index }: NodeInfo) => (scores[index] === REFUSED ? REFUSAL : undefined)];
  const own = new OwnScores(layout, tests, [{ weight: 1, scoreOf: ({ index }) => scores[index] }], 0);
  return { layout, peaks: new Peaks(own) };
}

function sampleOf(scores: number[], start: number, wanted: number) {
  const round = scores.map((_, i) => (start + i) % scores.length);
  const feasible = round.filter((index) => scores[index] !== REFUSED).slice(0, wanted);
  const examined = feasible.length < wanted ? scores.length : round.indexOf(feasible[wanted - 1]) + 1;
  const top = Math.max(...feasible.map((index) => scores[index]));
  return { feasible: feasible.length, examined, best: feasible.filter((index) => scores[index] === top) };
}

test('blocks give the answer of a walk over the same sample, however the nodes change', () => {
  const score = fc.integer({ min: REFUSED, max: 3 });
  const turn = fc.record({ start: fc.nat(), wanted: fc.integer({ min: 1, max: 200 }), changed: fc.nat(), score });
  fc.assert(
    fc.property(fc.array(score, { minLength: 1, maxLength: 200, size: 'max' }), fc.array(turn), (given, turns) => {
      const scores = [...given];
      const { layout, peaks } = landscape(scores);
      for (const [luck, { start, wanted, changed, score }] of turns.entries()) {
        const { best, ...counts } = sampleOf(scores, start % scores.length, wanted);
        const found = peaks.best(start % scores.length, wanted, luck);

        if (best.length === 0) expect(found).toBeUndefined();
        else expect(found).toMatchObject({ ...counts, node: expect.toBeOneOf(best.map((i) => layout.nodes[i].name)) });
        scores[changed % scores.length] = score;
        layout.touch(layout.nodes[changed % scores.length]);
      }
    }),
    { seed: 7, numRuns: 200 },
  );
});

test('each of the best nodes wins as often as the others, whether it has a block to itself or not', () => {
  const best = [3, 4, 5, 40, 149];
  const { peaks } = landscape(Array.from({ length: 150 }, (_, i) => (best.includes(i) ? 2 : 1)));
  const wins = new Map<string | undefined, number>();

  for (let luck = 0; luck < 5000; luck++) {
    const winner = peaks.best(luck % 150, 150, luck)?.node;
    wins.set(winner, (wins.get(winner) ?? 0) + 1);
  }

  expect([...wins.keys()].sort()).toEqual(best.map((i) => `a-${1000 + i}`));
  for (const count of wins.values()) expect(Math.abs(count - 1000)).toBeLessThan(120);
});
