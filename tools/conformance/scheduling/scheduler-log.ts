// At verbosity 10, kube-scheduler's log holds every score and victim of an attempt. Its status fields hold only the end.
import { closeSync, openSync, readFileSync } from 'node:fs';
import { until } from '../reference/until.ts';
import type { Answer } from './cases.ts';

interface Named {
  name: string;
  namespace?: string;
}

export interface LogLine {
  msg: string;
  err?: string;
  pod?: Named;
  preemptor?: Named;
  node?: string | Named;
  plugin?: string;
  score?: number;
  feasibleNodes?: number;
}

/** Follows the log file of a running scheduler. */
export class SchedulerLog {
  readonly lines: LogLine[] = [];
  private readonly descriptor: number;
  private unfinished = '';

  constructor(file: string) {
    this.descriptor = openSync(file, 'r');
  }

  waitFor<T>(what: string, find: (lines: LogLine[]) => T | false | undefined): Promise<T> {
    return until(`the scheduler to log ${what}`, () => find(this.catchUp()), { timeoutMs: 30_000, everyMs: 3 });
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private catchUp(): LogLine[] {
    const fresh = (this.unfinished + readFileSync(this.descriptor, 'latin1')).split('\n');
    this.unfinished = fresh.pop() ?? '';
    for (const line of fresh)
      if (line.startsWith('{') && !line.includes(' Body"')) this.lines.push(JSON.parse(line) as LogLine);
    return this.lines;
  }
}

const nodeOf = ({ node = '' }: LogLine): string => (typeof node === 'string' ? node : node.name);
const saying = (lines: LogLine[], message: string): LogLine[] => lines.filter(({ msg }) => msg === message);

/** The answer in the lines of an attempt that ended with a binding. */
export function placement(attempt: LogLine[], end: LogLine): Answer {
  const totals = saying(attempt, "Calculated node's final score for pod");
  const top = Math.max(...totals.map(({ score = 0 }) => score));
  const names = (scored: LogLine[]): string[] => (end.feasibleNodes === 1 ? [end] : scored).map(nodeOf).sort();
  const answer: Answer = { feasible: names(totals), best: names(totals.filter(({ score }) => score === top)) };
  for (const line of saying(attempt, 'Plugin scored node for pod')) {
    const { plugin = '', score = 0 } = line;
    answer.scores ??= {};
    answer.scores[nodeOf(line)] = { ...answer.scores[nodeOf(line)], [plugin]: score };
  }
  if (answer.feasible.length !== end.feasibleNodes || !answer.best.includes(nodeOf(end))) {
    throw new Error(`${end.pod?.name}: the scores in the log do not explain its binding`);
  }
  return answer;
}

/** The answer in the lines of an attempt that found no node. */
export function refusal(attempt: LogLine[], end: LogLine): Answer {
  const answer: Answer = { feasible: [], best: [], message: end.err };
  const target = saying(attempt, 'the target node for the preemption is determined').at(0);
  if (!target) return answer;
  const node = nodeOf(target);
  const victims = saying(attempt, 'Pod is a potential preemption victim on node').filter(
    (line) => nodeOf(line) === node,
  );
  return {
    ...answer,
    preemption: { node, victims: victims.map(({ pod }) => `${pod?.namespace}/${pod?.name}`).sort() },
  };
}
