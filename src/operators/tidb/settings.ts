// What the operator's Helm chart would fix at installation, as one object that kubectl can patch.
import type { Reader } from '../../engine/api/api.ts';
import { customKind } from '../../engine/api/custom/index.ts';
import type { KubeObject } from '../../kube/types.ts';
import { OPERATOR } from './names.ts';

export const WEBHOOK_MODES = ['Enabled', 'Disabled', 'Unreachable'] as const;
export const FAILURE_POLICIES = ['Ignore', 'Fail'] as const;

export interface FeatureGates {
  AdvancedStatefulSet?: boolean;
  AutoScaling?: boolean;
}

export interface Settings {
  /** `Disabled` takes the webhook's registration away; `Unreachable` leaves it, with nothing to answer. */
  webhook: (typeof WEBHOOK_MODES)[number];
  failurePolicy: (typeof FAILURE_POLICIES)[number];
  features: FeatureGates;
  extraServiceAccounts: string[];
}

export interface TidbOperator extends KubeObject {
  spec: Settings;
}

declare module '../../kube/types.ts' {
  interface KindTypes {
    TidbOperator: TidbOperator;
  }
}

export const DEFAULT_SETTINGS: TidbOperator = {
  apiVersion: 'kubarium/v1',
  kind: 'TidbOperator',
  metadata: { name: OPERATOR },
  spec: { webhook: 'Enabled', failurePolicy: 'Ignore', features: {}, extraServiceAccounts: [] },
};

const GATE = { type: 'boolean', default: false };

export const settingsKind = customKind<TidbOperator>({
  apiVersion: DEFAULT_SETTINGS.apiVersion,
  kind: DEFAULT_SETTINGS.kind,
  plural: 'tidboperators',
  namespaced: false,
  hidden: true,
  columns: [
    { name: 'Webhook', type: 'string', jsonPath: '.spec.webhook' },
    { name: 'Failure policy', type: 'string', jsonPath: '.spec.failurePolicy' },
  ],
  validateName: (name) => (name === OPERATOR ? [] : [`must be ${OPERATOR}`]),
  schema: {
    type: 'object',
    properties: {
      spec: {
        type: 'object',
        default: {},
        properties: {
          webhook: { type: 'string', enum: WEBHOOK_MODES, default: DEFAULT_SETTINGS.spec.webhook },
          failurePolicy: { type: 'string', enum: FAILURE_POLICIES, default: DEFAULT_SETTINGS.spec.failurePolicy },
          features: { type: 'object', default: {}, properties: { AdvancedStatefulSet: GATE, AutoScaling: GATE } },
          extraServiceAccounts: { type: 'array', items: { type: 'string' }, default: [] },
        },
      },
    },
  },
});

export function settingsOf(api: Reader): Settings {
  return (api.get('TidbOperator', OPERATOR) ?? DEFAULT_SETTINGS).spec;
}

/** The operator counts as installed from the first TidbCluster on. */
export function isInstalled(api: Reader): boolean {
  return api.count('TidbCluster') > 0 || api.count('TidbOperator') > 0;
}
