import * as z from 'zod/mini';
import { checkLabelValue, checkQualifiedName, type NameCheck } from '../kube/names.ts';
import { MAX_INT32 } from '../kube/quantity.ts';
import { TopologySpreadConstraint, type SpreadFields } from './topology-spread-constraint.ts';

function nameSchema(check: NameCheck): z.ZodMiniString<string> {
  return z.string().check(
    z.superRefine((name: string, context) => {
      for (const message of check(name)) context.addIssue({ code: 'custom', message, input: name });
    }),
  );
}

/** The rules that span several fields. */
function checkTogether(fields: SpreadFields, refuse: (message: string, ...path: (string | number)[]) => void): void {
  const { minDomains, whenUnsatisfiable, labelSelector, matchLabelKeys = [] } = fields;
  if (minDomains !== undefined && whenUnsatisfiable !== 'DoNotSchedule') {
    refuse(`can only use minDomains if whenUnsatisfiable=DoNotSchedule, not ${whenUnsatisfiable}`, 'minDomains');
  }
  if (matchLabelKeys.length > 0 && !labelSelector) {
    refuse('must not be specified when labelSelector is not set', 'matchLabelKeys');
  }
  const { matchLabels = {}, matchExpressions = [] } = labelSelector ?? {};
  matchLabelKeys.forEach((key, index) => {
    if (Object.hasOwn(matchLabels, key) || matchExpressions.some((expression) => expression.key === key)) {
      refuse('exists in both matchLabelKeys and labelSelector', 'matchLabelKeys', index);
    }
  });
  matchExpressions.forEach(({ operator, values = [] }, index) => {
    const path = ['labelSelector', 'matchExpressions', index, 'values'];
    const takesValues = operator === 'In' || operator === 'NotIn';
    if (takesValues && values.length === 0) refuse("must be specified when `operator` is 'In' or 'NotIn'", ...path);
    if (!takesValues && values.length > 0)
      refuse("may not be specified when `operator` is 'Exists' or 'DoesNotExist'", ...path);
  });
}

function buildSchema(): z.ZodMiniType<TopologySpreadConstraint> {
  const count = z.int().check(z.positive('must be greater than zero'), z.maximum(MAX_INT32));
  const policy = z.optional(z.enum(['Honor', 'Ignore'], 'supported values: "Honor", "Ignore"'));
  const [key, value] = [nameSchema(checkQualifiedName), nameSchema(checkLabelValue)];
  const operator = z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist'], 'not a valid selector operator');
  const selector = z.strictObject({
    matchLabels: z.optional(z.record(key, value)),
    matchExpressions: z.optional(z.array(z.strictObject({ key, operator, values: z.optional(z.array(value)) }))),
  });
  const fields = z.strictObject({
    maxSkew: count,
    topologyKey: z.string('can not be empty').check(z.minLength(1, 'can not be empty')),
    whenUnsatisfiable: z.enum(
      ['DoNotSchedule', 'ScheduleAnyway'],
      'supported values: "DoNotSchedule", "ScheduleAnyway"',
    ),
    labelSelector: z.optional(selector),
    minDomains: z.optional(count),
    nodeAffinityPolicy: policy,
    nodeTaintsPolicy: policy,
    matchLabelKeys: z.optional(z.array(key)),
  });
  const checked = fields.check(
    z.superRefine((input: SpreadFields, context) => {
      checkTogether(input, (message, ...path) => context.addIssue({ code: 'custom', message, path, input }));
    }),
  );
  return z.pipe(
    checked,
    z.transform((valid) => new TopologySpreadConstraint(valid)),
  );
}

/** Reads a constraint as a user writes it, refusing what an API server would refuse and in its words. */
export const topologySpreadConstraintSchema = /* @__PURE__ */ buildSchema();
