import { Search } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { isTyping } from '../shell/is-typing.ts';
import type { App } from '../store/app.ts';
import { useApp } from '../store/hooks.ts';
import { Button } from '../ui/Button.tsx';

const load = () => import('./SearchDialog.tsx');

/** Not `lazy`, which holds a dialog back for a moment: the letters that follow `/` would be taken for shortcuts. */
async function openSearch(app: App): Promise<void> {
  const loaded = await app.attempt(load);
  if (loaded) app.showDialog(<loaded.default />);
}

export default function SearchButton(): ReactNode {
  const app = useApp();
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      // Whoever uses keys will want it soon.
      load().catch(() => undefined);
      const isAsked = event.ctrlKey || event.metaKey ? event.key === 'k' : event.key === '/' && !isTyping(event);
      if (!isAsked || event.defaultPrevented || app.state.dialog) return;
      event.preventDefault();
      void openSearch(app);
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, [app]);
  return (
    <Button
      label="Search"
      title="Find an object, or do something (/ or Ctrl-K)"
      look="quiet"
      onClick={() => void openSearch(app)}
    >
      <Search />
    </Button>
  );
}
