import { type ReactNode, useState } from 'react';
import { useApp } from '../store/hooks.ts';
import { Button, type ButtonProps } from './Button.tsx';
import type { OpenMenu } from './OpenMenu.tsx';

export interface MenuItem {
  label: string;
  hint?: string;
  current?: boolean;
  danger?: boolean;
  disabled?: boolean;
  run(): unknown;
}

export type MenuEntry = MenuItem | 'separator';

export interface MenuProps extends ButtonProps {
  /** Called each time the menu opens. */
  items(): readonly MenuEntry[] | Promise<readonly MenuEntry[]>;
}

/** A plain button until it is first pressed: the map has one on every card, and the first picture needs no menu. */
export function Menu({ items, ...button }: MenuProps): ReactNode {
  const app = useApp();
  const [loaded, setLoaded] = useState<{ Popup: typeof OpenMenu; entries: readonly MenuEntry[] }>();
  if (loaded) return <loaded.Popup items={items} firstEntries={loaded.entries} {...button} />;

  const load = async (): Promise<void> => {
    const [{ OpenMenu: Popup }, entries] = await Promise.all([import('./OpenMenu.tsx'), items()]);
    setLoaded({ Popup, entries });
  };
  return <Button aria-haspopup="menu" aria-expanded={false} onClick={() => void app.attempt(load)} {...button} />;
}
