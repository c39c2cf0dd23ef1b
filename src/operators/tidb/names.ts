// The labels, annotations and names that the operator, its webhook and PD agree on.
import { keyFor, keyOf } from '../../kube/meta.ts';
import type { KubeObject, Labels } from '../../kube/types.ts';
import { type Component, COMPONENTS, type TidbCluster } from './types.ts';

export const MANAGED_BY_LABEL = 'app.kubernetes.io/managed-by';
export const NAME_LABEL = 'app.kubernetes.io/name';
export const INSTANCE_LABEL = 'app.kubernetes.io/instance';
export const COMPONENT_LABEL = 'app.kubernetes.io/component';
export const OPERATOR = 'tidb-operator';
export const APPLICATION = 'tidb-cluster';
export const OPERATOR_NAMESPACE = 'tidb-admin';
export const WEBHOOK_NAME = 'podadmission.tidb.pingcap.com';

/** On a PD pod: its member has been removed. */
export const PD_MARK = 'tidb.pingcap.com/pd-defer-deleting';
/** On a claim: its data is of no more use, and goes before its ordinal is used again. */
export const CLAIM_MARK = 'tidb.pingcap.com/pvc-defer-deleting';
/** On a TiKV pod: when its store began to give its region leaders away. */
export const evictLeaderBeginTime = 'tidb.pingcap.com/evictLeaderBeginTime';
export const FORCE_UPGRADE = 'tidb.pingcap.com/force-upgrade';
export const SCALE_OUT_ORDINALS = 'tikv.tidb.pingcap.com/scale-out-ordinals';
export const DELETE_SLOTS = 'delete-slots';

export const TITLES: Record<Component, string> = { pd: 'PD', tikv: 'TiKV', tidb: 'TiDB' };

export function labelsFor(tc: TidbCluster, component: Component): Labels {
  return {
    [NAME_LABEL]: APPLICATION,
    [MANAGED_BY_LABEL]: OPERATOR,
    [INSTANCE_LABEL]: tc.metadata.name,
    [COMPONENT_LABEL]: component,
  };
}

export function isManaged({ metadata }: KubeObject): boolean {
  return metadata.labels?.[MANAGED_BY_LABEL] === OPERATOR;
}

/** The component of an object that the operator manages. */
export function componentOf(object: KubeObject): Component | undefined {
  if (!isManaged(object)) return undefined;
  return COMPONENTS.find((component) => component === object.metadata.labels?.[COMPONENT_LABEL]);
}

/** The key of the TidbCluster that an object's labels name. */
export function clusterKeyOf({ metadata }: KubeObject): string | undefined {
  const name = metadata.labels?.[INSTANCE_LABEL];
  return name ? keyFor(metadata.namespace, name) : undefined;
}

/** The key of the cluster whose PD this one uses: its own, unless it joins another. */
export function pdKeyOf(tc: TidbCluster): string {
  const { name, namespace } = tc.spec.cluster ?? {};
  return name ? keyFor(namespace || tc.metadata.namespace, name) : keyOf(tc);
}

export function isForced({ metadata }: TidbCluster): boolean {
  return metadata.annotations?.[FORCE_UPGRADE] === 'true';
}

export function setName(tc: TidbCluster, component: Component): string {
  return `${tc.metadata.name}-${component}`;
}

/** The key of a component's StatefulSet or, with an ordinal, of one of its pods. */
export function keyIn(tc: TidbCluster, component: Component, ordinal?: number): string {
  return keyFor(tc.metadata.namespace, setName(tc, component) + (ordinal === undefined ? '' : `-${ordinal}`));
}

/** The key of the claim that holds a pod's data. */
export function claimKey(namespace: string | undefined, component: Component, podName: string): string {
  return keyFor(namespace, `${component}-${podName}`);
}

export function hostOf(tc: TidbCluster, component: Component, podName: string, domain?: string): string {
  return `${podName}.${setName(tc, component)}-peer.${tc.metadata.namespace}.svc${domain ? `.${domain}` : ''}`;
}

export function storeAddress(tc: TidbCluster, podName: string, domain?: string): string {
  return `${hostOf(tc, 'tikv', podName, domain)}:20160`;
}
