// Clusters up to the largest that Kubernetes supports.
import { makeDeployment } from '../../builders/index.ts';
import type { Manifest } from '../../kube/types.ts';
import { appPod, type Preset, threeZones } from './basic.ts';

const PODS_PER_NODE = 30;
const REPLICAS = 100;
const ROLES = [
  { role: 'web', image: 'nginx:1.27', requests: { cpu: '250m', memory: '512Mi' } },
  { role: 'api', image: 'node:22', requests: { cpu: '500m', memory: '1Gi' } },
  { role: 'cache', image: 'redis:7.4', requests: { cpu: '100m', memory: '2Gi' } },
];

/** Three zones, and Deployments of 100 replicas with a hard zone spread: enough of them for 30 pods a node. */
export function largeCluster(nodeCount: number): Manifest[] {
  const nodes = threeZones(Math.ceil(nodeCount / 3), { cpu: '16', memory: '64Gi' }).slice(0, nodeCount);
  const deployments = Array.from({ length: Math.round((nodeCount * PODS_PER_NODE) / REPLICAS) }, (_, index) => {
    const { role, image, requests } = ROLES[index % ROLES.length];
    const name = `${role}-${Math.floor(index / ROLES.length) + 1}`;
    return makeDeployment()
      .name(name)
      .replicas(REPLICAS)
      .template(appPod(name, image, requests, 'DoNotSchedule'))
      .obj();
  });
  return [...nodes, ...deployments];
}

export const large: Preset = {
  id: 'large',
  title: '500 nodes',
  description: '15,000 pods of 150 Deployments, each spread over three zones.',
  focus: 'Deployment/default/web-1',
  objects: () => largeCluster(500),
};

export const largest: Preset = {
  id: 'largest',
  title: '5,000 nodes, 150,000 pods',
  description: 'The most that Kubernetes supports. It takes a while to fill, and about 1 GB of memory.',
  focus: 'Deployment/default/web-1',
  objects: () => largeCluster(5000),
};
