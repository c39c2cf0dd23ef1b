import type { ClusterRoleBinding, RoleBinding } from '../../../kube/types.ts';
import type { Kind } from '../kind.ts';

const GROUP = 'rbac.authorization.k8s.io';
const RBAC = { apiVersion: `${GROUP}/v1` };

const BINDING: Partial<Kind<RoleBinding | ClusterRoleBinding>> = {
  defaults({ roleRef, subjects = [] }) {
    roleRef.apiGroup ||= GROUP;
    for (const subject of subjects) if (subject.kind === 'User' || subject.kind === 'Group') subject.apiGroup ??= GROUP;
  },
};

export const rbacKinds: readonly Kind[] = [
  { ...RBAC, ...BINDING, kind: 'ClusterRoleBinding', plural: 'clusterrolebindings', namespaced: false },
  { ...RBAC, kind: 'ClusterRole', plural: 'clusterroles', namespaced: false },
  { ...RBAC, ...BINDING, kind: 'RoleBinding', plural: 'rolebindings', namespaced: true },
  { ...RBAC, kind: 'Role', plural: 'roles', namespaced: true },
];
