import type { ReactNode } from 'react';

/** Stands in for a panel until the worker has answered, or where it could not. It fills a view, unless `inline`. */
export function Unanswered({ error, inline = false }: { error: string | undefined; inline?: boolean }): ReactNode {
  if (error === undefined) return <p className={inline ? 'small muted' : 'empty'}>Loading…</p>;
  return (
    <p className={`callout bad ${inline ? 'small' : ''}`} role="alert">
      This could not be shown: {error.replace(/\.$/, '')}. Undo the last change, or look at the objects with kubectl.
    </p>
  );
}
