import { readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import https from 'node:https';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

export type Method = 'GET' | 'POST' | 'PATCH' | 'DELETE';
export type WatchEvent = 'ADDED' | 'MODIFIED' | 'DELETED';

/** Further calls wait for a free socket. A handshake for each of thousands would hold up the watches. */
const MAX_SOCKETS = 64;

const ignore = (): void => undefined;

/** Calls a Kubernetes program over HTTPS. A PATCH is a JSON merge patch unless told otherwise. */
export class Client {
  private readonly url: string;
  private readonly token: string;
  private readonly agent: https.Agent;

  constructor(url: string, certificateFile: string, token: string) {
    this.url = url;
    this.token = token;
    this.agent = new https.Agent({ keepAlive: true, maxSockets: MAX_SOCKETS, ca: readFileSync(certificateFile) });
  }

  /** The body of the answer. Throws if the call is refused. */
  async text(method: Method, path: string, body?: unknown, contentType?: string): Promise<string> {
    const response = await this.send(method, path, body, contentType);
    const answer = await text(response);
    if ((response.statusCode ?? 500) >= 300) throw new Error(`${method} ${path}: ${answer}`);
    return answer;
  }

  async call<T>(method: Method, path: string, body?: unknown): Promise<T> {
    return JSON.parse(await this.text(method, path, body)) as T;
  }

  /** Whether the call reached the program and was accepted. */
  succeeds(method: Method, path: string, body?: unknown, contentType?: string): Promise<boolean> {
    return this.text(method, path, body, contentType).then(
      () => true,
      () => false,
    );
  }

  /** Calls `onEvent` for what exists under `path` and for each later change. Returns a way to stop. */
  async watch<T>(path: string, onEvent: (type: WatchEvent, object: T) => void): Promise<() => void> {
    const response = await this.send('GET', `${path}?watch=1&resourceVersion=0&timeoutSeconds=86400`);
    if (response.statusCode !== 200) throw new Error(`the watch on ${path} was refused: ${await text(response)}`);
    let stop = (): void => void response.destroy();
    // Stopping the watch, or the server, ends the stream with an error.
    response.on('error', ignore);
    // The server ends a watch that falls behind. The next one starts with all that exists by then.
    response.on('end', () => void this.watch(path, onEvent).then((next) => (stop = next), ignore));
    createInterface({ input: response })
      .on('error', ignore)
      .on('line', (line) => {
        const { type, object } = JSON.parse(line) as { type: WatchEvent | 'ERROR'; object: T };
        if (type === 'ERROR') throw new Error(`the watch on ${path} failed: ${line}`);
        onEvent(type, object);
      });
    return () => stop();
  }

  private send(method: Method, path: string, body?: unknown, contentType?: string): Promise<IncomingMessage> {
    const payload = body === undefined ? '' : JSON.stringify(body);
    const headers = {
      authorization: `Bearer ${this.token}`,
      'content-type': contentType ?? (method === 'PATCH' ? 'application/merge-patch+json' : 'application/json'),
      'content-length': Buffer.byteLength(payload),
    };
    return new Promise((resolve, reject) => {
      https
        .request(this.url + path, { method, headers, agent: this.agent }, resolve)
        .on('error', reject)
        .end(payload);
    });
  }
}
