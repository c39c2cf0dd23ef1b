import type { PodDisruptionBudget } from '../kube/types.ts';
import { NamespacedBuilder } from './builder.ts';

export class PodDisruptionBudgetBuilder extends NamespacedBuilder<PodDisruptionBudget> {
  matchLabel(key: string, value: string): this {
    const matchLabels = { ...this.draft.spec.selector?.matchLabels, [key]: value };
    return this.set(this.draft.spec, { selector: { matchLabels } });
  }

  /** Stored as given. An API server takes `'1'` for a malformed percentage; `submittable` makes it a number. */
  minAvailable(minAvailable: string | number): this {
    return this.set(this.draft.spec, { minAvailable });
  }

  maxUnavailable(maxUnavailable: string | number): this {
    return this.set(this.draft.spec, { maxUnavailable });
  }

  disruptionsAllowed(disruptionsAllowed: number): this {
    return this.set(this.draft.status, { disruptionsAllowed });
  }
}

export function makePDB(): PodDisruptionBudgetBuilder {
  return new PodDisruptionBudgetBuilder({
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { name: '' },
    spec: {},
    status: { currentHealthy: 0, desiredHealthy: 0, disruptionsAllowed: 0, expectedPods: 0 },
  });
}
