// The fields that Kustomize's transformers touch unless a `configurations` file adds more. The gaps are Kustomize's
// own: a ReplicaSet's serviceAccountName, for one, does not follow a renamed account.
import { RBAC_GROUP } from '../../kube/well-known.ts';
import type { FieldSpec } from './field-specs.ts';
import type { Gvk } from './resource.ts';

/** The fields that hold the name of an object of some kind. */
export interface NameReference extends Gvk {
  fieldSpecs: FieldSpec[];
}

/** Reads `Kind`, `group/Kind` or `group/version/Kind`; any part may be empty. */
function gvk(text: string): Gvk {
  const parts = text.split('/');
  const kind = parts.pop() ?? '';
  const [group = '', version = ''] = parts;
  return { group, version, kind };
}

/** Every path of every kind. Both are lists with spaces between. */
function fields(kinds: string, paths: string, create = false): FieldSpec[] {
  return kinds.split(' ').flatMap((kind) => paths.split(' ').map((path) => ({ ...gvk(kind), path, create })));
}

const POD_SPECS: Record<string, string | undefined> = {
  Pod: 'spec',
  PodTemplate: 'template/spec',
  CronJob: 'spec/jobTemplate/spec/template/spec',
};

function podFields(kinds: string, paths: string): FieldSpec[] {
  return fields(kinds, paths).map((spec) => ({
    ...spec,
    path: `${POD_SPECS[spec.kind] ?? 'spec/template/spec'}/${spec.path}`,
  }));
}

function inContainers(paths: string): string {
  return paths.replace(/\S+/g, 'containers/$& initContainers/$&');
}

const ANY = '';
const ADMISSION = 'admissionregistration.k8s.io';
const BINDINGS = `${RBAC_GROUP}/RoleBinding ${RBAC_GROUP}/ClusterRoleBinding`;
const CONFIG_USERS = '/v1/Pod PodTemplate Deployment ReplicaSet DaemonSet StatefulSet Job CronJob';
const POD_RUNNERS = 'Pod StatefulSet Deployment ReplicationController CronJob Job DaemonSet';
const TEMPLATED = '/v1/ReplicationController Deployment ReplicaSet DaemonSet batch/Job';
const SCALABLE = 'Deployment ReplicationController ReplicaSet StatefulSet';
const NGINX = String.raw`metadata/annotations/nginx.ingress.kubernetes.io\/`;

function metadataFields(field: string, statefulSet: string): FieldSpec[] {
  return [
    ...fields(ANY, `metadata/${field}`, true),
    ...fields(`${TEMPLATED} ${statefulSet}`, `spec/template/metadata/${field}`, true),
    ...fields(
      'batch/CronJob',
      `spec/jobTemplate/metadata/${field} spec/jobTemplate/spec/template/metadata/${field}`,
      true,
    ),
  ];
}

const templateLabels = [
  ...metadataFields('labels', 'apps/StatefulSet'),
  ...fields('apps/StatefulSet', 'spec/volumeClaimTemplates[]/metadata/labels', true),
];

const schedulingSelectors = [
  'topologySpreadConstraints',
  ...['podAffinity', 'podAntiAffinity'].flatMap((affinity) => [
    `affinity/${affinity}/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm`,
    `affinity/${affinity}/requiredDuringSchedulingIgnoredDuringExecution`,
  ]),
].map((path) => `${path}/labelSelector/matchLabels`);

export const KNOWN_FIELDS = {
  namePrefix: fields(ANY, 'metadata/name'),
  nameSuffix: fields(ANY, 'metadata/name'),
  namespace: [
    ...fields('Namespace', 'metadata/name', true),
    ...fields('apiregistration.k8s.io/APIService', 'spec/service/namespace', true),
    ...fields(
      'apiextensions.k8s.io/CustomResourceDefinition',
      'spec/conversion/webhook/clientConfig/service/namespace',
    ),
  ],
  labels: [] as FieldSpec[],
  templateLabels,
  commonLabels: [
    ...templateLabels,
    ...fields('/v1/Service /v1/ReplicationController', 'spec/selector', true),
    ...fields('Deployment ReplicaSet DaemonSet apps/StatefulSet', 'spec/selector/matchLabels', true),
    ...podFields('apps/Deployment apps/StatefulSet', schedulingSelectors.join(' ')),
    ...fields('batch/Job policy/PodDisruptionBudget', 'spec/selector/matchLabels'),
    ...fields('batch/CronJob', 'spec/jobTemplate/spec/selector/matchLabels'),
    ...['spec', 'spec/ingress/from', 'spec/egress/to'].flatMap((path) =>
      fields('networking.k8s.io/NetworkPolicy', `${path}/podSelector/matchLabels`),
    ),
  ],
  commonAnnotations: metadataFields('annotations', 'StatefulSet'),
  images: ['spec', 'spec/template/spec'].flatMap((pod) =>
    fields(ANY, `${pod}/containers[]/image ${pod}/initContainers[]/image ${pod}/volumes[]/image/reference`, true),
  ),
  replicas: fields(SCALABLE, 'spec/replicas', true),
  varReference: [
    ...podFields(
      'Pod Deployment ReplicaSet DaemonSet StatefulSet Job CronJob',
      inContainers('args command env/value volumeMounts/mountPath'),
    ),
    ...podFields('Pod Deployment ReplicaSet DaemonSet Job', 'volumes/nfs/server'),
    ...fields('CronJob', 'spec/jobTemplate/spec/template/volumes/nfs/server'),
    ...fields('Deployment', 'spec/template/metadata/annotations'),
    ...fields('Ingress', 'spec/rules/host spec/tls/hosts spec/tls/secretName'),
    ...fields('Service', 'spec/ports/port spec/ports/targetPort'),
    ...fields('StatefulSet', 'spec/volumeClaimTemplates/spec/nfs/server'),
    ...fields('PersistentVolume', 'spec/nfs/server'),
    ...fields(ANY, 'metadata/labels metadata/annotations'),
  ],
};

function references(target: string, ...specs: FieldSpec[][]): NameReference {
  return { ...gvk(target), fieldSpecs: specs.flat() };
}

export const KNOWN_REFERENCES: readonly NameReference[] = [
  ...SCALABLE.split(' ').map((kind) => references(kind, fields('HorizontalPodAutoscaler', 'spec/scaleTargetRef/name'))),
  references(
    '/v1/ConfigMap',
    podFields(CONFIG_USERS, 'volumes/configMap/name volumes/projected/sources/configMap/name'),
    podFields(CONFIG_USERS, inContainers('env/valueFrom/configMapKeyRef/name envFrom/configMapRef/name')),
    fields('Node', 'spec/configSource/configMap'),
    fields('Role ClusterRole', 'rules/resourceNames'),
    fields('Ingress', `${NGINX}fastcgi-params-configmap`),
  ),
  references(
    '/v1/Secret',
    podFields(CONFIG_USERS, 'volumes/secret/secretName volumes/projected/sources/secret/name imagePullSecrets/name'),
    podFields(CONFIG_USERS, inContainers('env/valueFrom/secretKeyRef/name envFrom/secretRef/name')),
    podFields('serving.knative.dev/v1/Service', 'containers/env/valueFrom/secretKeyRef/name'),
    fields('Ingress', `spec/tls/secretName ${NGINX}auth-secret ${NGINX}auth-tls-secret`),
    fields('Ingress', String.raw`metadata/annotations/ingress.kubernetes.io\/auth-secret`),
    fields('ServiceAccount', 'imagePullSecrets/name'),
    fields(
      'StorageClass',
      'parameters/secretName parameters/adminSecretName parameters/userSecretName parameters/secretRef',
    ),
    fields('Role ClusterRole', 'rules/resourceNames'),
    fields('PersistentVolume', 'spec/azureFile/secretName'),
  ),
  references(
    '/v1/Service',
    fields('apps/StatefulSet', 'spec/serviceName'),
    fields('Ingress', 'spec/rules/http/paths/backend/serviceName spec/backend/serviceName'),
    fields('Ingress', 'spec/rules/http/paths/backend/service/name spec/defaultBackend/service/name'),
    fields('apiregistration.k8s.io/APIService', 'spec/service/name'),
    fields(`${ADMISSION}/ValidatingWebhookConfiguration`, 'webhooks/clientConfig/service'),
    fields(`${ADMISSION}/MutatingWebhookConfiguration`, 'webhooks/clientConfig/service'),
  ),
  references(`${RBAC_GROUP}/Role`, fields(`${RBAC_GROUP}/RoleBinding`, 'roleRef/name')),
  references(`${RBAC_GROUP}/ClusterRole`, fields(BINDINGS, 'roleRef/name')),
  references('/v1/ServiceAccount', fields(BINDINGS, 'subjects'), podFields(POD_RUNNERS, 'serviceAccountName')),
  references('/v1/PersistentVolumeClaim', podFields(POD_RUNNERS, 'volumes/persistentVolumeClaim/claimName')),
  references(
    '/v1/PersistentVolume',
    fields('PersistentVolumeClaim', 'spec/volumeName'),
    fields('ClusterRole', 'rules/resourceNames'),
  ),
  references(
    'storage.k8s.io/v1/StorageClass',
    fields('PersistentVolume PersistentVolumeClaim', 'spec/storageClassName'),
    fields('StatefulSet', 'spec/volumeClaimTemplates/spec/storageClassName'),
  ),
  references('scheduling.k8s.io/v1/PriorityClass', podFields(POD_RUNNERS, 'priorityClassName')),
  references(
    `${ADMISSION}/ValidatingAdmissionPolicy`,
    fields(`${ADMISSION}/ValidatingAdmissionPolicyBinding`, 'spec/policyName'),
  ),
];
