import { setTimeout as sleep } from 'node:timers/promises';

type Answer<T> = T | false | undefined;

/** Polls until `probe` answers something, and returns that. */
export async function until<T>(
  what: string,
  probe: () => Answer<T> | Promise<Answer<T>>,
  { timeoutMs = 120_000, everyMs = 25 } = {},
): Promise<T> {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(everyMs)) {
    const answer = await probe();
    if (answer) return answer;
  }
  throw new Error(`timed out waiting for ${what}`);
}
