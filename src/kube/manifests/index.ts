export { MAX_ALIAS_EXPANSION, MAX_NESTING } from '../yaml/expand.ts';
export { decodeText, MAX_INPUT_BYTES } from './decode.ts';
export { ManifestError } from './error.ts';
export { readKubectlInput, type KubectlInput } from './kubectl-input.ts';
export { lineOfField } from './locate.ts';
export type { LocatedObject } from './objects.ts';
export { parseManifests, readManifests, streamManifests, type ReadProgress } from './read.ts';
