import { fenceAttributes, fenceMeta } from '../embed/fence.ts';
import { blanked, type Embed, findTags } from './test-tags.ts';

/** A fence may be indented or quoted, as in a list or an admonition. */
const OPENING = /^([\s>]*)(`{3,}(?=[^`]*$)|~{3,})(.*)$/;

/** The `kubarium` fences and the tags of a Markdown file. One that is only shown, as code, is none. */
export function findInMarkdown(markdown: string, file: string): Embed[] {
  const lines = markdown.split('\n');
  const fences: Embed[] = [];
  const prose = [...lines];
  for (let at = 0; at < lines.length; at++) {
    const [, margin = '', marks, info] = OPENING.exec(lines[at]) ?? [];
    if (!marks) continue;
    const line = at + 1;
    const ownMargin = new RegExp(`^[${margin.includes('>') ? '>' : ''}\\s]{0,${margin.length}}`);
    const closing = new RegExp(`^ {0,3}${marks}+\\s*$`);
    let body = '';
    while (++at < lines.length) {
      const text = lines[at].replace(ownMargin, '');
      if (closing.test(text)) break;
      body += `${text}\n`;
    }
    prose.fill('', line - 1, at + 1);
    const meta = fenceMeta(info);
    if (meta !== undefined) fences.push({ line, attributes: fenceAttributes(meta, body, `${file}:${line}`) });
  }
  const tags = findTags(prose.join('\n').replace(/`[^`\n]*<kubarium-cluster[^`\n]*`/g, blanked));
  return [...fences, ...tags].sort((a, b) => a.line - b.line);
}
