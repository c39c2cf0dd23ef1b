// KubeSchedulerConfiguration, as far as it bears on where pods go.
import type { core, KubeObject } from '../../../kube/types.ts';

export const CONFIG_API_VERSION = 'kubescheduler.config.k8s.io/v1';
export const CONFIG_KIND = 'KubeSchedulerConfiguration';
/** The name of the one configuration object that is read. */
export const CONFIG_NAME = 'default';
export const DEFAULT_SCHEDULER = 'default-scheduler';

export const EXTENSION_POINTS = [
  'multiPoint',
  'preEnqueue',
  'queueSort',
  'preFilter',
  'filter',
  'postFilter',
  'preScore',
  'score',
  'reserve',
  'permit',
  'preBind',
  'bind',
  'postBind',
] as const;

export type ExtensionPoint = (typeof EXTENSION_POINTS)[number];

export interface Weighted {
  name: string;
  weight?: number;
}

export interface PluginSet {
  enabled?: Weighted[];
  disabled?: Weighted[];
}

export interface ShapePoint {
  utilization?: number;
  score?: number;
}

export interface ScoringStrategy {
  type?: string;
  resources?: Weighted[];
  requestedToCapacityRatio?: { shape?: ShapePoint[] };
}

export interface PluginArgs {
  NodeResourcesFit?: {
    scoringStrategy?: ScoringStrategy;
    ignoredResources?: string[];
    ignoredResourceGroups?: string[];
  };
  NodeResourcesBalancedAllocation?: { resources?: Weighted[] };
  PodTopologySpread?: { defaultingType?: string; defaultConstraints?: core.ITopologySpreadConstraint[] };
  InterPodAffinity?: { hardPodAffinityWeight?: number; ignorePreferredTermsOfExistingPods?: boolean };
  NodeAffinity?: { addedAffinity?: core.INodeAffinity };
  DefaultPreemption?: { minCandidateNodesPercentage?: number; minCandidateNodesAbsolute?: number };
  VolumeBinding?: { bindTimeoutSeconds?: number };
  [plugin: string]: object | undefined;
}

export interface ProfileConfig {
  schedulerName?: string;
  percentageOfNodesToScore?: number;
  plugins?: Partial<Record<ExtensionPoint, PluginSet>>;
  pluginConfig?: { name: string; args?: object }[];
}

/** As it stands in kube-scheduler's configuration file. */
export interface SchedulerConfig {
  apiVersion: string;
  kind: string;
  percentageOfNodesToScore?: number;
  podInitialBackoffSeconds?: number;
  podMaxBackoffSeconds?: number;
  profiles?: ProfileConfig[];
  extenders?: object[];
}

export type SchedulerConfigObject = SchedulerConfig & KubeObject;

declare module '../../../kube/types.ts' {
  interface KindTypes {
    KubeSchedulerConfiguration: SchedulerConfigObject;
  }
}
