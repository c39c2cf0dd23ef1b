import { X } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { useApp } from '../store/hooks.ts';
import { Button } from './Button.tsx';

/** A modal dialog, for `app.showDialog`. */
export function Dialog({ title, wide, children }: { title: string; wide?: boolean; children: ReactNode }): ReactNode {
  const app = useApp();
  const element = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    element.current?.showModal();
    element.current?.querySelector<HTMLElement>('.dialog-body :is(input, select, textarea, [data-autofocus])')?.focus();
    return () => (opener instanceof HTMLElement ? opener.focus({ preventScroll: true }) : undefined);
  }, []);

  return (
    <dialog
      ref={element}
      className={`dialog ${wide ? 'wide' : ''}`}
      aria-label={title}
      onClose={() => app.showDialog()}
    >
      <header>
        <h2>{title}</h2>
        <Button label="Close" look="quiet" onClick={() => app.showDialog()}>
          <X />
        </Button>
      </header>
      <div className="dialog-body stack">{children}</div>
    </dialog>
  );
}
