import { duplicate, forbidden, invalid, missing, required } from '../../../../kube/field-errors.ts';
import { checkDnsLabel, checkPortName } from '../../../../kube/names.ts';
import { isSidecar } from '../../../../kube/pod.ts';
import type { Container, PodSpec } from '../../../../kube/types.ts';
import {
  conforms,
  distinct,
  type Faults,
  inOrder,
  itemsOf,
  keysSet,
  oneOf,
  port,
  present,
  PROTOCOLS,
  relativePath,
  requiredOneOf,
} from '../checks.ts';
import { validateResources } from '../resources.ts';
import { validateEnvironment } from './environment.ts';
import { PROBES, validateProbesAndHooks } from './probes.ts';
import { validateContainerSecurity } from './security.ts';

const NOT_FOR_EPHEMERAL = ['ports', 'resizePolicy', 'restartPolicy', ...PROBES, 'lifecycle'] as const;

/** What a container's checks need to know of its pod. */
export interface PodContext {
  spec: PodSpec;
  /** The names of the volumes that have no faults. */
  volumes: ReadonlySet<string>;
}

function* validatePorts(path: string, { ports }: Container): Faults {
  const names = new Set<string>();
  for (const [at, { name, containerPort, hostPort, protocol }] of itemsOf(`${path}.ports`, ports)) {
    const faults = conforms(`${at}.name`, name, checkPortName);
    yield* name && faults.length === 0 ? distinct(`${at}.name`, name, names) : faults;
    yield* containerPort ? port(`${at}.containerPort`, containerPort) : [required(`${at}.containerPort`)];
    yield* port(`${at}.hostPort`, hostPort || undefined);
    yield* oneOf(`${at}.protocol`, protocol, PROTOCOLS);
  }
}

function* validateMounts(path: string, container: Container, { volumes }: PodContext): Faults {
  const paths = new Set<string>();
  for (const [at, mount] of itemsOf(`${path}.volumeMounts`, container.volumeMounts)) {
    const { name, mountPath, subPath, subPathExpr, mountPropagation } = mount;
    yield* present(`${at}.name`, name);
    if (!volumes.has(name)) yield missing(`${at}.name`, name);
    yield* present(`${at}.mountPath`, mountPath);
    if (paths.has(mountPath)) yield invalid(`${at}.mountPath`, mountPath, 'must be unique');
    paths.add(mountPath);
    if (container.volumeDevices?.some((device) => device.name === name)) {
      yield invalid(`${at}.name`, name, 'must not already exist in volumeDevices');
    }
    if (container.volumeDevices?.some(({ devicePath }) => devicePath === mountPath)) {
      yield invalid(`${at}.mountPath`, mountPath, 'must not already exist as a path in volumeDevices');
    }
    yield* relativePath(`${path}.volumeMounts.subPath`, subPath);
    if (subPath && subPathExpr)
      yield invalid(`${at}.subPathExpr`, subPathExpr, 'subPathExpr and subPath are mutually exclusive');
    yield* relativePath(`${path}.volumeMounts.subPathExpr`, subPathExpr);
    const propagation = `${path}.volumeMounts.mountPropagation`;
    yield* oneOf(propagation, mountPropagation, ['Bidirectional', 'HostToContainer', 'None']);
    if (mountPropagation === 'Bidirectional' && !container.securityContext?.privileged) {
      yield forbidden(propagation, 'Bidirectional mount propagation is available only to privileged containers');
    }
    if (mount.recursiveReadOnly && mount.recursiveReadOnly !== 'Disabled' && !mount.readOnly) {
      yield forbidden(`${path}.volumeMounts.recursiveReadOnly`, 'may only be specified when readOnly is true');
    }
  }
}

function* validateDevices(
  path: string,
  { volumeDevices, volumeMounts }: Container,
  { spec, volumes }: PodContext,
): Faults {
  for (const [at, { name, devicePath }] of itemsOf(`${path}.volumeDevices`, volumeDevices)) {
    const volume = spec.volumes?.find((candidate) => candidate.name === name);
    yield* present(`${at}.name`, name);
    if (!volumes.has(name)) yield missing(`${at}.name`, name);
    else if (!volume?.persistentVolumeClaim && !volume?.ephemeral) {
      yield invalid(
        `${at}.name`,
        name,
        'can only use volume source type of PersistentVolumeClaim or Ephemeral for block mode',
      );
    }
    yield* present(`${at}.devicePath`, devicePath);
    if (volumeMounts?.some((mount) => mount.name === name))
      yield invalid(`${at}.name`, name, 'must not already exist in volumeMounts');
    if (volumeMounts?.some(({ mountPath }) => mountPath === devicePath)) {
      yield invalid(`${at}.devicePath`, devicePath, 'must not already exist as a path in volumeMounts');
    }
  }
}

function* validateClaims(path: string, { resources }: Container, { resourceClaims = [] }: PodSpec): Faults {
  const names = resourceClaims.map(({ name }) => name).sort();
  const seen = new Set<string>();
  for (const [at, { name, request }] of itemsOf(`${path}.resources.claims`, resources?.claims)) {
    if (!name) {
      yield required(at);
      continue;
    }
    yield* distinct(at, request ? `${name}/${request}` : name, seen);
    const known = names.length > 0 ? `: ${names.join(', ')}` : ' which is empty';
    if (!names.includes(name)) yield missing(at, name, `must be one of the names in pod.spec.resourceClaims${known}`);
  }
}

function* validateResizePolicy(
  path: string,
  { resizePolicy }: Container,
  { restartPolicy: podPolicy }: PodSpec,
): Faults {
  const seen = new Set<string>();
  for (const [at, { resourceName, restartPolicy }] of itemsOf(path, resizePolicy)) {
    yield* distinct(at, resourceName, seen);
    yield* requiredOneOf(path, resourceName, ['cpu', 'memory']);
    yield* requiredOneOf(path, restartPolicy, ['NotRequired', 'RestartContainer']);
    if (podPolicy === 'Never' && restartPolicy !== 'NotRequired') {
      yield invalid(path, restartPolicy, "must be 'NotRequired' when `restartPolicy` is 'Never'");
    }
  }
}

function validateContainer(path: string, container: Container, around: PodContext): Faults {
  const { name, image, resources, securityContext, terminationMessagePolicy } = container;
  return inOrder(
    present(`${path}.name`, name, checkDnsLabel),
    present(`${path}.image`, image),
    oneOf(`${path}.terminationMessagePolicy`, terminationMessagePolicy, ['File', 'FallbackToLogsOnError']),
    validatePorts(path, container),
    validateEnvironment(path, container),
    validateMounts(path, container, around),
    validateDevices(path, container, around),
    oneOf(`${path}.imagePullPolicy`, container.imagePullPolicy, ['Always', 'IfNotPresent', 'Never']),
    resources && validateResources(`${path}.resources`, resources),
    validateClaims(path, container, around.spec),
    validateResizePolicy(`${path}.resizePolicy`, container, around.spec),
    securityContext && validateContainerSecurity(`${path}.securityContext`, securityContext, around.spec),
  );
}

function* validateHostPorts(path: string, containers: readonly Container[]): Faults {
  const seen = new Set<string>();
  for (const [container, { ports }] of itemsOf(path, containers)) {
    for (const [at, { hostIP = '', hostPort, protocol }] of itemsOf(`${container}.ports`, ports)) {
      if (hostPort) yield* distinct(`${at}.hostPort`, `${protocol}/${hostIP}/${hostPort}`, seen);
    }
  }
}

function* validateInitContainer(path: string, container: Container, spec: PodSpec): Faults {
  if (isSidecar(container)) {
    yield* validateProbesAndHooks(path, container, spec.terminationGracePeriodSeconds);
    return;
  }
  for (const key of keysSet(container, ['lifecycle', ...PROBES])) {
    yield forbidden(`${path}.${key}`, 'may not be set for init containers without restartPolicy=Always');
  }
}

export function* validateContainers(path: string, around: PodContext): Faults {
  const { spec } = around;
  const names = new Set<string>();
  const uniqueName = (at: string, { name }: Container): Faults => distinct(`${at}.name`, name, names);

  if (spec.containers.length === 0) yield required(`${path}.containers`);
  for (const [at, container] of itemsOf(`${path}.containers`, spec.containers)) {
    yield* validateContainer(at, container, around);
    yield* uniqueName(at, container);
    yield* validateProbesAndHooks(at, container, spec.terminationGracePeriodSeconds);
  }
  yield* validateHostPorts(`${path}.containers`, spec.containers);

  for (const [at, container] of itemsOf(`${path}.initContainers`, spec.initContainers)) {
    yield* validateContainer(at, container, around);
    if (container.name) yield* uniqueName(at, container);
    yield* validateHostPorts(`${path}.initContainers`, [container]);
    yield* validateInitContainer(at, container, spec);
  }

  const targets = new Set(names);
  for (const [at, container] of itemsOf(`${path}.ephemeralContainers`, spec.ephemeralContainers)) {
    const { name, targetContainerName: target } = container;
    yield* validateContainer(at, container, around);
    if (names.has(name)) yield duplicate(`${at}.name`, name);
    names.add(name);
    if (target && !targets.has(target)) yield missing(`${at}.targetContainerName`, target);
    for (const key of keysSet(container, NOT_FOR_EPHEMERAL))
      yield forbidden(`${at}.${key}`, 'cannot be set for an Ephemeral Container');
  }
}
