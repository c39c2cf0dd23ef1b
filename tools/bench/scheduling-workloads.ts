import type { KubeObject, LabelSelector, Pod, PodSpec } from '../../src/kube/types.ts';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../src/kube/well-known.ts';

const ZONES = 10;
const REPLICAS = 100;

export interface Workload {
  name: string;
  constraint(labelSelector: LabelSelector): Partial<PodSpec>;
  /** The most pods of one app that a domain may hold, if the constraint is hard. */
  perDomain?: { key: string; most: number };
}

export interface Fixture {
  nodes: KubeObject[];
  pods: KubeObject[];
}

function spread(whenUnsatisfiable: 'DoNotSchedule' | 'ScheduleAnyway'): Workload['constraint'] {
  return (labelSelector) => ({
    topologySpreadConstraints: [{ maxSkew: 1, topologyKey: ZONE_LABEL, whenUnsatisfiable, labelSelector }],
  });
}

export const WORKLOADS: Workload[] = [
  { name: 'basic', constraint: () => ({}) },
  { name: 'hard-spread', constraint: spread('DoNotSchedule'), perDomain: { key: ZONE_LABEL, most: REPLICAS / ZONES } },
  { name: 'soft-spread', constraint: spread('ScheduleAnyway') },
  {
    name: 'anti-affinity',
    constraint: (labelSelector) => ({
      affinity: {
        podAntiAffinity: {
          requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: HOSTNAME_LABEL, labelSelector }],
        },
      },
    }),
    perDomain: { key: HOSTNAME_LABEL, most: 1 },
  },
];

/** Nodes of three sizes in ten zones, and apps of 100 pods each with different requests. */
export function fixtureFor({ constraint }: Workload, nodeCount: number, podCount: number): Fixture {
  const nodes = Array.from({ length: nodeCount }, (_, i) => {
    const capacity = { cpu: `${16 << (i % 3)}`, memory: `${64 << (i % 3)}Gi`, pods: '110' };
    const metadata = {
      name: `node-${i}`,
      labels: { [HOSTNAME_LABEL]: `node-${i}`, [ZONE_LABEL]: `zone-${i % ZONES}` },
    };
    return { apiVersion: 'v1', kind: 'Node', metadata, status: { capacity, allocatable: capacity } };
  });
  const pods = Array.from({ length: podCount }, (_, i) => {
    const app = Math.floor(i / REPLICAS);
    const labels = { app: `app-${app}` };
    const requests = { cpu: `${100 + 50 * (app % 7)}m`, memory: `${128 * (1 + (app % 5))}Mi` };
    const spec = {
      containers: [{ name: 'app', image: 'app:1', resources: { requests } }],
      ...constraint({ matchLabels: labels }),
    };
    return { apiVersion: 'v1', kind: 'Pod', metadata: { name: `pod-${i}`, namespace: 'default', labels }, spec };
  });
  return { nodes, pods };
}

/** A fast answer counts only if it is right: throws unless every pod runs and the hard constraint holds. */
export function checkPlacement({ perDomain }: Workload, { nodes, pods }: Fixture, placed: readonly Pod[]): void {
  const running = placed.filter((pod) => pod.status.phase === 'Running');
  if (running.length !== pods.length) throw new Error(`${running.length} of ${pods.length} pods run`);
  if (!perDomain) return;
  const domains = new Map(nodes.map(({ metadata }) => [metadata.name, metadata.labels?.[perDomain.key]]));
  const counts = new Map<string, number>();
  for (const { metadata, spec } of running) {
    const place = `${metadata.labels?.app} in ${domains.get(spec.nodeName ?? '')}`;
    const count = (counts.get(place) ?? 0) + 1;
    if (count > perDomain.most) throw new Error(`constraint broken: too many of ${place}`);
    counts.set(place, count);
  }
}
