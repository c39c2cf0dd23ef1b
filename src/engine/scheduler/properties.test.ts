import fc from 'fast-check';
import { expect, test } from 'vitest';
import { spreadOf } from '../../explain/spread.ts';
import { whyPod } from '../../explain/why/index.ts';
import { type Cluster, createCluster, PodAffinityKind } from '../../index.ts';
import { isActive, isFinished } from '../../kube/pod.ts';
import { milliValue } from '../../kube/quantity.ts';
import type { Node, Pod } from '../../kube/types.ts';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../kube/well-known.ts';
import { built, merge, node, pod, remove } from './testing.ts';

const NODES = ['a1', 'a2', 'b1', 'b2', 'c1'];
const APPS = ['web', 'db'];
const RULES = ['none', 'spread', 'soft spread', 'apart', 'together', 'shy', 'port'] as const;
const CHANGES = ['delete', 'evict', 'relabel', 'rezone', 'cordon', 'taint', 'resize', 'toggle node'] as const;
const RUNS = { seed: 34, numRuns: 25 };

const shapes = fc.record({
  app: fc.constantFrom(...APPS),
  target: fc.constantFrom(...APPS),
  rule: fc.constantFrom(...RULES),
  key: fc.constantFrom(ZONE_LABEL, HOSTNAME_LABEL),
  cpu: fc.constantFrom('100m', '700m'),
  priority: fc.constantFrom(0, 0, 10),
});
type Shape = typeof shapes extends fc.Arbitrary<infer T> ? T : never;

function podOfShape(name: string, { app, target, rule, key, cpu, priority }: Shape) {
  const builder = pod(name, cpu).label('app', app).priority(priority);
  const selector = { matchLabels: { app: target } };
  if (rule === 'spread') builder.spreadConstraint(1, key, 'DoNotSchedule', selector);
  if (rule === 'soft spread') builder.spreadConstraint(1, key, 'ScheduleAnyway', selector);
  if (rule === 'apart') builder.podAntiAffinity(key, selector, PodAffinityKind.PodAntiAffinityWithRequiredReq);
  if (rule === 'shy') builder.podAntiAffinity(key, selector, PodAffinityKind.PodAntiAffinityWithPreferredReq);
  if (rule === 'together') builder.podAffinity(key, selector, PodAffinityKind.PodAffinityWithRequiredReq);
  if (rule === 'port')
    builder.containers([{ ...builder.obj().spec.containers[0], ports: [{ containerPort: 80, hostPort: 80 }] }]);
  return builder.obj();
}

const steps = fc.array(
  fc.record({
    act: fc.oneof(fc.constant('add'), fc.constantFrom(...CHANGES)),
    pick: fc.nat(20),
    shape: fc.nat(2),
    replicas: fc.integer({ min: 1, max: 4 }),
  }),
  { minLength: 8, maxLength: 16 },
);
type Step = (typeof steps extends fc.Arbitrary<infer T> ? T : never)[number];

function perform(cluster: Cluster, { act, pick, replicas }: Step, shape: Shape, serial: number): void {
  const pods = cluster.list('Pod');
  const key = pods.length > 0 && `default/${pods[pick % pods.length].metadata.name}`;
  const name = NODES[pick % NODES.length];
  const target = cluster.engine.api.get('Node', name);
  if (act === 'add') cluster.load(Array.from({ length: replicas }, (_, i) => podOfShape(`p${serial}-${i}`, shape)));
  if (act === 'delete' && key) remove(cluster, 'Pod', key);
  if (act === 'evict' && key) cluster.engine.act('evict', () => cluster.engine.api.evict(key));
  if (act === 'relabel' && key) merge(cluster, 'Pod', key, { metadata: { labels: { app: shape.target } } });
  if (act === 'rezone' && target)
    merge(cluster, 'Node', name, { metadata: { labels: { [ZONE_LABEL]: ['a', 'd', null][pick % 3] } } });
  if (act === 'cordon' && target) merge(cluster, 'Node', name, { spec: { unschedulable: !target.spec.unschedulable } });
  if (act === 'taint' && target) {
    const taints = [{ key: 'busy', effect: pick % 3 ? 'NoSchedule' : 'PreferNoSchedule' }];
    merge(cluster, 'Node', name, { spec: { taints: target.spec.taints ? null : taints } });
  }
  if (act === 'resize' && target) {
    const { api } = cluster.engine;
    const allocatable = { ...target.status.allocatable, cpu: `${1 + (pick % 3)}` };
    cluster.engine.act('resize', () => api.updateStatus(target, { ...target.status, allocatable }));
  }
  if (act === 'toggle node' && target) remove(cluster, 'Node', name);
  if (act === 'toggle node' && !target) cluster.load(built([node(name)]));
}

/** Runs random histories, and calls `check` some time after each change. */
function forAnyHistory(check: (cluster: Cluster, probes: Pod[]) => void, watch?: (cluster: Cluster) => void) {
  const property = fc.asyncProperty(fc.array(shapes, { minLength: 3, maxLength: 3 }), steps, async (kinds, history) => {
    const cluster = createCluster({ strict: true });
    cluster.load(built(NODES.map(node)));
    watch?.(cluster);
    const probes = kinds.map((shape) => podOfShape('probe', shape));
    for (const [serial, step] of history.entries()) {
      perform(cluster, step, kinds[step.shape], serial);
      await cluster.advance(step.pick % 2 ? 50 : 3000);
      check(cluster, probes);
    }
  });
  return fc.assert(property, RUNS);
}

test('the counts that are kept current equal a recount', () =>
  forAnyHistory((cluster, probes) => {
    const recounted = cluster.fork();
    for (const probe of probes) {
      expect(cluster.explain(probe)).toEqual(recounted.explain(probe));
      expect(spreadOf(cluster, probe)).toEqual(spreadOf(recounted, probe));
    }
  }));

test('no pod is left waiting that some node could take', () =>
  forAnyHistory((cluster) => {
    const waiting = cluster.list('Pod').filter((found) => !found.spec.nodeName && isActive(found));
    const justWoken = [...cluster.engine.agenda()].some(({ controller }) => controller === 'default-scheduler');
    if (!justWoken) for (const found of waiting) expect(whyPod(cluster, found).state).toBe('unschedulable');
  }));

/** The hard rules, worked out from the objects alone, for a pod that has just been bound. */
function brokenRules(placed: Pod, nodes: readonly Node[], all: readonly Pod[]): string[] {
  const others = all.filter((other) => other !== placed && other.spec.nodeName && !isFinished(other));
  const domainOf = ({ spec }: Pod, key: string) =>
    nodes.find(({ metadata }) => metadata.name === spec.nodeName)?.metadata.labels?.[key];
  const shares = (other: Pod, key: string) =>
    domainOf(placed, key) !== undefined && domainOf(other, key) === domainOf(placed, key);
  const selects = (term: { labelSelector?: { matchLabels?: Record<string, string> } }, { metadata }: Pod) =>
    term.labelSelector?.matchLabels?.app === metadata.labels?.app;
  const termsOf = ({ spec }: Pod, side: 'podAffinity' | 'podAntiAffinity') =>
    spec.affinity?.[side]?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
  const repels = (holder: Pod, target: Pod, other: Pod) =>
    termsOf(holder, 'podAntiAffinity').some((term) => selects(term, target) && shares(other, term.topologyKey));
  const hasPort = ({ spec }: Pod) => spec.containers.some(({ ports }) => ports?.length);
  const neighbours = others.filter((other) => shares(other, HOSTNAME_LABEL));
  const home = nodes.find(({ metadata }) => metadata.name === placed.spec.nodeName);

  const kept = {
    cordon: !home?.spec.unschedulable,
    taint: !home?.spec.taints?.some(({ effect }) => effect === 'NoSchedule'),
    cpu:
      [placed, ...neighbours].reduce(
        (sum, { spec }) => sum + milliValue(spec.containers[0].resources?.requests?.cpu ?? 0),
        0,
      ) <= milliValue(home?.status.allocatable?.cpu ?? 0),
    port: !hasPort(placed) || !neighbours.some(hasPort),
    apart: !others.some((other) => repels(placed, other, other) || repels(other, placed, other)),
    together: termsOf(placed, 'podAffinity').every((term) => {
      const fellows = others.filter((other) => selects(term, other) && domainOf(other, term.topologyKey));
      return fellows.length > 0 ? fellows.some((other) => shares(other, term.topologyKey)) : selects(term, placed);
    }),
    spread: (placed.spec.topologySpreadConstraints ?? []).every((constraint) => {
      const { topologyKey, whenUnsatisfiable, maxSkew } = constraint;
      if (whenUnsatisfiable === 'ScheduleAnyway') return true;
      const countIn = (domain: string) =>
        others.filter(
          (other) => isActive(other) && selects(constraint, other) && domainOf(other, topologyKey) === domain,
        ).length;
      const minimum = Math.min(...nodes.flatMap(({ metadata }) => metadata.labels?.[topologyKey] ?? []).map(countIn));
      const domain = domainOf(placed, topologyKey);
      return domain !== undefined && countIn(domain) + Number(selects(constraint, placed)) - minimum <= maxSkew;
    }),
  };
  return Object.entries(kept).flatMap(([rule, isKept]) => (isKept ? [] : [`${placed.metadata.name}: ${rule}`]));
}

test('each placement keeps the hard rules, and is among the best that a fresh look finds', async () => {
  const faults: string[] = [];
  let placements = 0;
  const watch = (cluster: Cluster) =>
    cluster.engine.api.observe('Pod', ({ before, after }) => {
      if (!before || before.spec.nodeName || !after?.spec.nodeName) return;
      placements++;
      faults.push(...brokenRules(after, cluster.list('Node'), cluster.list('Pod')));
      const { feasible, best } = cluster.fork().explain(before);
      const choices = before.status.nominatedNodeName ? feasible : best;
      if (!choices.includes(after.spec.nodeName)) faults.push(`${after.metadata.name}: not among ${choices}`);
    });
  await forAnyHistory(() => expect(faults.splice(0)).toEqual([]), watch);

  expect(placements).toBeGreaterThan(50);
});
