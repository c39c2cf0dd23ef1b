import type { ReactNode } from 'react';

/** A titled part of the sidebar or the inspector. */
export function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="stack" aria-label={title}>
      <h2 className="eyebrow">{title}</h2>
      {children}
    </section>
  );
}
