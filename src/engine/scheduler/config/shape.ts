// The shape of a configuration. Like kube-scheduler, it takes no field that it does not know.
import * as z from 'zod/mini';
import { EXTENSION_POINTS } from './types.ts';

/** A struct whose fields may all be left out. */
const struct = (fields: Record<string, z.ZodMiniType>): z.ZodMiniType => z.partial(z.strictObject(fields));

function nodeAffinityShape(): z.ZodMiniType {
  const requirements = z.array(
    z.strictObject({ key: z.string(), operator: z.string(), values: z.optional(z.array(z.string())) }),
  );
  const term = struct({ matchExpressions: requirements, matchFields: requirements });
  return struct({
    requiredDuringSchedulingIgnoredDuringExecution: z.strictObject({ nodeSelectorTerms: z.array(term) }),
    preferredDuringSchedulingIgnoredDuringExecution: z.array(z.strictObject({ weight: z.int(), preference: term })),
  });
}

const weightedShape = (): z.ZodMiniType => z.array(z.strictObject({ name: z.string(), weight: z.optional(z.int()) }));

/** The shape of a built-in plugin's arguments. */
export function argsShape(plugin: string): z.ZodMiniType | undefined {
  const [text, whole, texts] = [z.string(), z.int(), z.array(z.string())];
  const args = (fields: Record<string, z.ZodMiniType>): z.ZodMiniType =>
    struct({ apiVersion: text, kind: text, ...fields });
  const shape = z.array(struct({ utilization: whole, score: whole }));
  switch (plugin) {
    case 'NodeResourcesFit': {
      const scoringStrategy = struct({
        type: text,
        resources: weightedShape(),
        requestedToCapacityRatio: struct({ shape }),
      });
      return args({ scoringStrategy, ignoredResources: texts, ignoredResourceGroups: texts });
    }
    case 'NodeResourcesBalancedAllocation':
      return args({ resources: weightedShape() });
    case 'PodTopologySpread': {
      const policies = { nodeAffinityPolicy: text, nodeTaintsPolicy: text, whenUnsatisfiable: text };
      const selection = { labelSelector: z.looseObject({}), matchLabelKeys: texts };
      const constraint = struct({ maxSkew: whole, minDomains: whole, topologyKey: text, ...policies, ...selection });
      return args({ defaultingType: text, defaultConstraints: z.array(constraint) });
    }
    case 'InterPodAffinity':
      return args({ hardPodAffinityWeight: whole, ignorePreferredTermsOfExistingPods: z.boolean() });
    case 'NodeAffinity':
      return args({ addedAffinity: nodeAffinityShape() });
    case 'DefaultPreemption':
      return args({ minCandidateNodesPercentage: whole, minCandidateNodesAbsolute: whole });
    case 'VolumeBinding':
      return args({ bindTimeoutSeconds: whole, shape });
    case 'DynamicResources':
      return args({ filterTimeout: text });
    default:
      return undefined;
  }
}

export function configShape(): z.ZodMiniType {
  const anything = z.looseObject({});
  const pluginSet = struct({ enabled: weightedShape(), disabled: weightedShape() });
  const profile = struct({
    schedulerName: z.string(),
    percentageOfNodesToScore: z.int(),
    plugins: struct(Object.fromEntries(EXTENSION_POINTS.map((point) => [point, pluginSet]))),
    pluginConfig: z.array(z.strictObject({ name: z.string(), args: z.optional(anything) })),
  });
  return struct({
    apiVersion: z.string(),
    kind: z.string(),
    metadata: anything,
    percentageOfNodesToScore: z.int(),
    podInitialBackoffSeconds: z.int(),
    podMaxBackoffSeconds: z.int(),
    profiles: z.array(profile),
    extenders: z.array(anything),
    // These concern the process, and not where pods go.
    parallelism: z.int(),
    leaderElection: anything,
    clientConnection: anything,
    enableProfiling: z.boolean(),
    enableContentionProfiling: z.boolean(),
    delayCacheUntilActive: z.boolean(),
  });
}
