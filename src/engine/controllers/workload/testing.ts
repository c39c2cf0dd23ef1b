// What the tests of the workload controllers share.
import { keyOf } from '../../../kube/meta.ts';
import type { KindId, KubeObject, Manifest, PodSpec } from '../../../kube/types.ts';
import { BEHAVIOR_ANNOTATION, HOSTNAME_LABEL } from '../../../kube/well-known.ts';
import type { Engine } from '../../engine.ts';

interface Running {
  engine: Engine;
}

export function nodes(count: number): Manifest[] {
  return Array.from({ length: count }, (_, i) => ({
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name: `n${i}`, labels: { [HOSTNAME_LABEL]: `n${i}` } },
    status: { capacity: { cpu: '4', memory: '8Gi', pods: '110' } },
  }));
}

export function template(behavior = 'run', spec: Partial<PodSpec> = {}): object {
  return {
    metadata: { labels: { app: 'app' }, annotations: { [BEHAVIOR_ANNOTATION]: behavior } },
    spec: { containers: [{ name: 'main', image: 'app:1' }], ...spec },
  };
}

/** A workload named `app`. */
export function workload(kind: string, spec: object = {}): Manifest {
  const metadata = { name: 'app' };
  if (kind === 'CronJob') return { apiVersion: 'batch/v1', kind, metadata, spec };
  if (kind === 'Job') {
    return {
      apiVersion: 'batch/v1',
      kind,
      metadata,
      spec: { template: template('run', { restartPolicy: 'Never' }), ...spec },
    };
  }
  const selector = { matchLabels: { app: 'app' } };
  return { apiVersion: 'apps/v1', kind, metadata, spec: { selector, template: template(), ...spec } };
}

export function create({ engine }: Running, ...objects: Manifest[]): void {
  engine.act('create', () => objects.forEach((object) => engine.api.create(object)));
}

export function patchSpec({ engine }: Running, kind: KindId, spec: object, name = 'app'): void {
  engine.act('patch', () => engine.api.patch(kind, `default/${name}`, { type: 'strategic', body: { spec } }));
}

export function setImage(cluster: Running, kind: KindId, image: string, name = 'app'): void {
  patchSpec(cluster, kind, { template: { spec: { containers: [{ name: 'main', image }] } } }, name);
}

export function remove({ engine }: Running, object: KubeObject): void {
  engine.act('delete', () => engine.api.delete(object.kind, keyOf(object)));
}

/** The messages of the events with a reason. */
export function reported({ engine }: Running, reason: string): (string | undefined)[] {
  return engine.api.list('Event').flatMap((event) => (event.reason === reason ? [event.message] : []));
}
