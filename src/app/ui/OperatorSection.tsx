import { Ellipsis } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from '../store/state.ts';
import { Badge } from './Badge.tsx';
import { Menu, type MenuProps } from './Menu.tsx';
import { Unanswered } from './Unanswered.tsx';
import './operator.css';

export type Standing = [text: string, tone: Tone];

export const READY: Standing = ['Ready', 'good'];
export const NOT_READY: Standing = ['Not ready', 'warn'];
export const FAILING: Standing = ['Failing', 'bad'];

interface Props {
  title: string;
  /** For screen readers, where the title says too little. */
  label?: string;
  standing?: Standing;
  /** Its one control that is used too often to hide in the menu. */
  control?: ReactNode;
  actions?: MenuProps['items'];
  children: ReactNode;
}

/** An operator's part of the sidebar: how it stands and what can be done to it, above what it runs. */
export function OperatorSection({ title, label = title, standing, control, actions, children }: Props): ReactNode {
  return (
    <section className="operator" aria-label={label}>
      <header>
        <h2 className="eyebrow truncate" title={label}>
          {title}
        </h2>
        {standing && <Badge tone={standing[1]}>{standing[0]}</Badge>}
        {control}
        {actions && (
          <Menu className="changes" label={`Actions for ${label}`} compact items={actions}>
            <Ellipsis />
          </Menu>
        )}
      </header>
      {children}
    </section>
  );
}

/** Stands in for an operator's section until the worker has answered, or where it could not. */
export function UnansweredSection({ title, error }: { title: string; error: string | undefined }): ReactNode {
  return (
    <OperatorSection title={title}>
      <Unanswered error={error} inline />
    </OperatorSection>
  );
}
