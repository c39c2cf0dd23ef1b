import type { Kind } from '../kind.ts';

export const builtInKinds: readonly Kind[] = [
  { apiVersion: 'v1', kind: 'Namespace', plural: 'namespaces', namespaced: false, status: true },
  { apiVersion: 'v1', kind: 'Node', plural: 'nodes', namespaced: false },
  {
    apiVersion: 'v1',
    kind: 'Pod',
    plural: 'pods',
    namespaced: true,
    status: true,
    initialStatus: () => ({ phase: 'Pending' }),
  },
  { apiVersion: 'v1', kind: 'ServiceAccount', plural: 'serviceaccounts', namespaced: true },
  { apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', plural: 'priorityclasses', namespaced: false },
];
