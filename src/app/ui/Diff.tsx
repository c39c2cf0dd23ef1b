import { structuredPatch } from 'diff';
import { type ReactNode, useMemo } from 'react';
import './diff.css';

/** Past this many changed lines, a diff takes long to find and is of no use to read. */
const MAX_CHANGED_LINES = 4000;

interface DiffProps {
  before: string;
  after: string;
  label?: string;
  /** How many unchanged lines to show around each change. */
  context?: number;
}

function Line({ text }: { text: string }): ReactNode {
  if (text.startsWith('+')) return <ins>{text}</ins>;
  return text.startsWith('-') ? <del>{text}</del> : <span>{text}</span>;
}

/** The lines that differ between two texts, marked with + and - as well as by colour. */
export function Diff({ before, after, label = 'Changes', context = 3 }: DiffProps): ReactNode {
  const hunks = useMemo(
    () => structuredPatch('', '', before, after, '', '', { context, maxEditLength: MAX_CHANGED_LINES })?.hunks,
    [before, after, context],
  );
  if (!hunks) return <p className="muted small">More than {MAX_CHANGED_LINES} lines differ.</p>;
  if (hunks.length === 0) return <p className="muted small">Nothing differs.</p>;
  return (
    <div className="diff" role="group" aria-label={label} tabIndex={0}>
      {hunks.map(({ oldStart, lines }) => (
        <pre key={oldStart}>{lines.map((text, i) => !text.startsWith('\\') && <Line key={i} text={text} />)}</pre>
      ))}
    </div>
  );
}
