import type { AdmissionHook } from '../api/admission-hook.ts';

/** In kube-apiserver's order. */
export const builtInAdmission: readonly AdmissionHook[] = [];
