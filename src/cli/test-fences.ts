import { fenceAttributes, fenceMeta } from '../embed/fence.ts';

export interface Fence {
  /** That of its opening marks. */
  line: number;
  attributes: Record<string, string>;
}

/** A fence may be indented or quoted, as in a list or an admonition. */
const OPENING = /^([\s>]*)(`{3,}(?=[^`]*$)|~{3,})(.*)$/;

/** The `kubarium` fences of a Markdown file. One that is only shown, inside another fence, is none. */
export function findFences(markdown: string, file: string): Fence[] {
  const lines = markdown.split(/\r?\n/);
  const fences: Fence[] = [];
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
    const meta = fenceMeta(info);
    if (meta !== undefined) fences.push({ line, attributes: fenceAttributes(meta, body, `${file}:${line}`) });
  }
  return fences;
}
