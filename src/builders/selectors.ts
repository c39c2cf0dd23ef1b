import type { core, LabelSelector } from '../kube/types.ts';
import { Builder } from './builder.ts';

/** Each call adds a term, and a node needs to match only one. */
export class NodeSelectorBuilder extends Builder<core.INodeSelector> {
  in(key: string, values: string[]): this {
    return this.append(this.draft, 'nodeSelectorTerms', { matchExpressions: [{ key, operator: 'In', values }] });
  }

  notIn(key: string, values: string[]): this {
    return this.append(this.draft, 'nodeSelectorTerms', { matchExpressions: [{ key, operator: 'NotIn', values }] });
  }
}

export function makeNodeSelector(): NodeSelectorBuilder {
  return new NodeSelectorBuilder({ nodeSelectorTerms: [] });
}

/** Each call adds a requirement, and all must hold. */
export class LabelSelectorBuilder extends Builder<LabelSelector> {
  label(key: string, value: string): this {
    return this.set(this.draft, { matchLabels: { ...this.draft.matchLabels, [key]: value } });
  }

  in(key: string, values: string[]): this {
    return this.append(this.draft, 'matchExpressions', { key, operator: 'In', values });
  }

  notIn(key: string, values: string[]): this {
    return this.append(this.draft, 'matchExpressions', { key, operator: 'NotIn', values });
  }

  exists(key: string): this {
    return this.append(this.draft, 'matchExpressions', { key, operator: 'Exists' });
  }

  notExist(key: string): this {
    return this.append(this.draft, 'matchExpressions', { key, operator: 'DoesNotExist' });
  }
}

export function makeLabelSelector(): LabelSelectorBuilder {
  return new LabelSelectorBuilder({});
}
