// The fields of a kustomization file.
import { anything, flag, integer, list, optional, pairs, placedText, type Read, struct, text } from './shape.ts';

export const GVK = { group: text, version: text, kind: text };
const ID = { ...GVK, name: text, namespace: text };

export const fieldSpecs = list(struct({ ...GVK, path: text, create: flag }));
export const selector = struct({ ...ID, labelSelector: text, annotationSelector: text });

const generatorOptions = struct({ labels: pairs, annotations: pairs, disableNameSuffixHash: flag, immutable: flag });
const CONFIG_MAP = {
  name: text,
  namespace: text,
  behavior: text,
  literals: list(text),
  files: list(text),
  envs: list(text),
  env: text,
  options: generatorOptions,
};
export const secret = struct({ ...CONFIG_MAP, type: text });

export const patch = struct({
  path: text,
  patch: text,
  target: optional(selector),
  options: struct({ allowNameChange: flag, allowKindChange: flag }),
});
export const image = struct({ name: text, newName: text, newTag: text, tagSuffix: text, digest: text });
export const replica = struct({ name: text, count: integer });

const fieldOptions = struct({ delimiter: text, index: integer, encoding: text, create: flag });
const replacementTarget = struct({
  select: optional(selector),
  reject: list(selector),
  fieldPaths: list(text),
  options: fieldOptions,
});
export const replacement = struct({
  path: text,
  source: optional(struct({ ...ID, fieldPath: text, options: fieldOptions })),
  sourceValue: optional(text),
  targets: optional(list(replacementTarget)),
});

const variable = struct({
  name: text,
  objref: struct({ ...ID, apiVersion: text }),
  fieldref: struct({ fieldPath: text }),
});
const sortOptions = struct({
  order: text,
  legacySortOptions: optional(struct({ orderFirst: list(text), orderLast: list(text) })),
});

export const kustomization = struct({
  apiVersion: text,
  kind: text,
  metadata: struct({ name: text, namespace: text, labels: pairs, annotations: pairs }),
  openapi: pairs,
  resources: list(placedText),
  bases: list(placedText),
  components: list(placedText),
  crds: list(placedText),
  configurations: list(placedText),
  configMapGenerator: list(struct(CONFIG_MAP)),
  secretGenerator: list(secret),
  generatorOptions,
  generators: list(placedText),
  helmGlobals: anything,
  helmCharts: list(anything),
  helmChartInflationGenerator: list(anything),
  patchesStrategicMerge: list(text),
  patches: list(patch),
  namespace: text,
  namePrefix: text,
  nameSuffix: text,
  labels: list(struct({ pairs, includeSelectors: flag, includeTemplates: flag, fields: fieldSpecs })),
  commonLabels: pairs,
  commonAnnotations: pairs,
  patchesJson6902: list(patch),
  replicas: list(replica),
  images: list(image),
  imageTags: list(image),
  replacements: list(replacement),
  transformers: list(placedText),
  validators: list(placedText),
  vars: list(variable),
  sortOptions: optional(sortOptions),
  buildMetadata: list(text),
});

export type Kustomization = Read<typeof kustomization>;
export type Selector = Read<typeof selector>;
export type GeneratorArgs = Omit<Read<typeof secret>, 'type'> & { type?: string };
export type GeneratorOptions = Read<typeof generatorOptions>;
export type Patch = Read<typeof patch>;
export type Image = Read<typeof image>;
export type Replica = Read<typeof replica>;
export type FieldOptions = Read<typeof fieldOptions>;
export type Replacement = Read<typeof replacement>;
export type Variable = Read<typeof variable>;
export type SortOptions = Read<typeof sortOptions>;
