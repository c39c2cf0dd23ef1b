import { Menu } from '@base-ui/react/menu';
import { type ReactNode, useState } from 'react';
import { Button } from './Button.tsx';
import type { MenuEntry, MenuProps } from './Menu.tsx';

export function OpenMenu({
  items,
  firstEntries,
  ...button
}: MenuProps & { firstEntries: readonly MenuEntry[] }): ReactNode {
  const [entries, setEntries] = useState(firstEntries);
  const onOpenChange = (isOpen: boolean): void => {
    if (isOpen) void Promise.resolve(items()).then(setEntries);
  };
  return (
    <Menu.Root defaultOpen modal={false} onOpenChange={onOpenChange}>
      <Menu.Trigger render={<Button {...button} />} />
      <Menu.Portal>
        <Menu.Positioner className="menu-layer" sideOffset={4} align="start">
          <Menu.Popup className="menu">
            {entries.map((entry, i) =>
              entry === 'separator' ? (
                <hr key={i} />
              ) : (
                <Menu.Item
                  key={i}
                  className={`menu-item ${entry.danger ? 'bad' : ''}`}
                  aria-current={entry.current}
                  disabled={entry.disabled}
                  onClick={() => entry.run()}
                >
                  {entry.label}
                  {entry.hint && <small>{entry.hint}</small>}
                </Menu.Item>
              ),
            )}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}
