// Kinds that nothing here acts on. Manifests and dumps hold some of them, and discovery lists them all.
import type { KubeObject } from '../../../kube/types.ts';
import type { Kind } from '../kind.ts';
import { hasNewSpec } from './common.ts';
import { checkPathSegment } from '../../../kube/names.ts';

const FLOW_CONTROL = {
  apiVersion: 'flowcontrol.apiserver.k8s.io/v1',
  namespaced: false,
  status: true,
  isNewGeneration: hasNewSpec,
};

const apiService: Kind<KubeObject & { spec: { service?: { port?: number } } }> = {
  apiVersion: 'apiregistration.k8s.io/v1',
  kind: 'APIService',
  plural: 'apiservices',
  validateName: checkPathSegment,
  categories: ['api-extensions'],
  namespaced: false,
  status: true,
  defaults({ spec }) {
    if (spec.service) spec.service.port ??= 443;
  },
};

const flowSchema: Kind<KubeObject & { spec: { matchingPrecedence?: number } }> = {
  ...FLOW_CONTROL,
  kind: 'FlowSchema',
  plural: 'flowschemas',
  defaults({ spec }) {
    spec.matchingPrecedence ||= 1000;
  },
};

/** A question to the server in the shape of an object. It is never stored. */
function question(apiVersion: string, kind: string, namespaced = false): Kind {
  return { apiVersion, kind, plural: `${kind.toLowerCase()}s`, namespaced, verbs: ['create'] };
}

export const otherKinds: readonly Kind[] = [
  question('v1', 'Binding', true),
  {
    apiVersion: 'v1',
    kind: 'ComponentStatus',
    plural: 'componentstatuses',
    shortNames: ['cs'],
    namespaced: false,
    verbs: ['get', 'list'],
    deprecation: 'v1 ComponentStatus is deprecated in v1.19+',
  },
  apiService,
  question('authentication.k8s.io/v1', 'SelfSubjectReview'),
  question('authentication.k8s.io/v1', 'TokenReview'),
  question('authorization.k8s.io/v1', 'LocalSubjectAccessReview', true),
  question('authorization.k8s.io/v1', 'SelfSubjectAccessReview'),
  question('authorization.k8s.io/v1', 'SelfSubjectRulesReview'),
  question('authorization.k8s.io/v1', 'SubjectAccessReview'),
  {
    apiVersion: 'certificates.k8s.io/v1',
    kind: 'CertificateSigningRequest',
    plural: 'certificatesigningrequests',
    shortNames: ['csr'],
    validateName: checkPathSegment,
    namespaced: false,
    status: true,
  },
  { apiVersion: 'coordination.k8s.io/v1', kind: 'Lease', plural: 'leases', namespaced: true },
  { apiVersion: 'events.k8s.io/v1', kind: 'Event', plural: 'events', shortNames: ['ev'], namespaced: true },
  flowSchema,
  { ...FLOW_CONTROL, kind: 'PriorityLevelConfiguration', plural: 'prioritylevelconfigurations' },
];
