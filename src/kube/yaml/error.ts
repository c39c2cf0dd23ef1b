/** Text that cannot be read as YAML. Lines and columns count from 1. */
export class YamlError extends Error {
  override readonly name = 'YamlError';
  readonly reason: string;
  readonly line: number;
  readonly column?: number;

  constructor(reason: string, line: number, column?: number) {
    super(`line ${line}: ${reason}`);
    this.reason = reason;
    this.line = line;
    this.column = column;
  }
}
