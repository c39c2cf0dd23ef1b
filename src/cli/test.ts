import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { testScenario } from '../index.ts';
import { decodeText, ManifestError } from '../kube/manifests/index.ts';
import { messageOf } from '../kube/text.ts';
import type { ScenarioReport } from '../scenario/check.ts';
import { ScenarioError } from '../scenario/format/error.ts';
import { isScenario } from '../scenario/format/recognise.ts';
import { asScenario } from '../scenario/from-manifests.ts';
import { EXIT, readArguments, UsageError } from './command.ts';
import { readBytes, statsOf, walk } from './files.ts';
import type { Terminal } from './terminal.ts';
import { findInMarkdown } from './test-fences.ts';
import { findTags } from './test-tags.ts';

export const help = `Plays scenarios with their solutions, and checks their goals, questions and commands.

Usage: kubarium test FILE... [OPTIONS]

A FILE is a scenario, a Markdown or HTML page with kubarium fences or tags, or a
folder to search for both. "-" is standard input.
Plain manifests pass if the cluster accepts them.

  -v, --verbose   Also list the steps and goals that passed

It exits 0 when all passed, 1 when a scenario failed, and 2 when one could not be
read or set up, or none was found.
`;

const MARKDOWN = /\.(md|mdx|markdown)$/i;
const PAGE = /\.(md|mdx|markdown|html?)$/i;
const DATA = /\.(ya?ml|json)$/i;

/** A scenario or manifests, and the number of lines before them in their file. */
interface Example {
  file: string;
  offset: number;
  text: string;
}

type Result = 'passed' | 'failed' | 'unreadable';

const readText = (file: string): string => decodeText(readBytes(file));

function examplesIn(file: string): Example[] {
  const text = readText(file);
  if (!PAGE.test(file)) return [{ file, offset: 0, text }];
  const embeds = MARKDOWN.test(file) ? findInMarkdown(text, file) : findTags(text);
  return embeds.flatMap(({ line, attributes: { scenario, src } }) => {
    if (!src) return scenario ? [{ file, offset: line, text: scenario }] : [];
    // Any other address has a meaning only on the built site.
    const beside = join(dirname(file), src);
    return DATA.test(src) && existsSync(beside) ? examplesIn(beside) : [];
  });
}

function filesAt(path: string): string[] {
  if (!statsOf(path).isDirectory()) return [path];
  const isVisible = (folder: string): boolean => !/(^|\/)\.[^/]+$/.test(folder);
  return [...walk(path, isVisible)].filter(
    (file) => PAGE.test(file) || (DATA.test(file) && isScenario(new TextDecoder().decode(readBytes(file)))),
  );
}

function describeSteps({ steps }: ScenarioReport, at: (line: number) => string, isVerbose: boolean): string[] {
  return steps.flatMap(({ title, passed, goals, problems }, i) => {
    if (passed && !isVerbose) return [];
    return [
      `  ${passed ? '✓' : '✗'} step ${i + 1}: ${title}`,
      ...problems.map(({ line, reason }) => `      ${at(line)}: ${reason.replaceAll('\n', '\n        ')}`),
      ...goals.flatMap(({ label, met, found, line }) => {
        if (met) return isVerbose ? [`      ✓ ${label}`] : [];
        return [`      ${at(line)}: the goal "${label}" is not met: found ${found}`];
      }),
    ];
  });
}

async function play({ file, offset, text }: Example, isVerbose: boolean): Promise<[Result, ...string[]]> {
  const name = offset > 0 ? `${file}:${offset}` : file;
  let linesAdded = 0;
  const at = (line: number): string => `${file}:${offset + Math.max(1, line - linesAdded)}`;
  try {
    const scenario = asScenario(text);
    linesAdded = scenario.linesAdded;
    const report = await testScenario(scenario.text);
    const heading = `${report.passed ? '✓' : '✗'} ${name}: ${report.title}`;
    return [report.passed ? 'passed' : 'failed', heading, ...describeSteps(report, at, isVerbose)];
  } catch (error) {
    const { line, reason } = error instanceof ManifestError ? error : { line: 1, reason: messageOf(error) };
    const problems = error instanceof ScenarioError ? error.problems : [{ line, reason }];
    const lines = problems.map((problem) => `      ${at(problem.line)}: ${problem.reason}`);
    return ['unreadable', `✗ ${name}: could not be set up`, ...lines];
  }
}

export async function run(argv: string[], terminal: Terminal): Promise<number> {
  const { values, positionals } = readArguments(argv, { verbose: { type: 'boolean', short: 'v' } });
  if (positionals.length === 0) throw new UsageError('name a scenario, a page or a folder');
  // A file may be reached twice: in its folder, and by a fence that names it.
  const examples = new Map<string, Example>();
  for (const path of positionals) {
    const found =
      path === '-'
        ? [{ file: 'stdin', offset: 0, text: decodeText(await terminal.readInput()) }]
        : filesAt(path).flatMap(examplesIn);
    for (const example of found) examples.set(`${resolve(example.file)}:${example.offset}`, example);
  }
  if (examples.size === 0) throw new Error(`there is no scenario in ${positionals.join(', ')}`);

  const counts: Record<Result, number> = { passed: 0, failed: 0, unreadable: 0 };
  for (const example of examples.values()) {
    const [result, ...lines] = await play(example, values.verbose ?? false);
    counts[result]++;
    await terminal.out(`${lines.join('\n')}\n`);
  }
  const { passed, failed, unreadable } = counts;
  await terminal.out(
    `\n${passed} passed, ${failed} failed${unreadable ? `, ${unreadable} could not be set up` : ''}\n`,
  );
  if (unreadable > 0) return EXIT.badInput;
  return failed > 0 ? EXIT.trouble : EXIT.fine;
}
