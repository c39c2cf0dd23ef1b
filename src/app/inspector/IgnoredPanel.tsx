import type { ReactNode } from 'react';
import type { Ref } from '../../insight/workload.ts';
import { useQuery } from '../store/hooks.ts';
import { Section } from '../ui/Section.tsx';

export default function IgnoredPanel({ selection }: { selection: Ref }): ReactNode {
  const { data: notes } = useQuery('objects', 'ignored', [selection]);
  if (!notes?.length) return null;
  return (
    <Section title="Not simulated">
      {notes.map((note) => (
        <p key={note} className="muted small">
          {note}
        </p>
      ))}
    </Section>
  );
}
