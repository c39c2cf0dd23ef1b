// A pod spec as a whole, in a pod or in a template.
import { own } from '../../../../base/json.ts';
import { checkIp } from '../../../../kube/addresses.ts';
import { forbidden, invalid, required, unsupported } from '../../../../kube/field-errors.ts';
import { checkDnsLabel, checkDnsSubdomain, checkQualifiedName, checkSearchDomain } from '../../../../kube/names.ts';
import { allContainers } from '../../../../kube/pod.ts';
import { compareQuantities, MAX_INT32 } from '../../../../kube/quantity.ts';
import { isPodLevelResource } from '../../../../kube/requests.ts';
import type { core, PodSpec } from '../../../../kube/types.ts';
import { DELETION_COST_ANNOTATION } from '../../../../kube/well-known.ts';
import { containerRequest } from '../../defaults/pod.ts';
import {
  conforms,
  distinct,
  eachOf,
  type Faults,
  inOrder,
  inRange,
  itemName,
  itemsOf,
  oneOf,
  requiredOneOf,
  untilPassed,
} from '../checks.ts';
import { validateAnnotations, validateLabels } from '../metadata.ts';
import { resourceName, validateResources } from '../resources.ts';
import { validateContainers } from './containers.ts';
import { validateAffinity, validateSpread, validateToleration } from './placement.ts';
import { validateHostUsers, validatePodSecurity, validateSystemOptions } from './security.ts';
import { validateVolumes } from './volumes.ts';

const POD_LEVEL_RESOURCES = ['cpu', 'hugepages-', 'memory'];

function* validateDns(path: string, { dnsPolicy, dnsConfig }: PodSpec): Faults {
  if (dnsPolicy === 'None' && !dnsConfig) yield required(path, 'must provide `dnsConfig` when `dnsPolicy` is None');
  if (!dnsConfig) return;
  const { nameservers = [], searches = [], options } = dnsConfig;
  if (dnsPolicy === 'None' && nameservers.length === 0) {
    yield required(`${path}.nameservers`, 'must provide at least one DNS nameserver when `dnsPolicy` is None');
  }
  if (nameservers.length > 3)
    yield invalid(`${path}.nameservers`, nameservers, 'must not have more than 3 nameservers');
  yield* eachOf(`${path}.nameservers`, nameservers, (at, address) => conforms(at, address, checkIp));
  if (searches.length > 32) yield invalid(`${path}.searches`, searches, 'must not have more than 32 search paths');
  yield* eachOf(`${path}.searches`, searches, (at, domain) =>
    conforms(at, domain.replace(/\.$/, '') || undefined, checkSearchDomain),
  );
  for (const [at, { name }] of itemsOf(`${path}.options`, options)) if (!name) yield required(at, 'must not be empty');
}

function* validateClaims(path: string, claims: PodSpec['resourceClaims']): Faults {
  const names = new Set<string>();
  for (const [at, claim] of itemsOf(path, claims)) {
    const { name, resourceClaimName: direct, resourceClaimTemplateName: template } = claim;
    yield* itemName(`${at}.name`, name, names);
    if ((direct === undefined) === (template === undefined)) {
      const quoted = { Name: name, ResourceClaimName: direct ?? null, ResourceClaimTemplateName: template ?? null };
      const detail =
        direct === undefined
          ? 'must specify one of: `resourceClaimName`, `resourceClaimTemplateName`'
          : 'at most one of `resourceClaimName` or `resourceClaimTemplateName` may be specified';
      yield invalid(at, quoted, detail);
    }
    yield* conforms(`${at}.resourceClaimName`, direct, checkDnsSubdomain);
    yield* conforms(`${at}.resourceClaimTemplateName`, template, checkDnsSubdomain);
  }
}

function podResourceName(path: string, name: string): Faults {
  const faults = resourceName(path, name);
  return faults.length > 0 || isPodLevelResource(name) ? faults : [unsupported(path, name, POD_LEVEL_RESOURCES)];
}

function* validatePodResources(path: string, spec: PodSpec, resources: core.IResourceRequirements): Faults {
  yield* validateResources(path, resources, podResourceName);
  for (const [name, amount] of Object.entries(resources.requests ?? {})) {
    const total = containerRequest(spec, name) ?? 0;
    if (compareQuantities(total, amount) <= 0) continue;
    yield invalid(
      `${path}.requests[${name}]`,
      amount,
      `must be greater than or equal to aggregate container requests of ${total}`,
    );
  }
  for (const [at, container] of itemsOf(`${path}.containers`, spec.containers)) {
    for (const [name, limit] of Object.entries(container.resources?.limits ?? {})) {
      const podLimit = own(resources.limits, name) ?? limit;
      if (compareQuantities(limit, podLimit) <= 0) continue;
      yield invalid(`${at}[${name}].limits`, limit, `must be less than or equal to pod limits of ${podLimit}`);
    }
  }
}

function* validateHostNetwork(path: string, { containers }: PodSpec, isTemplate: boolean): Faults {
  for (const [container, { ports }] of itemsOf(`${path}.containers`, containers)) {
    for (const [at, { hostPort = 0, containerPort }] of itemsOf(`${container}.ports`, ports)) {
      if (hostPort === containerPort || (isTemplate && !hostPort)) continue;
      yield invalid(`${at}.hostPort`, hostPort, 'must match `containerPort` when `hostNetwork` is true');
    }
  }
}

function validateGates(path: string, gates: PodSpec['schedulingGates']): Faults {
  const names = new Set<string>();
  return eachOf(path, gates, (at, { name }) => [
    ...conforms(at, name, checkQualifiedName),
    ...distinct(at, name, names),
  ]);
}

function* validateHostAlias(path: string, { ip, hostnames }: core.IHostAlias): Faults {
  yield* conforms(`${path}.ip`, ip, checkIp);
  yield* eachOf(`${path}.hostnames`, hostnames, (at, name) => conforms(at, name, checkDnsSubdomain));
}

export function validatePodSpec(path: string, spec: PodSpec, isTemplate: boolean): Faults {
  const at = (field: keyof PodSpec): string => `${path}.${field}`;
  const volumes = new Set<string>();
  return inOrder(
    validateVolumes(at('volumes'), spec.volumes, volumes),
    spec.resourceClaims && validateClaims(at('resourceClaims'), spec.resourceClaims),
    validateContainers(path, { spec, volumes }),
    spec.resources && validatePodResources(at('resources'), spec, spec.resources),
    spec.hostNetwork && validateHostNetwork(path, spec, isTemplate),
    oneOf(at('restartPolicy'), spec.restartPolicy, ['Always', 'OnFailure', 'Never']),
    oneOf(at('dnsPolicy'), spec.dnsPolicy, ['ClusterFirstWithHostNet', 'ClusterFirst', 'Default', 'None']),
    spec.nodeSelector && validateLabels(at('nodeSelector'), spec.nodeSelector),
    validatePodSecurity(at('securityContext'), spec),
    spec.affinity && validateAffinity(at('affinity'), spec.affinity),
    validateDns(at('dnsConfig'), spec),
    eachOf(at('readinessGates'), spec.readinessGates, (gate, { conditionType }) =>
      conforms(`${gate}.conditionType`, conditionType, checkQualifiedName),
    ),
    validateGates(at('schedulingGates'), spec.schedulingGates),
    spec.topologySpreadConstraints && validateSpread(at('topologySpreadConstraints'), spec.topologySpreadConstraints),
    validateHostUsers(path, spec),
    conforms(at('serviceAccountName'), spec.serviceAccountName, checkDnsSubdomain),
    conforms(at('nodeName'), spec.nodeName, checkDnsSubdomain),
    inRange(at('activeDeadlineSeconds'), spec.activeDeadlineSeconds, 1, MAX_INT32),
    conforms(at('hostname'), spec.hostname, checkDnsLabel),
    conforms(at('subdomain'), spec.subdomain, checkDnsLabel),
    eachOf(at('tolerations'), spec.tolerations, validateToleration),
    eachOf(at('hostAliases'), spec.hostAliases, validateHostAlias),
    conforms(at('priorityClassName'), spec.priorityClassName, checkDnsSubdomain),
    conforms(at('runtimeClassName'), spec.runtimeClassName, checkDnsSubdomain),
    oneOf(at('preemptionPolicy'), spec.preemptionPolicy, ['PreemptLowerPriority', 'Never']),
    spec.os && requiredOneOf(spec.os.name ? at('os') : `${at('os')}.name`, spec.os.name, ['linux', 'windows']),
    spec.os && validateSystemOptions(path, spec),
  );
}

export function* validatePodAnnotations(
  path: string,
  annotations: Record<string, string>,
  spec: PodSpec | undefined,
): Faults {
  const cost = own(annotations, DELETION_COST_ANNOTATION);
  if (cost !== undefined && !(/^(0|-?[1-9]\d*)$/.test(cost) && Number(cost) === (Number(cost) | 0))) {
    yield invalid(`${path}[${DELETION_COST_ANNOTATION}]`, cost, 'must be a 32bit integer');
  }
  for (const key of Object.keys(annotations)) {
    const name = /^container\.apparmor\.security\.beta\.kubernetes\.io\/(.*)$/.exec(key)?.[1];
    const isLost = name !== undefined && spec && !allContainers(spec).some((container) => container.name === name);
    if (isLost) yield invalid(`${path}[${key}]`, name, 'container not found');
  }
}

const validateTemplateSpec = untilPassed((path, spec: PodSpec) => validatePodSpec(path, spec, true));

export function* validateTemplate(path: string, { metadata, spec }: core.IPodTemplateSpec): Faults {
  yield* validateLabels(`${path}.labels`, metadata?.labels);
  yield* validateAnnotations(`${path}.annotations`, metadata?.annotations);
  yield* validatePodAnnotations(`${path}.annotations`, metadata?.annotations ?? {}, spec);
  if (spec) yield* validateTemplateSpec(`${path}.spec`, spec);
  if (spec?.ephemeralContainers)
    yield forbidden(`${path}.spec.ephemeralContainers`, 'ephemeral containers not allowed in pod template');
}
