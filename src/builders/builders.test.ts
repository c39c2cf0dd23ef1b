import { describe, expect, test } from 'vitest';
import { createCluster } from '../index.ts';
import * as b from './index.ts';

const { PodAffinityKind: Kind, PAUSE_IMAGE: image } = b;
const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
const PREFERRED = 'preferredDuringSchedulingIgnoredDuringExecution';
const cpu = { cpu: '1' };
const term = (operator: string, values?: string[]) => ({ matchExpressions: [{ key: 'k', operator, values }] });
const onZone = (operator: string, values?: string[]) => ({
  topologyKey: 'zone',
  labelSelector: term(operator, values),
});

describe('a pod', () => {
  test.each([
    ['has no containers at first', b.makePod(), {}],
    [
      'numbers its containers',
      b.makePod().container('a').req(cpu).lim(cpu),
      {
        containers: [
          { name: 'con0', image: 'a' },
          { name: 'con1', image, resources: { requests: cpu } },
          { name: 'con2', image, resources: { limits: cpu } },
        ],
      },
    ],
    ['gets no container for no resources', b.makePod().req({}).lim({}).res({}).initReq({}), {}],
    [
      'gives an init container limits too',
      b.makePod().initReq({ cpu: '1000m' }),
      { initContainers: [{ name: 'init-con0', image, resources: { requests: cpu, limits: cpu } }] },
    ],
    [
      'holds a bare host port',
      b.makePod().hostPort(80),
      { containers: [{ name: 'container', image: 'pause', ports: [{ hostPort: 80 }] }] },
    ],
    [
      'replaces volumes, then adds a claim',
      b.makePod().pvc('old').volumes([]).pvc('data'),
      { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] },
    ],
    [
      'adds gates and tolerations',
      b.makePod().schedulingGates(['a']).schedulingGates(['b']).toleration('k'),
      { schedulingGates: [{ name: 'a' }, { name: 'b' }], tolerations: [{ key: 'k', operator: 'Exists' }] },
    ],
    [
      'keeps only the last node affinity',
      b.makePod().nodeAffinityIn('k', ['a']).nodeAffinityNotIn('k', ['b']),
      { affinity: { nodeAffinity: { [REQUIRED]: { nodeSelectorTerms: [term('NotIn', ['b'])] } } } },
    ],
    ['ignores the nil affinity kind', b.makePod().podAffinityExists('k', 'zone', Kind.NilPodAffinity), {}],
    [
      'gets no term from the other family',
      b.makePod().podAffinityExists('k', 'zone', Kind.PodAntiAffinityWithRequiredReq),
      { affinity: { podAffinity: {} } },
    ],
    [
      'adds affinity terms in order',
      b
        .makePod()
        .podAffinityIn('k', 'zone', ['a'], Kind.PodAffinityWithRequiredReq)
        .podAffinityNotIn('k', 'zone', ['b'], Kind.PodAffinityWithRequiredReq),
      { affinity: { podAffinity: { [REQUIRED]: [onZone('In', ['a']), onZone('NotIn', ['b'])] } } },
    ],
    [
      'puts a term in both lists',
      b.makePod().podAntiAffinityNotExists('k', 'zone', Kind.PodAntiAffinityWithRequiredPreferredReq),
      {
        affinity: {
          podAntiAffinity: {
            [REQUIRED]: [onZone('DoesNotExist')],
            [PREFERRED]: [{ weight: 1, podAffinityTerm: onZone('DoesNotExist') }],
          },
        },
      },
    ],
    [
      'leaves absent spread arguments out',
      b.makePod().spreadConstraint(1, 'zone', 'DoNotSchedule', null, 2),
      {
        topologySpreadConstraints: [
          { maxSkew: 1, topologyKey: 'zone', whenUnsatisfiable: 'DoNotSchedule', minDomains: 2 },
        ],
      },
    ],
  ])('%s', (_rule, pod, spec) => {
    expect(pod.obj().spec).toEqual({ containers: [], ...spec });
  });

  test('merges labels, and is not changed through what it was given or gave', () => {
    const labels = { a: '1' };
    const pod = b.makePod().labels(labels);
    const before = pod.obj();

    expect(pod.label('a', '2').label('__proto__', 'x').obj().metadata.labels).toEqual(
      JSON.parse('{"a":"2","__proto__":"x"}'),
    );
    expect([labels, before.metadata.labels]).toEqual([{ a: '1' }, { a: '1' }]);
  });

  test('refuses a malformed quantity', () => {
    expect(() => b.makePod().req({ cpu: 'lots' })).toThrow(/quantit/);
  });
});

test.each([
  [
    'capacity does not accumulate',
    b.makeNode().capacity({ memory: '1Gi' }).capacity(cpu).obj().status,
    { capacity: { pods: '32', ...cpu }, allocatable: { pods: '32', ...cpu } },
  ],
  [
    'a node keeps its last condition',
    b
      .makeNode()
      .condition('A', 'True', '', '')
      .condition('B', 'True', 'message', 'reason')
      .obj()
      .status.conditions?.map(({ type, reason }) => [type, reason]),
    [['B', 'reason']],
  ],
  [
    'a container keeps its last resources',
    b.makeContainer().resourceRequests(cpu).resourceLimits(cpu).obj().resources,
    { limits: cpu },
  ],
  [
    'a volume gathers affinity terms',
    b.makePersistentVolume().nodeAffinityIn('k', ['a']).nodeAffinityIn('k', ['b']).obj().spec.nodeAffinity,
    { required: { nodeSelectorTerms: [term('In', ['a']), term('In', ['b'])] } },
  ],
  [
    'digits in a budget become a number on submission',
    b.submittable(b.makePDB().minAvailable('1').obj()).spec,
    { minAvailable: 1 },
  ],
  [
    'host ports become acceptable on submission',
    b.submittable(b.makePod().hostPort(80).hostPort(81).obj()).spec,
    {
      containers: [
        { name: 'container', image: 'pause', ports: [{ hostPort: 80, containerPort: 80 }] },
        { name: 'container-2', image: 'pause', ports: [{ hostPort: 81, containerPort: 81 }] },
      ],
    },
  ],
  [
    'an unallocated structured claim has no finalizer',
    b.makeResourceClaim('driver').structured().obj().metadata.finalizers,
    undefined,
  ],
  [
    'an allocated one has',
    b.makeResourceClaim('driver').allocation({}).structured().obj().metadata.finalizers,
    ['resource.kubernetes.io/delete-protection'],
  ],
  [
    'a scheduling context blocks its owner',
    b.makePodSchedulingContexts().ownerReference('p', 'u', { version: 'v1', kind: 'Pod' }).obj().metadata
      .ownerReferences,
    [{ apiVersion: 'v1', kind: 'Pod', name: 'p', uid: 'u', controller: true, blockOwnerDeletion: true }],
  ],
  [
    'a zone numbers its nodes',
    b
      .makeZone()
      .name('east')
      .nodes(2)
      .obj()
      .map(({ metadata }) => metadata.labels?.['kubernetes.io/hostname']),
    ['east-1', 'east-2'],
  ],
  [
    'a workload selects its pods by its name',
    b.makeDeployment().name('web').obj().spec.selector,
    { matchLabels: { app: 'web' } },
  ],
])('%s', (_rule, built, expected) => {
  expect(built).toEqual(expected);
});

test('a cluster loads device claims and slices in the version that it serves', () => {
  const cluster = createCluster();
  cluster.load([
    b.makeResourceClaim('driver').name('c').namespace('default').request('gpu').obj(),
    b
      .makeResourceSlice('node', 'driver')
      .device('d', { model: { string: 'x' } })
      .obj(),
  ]);

  expect(cluster.list('ResourceClaim')[0].spec.devices?.requests).toEqual([
    { name: 'req-1', exactly: { deviceClassName: 'gpu', allocationMode: 'ExactCount', count: 1 } },
  ]);
  expect(cluster.list('ResourceSlice')[0].spec).toMatchObject({
    pool: { resourceSliceCount: 1 },
    devices: [{ name: 'd', attributes: { model: { string: 'x' } } }],
  });
});

describe('nodes and pods for an even spread', () => {
  test('deals pods over all nodes, with a growing share of the labels', () => {
    const { existingPods, allNodes, filteredNodes } = b.makeNodesAndPodsForEvenPodsSpread({ a: '', b: '' }, 4, 3, 2);

    expect(
      existingPods.map(({ metadata, spec }) => `${Object.keys(metadata.labels ?? {}).join()} ${spec.nodeName}`),
    ).toEqual(['a node0', 'a,b node1', 'a node2', 'a,b node0']);
    expect(filteredNodes).toEqual(allNodes.slice(0, 2));
  });

  test.each([
    [1, 0, 0],
    [0, 1, 2],
    [0, 1, -1],
  ])('refuses %i pods on %i nodes with %i filtered', (pods, nodes, filtered) => {
    expect(() => b.makeNodesAndPodsForEvenPodsSpread({ a: '' }, pods, nodes, filtered)).toThrow(RangeError);
  });
});

describe('a TopologySpreadConstraint', () => {
  const fields = { maxSkew: 1, topologyKey: 'zone', whenUnsatisfiable: 'DoNotSchedule' } as const;
  const base = new b.TopologySpreadConstraint(fields);

  test('changes only in its copies', () => {
    const changed = base
      .mapMaxSkew((skew) => skew + 1)
      .addMatchLabelKeys('a')
      .addMatchLabelKeys('a');

    expect(changed.toJSON()).toStrictEqual({ ...fields, maxSkew: 2, matchLabelKeys: ['a', 'a'] });
    expect(base.toJSON()).toStrictEqual(fields);
  });

  test('leaves an absent field absent when mapped', () => {
    expect(base.mapMinDomains(() => 3).equals(base)).toBe(true);
    expect(base.withMinDomains(1).mapMinDomains(() => 3).minDomains).toBe(3);
  });

  test('is what its schema answers', () => {
    expect(b.topologySpreadConstraintSchema.parse(fields)).toStrictEqual(base);
  });

  test.each([
    [{ maxSkew: 0 }, 'maxSkew: must be greater than zero'],
    [{ topologyKey: '' }, 'topologyKey: can not be empty'],
    [{ nodeTaintsPolicy: 'honor' }, 'nodeTaintsPolicy: supported values'],
    [{ whenUnsatisfiable: 'ScheduleAnyway', minDomains: 2 }, 'minDomains: can only use minDomains if'],
    [{ matchLabelKeys: ['a'] }, 'matchLabelKeys: must not be specified when labelSelector is not set'],
    [{ matchLabelKeys: ['a'], labelSelector: { matchLabels: { a: 'b' } } }, 'matchLabelKeys.0: exists in both'],
    [{ matchLabelKeys: ['a b'], labelSelector: {} }, 'matchLabelKeys.0: name part must consist of'],
    [{ labelSelector: term('In') }, 'values: must be specified when'],
  ])('is refused with %j', (change, message) => {
    const { error } = b.topologySpreadConstraintSchema.safeParse({ ...fields, ...change });

    expect(error?.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`)).toEqual([
      expect.stringContaining(message),
    ]);
  });
});
