// The six kinds of tenant, Argo CD's Application, and the operator's own settings.
import { customKind, type OpenApiSchema } from '../../engine/api/custom/index.ts';
import type { Kind, PrinterColumn } from '../../engine/api/kind.ts';
import { DeveloperVersion, NameLabel } from './constants.ts';
import {
  type Application,
  IDENTITY_VERSION,
  type TenancyOperator,
  type Tenant,
  type TenantKind,
  UNIKORN_VERSION,
} from './types.ts';

type Fields = Record<string, OpenApiSchema>;

const TEXT = { type: 'string' };
const SWITCH = { type: 'boolean' };
const listOf = (items: OpenApiSchema): OpenApiSchema => ({ type: 'array', items });
const open = (properties: Fields = {}, required?: string[]): OpenApiSchema => ({
  type: 'object',
  properties,
  required,
  'x-kubernetes-preserve-unknown-fields': true,
});
const column = (name: string, jsonPath: string): PrinterColumn => ({ name, type: 'string', jsonPath });

const NAMESPACE = column('namespace', '.status.namespace');
const BUNDLE = column('bundle', '.spec.applicationBundle');
const POOLS = open({ pools: listOf(open({ name: TEXT, replicas: { type: 'integer', minimum: 0 } })) });
const CONDITION = open({ type: TEXT, status: TEXT, reason: TEXT, message: TEXT }, ['type', 'status']);

export function apiVersionOf(kind: TenantKind): string {
  return kind === 'Organization' || kind === 'Project' ? IDENTITY_VERSION : UNIKORN_VERSION;
}

function tenantKind(kind: TenantKind, columns: PrinterColumn[], fields: Fields, required?: string[]): Kind<Tenant> {
  const tags = listOf(open({ name: TEXT, value: TEXT }, ['name', 'value']));
  return customKind<Tenant>({
    apiVersion: apiVersionOf(kind),
    kind,
    plural: `${kind.toLowerCase()}s`,
    categories: ['unikorn'],
    namespaced: true,
    status: true,
    columns: [
      column('display name', `.metadata.labels['${NameLabel.replaceAll('.', '\\.')}']`),
      ...columns,
      column('status', '.status.conditions[?(@.type=="Available")].reason'),
      { name: 'age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
    ],
    schema: {
      type: 'object',
      properties: {
        spec: { ...open({ pause: SWITCH, tags, ...fields }, required), default: {} },
        status: open({ namespace: TEXT, conditions: listOf(CONDITION) }),
      },
    },
  });
}

export const tenantKinds = [
  tenantKind('Organization', [NAMESPACE], { domain: TEXT }),
  tenantKind('Project', [NAMESPACE], { groupIDs: listOf(TEXT) }),
  tenantKind('ClusterManager', [BUNDLE], {
    applicationBundle: { ...TEXT, default: `control-plane-${DeveloperVersion}` },
  }),
  tenantKind(
    'KubernetesCluster',
    [BUNDLE, column('version', '.spec.version')],
    {
      clusterManagerId: TEXT,
      regionId: TEXT,
      version: { ...TEXT, default: 'v1.34.0' },
      applicationBundle: { ...TEXT, default: `kubernetes-cluster-${DeveloperVersion}` },
      controlPlane: open(),
      workloadPools: POOLS,
      features: open({ autoscaling: SWITCH, gpuOperator: SWITCH }),
      cloudConfig: TEXT,
    },
    ['clusterManagerId'],
  ),
  tenantKind('ComputeCluster', [], { regionId: TEXT, workloadPools: POOLS }),
  tenantKind(
    'ApplicationSet',
    [column('cluster', '.spec.clusterId')],
    {
      clusterId: TEXT,
      applications: listOf(open({ name: { ...TEXT, pattern: '^[a-z0-9]([-a-z0-9]{0,38}[a-z0-9])?$' } }, ['name'])),
    },
    ['clusterId'],
  ),
];

const STRINGS = { type: 'object', additionalProperties: TEXT };

/** Open throughout, so that Applications which have nothing to do with Unikorn are kept as they are. */
export const applicationKind = customKind<Application>({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Application',
  plural: 'applications',
  shortNames: ['app', 'apps'],
  namespaced: true,
  status: true,
  columns: [column('Sync Status', '.status.sync.status'), column('Health Status', '.status.health.status')],
  schema: open({
    spec: open({
      source: open({
        repoURL: TEXT,
        chart: TEXT,
        helm: open({ releaseName: TEXT, valuesObject: open({ hostNamespace: TEXT, commonAnnotations: STRINGS }) }),
      }),
      destination: open({ name: TEXT, namespace: TEXT }),
    }),
    status: open(),
  }),
});

export const DEFAULT_SETTINGS: TenancyOperator = {
  apiVersion: 'kubarium/v1',
  kind: 'TenancyOperator',
  metadata: { name: 'unikorn' },
  spec: { stopping: false },
};

export const settingsKind = customKind<TenancyOperator>({
  apiVersion: DEFAULT_SETTINGS.apiVersion,
  kind: DEFAULT_SETTINGS.kind,
  plural: 'tenancyoperators',
  namespaced: false,
  hidden: true,
  columns: [{ name: 'Stopping', type: 'boolean', jsonPath: '.spec.stopping' }],
  validateName: (name) =>
    name === DEFAULT_SETTINGS.metadata.name ? [] : [`must be ${DEFAULT_SETTINGS.metadata.name}`],
  schema: {
    type: 'object',
    properties: { spec: { type: 'object', default: {}, properties: { stopping: { ...SWITCH, default: false } } } },
  },
});
