// Cutting a lesson's Markdown into its title, its introduction and a section for each step.
import { type Block, type Fence, isBlank, plainText } from './blocks.ts';
import { isInText, type Role, roleOf } from './roles.ts';

export interface Section {
  title?: string;
  line: number;
  blocks: Block[];
}

const SUMMARY = /^\s*<details[^>]*>\s*<summary>(.*?)<\/summary>/i;
const EMPTY_DETAILS = /^\s*<details[^>]*>\s*<summary>[^\n]*?<\/summary>\s*<\/details>\s*$/i;
const FOLDED_ROLES: [RegExp, Role][] = [
  [/^hint\b/i, 'hint'],
  [/^debrief\b/i, 'debrief'],
  [/^speaker notes\b/i, 'notes'],
];

/** For each block that opens a `<details>`, the index of the block that closes it. */
function endsOfDetails(blocks: readonly Block[]): Map<number, number> {
  const ends = new Map<number, number>();
  const open: number[] = [];
  for (const [at, { type, raw }] of blocks.entries()) {
    for (const tag of type === 'prose' ? (raw.match(/<\/?details\b/gi) ?? []) : []) {
      if (tag.includes('/')) ends.set(open.pop() ?? -1, at);
      else open.push(at);
    }
  }
  return ends;
}

/** Where it holds only such blocks as the solution, nothing of the `<details>` is left in the text. */
function withinDetails(group: readonly Block[]): Block[] {
  const text = group.filter(isInText).map(({ raw }) => raw);
  const type = EMPTY_DETAILS.test(text.join('\n')) ? 'comment' : 'prose';
  return group.map((block) => (block.type === 'heading' || block.type === 'prose' ? { ...block, type } : block));
}

/** `<details>` with a summary such as "Hint" stands for the fence of that name. A heading in any `<details>` is text. */
function readDetails(blocks: readonly Block[]): Block[] {
  const ends = endsOfDetails(blocks);
  const read: Block[] = [];
  for (let at = 0; at < blocks.length;) {
    const group = blocks.slice(at, (/^\s*<details\b/i.test(blocks[at].raw) ? (ends.get(at) ?? at) : at) + 1);
    at += group.length;
    const raw = group.map((block) => block.raw).join('\n');
    const [opening = '', summary = ''] = SUMMARY.exec(raw) ?? [];
    const [, info] = FOLDED_ROLES.find(([name]) => name.test(plainText(summary))) ?? [];
    const body = raw.slice(opening.length).replace(/<\/details>\s*$/i, '');
    if (info) read.push({ type: 'fence', line: group[0].line, raw, info, body, isClosed: true } satisfies Fence);
    else if (group.length === 1) read.push(group[0]);
    else read.push(...withinDetails(group));
  }
  return read;
}

/** The highest headings start the steps. In a plain tutorial, where they only group many exercises, the next do too. */
function deepestOfSteps(depths: readonly number[], blocks: readonly Block[]): number {
  const highest = depths.reduce((least, depth) => Math.min(least, depth), Infinity);
  const countAt = (wanted: number): number => depths.filter((depth) => depth === wanted).length;
  const isUnmarked = !blocks.some((block) => block.type === 'fence' && roleOf(block));
  return isUnmarked && countAt(highest + 1) > countAt(highest) ? highest + 1 : highest;
}

/** A first heading that outranks all others is the title. */
export function sectionsOf(all: readonly Block[]): { introduction: Section; steps: Section[] } {
  const blocks = readDetails(all);
  const headings = blocks.filter((block) => block.type === 'heading');
  const [first, ...others] = headings;
  const isTitle = headings.length > 0 && first.depth === 1 && others.every(({ depth }) => depth > 1);
  const stepDepth = deepestOfSteps(
    (isTitle ? others : headings).map(({ depth }) => depth),
    blocks,
  );
  const introduction: Section = { line: blocks.find((block) => !isBlank(block))?.line ?? 1, blocks: [] };
  const steps: Section[] = [];
  for (const block of blocks) {
    if (isTitle && block === first) introduction.title = plainText(first.title);
    else if (block.type === 'heading' && block.depth <= stepDepth)
      steps.push({ title: plainText(block.title), line: block.line, blocks: [] });
    else (steps.at(-1) ?? introduction).blocks.push(block);
  }
  return { introduction, steps };
}
