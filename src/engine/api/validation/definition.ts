// A CustomResourceDefinition: its names, its versions, and the rules that make a schema structural.
import type { Shape } from '../../../kube/cel/types.ts';
import { type FieldError, forbidden, formatFieldError, invalid } from '../../../kube/field-errors.ts';
import { required, unsupported } from '../../../kube/field-errors.ts';
import { clone, compareStrings, equal, isRecord, goJson, own } from '../../../kube/json.ts';
import { capitalised, messageOf } from '../../../kube/text.ts';
import { checkDns1035Label, checkDnsSubdomain } from '../../../kube/names.ts';
import type { apiextensions, CustomResourceDefinition } from '../../../kube/types.ts';
import type { Context, Tools } from '../api.ts';
import { checkValue } from '../custom/check.ts';
import { applyDefaults, type OpenApiSchema, prune } from '../custom/schema.ts';
import { eachOf, type Faults, immutable, itemsOf, oneOf, present, requiredOneOf } from './checks.ts';

type Version = apiextensions.ICustomResourceDefinitionVersion;

const TYPES = ['array', 'boolean', 'integer', 'number', 'object', 'string'];
const COLUMN_TYPES = ['boolean', 'date', 'integer', 'number', 'string'];
const APPROVAL = 'api-approved.kubernetes.io';
const ONE_STORAGE_VERSION = 'must have exactly one version marked as storage version';

function label(path: string, name: string | undefined, mixedCase = false): FieldError[] {
  const faults = name ? checkDns1035Label(mixedCase ? name.toLowerCase() : name).join(',') : '';
  return faults
    ? [invalid(path, name, `${mixedCase ? 'may have mixed case, but should otherwise match: ' : ''}${faults}`)]
    : [];
}

/** Each schema in a tree, with its path and its place. */
function* walk(path: string, schema: OpenApiSchema, place = 'root'): Generator<[string, OpenApiSchema, string]> {
  yield [path, schema, place];
  const { items, additionalProperties, properties = {} } = schema;
  if (isRecord(items)) yield* walk(`${path}.items`, items, 'item');
  if (isRecord(additionalProperties)) yield* walk(`${path}.additionalProperties`, additionalProperties, 'field');
  for (const [key, property] of Object.entries(properties)) {
    if (isRecord(property)) yield* walk(`${path}.properties[${key}]`, property, 'field');
  }
}

function* checkKeywords(path: string, schema: OpenApiSchema): Faults {
  const { type, properties, additionalProperties } = schema;
  const { 'x-kubernetes-list-type': listType, 'x-kubernetes-list-map-keys': keys } = schema;
  yield* oneOf(`${path}.type`, type, TYPES);
  if (schema.$ref) yield forbidden(`${path}.$ref`, '$ref is not supported');
  if (Array.isArray(schema.items)) yield forbidden(`${path}.items`, 'items must be a schema object and not an array');
  if (schema.uniqueItems) {
    yield forbidden(
      `${path}.uniqueItems`,
      'uniqueItems cannot be set to true since the runtime complexity becomes quadratic',
    );
  }
  if (properties && additionalProperties !== undefined && additionalProperties !== true) {
    yield forbidden(`${path}.additionalProperties`, 'additionalProperties and properties are mutual exclusive');
  }
  if (schema['x-kubernetes-preserve-unknown-fields'] === false) {
    yield invalid(`${path}.x-kubernetes-preserve-unknown-fields`, false, 'must be true or undefined');
  }
  yield* oneOf(`${path}.x-kubernetes-list-type`, listType, ['atomic', 'set', 'map']);
  if (listType === 'map' && !keys) {
    yield required(`${path}.x-kubernetes-list-map-keys`, 'must not be empty if x-kubernetes-list-type is map');
  }
}

function* checkPattern(path: string, pattern: string, tools: Tools): Faults {
  const cel = tools.cel();
  try {
    cel.pattern(pattern);
  } catch (error) {
    yield invalid(path, pattern, `must be a valid regular expression, but isn't: ${messageOf(error)}`);
  }
}

function* checkStructure(path: string, schema: OpenApiSchema, place: string, tools: Tools): Faults {
  const { type, pattern } = schema;
  const isOpen = schema['x-kubernetes-preserve-unknown-fields'] ?? schema['x-kubernetes-int-or-string'];
  const where =
    place === 'root' ? 'at the root' : `for specified ${place === 'item' ? 'array items' : 'object fields'}`;
  if (!type && !isOpen && !schema.$ref) yield required(`${path}.type`, `must not be empty ${where}`);
  if (type && type !== 'object' && place === 'root') yield invalid(`${path}.type`, type, 'must be object at the root');
  if (type === 'array' && !schema.items) yield required(`${path}.items`, 'must be specified');
  if (pattern) yield* checkPattern(`${path}.pattern`, pattern, tools);
  for (const key of isOpen ? [] : (['allOf', 'anyOf', 'oneOf'] as const)) {
    for (const [at, alternative] of itemsOf(`${path}.${key}`, schema[key])) {
      if (alternative.type) yield forbidden(`${at}.type`, 'must be empty to be structural');
    }
  }
  const metadata = place === 'root' ? schema.properties?.metadata : undefined;
  if (Object.keys(metadata?.properties ?? {}).some((key) => key !== 'name' && key !== 'generateName')) {
    const detail = 'must not specify anything other than name and generateName, but metadata is implicitly specified';
    yield forbidden(`${path}.properties[metadata]`, detail);
  }
}

function* checkDefault(path: string, schema: OpenApiSchema, tools: Tools): Faults {
  if (schema.default === undefined) return;
  const [value, unknownFields] = [clone(schema.default), []];
  prune(value, schema, unknownFields, path);
  if (unknownFields.length > 0) yield invalid(`${path}.default`, schema.default, 'must not have unknown fields');
  applyDefaults(value, schema);
  for (const fault of checkValue(tools, value, undefined, schema)) {
    yield { ...fault, field: /^\w/.test(fault.field) ? `${path}.default.${fault.field}` : `${path}.default` };
  }
}

/** Any object may be a resource, which has these without declaring them. A name with `__` in it is an escaped one. */
const MAY_BE_UNDECLARED = /^(apiVersion|kind|metadata)$|__/;

function shapeOf({ properties, items }: OpenApiSchema): Shape {
  if (items) return { item: () => shapeOf(items) };
  if (!properties) return {};
  return {
    field(name) {
      const property = own(properties, name);
      return MAY_BE_UNDECLARED.test(name) ? {} : property && shapeOf(property);
    },
  };
}

function* checkRuleSyntax(path: string, schema: OpenApiSchema, tools: Tools): Faults {
  for (const [at, validation] of itemsOf(`${path}.x-kubernetes-validations`, schema['x-kubernetes-validations'])) {
    const {
      rule,
      message = '',
      messageExpression = '',
      reason = null,
      fieldPath = '',
      optionalOldSelf = null,
    } = validation;
    if (!rule) {
      yield required(`${at}.rule`, 'rule is not specified');
      continue;
    }
    const cel = tools.cel();
    try {
      cel.compile(rule, { variables: { self: 'typed', oldSelf: 'typed' }, shapes: { self: shapeOf(schema) } });
    } catch (error) {
      const fields = { rule, message, messageExpression, reason, fieldPath, optionalOldSelf };
      const value = Object.entries(fields).map(([name, field]) => `"${capitalised(name)}":${goJson(field)}`);
      yield {
        ...invalid(`${at}.rule`, rule, `compilation failed: ${messageOf(error)}`),
        value: `{${value.join(',')}}`,
      };
    }
  }
}

/** Each stage runs only on a schema that passed the one before it. */
function checkSchema(path: string, version: Version, tools: Tools): FieldError[] {
  if (!version.schema?.openAPIV3Schema) return [];
  const parts = [...walk(`${path}.openAPIV3Schema`, version.schema.openAPIV3Schema as OpenApiSchema)];
  const keywords = parts.flatMap(([at, schema]) => [...checkKeywords(at, schema)]);
  const structure = parts
    .flatMap(([at, schema, place]) => [...checkStructure(at, schema, place, tools)])
    .sort((a, b) => compareStrings(formatFieldError(a), formatFieldError(b)));
  if (keywords.length + structure.length > 0) return [...structure, ...keywords];
  return parts.flatMap(([at, schema]) => [...checkDefault(at, schema, tools), ...checkRuleSyntax(at, schema, tools)]);
}

function* checkSubresources(path: string, { subresources }: Version): Faults {
  for (const part of subresources?.scale ? (['spec', 'status'] as const) : []) {
    const [at, jsonPath] = [`${path}.scale.${part}ReplicasPath`, subresources?.scale?.[`${part}ReplicasPath`]];
    if (!jsonPath) yield required(at);
    else if (!jsonPath.startsWith('.')) yield invalid(at, jsonPath, 'must be a simple json path starting with .');
    else if (!jsonPath.startsWith(`.${part}.`)) yield invalid(at, jsonPath, `should be a json path under .${part}`);
  }
}

function checkColumns(path: string, { additionalPrinterColumns }: Version): Faults {
  return eachOf(path, additionalPrinterColumns, function* (at, { name, type, jsonPath }) {
    yield* present(`${at}.name`, name);
    const detail = `must be one of ${COLUMN_TYPES.join(',')}`;
    if (!COLUMN_TYPES.includes(type)) yield type ? invalid(`${at}.type`, type, detail) : required(`${at}.type`, detail);
    yield* present(`${at}.JSONPath`, jsonPath, (text) =>
      text.startsWith('.') ? [] : ['must be a simple json path starting with .'],
    );
  });
}

function* checkNames({
  plural,
  singular,
  kind,
  listKind,
  shortNames,
  categories,
}: CustomResourceDefinition['spec']['names']): Faults {
  for (const [key, name] of Object.entries({ plural, singular, kind, listKind }))
    yield* present(`spec.names.${key}`, name);
  yield* label('spec.names.plural', plural);
  yield* label('spec.names.singular', singular);
  yield* label('spec.names.kind', kind, true);
  yield* label('spec.names.listKind', listKind, true);
  yield* eachOf('spec.names.shortNames', shortNames, label);
  if (kind && kind === listKind)
    yield invalid('spec.names.listKind', listKind, 'kind and listKind may not be the same');
  yield* eachOf('spec.names.categories', categories, label);
}

/** As the server quotes a version whose schema, subresources and columns all versions share. */
function quoteVersion({ name, served, storage, deprecated = false, deprecationWarning }: Version): object {
  const shared = { Schema: null, Subresources: null, AdditionalPrinterColumns: null, SelectableFields: null };
  return {
    Name: name,
    Served: served,
    Storage: storage,
    Deprecated: deprecated,
    DeprecationWarning: deprecationWarning ?? null,
    ...shared,
  };
}

function* checkGroup(group: string): Faults {
  const faults = checkDnsSubdomain(group).join(',');
  if (!group) yield required('spec.group');
  else if (faults) yield invalid('spec.group', group, faults);
  else if (!group.includes('.')) yield invalid('spec.group', group, 'should be a domain with at least one dot');
}

export function* validateDefinition(
  { metadata, spec, status }: CustomResourceDefinition,
  old: CustomResourceDefinition | undefined,
  { tools }: Context,
): Faults {
  const { group, names, versions } = spec;
  if (metadata.name && metadata.name !== `${names.plural}.${group}`) {
    yield invalid('metadata.name', metadata.name, 'must be spec.names.plural+"."+spec.group');
  }
  yield* checkGroup(group);
  yield* requiredOneOf('spec.scope', spec.scope, ['Cluster', 'Namespaced']);
  for (const [at, { schema }] of itemsOf('spec.versions', versions)) {
    if (!schema?.openAPIV3Schema) yield required(`${at}.schema.openAPIV3Schema`);
  }

  // Upstream moves what all versions have in common up to `spec`, and reports its faults there.
  const parts = [
    ['schema', 'validation', (path: string, version: Version) => checkSchema(path, version, tools)],
    ['subresources', 'subresources', checkSubresources],
    ['additionalPrinterColumns', 'additionalPrinterColumns', checkColumns],
  ] as const;
  const common = parts.filter(([key]) => versions.every((version) => equal(version[key], versions[0][key])));
  for (const [at, version] of itemsOf('spec.versions', versions)) {
    yield* label(`${at}.name`, version.name);
    for (const part of parts) if (!common.includes(part)) yield* part[2](`${at}.${part[0]}`, version);
  }
  const versionNames = versions.map(({ name }) => name);
  const quoted = () => versions.map(quoteVersion);
  if (new Set(versionNames).size < versions.length)
    yield invalid('spec.versions', quoted(), 'must contain unique version names');
  if (versions.filter(({ storage }) => storage).length !== 1)
    yield invalid('spec.versions', quoted(), ONE_STORAGE_VERSION);
  yield* label('spec.version', versionNames.at(0));
  yield* checkNames(names);
  if (versions.length > 0) for (const [, key, check] of common) yield* check(`spec.${key}`, versions[0]);
  const strategy = spec.conversion?.strategy ?? 'None';
  if (strategy !== 'None' && strategy !== 'Webhook')
    yield unsupported('spec.conversion.strategy', strategy, ['None', 'Webhook']);

  if (old)
    yield* [
      ...immutable('spec.scope', spec.scope, old.spec.scope),
      ...immutable('spec.names.kind', names.kind, old.spec.names.kind),
    ];
  if (!status.storedVersions?.length)
    yield invalid('status.storedVersions', null, 'must have at least one stored version');
  for (const { name } of versions.filter(({ storage }) => storage).slice(1)) {
    yield invalid('status.storedVersions', status.storedVersions, `must have the storage version ${name}`);
  }
  for (const [at, name] of itemsOf('status.storedVersions', status.storedVersions)) {
    if (versionNames.includes(name)) continue;
    const detail =
      `missing from spec.versions; ${name} was previously a storage version, and must remain in spec.versions until a storage ` +
      `migration ensures no data remains persisted in ${name} and removes ${name} from status.storedVersions`;
    yield invalid(at, name, detail);
  }
  if (/(^|\.)(k8s|kubernetes)\.io$/.test(group) && !metadata.annotations?.[APPROVAL]) {
    const detail = `protected groups must have approval annotation "${APPROVAL}", see https://github.com/kubernetes/enhancements/pull/1111`;
    yield required(`metadata.annotations[${APPROVAL}]`, detail);
  }
  if (spec.preserveUnknownFields) {
    const detail =
      'cannot set to true, set x-kubernetes-preserve-unknown-fields to true in spec.versions[*].schema instead';
    yield invalid('spec.preserveUnknownFields', true, detail);
  }
}
