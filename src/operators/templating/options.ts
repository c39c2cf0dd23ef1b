// The reconciler's constructor and options, under Crossplane's names.
import { type ParentKind, TemplatingReconciler, type TemplatingReconcilerOption } from './reconciler.ts';
import type { ChildResourcePatcher, Logger, TemplatingEngine } from './types.ts';

/** A controller for the parents of one kind, to hand to a cluster in a plug-in. Options apply in the order given. */
export function newTemplatingReconciler(
  of: ParentKind,
  ...options: TemplatingReconcilerOption[]
): TemplatingReconciler {
  return new TemplatingReconciler(of, options);
}

/** Replaces the engine, which by default renders nothing. */
export function withTemplatingEngine(engine: TemplatingEngine): TemplatingReconcilerOption {
  return (settings) => ({ ...settings, engine });
}

/** Appends patchers to the five default ones. */
export function additionalChildResourcePatcher(...patchers: ChildResourcePatcher[]): TemplatingReconcilerOption {
  return (settings) => ({ ...settings, additionalPatchers: [...settings.additionalPatchers, ...patchers] });
}

/** The wait after a failed pass. 30 seconds by default. */
export function withShortWait(ms: number): TemplatingReconcilerOption {
  return (settings) => ({ ...settings, shortWaitMs: ms });
}

/** The wait after a good pass. One minute by default. */
export function withLongWait(ms: number): TemplatingReconcilerOption {
  return (settings) => ({ ...settings, longWaitMs: ms });
}

export function withLogger(logger: Logger): TemplatingReconcilerOption {
  return (settings) => ({ ...settings, logger });
}

/** What the controller's last release added: a finalizer, deletion priorities, and a check of who controls a child. */
export function withOrderedDeletion(): TemplatingReconcilerOption {
  return (settings) => ({ ...settings, orderedDeletion: true });
}
