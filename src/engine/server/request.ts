import { edit, equal } from '../../base/json.ts';
import type { FieldError } from '../../kube/field-errors.ts';
import { keyFor, keyOf } from '../../kube/meta.ts';
import type { KubeObject } from '../../kube/types.ts';
import type { Recorded, Stage, Verb } from '../runtime/trace.ts';
import type { AdmissionHook, Operation, WriteRequest } from './admission-hook.ts';
import type { DeleteOptions, User } from './api.ts';
import type { Caller } from './backend.ts';
import { ApiError, invalidObject } from './errors.ts';
import type { RegisteredKind } from './kind.ts';

const VERBS: Record<Operation, Verb> = { CREATE: 'create', UPDATE: 'update', DELETE: 'delete' };

/** One write on its way through admission and validation, and what the trace will say of it. */
export class Request<T extends KubeObject = KubeObject> implements WriteRequest<T> {
  readonly operation: Operation;
  readonly kind: RegisteredKind;
  readonly subresource: string;
  readonly old: T | undefined;
  object: T;
  /** The object as the writer sent it, where that differs from the one that admission sees. */
  submitted: KubeObject | undefined = undefined;

  private readonly caller: Caller;
  private readonly options: DeleteOptions;
  private readonly hooks: readonly AdmissionHook[];
  private stages: Stage[] | undefined = undefined;
  private explanation: Partial<Stage> | undefined = undefined;

  constructor(
    caller: Caller,
    target: { kind: RegisteredKind; operation: Operation; subresource?: string; object: T; old?: T },
    options: DeleteOptions,
  ) {
    this.caller = caller;
    this.options = options;
    this.kind = target.kind;
    this.operation = target.operation;
    this.subresource = target.subresource ?? '';
    this.object = target.object;
    this.old = target.old;
    this.hooks = caller.backend.hooksFor(this.kind.id, this.operation, this.subresource);
  }

  get name(): string {
    return this.object.metadata.name;
  }

  get namespace(): string | undefined {
    return this.object.metadata.namespace;
  }

  get user(): User {
    return this.caller.user;
  }

  get dryRun(): boolean {
    return this.options.dryRun ?? false;
  }

  get deleteOptions(): DeleteOptions | undefined {
    return this.operation === 'DELETE' ? this.options : undefined;
  }

  warn(message: string): void {
    const { warnings } = this.options;
    if (warnings && !warnings.includes(message)) warnings.push(message);
  }

  explain(rule: string, detail: string, verdict?: 'skipped'): void {
    this.explanation = { rule, detail, ...(verdict && { verdict }) };
  }

  /** Notes that `object` is `submitted` with its defaults filled in. */
  defaultedFrom(submitted: object): void {
    this.submitted = submitted as KubeObject;
    this.stages = [{ phase: 'defaults', name: 'Defaults', verdict: 'patched', object: this.object }];
  }

  mutate(): void {
    for (const hook of this.hooks) {
      if (!hook.mutate) continue;
      const context = this.caller.backend.contextOf(hook);
      if (hook.concerns?.(this, context) === false) continue;
      const patched = this.attempt('mutating', hook.name, () => hook.mutate?.(this, context) as T | undefined);
      const isChanged = patched !== undefined && this.operation !== 'DELETE' && !equal(patched, this.object);
      // What a webhook adds gets its defaults too. The built-in plugins write complete values.
      if (isChanged) this.object = this.explanation ? edit(patched, (draft) => this.kind.defaults?.(draft)) : patched;
      this.passed('mutating', hook.name, isChanged ? this.object : undefined);
    }
  }

  requireValid(causes: readonly FieldError[]): void {
    this.attempt('validation', 'Validation', () => {
      if (causes.length > 0) throw invalidObject(this.kind, this.name, causes);
    });
    this.passed('validation', 'Validation');
  }

  validate(): void {
    for (const hook of this.hooks) {
      if (!hook.validate) continue;
      const context = this.caller.backend.contextOf(hook);
      if (hook.concerns?.(this, context) === false) continue;
      this.attempt('validating', hook.name, () => hook.validate?.(this, context));
      this.passed('validating', hook.name);
    }
  }

  /** Records a refusal, and returns it for the caller to throw. */
  refuse(error: ApiError): ApiError {
    const key = keyFor(this.namespace, this.name || (this.object.metadata.generateName ?? ''));
    if (!this.dryRun) this.caller.backend.trace.record(this.traceFields(key, error.message));
    return error;
  }

  /** Stores `after`, or removes the object if that is `undefined`. Returns what was stored. */
  commit<After extends T | undefined>(before: T | undefined, after: After, key = keyOf(this.object)): After {
    return this.dryRun ? after : this.caller.backend.commit(this.kind, before, after, this.traceFields(key));
  }

  private attempt<R>(phase: Stage['phase'], name: string, run: () => R): R {
    this.explanation = undefined;
    try {
      return run();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      (this.stages ??= []).push({
        phase,
        name,
        ...(this.explanation as Partial<Stage> | undefined),
        verdict: 'refused',
      });
      throw this.refuse(error);
    }
  }

  private passed(phase: Stage['phase'], name: string, object?: T): void {
    (this.stages ??= []).push({ phase, name, verdict: object ? 'patched' : 'allowed', object, ...this.explanation });
  }

  private traceFields(key: string, refusal?: string): Recorded {
    const { stages, operation } = this;
    return {
      actor: this.caller.actor,
      verb: VERBS[this.operation],
      kind: this.kind.id,
      key,
      subresource: this.subresource || undefined,
      summary: this.options.why,
      facts: this.options.facts,
      submitted: this.submitted,
      stages: stages && operation === 'CREATE' ? this.caller.backend.store.shareStages(stages) : stages,
      refusal,
    };
  }
}
