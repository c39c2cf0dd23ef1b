import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { programsFolder } from './programs.ts';

export const LOOPBACK = '127.0.0.1';

export interface Running {
  /** The file that takes the program's output. */
  log: string;
  stop(): Promise<void>;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, LOOPBACK);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

const exitOnSignal = (): never => process.exit(130);

/** A temporary folder and the real programs started in it. Neither outlives this process. */
export class Workspace {
  readonly programs = programsFolder();
  private readonly folder = mkdtempSync(join(tmpdir(), 'control-plane-'));
  private readonly children = new Set<ChildProcess>();

  constructor() {
    process.on('exit', this.remove).on('SIGINT', exitOnSignal).on('SIGTERM', exitOnSignal);
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  /** Writes a file that only this user can read, and answers its path. */
  write(name: string, content: string): string {
    writeFileSync(this.path(name), content, { mode: 0o600 });
    return this.path(name);
  }

  launch(program: string, args: string[]): Running {
    const log = this.path(`${program}.log`);
    const output = openSync(log, 'w');
    const child = spawn(join(this.programs, program), args, { stdio: ['ignore', output, output] });
    closeSync(output);
    this.children.add(child);
    const exited = once(child, 'exit').then(() => this.children.delete(child));
    return {
      log,
      async stop() {
        child.kill('SIGKILL');
        await exited;
      },
    };
  }

  readonly remove = (): void => {
    process.off('exit', this.remove).off('SIGINT', exitOnSignal).off('SIGTERM', exitOnSignal);
    for (const child of this.children) child.kill('SIGKILL');
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  };
}
