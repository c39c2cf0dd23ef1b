/** A file that cannot be read as Kubernetes objects. A fault of the file as a whole, such as its size, is on line 1. */
export class ManifestError extends Error {
  override readonly name = 'ManifestError';
  readonly reason: string;
  readonly line: number;

  constructor(reason: string, line: number) {
    super(`line ${line}: ${reason}`);
    this.reason = reason;
    this.line = line;
  }
}
