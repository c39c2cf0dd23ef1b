// The tenancy objects, as far as the simulated operator reads and writes them.
import type { Condition, JsonObject, KubeObject, Labels } from '../../kube/types.ts';

export const IDENTITY_VERSION = 'identity.unikorn-cloud.org/v1alpha1';
export const UNIKORN_VERSION = 'unikorn-cloud.org/v1alpha1';

/** What lives in a project's namespace. */
export const PROJECT_CONTENTS = ['ClusterManager', 'KubernetesCluster', 'ComputeCluster', 'ApplicationSet'] as const;
export const TENANT_KINDS = ['Organization', 'Project', ...PROJECT_CONTENTS] as const;
export type TenantKind = (typeof TENANT_KINDS)[number];

/** The fields of all six kinds. Each kind's schema keeps its own. */
export interface TenantSpec {
  pause?: boolean;
  tags?: { name: string; value: string }[];
  domain?: string;
  groupIDs?: string[];
  applicationBundle?: string;
  clusterManagerId?: string;
  regionId?: string;
  version?: string;
  controlPlane?: JsonObject;
  workloadPools?: { pools?: { name?: string; replicas?: number }[] };
  features?: { autoscaling?: boolean; gpuOperator?: boolean };
  /** Further lines of the cloud provider's configuration. */
  cloudConfig?: string;
  /** The KubernetesCluster that an application set installs on. */
  clusterId?: string;
  applications?: { name: string }[];
}

export interface Tenant extends KubeObject {
  kind: TenantKind;
  spec: TenantSpec;
  status?: { namespace?: string; conditions?: Condition[] };
}

export interface ChartValues extends JsonObject {
  /** Where the objects go that stand for the chart in this cluster. */
  hostNamespace?: string;
  commonAnnotations?: Labels;
}

export interface Application extends KubeObject {
  spec?: {
    project?: string;
    source?: {
      repoURL?: string;
      chart?: string;
      targetRevision?: string;
      helm?: { releaseName?: string; valuesObject?: ChartValues };
    };
    destination?: { name?: string; namespace?: string };
    syncPolicy?: { automated?: { prune?: boolean; selfHeal?: boolean } };
  };
  status?: { sync?: { status?: string }; health?: { status?: string; message?: string } };
}

export const STAND_IN_KINDS = ['CloudIdentity', 'PhysicalNetwork', 'RemoteCluster'] as const;
export type StandInKind = (typeof STAND_IN_KINDS)[number];
export const BEHAVIORS = ['Normal', 'Stall', 'Fail'] as const;
export type Behavior = (typeof BEHAVIORS)[number];

/** Something in a cloud, of which only the time it takes and its outcome are simulated. */
export interface StandIn extends KubeObject {
  kind: StandInKind;
  spec: { behavior: Behavior; seconds: number };
  status?: { phase?: 'provisioning' | 'provisioned' | 'deprovisioning' | 'error' };
}

export interface TenancyOperator extends KubeObject {
  spec: { stopping: boolean };
}

declare module '../../kube/types.ts' {
  interface KindTypes extends Record<TenantKind, Tenant>, Record<StandInKind, StandIn> {
    Application: Application;
    TenancyOperator: TenancyOperator;
  }
}
