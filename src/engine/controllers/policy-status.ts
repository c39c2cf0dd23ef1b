import type { Controller } from '../controller.ts';

/** Reports that a policy has been seen. The real controller also warns of fields that the matched kinds lack. */
export const policyStatus: Controller = {
  name: 'validatingadmissionpolicy-status-controller',
  for: 'ValidatingAdmissionPolicy',
  reconcile(key, { api }) {
    const policy = api.get('ValidatingAdmissionPolicy', key);
    if (!policy || policy.status?.observedGeneration === policy.metadata.generation) return undefined;
    const status = { observedGeneration: policy.metadata.generation, typeChecking: {} };
    api.updateStatus(policy, status, { why: 'it saw a new version of the policy' });
    return undefined;
  },
};
