/** A patch that is malformed, or that does not fit its target. */
export class PatchError extends Error {
  override readonly name = 'PatchError';
}
