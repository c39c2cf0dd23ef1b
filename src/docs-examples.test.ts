// Runs each example of the docs that imports the library. A comment after `console.log` is what it must print.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { format } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
// Loaded here, so that compiling the engine counts against no test's time.
import './index.ts';

const PAGES = ['library', 'builders', 'admission', 'scheduler', 'tidb', 'templating', 'tenancy'];
const ENTRY = JSON.stringify(join(import.meta.dirname, 'index.ts'));

const examples = PAGES.flatMap((page) => {
  const text = readFileSync(join(import.meta.dirname, `../docs/${page}.md`), 'utf8');
  const blocks = [...text.matchAll(/```ts\n(import [^]*?)```/g)];
  return blocks.map(([, code], i) => ({ page, number: i + 1, code }));
});

test('each page has an example', () => expect([...new Set(examples.map(({ page }) => page))]).toEqual(PAGES));

test.each(examples)('example $number of $page prints what it says', async ({ code }) => {
  const folder = mkdtempSync(join(tmpdir(), 'kubarium-'));
  const printed: string[] = [];
  const log = vi.spyOn(console, 'log').mockImplementation((...values) => void printed.push(format(...values).trim()));
  onTestFinished(() => {
    log.mockRestore();
    rmSync(folder, { recursive: true });
  });
  writeFileSync(join(folder, 'example.ts'), code.replace("'kubarium'", ENTRY));

  await import(join(folder, 'example.ts'));

  expect(printed).toEqual([...code.matchAll(/^console\.log.*; \/\/ (.*)/gm)].map(([, said]) => said));
});
