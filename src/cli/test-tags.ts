import { BARE_YAML, dedent, looksLikeYaml } from '../embed/source.ts';

/** A cluster on a page. Its scenario's first line follows `line`. */
export interface Embed {
  line: number;
  attributes: Record<string, string>;
  /** What is wrong with how it is written. */
  fault?: string;
}

const ELEMENT = /<kubarium-cluster((?:\s(?:"[^"]*"|'[^']*'|[^"'>])*?)?)(?:\/>|>([^]*?)<\/kubarium-cluster>)/g;
const ATTRIBUTE = /([^\s="']+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\{[^]*?\}+|\S+)))?/g;
const INLINE = /(<(?:script|pre)\b[^>]*>[ \t]*\r?\n?)([^]*?)<\/(script|pre)>/;
const NAMED: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

function unescaped(value: string): string {
  return value.replace(/&(?:(amp|lt|gt|quot|apos)|#(\d{1,6}|x[\da-fA-F]{1,5}));/g, (_, name?: string, code?: string) =>
    name ? NAMED[name] : String.fromCodePoint(Number(`0${code}`)),
  );
}

/** Keeps the lines, so that what follows has the same numbers. */
export const blanked = (text: string): string => text.replace(/[^\n]/g, ' ');

/** The `<kubarium-cluster>` elements of a page, but for those in comments. */
export function findTags(page: string): Embed[] {
  const html = page.replace(/<!--[^]*?-->/g, blanked);
  const lineAt = (index: number): number => html.slice(0, index).split('\n').length;
  return [...html.matchAll(ELEMENT)].map(({ 0: whole, 1: given, 2: children = '', index }) => {
    const attributes = Object.fromEntries(
      [...given.matchAll(ATTRIBUTE)].map(([, name, ...forms]) => [name, unescaped(forms.join(''))]),
    );
    const inline = INLINE.exec(children);
    if (!inline) {
      const isBare = !attributes.src && !attributes.scenario && looksLikeYaml(children);
      return { line: lineAt(index), attributes, fault: isBare ? BARE_YAML : undefined };
    }
    const text = inline[3] === 'pre' ? unescaped(inline[2]) : inline[2];
    const start = index + whole.lastIndexOf(children) + inline.index + inline[1].length;
    return { line: lineAt(start) - 1, attributes: { scenario: dedent(text), ...attributes } };
  });
}
