// Walking through text by offset, so that a large file is never split into an array of lines.

/** The offset at which the line after the one holding `offset` starts, or the text's length. */
export function nextLine(text: string, offset: number): number {
  return text.indexOf('\n', offset) + 1 || text.length;
}

export function countLineBreaks(text: string, start = 0, end = text.length): number {
  const part = text.slice(start, end);
  let count = 0;
  for (let at = part.indexOf('\n'); at !== -1; at = part.indexOf('\n', at + 1)) count++;
  return count;
}

/** The offset at which a line starts, or the text's length if it has fewer lines. */
export function offsetOfLine(text: string, line: number): number {
  let offset = 0;
  for (let at = 1; at < line && offset < text.length; at++) offset = nextLine(text, offset);
  return offset;
}

export function textOfLine(text: string, line: number): string {
  const start = offsetOfLine(text, line);
  return text.slice(start, nextLine(text, start)).trimEnd();
}

/** The offset of the first line from `offset` on that is neither blank nor a comment, or the text's length. */
export function skipComments(text: string, offset = 0): number {
  const empty = /[ \t\r]*(?:#|\n|$)/y;
  for (; offset < text.length; offset = nextLine(text, offset)) {
    empty.lastIndex = offset;
    if (!empty.test(text)) break;
  }
  return offset;
}
