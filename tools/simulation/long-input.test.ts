// Each parser gets long runs of the characters that mean most to it, through the command that feeds it.
import { beforeAll, expect, test } from 'vitest';
import { node, pod } from '../../src/engine/controllers/testing.ts';
import { createCluster } from '../../src/index.ts';
import { CRASH } from './simulate.ts';

const LENGTH = 10_000;
const UNITS = [
  '1',
  '(',
  '[',
  '{',
  '..',
  '!',
  'a.',
  '\\',
  '"',
  '1-',
  'a=b,',
  '.*',
  '{range .}',
  '{{if 1}}',
  '[?(@',
  '- ',
];

const COMMANDS: Record<string, (text: string) => string[]> = {
  'label selector': (text) => ['get', 'pods', '-l', text],
  'field selector': (text) => ['get', 'pods', '--field-selector', text],
  JSONPath: (text) => ['get', 'pods', '-o', `jsonpath={${text}}`],
  'Go template': (text) => ['get', 'pods', '-o', `go-template={{${text}}}`],
  schedule: (text) => ['create', 'cronjob', 'often', '--image=app', `--schedule=${text} * * * *`],
  duration: (text) => ['wait', 'pod/web', '--for=delete', `--timeout=${text}s`],
  quantity: (text) => ['create', 'quota', 'all', `--hard=cpu=${text}`],
  patch: (text) => ['patch', 'pod/web', '-p', text],
  URL: (text) => ['get', '--raw', `/api/v1/pods?labelSelector=%${text}`],
};

const cluster = createCluster({ strict: true });
beforeAll(() => cluster.load([node('a1'), pod('web')]));

test.each(Object.keys(COMMANDS))('a very long %s gets a result or a clear error', async (parser) => {
  for (const unit of UNITS) {
    const { stderr } = await cluster.fork().kubectl(COMMANDS[parser](unit.repeat(LENGTH / unit.length)));

    expect(CRASH.exec(stderr)?.[0], `repeating ${unit}`).toBeUndefined();
  }
});
