// A TidbCluster, as far as the simulated operator reads and writes it.
import type { Condition, core, KubeObject, Labels, PodSpec, ResourceList, StatefulSet } from '../../kube/types.ts';

/** In the order in which they start and upgrade. */
export const COMPONENTS = ['pd', 'tikv', 'tidb'] as const;
export type Component = (typeof COMPONENTS)[number];

/** What the cluster sets for all its pods, and a component for its own. */
export interface PodSettings extends Pick<
  PodSpec,
  'affinity' | 'tolerations' | 'nodeSelector' | 'schedulerName' | 'priorityClassName'
> {
  version?: string;
  labels?: Labels;
  annotations?: Labels;
  imagePullPolicy?: core.IContainer['imagePullPolicy'];
  configUpdateStrategy?: 'InPlace' | 'RollingUpdate';
  topologySpreadConstraints?: (Partial<core.ITopologySpreadConstraint> & { topologyKey: string })[];
}

export interface ComponentSpec extends PodSettings {
  replicas: number;
  baseImage?: string;
  image?: string;
  requests?: ResourceList;
  limits?: ResourceList;
  env?: core.IEnvVar[];
  storageClassName?: string;
  /** TOML, or the same as a mapping. */
  config?: unknown;
  /** TiKV only. */
  evictLeaderTimeout?: string;
  /** TiDB only. */
  service?: { type?: core.IServiceSpec['type'] };
}

export interface TidbClusterSpec extends PodSettings, Partial<Record<Component, ComponentSpec>> {
  paused?: boolean;
  timezone?: string;
  clusterDomain?: string;
  /** Another cluster, whose PD this one joins. */
  cluster?: { name?: string; namespace?: string };
}

export type Phase = 'Normal' | 'Scale' | 'Upgrade';
export type StoreState = 'Up' | 'Disconnected' | 'Down' | 'Offline' | 'Tombstone';

export interface ComponentStatus {
  phase?: Phase;
  image?: string;
  statefulSet?: StatefulSet['status'];
}

export interface MemberStatus {
  name: string;
  health: boolean;
  lastTransitionTime: string;
}

export interface PdMemberStatus extends MemberStatus {
  id: string;
  clientURL: string;
}

export interface StoreStatus {
  id: string;
  podName: string;
  ip: string;
  leaderCount: number;
  state: StoreState;
  lastTransitionTime: string;
}

export interface TidbClusterStatus {
  pd?: ComponentStatus & {
    synced?: boolean;
    leader?: PdMemberStatus;
    members?: Record<string, PdMemberStatus>;
    /** The members that other clusters bring to the same PD. */
    peerMembers?: Record<string, PdMemberStatus>;
  };
  tikv?: ComponentStatus & {
    synced?: boolean;
    bootStrapped?: boolean;
    stores?: Record<string, StoreStatus>;
    tombstoneStores?: Record<string, StoreStatus>;
  };
  tidb?: ComponentStatus & { members?: Record<string, MemberStatus> };
  conditions?: Condition[];
}

export interface TidbCluster extends KubeObject {
  spec: TidbClusterSpec;
  status?: TidbClusterStatus;
}

declare module '../../kube/types.ts' {
  interface KindTypes {
    TidbCluster: TidbCluster;
  }
}
