// Whether a code block is commands, a file, or only there to be read.
import { PROMPT, ROOT_PROMPT } from '../../shell/prompt-line.ts';

export interface Listing {
  text: string;
  /** Absent where the generator writes none, as MkDocs does. */
  language?: string;
  title?: string;
}

export type BlockKind = { file: string } | 'commands' | undefined;

const SHELLS = /^(sh|bash|zsh|ksh|shell|shellscript|console|terminal|(shell|sh|bash)-?session)$/i;
const PLAIN = /^(text|txt|plain|plaintext|none|fallback)$/i;
const COMMAND =
  /^\s*((kubectl|k|helm|minikube|kustomize|openssl|curl|wget|cat|echo|export|alias|cd|mkdir|ls|sleep|sed|for \w+ in) |[A-Z_]+=\S*$)/;
/** The heading of a table, or what kubectl says of an object. */
const OUTPUT = /^([A-Z][A-Z()-]+( {2,}|\t)|[a-z.\d]+\/\S+ (created|configured|scaled|exposed)$|apiVersion:|Error )/;
const FILE_NAME = /^(~?\/)?([\w.-]+\/)*([\w.-]*\.[a-z]\w*|Dockerfile)$/i;
const NAMING_COMMENT = /^#\s*(?:file(?:name)?:\s*(\S+)|(\S+\.ya?ml))\s*$/i;

export function kindOf({ text, language = 'text', title = '' }: Listing): BlockKind {
  const lines = text.split('\n');
  const first = lines.find((line) => !/^\s*(#|$)/.test(line) || ROOT_PROMPT.test(line));
  if (first === undefined) return undefined;
  const isShell = SHELLS.test(language);
  const isText = PLAIN.test(language);
  const hasPrompt = ROOT_PROMPT.test(first) || (PROMPT.test(first) && first.replace(PROMPT, '') !== '');
  if (hasPrompt && (isShell || isText)) return 'commands';

  const isCommands = isShell ? !OUTPUT.test(first) : isText && COMMAND.test(first);
  const [, labelled, bare] = isCommands ? [] : (NAMING_COMMENT.exec(lines[0]) ?? []);
  const file = [title.trim(), labelled, bare].find((name) => name && FILE_NAME.test(name));
  if (file) return language === 'diff' ? undefined : { file };
  return isCommands ? 'commands' : undefined;
}
