import type { apps, Condition, Deployment } from '../../../kube/types.ts';

export type Status = Deployment['status'];

export function conditionIn({ conditions }: Status, type: string): apps.IDeploymentCondition | undefined {
  return conditions?.find((condition) => condition.type === type);
}

export function withoutCondition(status: Status, type: string): Status {
  if (!conditionIn(status, type)) return status;
  return { ...status, conditions: status.conditions?.filter((condition) => condition.type !== type) };
}

/** Writes a condition anew, which moves it to the end of the list. */
export function withRenewedCondition(status: Status, next: Condition, timestamp: string): Status {
  const current = conditionIn(status, next.type);
  const lastTransitionTime = current?.status === next.status ? current.lastTransitionTime : timestamp;
  const others = withoutCondition(status, next.type).conditions ?? [];
  return { ...status, conditions: [...others, { ...next, lastUpdateTime: timestamp, lastTransitionTime }] };
}

/** Sets a condition, unless its status and reason are already so. */
export function withVerdict(status: Status, next: Condition, timestamp: string): Status {
  const current = conditionIn(status, next.type);
  if (current?.status === next.status && current.reason === next.reason) return status;
  return withRenewedCondition(status, next, timestamp);
}

export function progressing(status: 'True' | 'False' | 'Unknown', reason: string, message: string): Condition {
  return { type: 'Progressing', status, reason, message };
}
