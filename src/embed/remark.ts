// `kubarium/remark`, for Docusaurus, Astro and anything else on remark or MDX.
import { TAG } from './attributes.ts';
import { FENCE_LANGUAGE, fenceAttributes, type FenceDefaults } from './fence.ts';

/** The little of a Markdown tree that is used here, so that its types need not be installed. */
interface Node {
  type: string;
  lang?: string | null;
  meta?: string | null;
  value?: string;
  data?: object;
  children?: Node[];
  position?: { start: { line: number } };
}

/** Turns each `kubarium` code fence into a `<kubarium-cluster>`. */
export default function remarkKubarium(defaults: FenceDefaults = {}): (tree: Node, file: { path?: string }) => void {
  const convert = (node: Node, path: string): Node => {
    if (node.children) node.children = node.children.map((child) => convert(child, path));
    if (node.type !== 'code' || node.lang !== FENCE_LANGUAGE) return node;
    const { meta, value = '', position } = node;
    const attributes = fenceAttributes(meta ?? '', value && `${value}\n`, `${path}:${position?.start.line ?? 1}`);
    // The text travels as a property, which neither MDX nor an HTML serialiser reads as markup.
    const data = { hName: TAG, hProperties: { ...defaults, ...attributes } };
    return { type: 'paragraph', children: [], position, data };
  };
  return (tree, file) => void convert(tree, file.path ?? 'Markdown');
}
