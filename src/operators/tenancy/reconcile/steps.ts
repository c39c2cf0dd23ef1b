// Provisioning steps, which never wait, and the three ways to group them.
import { ApiError } from '../../../engine/api/errors.ts';
import { TenancyError } from '../identity.ts';

/** What a step that is not done waits for, or its error. A step that is done answers nothing. */
export type Outcome = { waitsFor: string } | { error: string } | undefined;

export interface Step {
  provision?(): Outcome;
  deprovision?(): Outcome;
}

/** Turns a refusal into a step's error. */
export function attempt(action: () => Outcome): Outcome {
  try {
    return action();
  } catch (error) {
    if (error instanceof ApiError || error instanceof TenancyError) return { error: error.message };
    throw error;
  }
}

function untilOneIsNotDone(steps: readonly Step[], direction: keyof Step): Outcome {
  for (const step of steps) {
    const outcome = step[direction]?.();
    if (outcome) return outcome;
  }
  return undefined;
}

/** Stops at the first step that is not done, and deprovisions in reverse. */
export function serial(...steps: Step[]): Step {
  return {
    provision: () => untilOneIsNotDone(steps, 'provision'),
    deprovision: () => untilOneIsNotDone(steps.toReversed(), 'deprovision'),
  };
}

/** Runs every step, and reports the first that is not done. */
export function concurrent(...steps: Step[]): Step {
  const all = (direction: keyof Step) => () => steps.map((step) => attempt(() => step[direction]?.())).find(Boolean);
  return { provision: all('provision'), deprovision: all('deprovision') };
}

/** Takes its step away again when the condition is false. */
export function conditional(condition: boolean | undefined, step: Step): Step {
  const deprovision = (): Outcome => step.deprovision?.();
  return { provision: condition ? () => step.provision?.() : deprovision, deprovision };
}
