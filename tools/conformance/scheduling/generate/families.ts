export const NO_FEATURES = {
  config: 0,
  confined: 0,
  devices: 0,
  images: 0,
  nodeAffinity: 0,
  owners: 0,
  podAffinity: 0,
  ports: 0,
  preemption: 0,
  resources: 0,
  spread: 0,
  taints: 0,
  volumes: 0,
};

/** The chance that a probe uses each feature. */
export type Features = typeof NO_FEATURES;

export interface Family {
  name: string;
  /** Its cases in every 25. */
  share: number;
  uses: Partial<Features>;
}

export const FAMILIES: Family[] = [
  { name: 'spread', share: 7, uses: { spread: 0.85, owners: 0.8, taints: 0.3, nodeAffinity: 0.15, confined: 0.3 } },
  { name: 'resources', share: 2, uses: { resources: 1 } },
  { name: 'node-affinity', share: 2, uses: { nodeAffinity: 1 } },
  { name: 'taints', share: 1, uses: { taints: 0.85 } },
  { name: 'ports', share: 1, uses: { ports: 1 } },
  { name: 'pod-affinity', share: 2, uses: { podAffinity: 0.8 } },
  { name: 'images', share: 1, uses: { images: 1, nodeAffinity: 0.2 } },
  { name: 'volumes', share: 2, uses: { volumes: 1 } },
  { name: 'devices', share: 1, uses: { devices: 1 } },
  {
    name: 'preemption',
    share: 2,
    uses: { preemption: 1, spread: 0.35, podAffinity: 0.15, ports: 0.15, taints: 0.2, nodeAffinity: 0.1 },
  },
  {
    name: 'config',
    share: 2,
    uses: {
      config: 1,
      resources: 0.4,
      owners: 0.7,
      spread: 0.2,
      podAffinity: 0.45,
      taints: 0.4,
      nodeAffinity: 0.3,
      images: 0.4,
    },
  },
  {
    name: 'mixed',
    share: 2,
    uses: {
      config: 0.25,
      preemption: 0.3,
      resources: 0.3,
      owners: 0.5,
      spread: 0.4,
      podAffinity: 0.3,
      taints: 0.5,
      nodeAffinity: 0.3,
      images: 0.5,
      ports: 0.15,
      volumes: 0.2,
      devices: 0.15,
    },
  },
];
