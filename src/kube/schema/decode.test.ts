import { expect, test } from 'vitest';
import { builtInKinds, CUSTOM_KIND, decode, schemaAt, schemaOf, withNulls, type Schema } from './index.ts';

const pod = schemaOf('v1', 'Pod') as Schema;
const container = schemaAt(pod, ['spec', 'containers', 0]) as Schema;

test.each([
  ['zero values go', { tty: false, image: '', args: [], env: null }, {}],
  ['a pointer keeps its zero', { securityContext: { runAsUser: 0 } }, { securityContext: { runAsUser: 0 } }],
  ['quantities are canonical', { resources: { limits: { cpu: 0.5 } } }, { resources: { limits: { cpu: '500m' } } }],
  ['a struct is filled in', { ports: [{}] }, { ports: [{ containerPort: 0 }] }],
  ['null in a list is a zero value', { args: [null] }, { args: [''] }],
])('%s', (_rule, input, expected) => {
  expect(decode(input, container, [])).toEqual({ name: '', resources: {}, ...expected });
});

test('unknown fields are dropped and reported in sorted order', () => {
  const unknown: string[] = [];
  const decoded = decode({ zed: 1, spec: { containers: [{ name: 'a', foo: null }] } }, pod, unknown);
  expect(decoded).toEqual({ metadata: {}, spec: { containers: [{ name: 'a', resources: {} }] }, status: {} });
  expect(unknown).toEqual(['spec.containers[0].foo', 'zed']);
});

test.each([
  [{ containers: {} }, 'object into Go struct field PodSpec.spec.containers of type []v1.Container'],
  [{ nodeSelector: { ssd: true } }, 'bool into Go struct field PodSpec.spec.nodeSelector of type string'],
  [{ priority: 1.5 }, 'number 1.5 into Go struct field PodSpec.spec.priority of type int32'],
  [{ restartPolicy: 1 }, 'number into Go struct field PodSpec.spec.restartPolicy of type v1.RestartPolicy'],
  [{ overhead: { cpu: 'lots' } }, 'quantities must match the regular expression'],
])('refuses the spec %j', (spec, message) => {
  expect(() => decode({ spec }, pod, [])).toThrow(message);
});

test('an error carries the exact place', () => {
  expect(() => decode({ spec: { containers: [{ env: [{}, { value: 1 }] }] } }, pod, [])).toThrow(
    expect.objectContaining({
      message: 'json: cannot unmarshal number into Go struct field EnvVar.spec.containers.env.value of type string',
      path: 'spec.containers[0].env[1].value',
    }),
  );
});

test.each([
  ['pass word', 4],
  ['admin', 4],
  ['YQ=', 3],
  ['YQ==x', 4],
])('%s is not base64', (text, byte) => {
  const secret = schemaOf('v1', 'Secret') as Schema;
  expect(() => decode({ data: { text } }, secret, [])).toThrow(`illegal base64 data at input byte ${byte}`);
});

test('times are stored in UTC, to the second', () => {
  const created = (creationTimestamp: string) => decode({ metadata: { creationTimestamp } }, pod, []).metadata;
  expect(created('2025-01-31T01:00:00.5+01:00')).toEqual({ creationTimestamp: '2025-01-31T00:00:00Z' });
  expect(() => created('2025-01-31')).toThrow('cannot parse "" as "T"');
  expect(() => created('2025-02-30T00:00:00Z')).toThrow('day out of range');
});

test('a custom kind keeps all but unknown metadata', () => {
  const input = { metadata: { name: 'a', colour: 'red' }, spec: { off: false } };
  expect(decode(input, CUSTOM_KIND, [])).toEqual({ metadata: { name: 'a' }, spec: { off: false } });
});

test('the wire form has the nulls that Go writes', () => {
  const decoded = decode({ status: { conditions: [{ type: 'Ready', status: 'True' }] } }, pod, []);
  expect(withNulls(decoded, pod)).toMatchObject({
    spec: { containers: null },
    status: { conditions: [{ lastProbeTime: null }] },
  });
});

test('decoding is idempotent for every kind', () => {
  for (const { apiVersion, kind } of builtInKinds()) {
    const schema = schemaOf(apiVersion, kind) as Schema;
    const empty = decode({ apiVersion, kind }, schema, []);
    expect(decode(withNulls(empty, schema), schema, [])).toEqual(empty);
  }
});
