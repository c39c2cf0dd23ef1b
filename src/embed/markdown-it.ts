// `kubarium/markdown-it`, for VitePress, Eleventy and the like.
import { TAG } from './attributes.ts';
import { fenceAttributes, type FenceDefaults, fenceMeta } from './fence.ts';

/** The little of markdown-it that is used here, so that its types need not be installed. */
interface MarkdownIt {
  core: { ruler: { push(name: string, rule: (state: State) => void): void } };
}

interface State {
  tokens: { type: string; info: string; content: string; map: [number, number] | null }[];
  env?: object;
}

/** Braces and line ends too, so that no template engine or minifier further on finds anything to do. */
const escape = (text: string): string => text.replace(/[&<>"'{}\r\n]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** Turns each `kubarium` code fence into a `<kubarium-cluster>`. */
export default function markdownItKubarium(md: MarkdownIt, defaults: FenceDefaults = {}): void {
  md.core.ruler.push('kubarium', ({ tokens, env = {} }) => {
    // VitePress says which page this is.
    const page = 'relativePath' in env ? String(env.relativePath) : 'Markdown';
    for (const token of tokens) {
      const meta = token.type === 'fence' ? fenceMeta(token.info) : undefined;
      if (meta === undefined) continue;
      const place = `${page}:${(token.map?.[0] ?? 0) + 1}`;
      const attributes = Object.entries({ ...defaults, ...fenceAttributes(meta, token.content, place) });
      const written = attributes.map(([name, value]) => ` ${name}="${escape(value)}"`).join('');
      token.type = 'html_block';
      // `v-pre` tells Vue that this is no component of its own. Elsewhere it means nothing.
      token.content = `<${TAG} v-pre${written}></${TAG}>\n`;
    }
  });
}
