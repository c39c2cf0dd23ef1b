import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, test } from 'vitest';
import type { KubeObject } from '../kube/types.ts';
import { kubarium } from './kubarium.ts';
// Loaded up front, so that no test's time goes on it.
import './check.ts';
import './run.ts';

const DUMP = fileURLToPath(new URL('../insight/import/fixtures/nodes-and-all.yaml', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'kubarium-'));
afterAll(() => rmSync(folder, { recursive: true }));

const deployment = (replicas: number | string, cpu = '100m'): string => `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: ${replicas}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: nginx, resources: {requests: {cpu: ${cpu}}}}]}
`;

const FILES = {
  'web.yaml': deployment(3),
  'single.yaml': deployment(1),
  'huge.yaml': deployment(2, '100'),
  'node.yaml':
    '{apiVersion: v1, kind: Node, metadata: {name: only}, status: {capacity: {cpu: "4", memory: 8Gi, pods: "110"}}}',
  'tabs.yaml': 'apiVersion: v1\nkind: Pod\nmetadata:\n\tname: a\n',
  'typo.yaml': deployment(1).replace('replicas', 'replica'),
  'empty.yaml': '# nothing\n',
  'many/inner/web.yaml.gz': gzipSync(deployment(4)),
  'many/README.md': '# Not a manifest',
  'chart/Chart.yaml': 'apiVersion: v2\nname: chart\nversion: 1.0.0\n',
  'chart/templates/web.yaml': deployment('{{ required "set a count" .Values.count }}'),
  'five.yaml': 'count: 5',
  'base/kustomization.yaml': 'resources: [web.yaml]\nconfigMapGenerator: [{name: settings, files: [key=notes.txt]}]',
  'base/web.yaml': deployment(1),
  'base/notes.txt': 'hello',
  'overlay/kustomization.yaml': 'resources: [../base]\nreplicas: [{name: web, count: 7}]',
  'source.yaml':
    '{apiVersion: kubarium/v1, kind: TemplateSource, metadata: {name: a}, spec: {image: "a:1", files: {a: b}}}',
  'faulty-scenario.yaml': 'apiVersion: kubarium/v1\nkind: Scenario\ntitle: [1]\n',
};
for (const [name, content] of Object.entries(FILES)) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), content);
}

/** A word that starts with `@` is one of the files above. */
async function cli(line: string | string[], stdin = '') {
  const argv =
    typeof line === 'string'
      ? line.split(' ').map((word) => (word.startsWith('@') ? join(folder, word.slice(1)) : word))
      : line;
  const printed = { stdout: '', stderr: '' };
  const exitCode = await kubarium(argv, {
    out: async (text) => void (printed.stdout += text),
    err: async (text) => void (printed.stderr += text),
    readInput: async () => new TextEncoder().encode(stdin),
    status: () => undefined,
  });
  return { exitCode, ...printed };
}

test.each([
  ['--help', 0, /Usage: kubarium COMMAND[^]*check/],
  ['--version', 0, /^\d+\.\d+\.\d+/],
  ['run --help', 0, /Usage: kubarium run/],
  ['run @web.yaml', 0, /3 pods placed on 6 nodes\./],
  ['run @web.yaml @node.yaml', 0, /3 pods placed on 1 node\./],
  ['run @web.yaml @single.yaml', 0, /1 pod placed/],
  ['run @web.yaml -n shop', 0, /^shop +web-/m],
  ['run @many', 0, /4 pods placed/],
  ['run @chart --set count=2', 0, /2 pods placed/],
  ['run @chart -f @five.yaml', 0, /5 pods placed/],
  ['run @overlay', 0, /7 pods placed/],
  ['run @source.yaml', 0, /0 pods placed/],
  ['run @huge.yaml', 1, /6 Insufficient cpu[^]*No node has enough CPU[^]*2 Pending/],
  ['run @typo.yaml', 1, /typo\.yaml: line 1\n.*unknown field "spec\.replica"/],
  ['check @web.yaml --only node,rollout', 0, /Deployment web +3\/3 +2\/3 back in[^]*Nothing breaks, in 7 trials/],
  ['check @single.yaml --only zone', 1, /! 0\/1 down for[^]*1 of 1 workload would break/],
  [
    'check @single.yaml @node.yaml --only zone --headroom web --luck web --seeds 3',
    0,
    /room for 39 more[^]*3 of 3[^]*no node has the label/,
  ],
])('kubarium %s exits with %i', async (line, exitCode, stdout) => {
  expect(await cli(line)).toEqual({ exitCode, stdout: expect.stringMatching(stdout), stderr: '' });
});

test.each([
  ['fly', /unknown command "fly"/],
  ['run', /name at least one file/],
  ['run --fast @web.yaml', /Unknown option '--fast'/],
  ['run @web.yaml -o xml', /--output takes text or json/],
  ['run @web.yaml --seed x', /--seed takes a whole number/],
  ['run @web.yaml --set a=b', /are for charts/],
  ['run @none.yaml', /none\.yaml: no such file or directory/],
  ['run @web.yaml @tabs.yaml -o json', /tabs\.yaml: line 4: .*tab/],
  ['run @empty.yaml', /empty\.yaml: there is no Kubernetes object/],
  ['run @chart', /web\.yaml:5.*set a count/],
  ['run @faulty-scenario.yaml', /faulty-scenario\.yaml: line \d+: [^]*title/],
  ['check @tabs.yaml', /tabs\.yaml: line 4/],
  ['check @web.yaml --headroom db', /no workload with replicas called "db", only web/],
])('kubarium %s says what is wrong, and prints nothing else', async (line, stderr) => {
  expect(await cli(line)).toEqual({ exitCode: 2, stdout: '', stderr: expect.stringMatching(stderr) });
});

describe('run -o json', () => {
  const itemsOf = (stdout: string): KubeObject[] => JSON.parse(stdout).items;
  const podNames = (stdout: string): string[] =>
    itemsOf(stdout).flatMap(({ kind, metadata }) => (kind === 'Pod' ? `${metadata.name} ${metadata.uid}` : []));

  test('prints only a List, which can be read back', async () => {
    const first = await cli('run - -o json', deployment(2, '100'));
    expect(first).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('Insufficient cpu') });
    expect(itemsOf(first.stdout).filter(({ apiVersion }) => apiVersion.startsWith('kubarium/'))).toEqual([]);
    expect(podNames((await cli('run - -o json', first.stdout)).stdout)).toEqual(podNames(first.stdout));
  });

  test('depends on the seed, and on nothing else', async () => {
    const [one, again, other] = await Promise.all(
      [1, 1, 2].map(async (seed) => (await cli(`run @web.yaml -o json --seed ${seed}`)).stdout),
    );
    expect(again).toBe(one);
    expect(podNames(other)).not.toEqual(podNames(one));
  });
});

test('a dump is restored and reported on, and manifests go on top', async () => {
  const { exitCode, stdout } = await cli(['run', DUMP, '-'], deployment(2));
  expect([exitCode, stdout]).toEqual([
    0,
    expect.stringMatching(
      /Missing from the dump[^]*nothing will replace\n {2}shop\/debug[^]*10 pods placed on 3 nodes/,
    ),
  ]);
});

test('a scenario is played, and what follows is applied to its outcome', async () => {
  const scenario = `apiVersion: kubarium/v1
kind: Scenario
title: Two steps
steps:
  - {title: One, run: [kubectl create deployment api --image=nginx]}
  - {title: Two, run: [kubectl scale deployment api --replicas=2]}
`;
  expect(await cli('run - @web.yaml', scenario)).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('5 pods placed'),
  });
});

test.each([
  ['any', 1],
  ['outage', 0],
])('check --fail-on %s exits with %i where a workload only stays short', async (level, exitCode) => {
  const outcome = await cli(`check - --only zone -o json --fail-on ${level}`, deployment(6, '3'));
  expect(outcome.exitCode).toBe(exitCode);
  expect(JSON.parse(outcome.stdout).trials[0]).toMatchObject({
    title: 'Lose zone a',
    outcomes: [{ verdict: 'short', fewest: 4 }],
  });
});
