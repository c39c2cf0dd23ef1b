import type { Files } from '../render/files.ts';

/** A command's streams, and the files that it can name. */
export interface Io {
  stdin: string;
  files?: Files;
  out(text: string): void;
  err(text: string): void;
}

export interface CommandResult {
  stdout: string;
  stderr: string;
  exitCode: number;
}
