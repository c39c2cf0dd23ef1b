// What the keys do to the line that is being typed.
import { loadOnce } from '../../../base/load-once.ts';
import type { App } from '../../store/app.ts';
import { changeTab, clearTab, readerOf, shownTab } from '../../store/terminal.ts';

const MAX_HISTORY = 200;
const MAX_CANDIDATES = 40;

/** The shell's grammar is loaded when the prompt is first used. If it cannot be, the cluster says what is wrong with a line. */
export const loadGrammar = loadOnce<{ needsMoreInput(text: string): boolean } | undefined>(() =>
  import('../../../shell/syntax/parse.ts').catch(() => undefined),
);

/** Enter. Returns what there is to send, or nothing where the command goes on in the next line. */
export async function takeLine(app: App): Promise<string | undefined> {
  const { tab } = app.state.prompt;
  const { text } = shownTab(app.state);
  const isInput = readerOf(app.state) !== undefined;
  changeTab(app, { text: '' });
  const parser = await loadGrammar();
  const source = (app.state.prompt.tabs[tab]?.earlier ?? '') + text;
  const goesOn = !isInput && parser?.needsMoreInput(source);
  changeTab(app, { earlier: goesOn ? `${source}\n` : '' }, tab);
  if (goesOn) return undefined;
  const line = isInput ? source : source.trim();
  const { prompt } = app.state;
  const history = [...prompt.history.filter((other) => other !== line), line].slice(-MAX_HISTORY);
  if (line.trim()) app.set({ prompt: { ...prompt, history } });
  if (line !== 'clear' || isInput) return line;
  return void clearTab(app, tab);
}

/** Backspace at the start of a continuation line. */
export function joinWithEarlier(app: App): void {
  const { earlier, text } = shownTab(app.state);
  const start = earlier.slice(0, -1).lastIndexOf('\n') + 1;
  changeTab(app, { earlier: earlier.slice(0, start), text: earlier.slice(start, -1) + text });
}

function commonPrefix([first, ...others]: readonly string[]): string {
  let length = 0;
  while (length < first.length && others.every((other) => other[length] === first[length])) length++;
  return first.slice(0, length);
}

/** Tab. Completes the word before the caret, and returns the ways to go on where there are several. */
export async function completeWord(app: App, field: HTMLTextAreaElement): Promise<string[]> {
  const { value, selectionStart: caret } = field;
  const { tab } = app.state.prompt;
  const { earlier } = shownTab(app.state);
  await app.whenOpen();
  const { from, candidates } = await app.calls.terminal.complete(earlier + value.slice(0, caret), tab);
  if (candidates.length === 0 || field.value !== value || app.state.prompt.tab !== tab) return [];
  const isWhole = candidates.length === 1 && !/[=/]$/.test(candidates[0]) && value[caret] !== ' ';
  // The field keeps the caret after what it has inserted.
  field.setRangeText(commonPrefix(candidates) + (isWhole ? ' ' : ''), from - earlier.length, caret, 'end');
  changeTab(app, { text: field.value });
  return candidates.length > 1 ? candidates.slice(0, MAX_CANDIDATES) : [];
}
