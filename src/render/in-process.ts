// The renderers themselves. They are heavy: only the library's entry and the render worker import this.
import { mergeValues, parseSetValues, parseValuesFile, templateChart, unpackChart } from './helm/index.ts';
import { renderKustomization } from './kustomize/index.ts';
import type { Renderers } from './renderers.ts';

export const inProcessRenderers: Renderers = {
  helm: async (files, options) => templateChart(files, options),
  kustomize: renderKustomization,
  unpack: async (archive, name) => unpackChart(archive, name),
  values: async (sources, start = {}) =>
    sources.reduce(
      (base, source) =>
        'set' in source
          ? parseSetValues(source.set, { base, asStrings: source.asStrings })
          : mergeValues(base, parseValuesFile(source.text, source.file)),
      start,
    ),
};
