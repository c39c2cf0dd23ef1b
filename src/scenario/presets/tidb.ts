import { ZONE_LABEL } from '../../kube/well-known.ts';
import { type Preset, threeZones } from './basic.ts';

const cluster = {
  apiVersion: 'pingcap.com/v1alpha1',
  kind: 'TidbCluster',
  metadata: { name: 'basic', namespace: 'default' },
  spec: {
    version: 'v5.3.0',
    topologySpreadConstraints: [{ topologyKey: ZONE_LABEL }],
    pd: { replicas: 3, requests: { cpu: '500m', memory: '1Gi', storage: '1Gi' } },
    // One more store than a region has copies, so that one can leave.
    tikv: { replicas: 4, requests: { cpu: '1', memory: '2Gi', storage: '10Gi' } },
    tidb: { replicas: 2, requests: { cpu: '500m', memory: '1Gi' }, service: { type: 'ClusterIP' } },
  },
};

export const tidb: Preset = {
  id: 'tidb',
  title: 'TiDB behind a webhook',
  description: 'Scale or upgrade a database, and watch its webhook hold each pod back until it is safe to delete.',
  objects: () => [...threeZones(2, { memory: '8Gi' }), cluster],
};
