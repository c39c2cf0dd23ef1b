// Takes away what copying from a terminal or a web page puts around YAML. Lines are blanked or turned into `---`,
// never removed, so that an error names the line that the user sees.
import { skipComments } from '../yaml/lines.ts';

const SEPARATOR = '---';
const PROMPTS = [
  String.raw`(?:\([\w.-]+\) )?(?:[$%❯➜λ]|\[?[\w.-]+@[\w.-]+[^\n$#%]{0,200}[$#%]|(?:ba|z)?sh-[\d.]+[$#]|[~/][^\s:]* ?[$%])(?: |$)`,
  String.raw`(?:PS )?(?:[A-Z]:\\|/)[^\n>]{0,200}>|PS>`,
  String.raw`(?:> |sudo )?(?:kubectl|k|oc|helm|kustomize|cat) +[^\s:]|cat<<`,
].join('|');
const PROMPT = new RegExp(`^(?:${PROMPTS})`);
/** What kubectl and Helm print to standard error ahead of their output. */
const NOTICES = String.raw`(?:Warning|WARNING|Pulled|Digest): |[IWE]\d{4} \d\d:`;
const NOTICE = new RegExp(`^(?:${NOTICES})`);
const ANY_WRAPPING = new RegExp(`^(?:${PROMPTS}|${NOTICES}|\`\`\`|~~~|EOF$)`, 'm');
const FENCE = /^(?:```|~~~)/;
const HEREDOC = /<<-? *['"]?(\w+)/;
const CONTINUATION_PROMPT = /^(?:(?:pipe )?heredoc)?>(?: |$)/;
const COMMAND_RESULT = /^[\w.-]+\/\S+ (?:created|configured|unchanged|replaced|serverside-applied)/;
const OBJECT_START = /^["{]*(?:apiVersion|kind)"?:/;

const hasContent = (line: string): boolean => !/^\s*(?:#|$)/.test(line);

function dedent(lines: string[]): string[] {
  const content = lines.filter(hasContent);
  const margin = /^[ \t]*/.exec(content.at(0) ?? '')?.[0] ?? '';
  if (!margin || !content.every((line) => line.startsWith(margin) || line === SEPARATOR)) return lines;
  return lines.map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line));
}

function withoutShell(lines: string[]): string[] {
  const kept: string[] = [];
  let followsCommand = true;
  while (kept.length < lines.length) {
    const line = lines[kept.length];
    if (!PROMPT.test(line)) {
      const isNoise: boolean = line === 'EOF' || (followsCommand && (NOTICE.test(line) || COMMAND_RESULT.test(line)));
      followsCommand &&= isNoise || !hasContent(line);
      kept.push(isNoise ? '' : line);
      continue;
    }
    followsCommand = true;
    let command = line;
    kept.push(SEPARATOR);
    while (kept.length < lines.length && /[\\`]$/.test(lines[kept.length - 1])) command += lines[kept.push('') - 1];

    const terminator = HEREDOC.exec(command)?.[1];
    if (terminator === undefined) continue;
    let end = kept.length;
    while (end < lines.length && lines[end].replace(CONTINUATION_PROMPT, '').trim() !== terminator) end++;
    const body = lines.slice(kept.length, end).map((typed) => typed.replace(CONTINUATION_PROMPT, ''));
    for (const typed of dedent(body)) kept.push(typed);
    if (end < lines.length) kept.push(SEPARATOR);
  }
  return kept;
}

/** Of Markdown, the parts that hold an object are kept: the prose and the other code blocks are not. */
function withoutFences(lines: string[]): string[] {
  const parts: string[][] = [[]];
  for (const line of lines) {
    if (FENCE.test(line)) parts.push([]);
    else parts[parts.length - 1].push(line);
  }
  if (parts.length === 1) return withoutShell(lines);
  const cleaned = parts.map((part) => withoutShell(dedent(part)));
  const holdsObject = cleaned.map((part) => part.some((line) => OBJECT_START.test(line.trimStart())));
  // With no object anywhere, the code blocks stay, so that the error is about what they hold.
  const isKept = holdsObject.includes(true) ? holdsObject : parts.map((_, index) => index % 2 === 1);
  return cleaned.flatMap((part, index) => [SEPARATOR, ...(isKept[index] ? part : part.map(() => ''))]).slice(1);
}

/** Web pages indent with no-break spaces. A line of a block scalar cannot start with one, so no value changes. */
function plainSpaces(line: string): string {
  return line.replaceAll('\u00a0', ' ');
}

export function unwrap(raw: string): string {
  const text = raw
    .replace(/\r\r\n|\r\n?/g, '\n')
    .replace(/^\uFEFF+/gm, '')
    .replace(/^\u00a0[ \u00a0]*/gm, plainSpaces);
  const isIndented = /[ \t]/.test(text.charAt(skipComments(text)));
  if (!isIndented && !ANY_WRAPPING.test(text)) return text;
  return dedent(withoutFences(dedent(text.split('\n')))).join('\n');
}
