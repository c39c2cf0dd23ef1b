// The sources that a StackDefinition can name without a TemplateSource: one for each engine.
import type { Manifest } from '../../../kube/types.ts';
import type { Behavior } from '../kinds.ts';
import { QUEUE_FILES } from './queue.ts';
import { WEBSITE_FILES } from './website.ts';

const API_VERSION = 'examples.kubarium.dev/v1';

export interface Example {
  image: string;
  title: string;
  files: Record<string, string>;
  /** Its StackDefinition, and a parent. */
  objects: [Manifest, Manifest];
}

function example(
  title: string,
  files: Example['files'],
  engine: Behavior['engine'],
  parent: { kind: string; name: string; spec: object },
): Example {
  const { kind, name, spec } = parent;
  const image = `kubarium/${kind.toLowerCase()}:1.0`;
  const definition = {
    apiVersion: 'stacks.crossplane.io/v1alpha1',
    kind: 'StackDefinition',
    metadata: { name: kind.toLowerCase(), namespace: 'default' },
    spec: { behavior: { crd: { apiVersion: API_VERSION, kind }, source: { image, path: 'resources' }, engine } },
  };
  return {
    image,
    title,
    files,
    objects: [definition, { apiVersion: API_VERSION, kind, metadata: { name, namespace: 'default' }, spec }],
  };
}

export const website = example(
  'A website, by Helm',
  WEBSITE_FILES,
  { type: 'helm3' },
  {
    kind: 'Website',
    name: 'blog',
    spec: { replicas: 3, zones: [], cache: { enabled: true } },
  },
);

const overlays = [
  {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    name: 'worker',
    bindings: [
      { from: 'spec.workers', to: 'spec.replicas' },
      { from: 'spec.nodeSelector', to: 'spec.template.spec.nodeSelector' },
    ],
  },
  { apiVersion: 'v1', kind: 'ConfigMap', name: 'settings', bindings: [{ from: 'spec.topic', to: 'data.TOPIC' }] },
];

export const queue = example(
  'A work queue, by Kustomize',
  QUEUE_FILES,
  { type: 'kustomize', kustomize: { overlays } },
  {
    kind: 'Queue',
    name: 'orders',
    spec: { workers: 2, topic: 'orders', nodeSelector: { 'kubernetes.io/os': 'linux' } },
  },
);

export const EXAMPLES: readonly Example[] = [website, queue];
