// Some errors quote a whole struct, as Go encodes the server's internal type: every field, in order, with a capital.
import { isRecord, own } from '../../../kube/json.ts';
import { fieldsOf, type Schema, schemaAt, schemaOf } from '../../../kube/schema/index.ts';

/** Types that have no internal twin, and so keep the form that people write. */
const SHARED_TYPES = ['v1.LabelSelector', 'v1.LabelSelectorRequirement', 'v1.OwnerReference'];
const INITIALISMS =
  /^(?:api|se(?=L)|http|tcp|grpc|dns|ip|uid|url|ca(?=B)|fs(?=[GT])|nfs|csi|iscsi|rbd|fc|gce|aws|tls|tty|os|cidr)(?![a-z])/;
const ZEROS: Partial<Record<Schema['type'], unknown>> = {
  string: '',
  boolean: false,
  int32: 0,
  int64: 0,
  intOrString: 0,
  quantity: '0',
};

function goName(key: string): string {
  return INITIALISMS.test(key)
    ? key.replace(INITIALISMS, (word) => word.toUpperCase())
    : key[0].toUpperCase() + key.slice(1);
}

function encode(value: unknown, schema: Schema | undefined): unknown {
  if (Array.isArray(value)) return value.map((item) => encode(item, schema?.items));
  if (!isRecord(value))
    return value ?? (schema && schema.presence !== 'pointer' ? ZEROS[schema.type] : undefined) ?? null;
  if (schema?.type !== 'struct')
    return Object.fromEntries(
      Object.keys(value)
        .sort()
        .map((key) => [key, value[key]]),
    );
  const isShared = SHARED_TYPES.includes(schema.goType);
  const fields = [...fieldsOf(schema)].filter(([key]) => !isShared || own(value, key) !== undefined);
  return Object.fromEntries(
    fields.map(([key, field]) => [isShared ? key : goName(key), encode(own(value, key), field)]),
  );
}

/** `place` says what the value is, by a kind and a path in it: `v1 Pod spec.containers[].ports`. `only` picks some of its fields. */
export function goForm(value: unknown, place: string, only?: readonly string[]): unknown {
  const [apiVersion, kind, path] = place.split(' ');
  const steps = path
    .replaceAll('[]', '.0')
    .split('.')
    .map((step) => (step === '0' ? 0 : step));
  const form = encode(value, schemaAt(schemaOf(apiVersion, kind), steps));
  if (!only || !isRecord(form)) return form;
  const names = only.map(goName);
  return Object.fromEntries(Object.entries(form).filter(([name]) => names.includes(name)));
}

export function selectorForm(selector: unknown): unknown {
  return goForm(selector, 'apps/v1 Deployment spec.selector');
}

/** A map as Go encodes it, with its keys in order. */
export function mapForm(map: object | undefined): unknown {
  return encode(map, undefined);
}
