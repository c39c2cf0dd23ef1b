// What the page in another site's frame asks for.
import { loadOnce } from '../../base/load-once.ts';
import type { CommandResult } from '../../clients/io.ts';
import { asScenario, type ScenarioText } from '../../scenario/from-manifests.ts';
import type { Session } from '../session.ts';

const loadCodeBlocks = loadOnce(() => import('../code-block.ts'));

export function makeReadOnly(session: Session): void {
  session.isReadOnly = true;
}

export function scenarioOf(_: Session, source: string): ScenarioText {
  return asScenario(source);
}

/** A command of the host page. */
export async function command(session: Session, line: string, stdin?: string): Promise<CommandResult> {
  let stdout = '';
  const outcome = await session.command(line, stdin, { onOutput: (text) => (stdout += text) });
  return { ...outcome, stdout };
}

/** A code block of the host page, with the files that the page has shown before it. */
export async function enter(
  session: Session,
  block: string,
  files: Record<string, string>,
  tab: number,
): Promise<CommandResult> {
  return (await loadCodeBlocks()).enterBlock(session, block, files, tab);
}
