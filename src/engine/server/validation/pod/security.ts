// The security contexts of a pod and of its containers.
import { duplicate, forbidden, invalid, required } from '../../../../kube/field-errors.ts';
import { MAX_INT32 } from '../../../../kube/quantity.ts';
import type { core, PodSpec } from '../../../../kube/types.ts';
import { eachOf, type Faults, inOrder, inRange, itemsOf, keysSet, oneOf, relativePath } from '../checks.ts';
import { goForm } from '../go-form.ts';

const PROFILE_TYPES = ['Localhost', 'RuntimeDefault', 'Unconfined'];
const SYSCTL = '^([a-z0-9]([-_a-z0-9]*[a-z0-9])?[\\./])*[a-z0-9]([-_a-z0-9]*[a-z0-9])?$';

const userId = (path: string, id: number | undefined): Faults => inRange(path, id, 0, MAX_INT32);

function* validateProfile(path: string, what: string, profile: core.ISeccompProfile | undefined): Faults {
  if (!profile) return;
  const { type, localhostProfile } = profile;
  const at = `${path}.localhostProfile`;
  if (type) yield* oneOf(`${path}.type`, type, PROFILE_TYPES);
  else yield required(`${path}.type`, `type is required when ${what === 'seccomp' ? what : 'appArmor'}Profile is set`);
  if (type !== 'Localhost') {
    const value = what === 'seccomp' ? { Type: type, LocalhostProfile: localhostProfile } : localhostProfile;
    if (localhostProfile !== undefined) yield invalid(at, value, `can only be set when ${what} type is Localhost`);
  } else if (localhostProfile === undefined) yield required(at, `must be set when ${what} type is Localhost`);
  else if (what === 'seccomp') yield* relativePath(at, localhostProfile);
}

export function* validateContainerSecurity(
  path: string,
  context: core.ISecurityContext,
  { hostUsers }: PodSpec,
): Faults {
  yield* userId(`${path}.runAsUser`, context.runAsUser);
  yield* userId(`${path}.runAsGroup`, context.runAsGroup);
  yield* oneOf(`${path}.procMount`, context.procMount, ['Default', 'Unmasked']);
  if (context.procMount === 'Unmasked' && hostUsers !== false) {
    yield invalid(`${path}.procMount`, context.procMount, '`hostUsers` must be false to use `Unmasked`');
  }
  yield* validateProfile(`${path}.seccompProfile`, 'seccomp', context.seccompProfile);
  if (context.allowPrivilegeEscalation === false) {
    const asGo = goForm(context, 'v1 Pod spec.containers[].securityContext');
    const conflict = 'cannot set `allowPrivilegeEscalation` to false and';
    if (context.privileged) yield invalid(path, asGo, `${conflict} \`privileged\` to true`);
    if (context.capabilities?.add?.includes('CAP_SYS_ADMIN'))
      yield invalid(path, asGo, `${conflict} \`capabilities.Add\` CAP_SYS_ADMIN`);
  }
  yield* validateProfile(`${path}.appArmorProfile`, 'AppArmor', context.appArmorProfile);
}

function* validateSysctls(path: string, sysctls: core.ISysctl[], { hostNetwork, hostIPC }: PodSpec): Faults {
  const seen = new Set<string>();
  for (const [at, { name }] of itemsOf(path, sysctls)) {
    if (!name) yield required(`${at}.name`);
    else if (!new RegExp(SYSCTL).test(name))
      yield invalid(`${at}.name`, name, `must have at most 253 characters and match regex ${SYSCTL}`);
    else if (seen.has(name)) yield duplicate(`${at}.name`, name);
    else if (hostNetwork && /^net[./]/.test(name))
      yield invalid(`${at}.name`, name, "may not be specified when 'hostNetwork' is true");
    else if (hostIPC && /^(kernel[./](sem$|shm|msg)|fs[./]mqueue[./])/.test(name))
      yield invalid(`${at}.name`, name, "may not be specified when 'hostIPC' is true");
    seen.add(name);
  }
}

export function validatePodSecurity(path: string, spec: PodSpec): Faults {
  const { securityContext: context = {}, shareProcessNamespace, hostPID } = spec;
  return inOrder(
    userId(`${path}.fsGroup`, context.fsGroup),
    userId(`${path}.runAsUser`, context.runAsUser),
    userId(`${path}.runAsGroup`, context.runAsGroup),
    eachOf(`${path}.supplementalGroups`, context.supplementalGroups, userId),
    shareProcessNamespace &&
      hostPID && [
        invalid(`${path}.shareProcessNamespace`, true, 'ShareProcessNamespace and HostPID cannot both be enabled'),
      ],
    context.sysctls && validateSysctls(`${path}.sysctls`, context.sysctls, spec),
    oneOf(`${path}.fsGroupChangePolicy`, context.fsGroupChangePolicy, ['Always', 'OnRootMismatch']),
    validateProfile(`${path}.seccompProfile`, 'seccomp', context.seccompProfile),
    validateProfile(`${path}.appArmorProfile`, 'AppArmor', context.appArmorProfile),
    oneOf(`${path}.supplementalGroupsPolicy`, context.supplementalGroupsPolicy, ['Merge', 'Strict']),
  );
}

/** A pod with a user namespace of its own cannot share the host's other namespaces. */
export function* validateHostUsers(path: string, spec: PodSpec): Faults {
  if (spec.hostUsers !== false) return;
  for (const [key, field] of [
    ['hostNetwork', 'hostNetwork'],
    ['hostPID', 'HostPID'],
    ['hostIPC', 'HostIPC'],
  ] as const) {
    if (spec[key]) yield forbidden(`${path}.${field}`, 'when `hostUsers` is false');
  }
}

const LINUX_ONLY_IN_POD = [
  'fsGroup',
  'fsGroupChangePolicy',
  'sysctls',
  'runAsUser',
  'runAsGroup',
  'supplementalGroups',
] as const;
const LINUX_ONLY_IN_CONTAINER = [
  'capabilities',
  'readOnlyRootFilesystem',
  'privileged',
  'allowPrivilegeEscalation',
  'procMount',
  'runAsUser',
  'runAsGroup',
] as const;
const LINUX_PROFILES = ['appArmorProfile', 'seLinuxOptions', 'seccompProfile'] as const;

/** A pod that names its operating system may not set the other one's options. */
export function validateSystemOptions(path: string, spec: PodSpec): Faults {
  const { securityContext: own = {} } = spec;
  const contexts = [
    ...itemsOf(`${path}.initContainers`, spec.initContainers),
    ...itemsOf(`${path}.containers`, spec.containers),
  ].map(([at, { securityContext = {} }]) => [`${at}.securityContext`, securityContext] as const);
  if (spec.os?.name === 'linux') {
    const places = [[`${path}.securityContext`, own] as const, ...contexts].filter(
      ([, { windowsOptions }]) => windowsOptions,
    );
    return places.map(([at]) => forbidden(`${at}.windowsOptions`, 'windows options cannot be set for a linux pod'));
  }
  if (spec.os?.name !== 'windows') return [];
  const fields = [
    ...keysSet(spec, ['hostUsers', 'hostPID', 'hostIPC', 'shareProcessNamespace']).map((key) => `${path}.${key}`),
    ...keysSet(own, [...LINUX_PROFILES, ...LINUX_ONLY_IN_POD]).map((key) => `${path}.securityContext.${key}`),
    ...contexts.flatMap(([at, context]) =>
      keysSet(context, [...LINUX_PROFILES, ...LINUX_ONLY_IN_CONTAINER]).map((key) => `${at}.${key}`),
    ),
  ];
  return fields.map((field) => forbidden(field, 'cannot be set for a windows pod'));
}
