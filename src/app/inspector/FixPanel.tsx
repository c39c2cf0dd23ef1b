import { lazy, type ReactNode, useState } from 'react';
import type { Fix } from '../../insight/fixes/index.ts';
import type { Ref } from '../../insight/workload.ts';
import { useApp, useAppState, useQuery } from '../store/hooks.ts';
import { Boundary } from '../ui/Boundary.tsx';
import { Button } from '../ui/Button.tsx';
import { Section } from '../ui/Section.tsx';
import { type Trials, useFixes } from './use-fixes.ts';
import './insight.css';

/** Each trial simulates the whole cluster, so in a larger one they wait to be asked for. */
const MAX_PODS_UNASKED = 3000;

const Diff = lazy(async () => ({ default: (await import('../ui/Diff.tsx')).Diff }));

function FixCard({ fix, isStale }: { fix: Fix; isStale: boolean }): ReactNode {
  const app = useApp();
  const [isOpen, setOpen] = useState(false);
  const { title, isField, result, cost, line, stdin, before, after } = fix;
  return (
    <li className="card fix">
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>
          {isField ? <code>{title}</code> : title}
          <span className="muted small">{isStale ? 'Trying it again…' : `Tried on a copy: ${result}`}</span>
        </summary>
        {isOpen && (
          <div className="stack">
            {cost && <p className="small">{cost}</p>}
            <Boundary>
              <Diff before={before} after={after} context={2} label={`Changes of ${title}`} />
            </Boundary>
            <p className="quote">{line}</p>
          </div>
        )}
      </details>
      <Button
        compact
        className="changes"
        aria-label={`Apply ${title}`}
        disabled={isStale}
        onClick={() => void app.shell(line, stdin)}
      >
        Apply
      </Button>
    </li>
  );
}

function statusOf({ fixes, ending, isStale, error }: Trials): string {
  if (error) return `The trials failed: ${error}`;
  if (fixes.length > 0) return ending || isStale ? '' : 'Trying more…';
  if (!ending || isStale) return 'Trying changes on a copy of the cluster…';
  return ending === 'passing'
    ? 'Nothing needs to change. Left alone on a copy, this passed by itself.'
    : 'None of the usual changes was enough by itself, when tried on a copy.';
}

function Fixes({ selection, situation }: { selection: Ref; situation: string }): ReactNode {
  const trials = useFixes(selection, situation);
  if (!trials) return null;
  const status = statusOf(trials);
  return (
    <Section title="Would fix it">
      {trials.fixes.length > 0 && (
        <ul className="stack fixes">
          {trials.fixes.map((fix) => (
            <FixCard key={fix.line} fix={fix} isStale={trials.isStale} />
          ))}
        </ul>
      )}
      {status && (
        <p className="muted small" role="status">
          {status}
        </p>
      )}
    </Section>
  );
}

export default function FixPanel({ selection }: { selection: Ref }): ReactNode {
  const { data: situation } = useQuery('fixes', 'situation', [selection]);
  const isLarge = useAppState(({ rows }) => rows.pods.size > MAX_PODS_UNASKED);
  const [isAsked, setAsked] = useState(false);
  if (!situation) return null;
  if (!isLarge || isAsked) return <Fixes selection={selection} situation={situation} />;
  return (
    <Section title="Would fix it">
      <button type="button" className="link" onClick={() => setAsked(true)}>
        Try fixes on a copy of the cluster
      </button>
    </Section>
  );
}
