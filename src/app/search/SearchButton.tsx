import { Search } from 'lucide-react';
import { lazy, type ReactNode, useEffect } from 'react';
import { isTyping } from '../shell/is-typing.ts';
import { useApp } from '../store/hooks.ts';
import { Button } from '../ui/Button.tsx';

const SearchDialog = lazy(() => import('./SearchDialog.tsx'));

export default function SearchButton(): ReactNode {
  const app = useApp();
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      const isAsked = event.ctrlKey || event.metaKey ? event.key === 'k' : event.key === '/' && !isTyping(event);
      if (!isAsked || event.defaultPrevented || app.state.dialog) return;
      event.preventDefault();
      app.showDialog(<SearchDialog />);
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, [app]);
  return (
    <Button label="Search" title="Search (/ or Ctrl-K)" look="quiet" onClick={() => app.showDialog(<SearchDialog />)}>
      <Search />
    </Button>
  );
}
