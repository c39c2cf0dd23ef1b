import MarkdownIt from 'markdown-it';
import rehypeStringify from 'rehype-stringify';
import remarkParse from 'remark-parse';
import remarkRehype from 'remark-rehype';
import { unified } from 'unified';
import { describe, expect, test } from 'vitest';
import type { FenceDefaults } from './fence.ts';
import markdownItKubarium from './markdown-it.ts';
import remarkKubarium from './remark.ts';

const RENDERERS = {
  'markdown-it': (text: string, defaults?: FenceDefaults) =>
    new MarkdownIt().use(markdownItKubarium, defaults).render(text),
  remark: (text: string, defaults: FenceDefaults = {}) =>
    String(
      unified().use(remarkParse).use(remarkKubarium, defaults).use(remarkRehype).use(rehypeStringify).processSync(text),
    ),
};

function attributesIn(html: string): Record<string, string> {
  const [, inside] = /<kubarium-cluster((?: [\w-]+(?:="[^"]*")?)*)><\/kubarium-cluster>/.exec(html) ?? [];
  const decode = (text = '') => text.replace(/&#(x?\w+);/g, (_, code) => String.fromCharCode(Number(`0${code}`)));
  const found = [...inside.matchAll(/ ([\w-]+)(?:="([^"]*)")?/g)].filter(([, name]) => name !== 'v-pre');
  return Object.fromEntries(found.map(([, name, value]) => [name, decode(value)]));
}

describe.each(Object.entries(RENDERERS))('%s', (_, render) => {
  const awkward = 'a: "</kubarium-cluster><b> &amp; {{ x }}"\n\n  b: \'{y}\'\n';

  test.each([
    { rule: 'the body is the scenario', text: '```kubarium\na: 1\n```', attributes: { scenario: 'a: 1\n' } },
    { rule: 'text stays text', text: `~~~kubarium\n${awkward}~~~`, attributes: { scenario: awkward } },
    {
      rule: 'a fence may be in a list',
      text: '- x\n\n  ```kubarium\n  a: 1\n  ```',
      attributes: { scenario: 'a: 1\n' },
    },
    { rule: 'the spelling of MkDocs', text: '```kubarium read_only\n```', attributes: { 'read-only': '' } },
    {
      rule: 'attributes are bare, quoted or flags',
      text: '```kubarium src=a.yaml panels="map terminal" label=\'A "b"\' read-only\n```',
      attributes: { src: 'a.yaml', panels: 'map terminal', label: 'A "b"', 'read-only': '' },
    },
  ])('$rule', ({ text, attributes }) => expect(attributesIn(render(text))).toEqual(attributes));

  test('a fence overrides the defaults', () => {
    const html = render('```kubarium height=300\n```', { site: '/k/', height: '500' });
    expect(attributesIn(html)).toEqual({ site: '/k/', height: '300' });
  });

  test.each(['```yaml\na: 1\n```', '```kubarium-like\na\n```', '````md\n```kubarium\n```\n````'])(
    '%j stays code',
    (text) => expect(render(text)).toMatch(/^<pre>/),
  );

  test('an unknown attribute is refused, by line', () => {
    expect(() => render('Text\n\n```kubarium onclick=go\n```')).toThrow(/:3: .* no attribute "onclick"/);
  });
});

test('markdown-it leaves nothing for a template engine to find', () => {
  expect(RENDERERS['markdown-it']('```kubarium\na: {{ x }} {% y %}\n```')).not.toMatch(/[{}]/);
});
