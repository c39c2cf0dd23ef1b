import type { core } from '../kube/types.ts';

/** Which lists of a pod's affinity or anti-affinity a term goes into. */
export const PodAffinityKind = {
  NilPodAffinity: 0,
  PodAffinityWithRequiredReq: 1,
  PodAffinityWithPreferredReq: 2,
  PodAffinityWithRequiredPreferredReq: 3,
  PodAntiAffinityWithRequiredReq: 4,
  PodAntiAffinityWithPreferredReq: 5,
  PodAntiAffinityWithRequiredPreferredReq: 6,
} as const;
export type PodAffinityKind = (typeof PodAffinityKind)[keyof typeof PodAffinityKind];

export type AffinityFamily = 'podAffinity' | 'podAntiAffinity';

const KINDS: Record<AffinityFamily, Record<'required' | 'preferred' | 'both', PodAffinityKind>> = {
  podAffinity: {
    required: PodAffinityKind.PodAffinityWithRequiredReq,
    preferred: PodAffinityKind.PodAffinityWithPreferredReq,
    both: PodAffinityKind.PodAffinityWithRequiredPreferredReq,
  },
  podAntiAffinity: {
    required: PodAffinityKind.PodAntiAffinityWithRequiredReq,
    preferred: PodAffinityKind.PodAntiAffinityWithPreferredReq,
    both: PodAffinityKind.PodAntiAffinityWithRequiredPreferredReq,
  },
};

/** A kind of the other family adds no term, but still leaves this family's object in place. */
export function withAffinityTerm(
  affinity: core.IAffinity | undefined,
  family: AffinityFamily,
  term: core.IPodAffinityTerm,
  kind: PodAffinityKind,
): core.IAffinity | undefined {
  if (kind === PodAffinityKind.NilPodAffinity) return affinity;
  const { required, preferred, both } = KINDS[family];
  const terms: core.IPodAffinity = { ...affinity?.[family] };
  if (kind === required || kind === both) {
    const earlier = terms.requiredDuringSchedulingIgnoredDuringExecution ?? [];
    terms.requiredDuringSchedulingIgnoredDuringExecution = [...earlier, term];
  }
  if (kind === preferred || kind === both) {
    const earlier = terms.preferredDuringSchedulingIgnoredDuringExecution ?? [];
    terms.preferredDuringSchedulingIgnoredDuringExecution = [...earlier, { weight: 1, podAffinityTerm: term }];
  }
  return { ...affinity, [family]: terms };
}
