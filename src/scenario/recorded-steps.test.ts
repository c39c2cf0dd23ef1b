import { expect, test } from 'vitest';
import { makeNode } from '../builders/index.ts';
import { ZONE_LABEL } from '../kube/well-known.ts';
import { stepsOf } from './recorded-steps.ts';

const nodes = ['a1', 'a2', 'b1', 'b2'].map((name) => makeNode().name(name).label(ZONE_LABEL, name[0]).obj());
const record = (lines: string[], pauseMs = 370) =>
  stepsOf(
    lines.map((command) => ({ command: { command }, pauseMs })),
    nodes,
  );
const scale = (count: number, name = 'web') => `kubectl scale deployment ${name} --replicas=${count}`;

test.each([
  [scale(9), 'Scale web to 9'],
  ['k scale sts/db -n shop --replicas 2', 'Scale db to 2'],
  ['kubectl drain a1 --ignore-daemonsets --force', 'Drain a1'],
  ['kubectl cordon a1 b1', 'Cordon a1, b1'],
  ['kubectl annotate node b1 b2 kubarium/power=off --overwrite', 'Power off zone b'],
  ['kubectl annotate node b1 kubarium/power-', 'Power on b1'],
  ['kubectl drain -l disk=ssd', 'Drain -l disk=ssd'],
  ["kubectl apply -f - <<'EOF'\n{}\nEOF", 'Apply manifests'],
])('%s is called %s', (line, title) => {
  expect(record([line])[0].title).toBe(title);
});

test.each([
  { rule: 'presses of + are one command', lines: [scale(7), scale(8), scale(9)], kept: [scale(9)] },
  { rule: 'up and down again stay apart', lines: [scale(7), scale(8), scale(7)] },
  { rule: 'a jump stays', lines: [scale(0), scale(6)] },
  { rule: 'two workloads stay apart', lines: [scale(7), scale(8, 'db')] },
  { rule: 'quick commands need no sleep between them', lines: ['kubectl cordon a1', scale(8)] },
])('$rule', ({ lines, kept = lines }) => {
  expect(record(lines).map(({ run }) => run)).toEqual([kept]);
});

test.each([
  [3000, undefined],
  [20_400, '21s'],
  [369_000, '7m'],
])('a pause of %i ms ends a step, with a wait of %s', (pauseMs, wait) => {
  expect(record([scale(7), scale(8)], pauseMs).map((step) => step.wait)).toEqual([wait, wait]);
});
