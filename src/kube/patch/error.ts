/** A patch that is malformed, or that does not fit its target. */
export class PatchError extends Error {
  override readonly name = 'PatchError';
}

/** A value as Go's `%v` prints it, which is how Kubernetes quotes patches in its errors. */
export function goValue(value: unknown): string {
  if (value === null || value === undefined) return '<nil>';
  if (Array.isArray(value)) return `[${value.map(goValue).join(' ')}]`;
  if (typeof value !== 'object') return String(value);
  const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return `map[${entries.map(([key, item]) => `${key}:${goValue(item)}`).join(' ')}]`;
}
