// Roles and their bindings.
import { compareStrings } from '../../kube/json.ts';
import type { ClusterRole, ClusterRoleBinding, rbac, Role, RoleBinding } from '../../kube/types.ts';
import { bracketed, type Describer, type Describers, fields, section, tags } from './lines.ts';

/** A row for each resource and name, and for each path, with all the verbs that the rules give it. */
export function ruleRows(rules: readonly rbac.IPolicyRule[]): string[][] {
  const rows = new Map<string, { cells: string[]; verbs: Set<string> }>();
  for (const { apiGroups = [], resources = [], resourceNames, nonResourceURLs = [], verbs } of rules) {
    const titles = apiGroups.flatMap((group) =>
      resources.map((resource) => resource.replace(/\/|$/, group ? `.${group}$&` : '$&')),
    );
    const subjects = [
      ...titles.flatMap((title) => (resourceNames ?? ['']).map((name) => [title, '[]', `[${name}]`])),
      ...nonResourceURLs.map((url) => ['', `[${url}]`, '[]']),
    ];
    for (const cells of subjects) {
      const key = cells.join(' ');
      rows.set(key, { cells, verbs: new Set([...(rows.get(key)?.verbs ?? []), ...verbs]) });
    }
  }
  return [...rows.values()]
    .map(({ cells, verbs }) => [...cells, bracketed([...verbs])])
    .sort((a, b) => compareStrings(a[3], b[3]));
}

const describeRole: Describer<Role | ClusterRole> = (role) => [
  ...fields({ Name: role.metadata.name }),
  ...tags(role),
  ...section('PolicyRule', [
    'Resources\tNon-Resource URLs\tResource Names\tVerbs',
    '---------\t-----------------\t--------------\t-----',
    ...ruleRows(role.rules ?? []).map((row) => row.join('\t')),
  ]),
];

const describeBinding: Describer<RoleBinding | ClusterRoleBinding> = (binding) => [
  ...fields({ Name: binding.metadata.name }),
  ...tags(binding),
  ...section('Role', fields({ Kind: binding.roleRef.kind, Name: binding.roleRef.name })),
  ...section('Subjects', [
    'Kind\tName\tNamespace',
    '----\t----\t---------',
    ...(binding.subjects ?? []).map(({ kind, name, namespace = '' }) => `${kind}\t${name}\t${namespace}`),
  ]),
];

export const ACCESS_DESCRIBERS: Describers = {
  Role: describeRole,
  ClusterRole: describeRole,
  RoleBinding: describeBinding,
  ClusterRoleBinding: describeBinding,
};
