import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

function check(files: Record<string, string>) {
  const cwd = mkdtempSync(join(tmpdir(), 'import-order-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  const program = resolve('node_modules/dependency-cruiser/bin/dependency-cruise.mjs');
  return spawnSync(process.execPath, [program, 'src', '--config', resolve('.dependency-cruiser.js')], {
    cwd,
    encoding: 'utf8',
  });
}

test('the check fails on an import from a later folder, and on that one alone', () => {
  const { status, stdout } = check({
    'src/kube/early.ts': "import type { Late } from '../engine/late.ts';\nexport type Early = Late;",
    'src/engine/late.ts': 'export type Late = string;',
    'src/app/last.ts': "export type { Late } from '../engine/late.ts';",
  });

  expect(stdout).toContain('import-order: src/kube/early.ts → src/engine/late.ts');
  expect(status).toBe(1);
});
