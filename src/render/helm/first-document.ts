import { parseYaml } from '../../kube/yaml/read.ts';

/** Helm reads only the first document of values, even where it is empty and another follows. */
export function parseFirstDocument(text: string): unknown {
  const [first, second] = text.matchAll(/^[ \t]*[^#\s].*/gm);
  const isMarker = (line?: RegExpExecArray) => line?.[0].trimEnd() === '---';
  return isMarker(first) && isMarker(second) ? null : parseYaml(text);
}
