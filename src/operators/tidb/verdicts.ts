// What the webhook has said, read back from the trace.
import type { TraceEntry } from '../../engine/runtime/trace.ts';
import { WEBHOOK_NAME } from './names.ts';

export interface Verdict {
  /** The key of the pod. */
  pod: string;
  verb: 'create' | 'delete';
  rule: string;
  detail: string;
  isAllowed: boolean;
  /** The API server's words, if the request was refused. */
  refusal?: string;
  at: number;
  /** How many times in a row the same rule decided. The other fields tell of the last. */
  times: number;
}

function verdictIn({ kind, key, verb, stages, refusal, at }: TraceEntry): Verdict | undefined {
  if (kind !== 'Pod' || (verb !== 'create' && verb !== 'delete')) return undefined;
  const stage = stages?.findLast(({ name }) => name === WEBHOOK_NAME);
  if (!stage?.rule) return undefined;
  const isAllowed = stage.verdict !== 'refused';
  return { pod: key, verb, rule: stage.rule, detail: stage.detail ?? '', isAllowed, refusal, at, times: 1 };
}

/** By pod, oldest first. The kubelet's last word on a pod that is going already is left out: it decides nothing. */
export function verdictsIn(entries: Iterable<TraceEntry>): Map<string, Verdict[]> {
  const byPod = new Map<string, Verdict[]>();
  for (const entry of entries) {
    const verdict = entry.change?.before?.metadata.deletionTimestamp ? undefined : verdictIn(entry);
    if (!verdict) continue;
    const known = byPod.get(verdict.pod) ?? [];
    if (known.at(-1)?.rule === verdict.rule) verdict.times += known.pop()?.times ?? 0;
    known.push(verdict);
    byPod.set(verdict.pod, known);
  }
  return byPod;
}
