// What the library's entry exports of this operator.
export { apply } from './apply.ts';
export * from './options.ts';
export { TemplatingReconciler, type TemplatingReconcilerOption } from './reconciler.ts';
export type { ChildResourcePatcher, Logger, TemplatingEngine } from './types.ts';
