import { describe, expect, test } from 'vitest';
import { type Cluster, createCluster, makeDeployment, type SchedulerPlugin, schedulerPresets } from '../../../index.ts';
import { schedulerConfigObject } from '../index.ts';
import { built, messageFor, node, nodeOf, pod, podOf } from '../testing.ts';

const packing = { pluginConfig: [{ name: 'NodeResourcesFit', args: { scoringStrategy: { type: 'MostAllocated' } } }] };
const unbalanced = { plugins: { score: { disabled: [{ name: 'NodeResourcesBalancedAllocation' }] } } };

function configure({ engine }: Cluster, config: object): void {
  engine.act('configure', () => engine.api.create(schedulerConfigObject(config)));
}

test('each pod is placed by the profile that it names, and waits while there is none', async () => {
  const cluster = createCluster({ strict: true });
  cluster.load(built([node('a1'), node('b1'), pod('old', '1').node('a1'), pod('packed').schedulerName('packer')]));
  await cluster.settle();
  expect(podOf(cluster, 'packed').status.conditions).toBeUndefined();

  configure(cluster, {
    profiles: [{ schedulerName: 'default-scheduler' }, { schedulerName: 'packer', ...packing, ...unbalanced }],
  });
  cluster.load(built([pod('plain')]));
  await cluster.settle();
  expect([nodeOf(cluster, 'packed'), nodeOf(cluster, 'plain')]).toEqual(['a1', 'b1']);
});

test('a change of configuration gives waiting pods another try', async () => {
  const cluster = createCluster({ strict: true });
  cluster.load(built([node('a1'), pod('huge', '9')]));
  await cluster.settle();
  configure(cluster, { profiles: [{ plugins: { filter: { disabled: [{ name: 'NodeResourcesFit' }] } } }] });
  await cluster.advance(5);

  expect(nodeOf(cluster, 'huge')).toBe('a1');
});

test.each([
  { id: 'default', nodesUsed: 4 },
  { id: 'spreading', nodesUsed: 4 },
  { id: 'bin-packing', nodesUsed: 1 },
])('the $id preset puts four replicas on $nodesUsed nodes', async ({ id, nodesUsed }) => {
  const cluster = createCluster({
    strict: true,
    schedulerConfig: schedulerPresets.find((preset) => preset.id === id)?.config,
  });
  const web = makeDeployment().name('web').namespace('default').replicas(4).template(pod('web'));
  cluster.load(built([...['a1', 'a2', 'b1', 'b2'].map(node), web]));
  await cluster.settle();

  expect(new Set(cluster.list('Pod').map(({ spec }) => spec.nodeName)).size).toBe(nodesUsed);
});

const withArgs = (name: string, args: object) => ({ profiles: [{ pluginConfig: [{ name, args }] }] });
const ARGS = 'profiles[0].pluginConfig[0].args';

test.each([
  [{ percentageOfNodesToScore: 101 }, 'percentageOfNodesToScore: Invalid value: 101'],
  [{ podInitialBackoffSeconds: 20 }, 'podMaxBackoffSeconds: Invalid value: 10'],
  [{ extenders: [{}] }, 'extenders: Forbidden'],
  [{ profile: [] }, 'unknown field "profile"'],
  [{ profiles: 'all' }, 'profiles: '],
  [{ profiles: [{}, {}] }, 'profiles[0].schedulerName: Required value'],
  [{ profiles: [{ schedulerName: 'a' }, { schedulerName: 'a' }] }, 'profiles[1].schedulerName: Duplicate value: "a"'],
  [
    { profiles: [{ plugins: { score: { enabled: [{ name: 'Nope' }] } } }] },
    'profiles[0].plugins.score.enabled[0].name: Invalid value: "Nope"',
  ],
  [{ profiles: [{ plugins: { filter: { enabled: [{ name: 'ImageLocality' }] } } }] }, 'it does not extend filter'],
  [
    withArgs('NodeResourcesFit', { scoringStrategy: { type: 'Best' } }),
    `${ARGS}.scoringStrategy.type: Unsupported value: "Best"`,
  ],
  [
    withArgs('NodeResourcesFit', { scoringStrategy: { type: 'RequestedToCapacityRatio' } }),
    `${ARGS}.scoringStrategy.requestedToCapacityRatio.shape: Required value`,
  ],
  [withArgs('NodeResourcesFit', { strategy: {} }), `unknown field "${ARGS}.strategy"`],
  [withArgs('InterPodAffinity', { hardPodAffinityWeight: 'high' }), `${ARGS}.hardPodAffinityWeight: `],
  [
    withArgs('PodTopologySpread', { defaultingType: 'List', defaultConstraints: [{}] }),
    `${ARGS}.defaultConstraints[0].maxSkew: Invalid value: 0`,
  ],
])('%j is refused with its field', (schedulerConfig, message) => {
  expect(() => createCluster({ schedulerConfig })).toThrow(message);
});

describe("a user's plugin", () => {
  // The example in docs/scheduler.md.
  const thrifty: SchedulerPlugin = {
    name: 'Thrifty',
    weight: 5,
    filter(pod) {
      if (pod.metadata.labels?.tier !== 'critical') return undefined;
      return ({ node }) =>
        node.metadata.labels?.capacity === 'spot'
          ? { reasons: ['node(s) were spot instances'], unresolvable: true, sentence: 'It may vanish at any time.' }
          : undefined;
    },
    score: () => (info) => (info.node.metadata.labels?.capacity === 'spot' ? 100 : 0),
  };
  const nodes = [node('a1'), node('b1').label('capacity', 'spot')];

  test('filters and scores', async () => {
    const cluster = createCluster({ strict: true, plugins: [{ scheduler: [thrifty] }] });
    const critical = pod('db').label('tier', 'critical');
    cluster.load(built([...nodes, pod('web-1'), pod('web-2'), critical]));
    expect(cluster.explain(critical.obj()).rejected).toEqual({
      b1: { plugin: 'Thrifty', reasons: ['node(s) were spot instances'] },
    });
    expect(cluster.explain(pod('web').obj()).scores.b1.Thrifty).toBe(500);

    await cluster.settle();
    expect(['web-1', 'web-2', 'db'].map((name) => nodeOf(cluster, name))).toEqual(['b1', 'b1', 'a1']);
  });

  test('is turned off by a profile like any other', () => {
    const schedulerConfig = { profiles: [{ plugins: { multiPoint: { disabled: [{ name: 'Thrifty' }] } } }] };
    const cluster = createCluster({ schedulerConfig, plugins: [{ scheduler: [thrifty] }] });
    cluster.load(built(nodes));

    expect(cluster.explain(pod('db').label('tier', 'critical').obj()).feasible).toEqual(['a1', 'b1']);
  });

  test('may tell replicas apart', async () => {
    const byName: SchedulerPlugin = {
      name: 'ByName',
      filter: (pod) => (info) => (pod.metadata.name.endsWith(info.name) ? undefined : { reasons: ['not mine'] }),
    };
    const cluster = createCluster({ strict: true, plugins: [{ scheduler: [byName] }] });
    cluster.load(built([...nodes, pod('web-1-a1'), pod('web-2-a1'), pod('web-3-b1')]));
    await cluster.settle();

    expect(cluster.list('Pod').map(({ spec }) => spec.nodeName)).toEqual(['a1', 'a1', 'b1']);
  });

  test('that goes wrong fails the pod, not the cluster', async () => {
    const cluster = createCluster({ plugins: [{ scheduler: [{ name: 'Wild', score: () => () => 101 }] }] });
    cluster.load(built([...nodes, pod('p')]));
    await cluster.settle();

    expect(messageFor(cluster, 'p')).toContain('plugin "Wild" returns an invalid score 101');
  });

  test('needs a name of its own', () => {
    expect(() => createCluster({ plugins: [{ scheduler: [{ name: 'NodePorts' }] }] })).toThrow(
      'already a scheduler plugin named "NodePorts"',
    );
  });
});
