// The heavy parts that the first picture does without. The worker loads them before the first command.
export { notSimulated } from '../engine/not-simulated.ts';
export { cel } from '../kube/cel/index.ts';
export { isReadOnly, runLine } from '../kubectl/shell/index.ts';
export { createOperators } from '../operators/index.ts';
export { workerRenderers as renderers } from './render-link.ts';
export { presets } from '../scenario/presets/index.ts';
