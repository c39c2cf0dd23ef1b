import { lineOfField } from '../../kube/manifests/index.ts';
import { splitDocuments } from '../../kube/yaml/read.ts';

export interface ScenarioProblem {
  line: number;
  reason: string;
}

/** A scenario that cannot be read or set up. The message has one line for each problem: `line 12: reason`. */
export class ScenarioError extends Error {
  override readonly name = 'ScenarioError';
  readonly problems: readonly ScenarioProblem[];

  constructor(problems: readonly ScenarioProblem[]) {
    super(problems.map(({ line, reason }) => `line ${line}: ${reason}`).join('\n'));
    this.problems = problems;
  }
}

/** The line of a field such as `steps[2].goals[0]`. */
export function lineOf(source: string, field: string): number {
  const [first] = splitDocuments(source);
  return lineOfField(source, (first as { line: number } | undefined)?.line ?? 1, field);
}
