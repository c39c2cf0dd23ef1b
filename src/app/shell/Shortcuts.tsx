import { useEffect } from 'react';
import { startPresenting } from '../present/start.ts';
import type { App } from '../store/app.ts';
import { useApp } from '../store/hooks.ts';
import { isTyping } from './is-typing.ts';

const SHORTCUTS: Record<string, (app: App) => unknown> = {
  p: (app) => app.calls.control.setPlaying(!app.state.playback.playing),
  '.': (app) => app.calls.control.step('forward'),
  ',': (app) => app.calls.control.step('back'),
  n: (app) => app.calls.control.skip(),
  f: startPresenting,
  t: () => document.getElementById('terminal-input')?.focus(),
  escape: (app) => app.select(undefined),
  'mod+z': (app) => app.calls.control.undo(),
  'mod+shift+z': (app) => app.calls.control.redo(),
  'mod+y': (app) => app.calls.control.redo(),
};

export default function Shortcuts(): null {
  const app = useApp();
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      if (event.defaultPrevented || event.altKey || isTyping(event)) return;
      const modifiers = event.ctrlKey || event.metaKey ? `mod+${event.shiftKey ? 'shift+' : ''}` : '';
      const shortcut = SHORTCUTS[modifiers + event.key.toLowerCase()];
      if (!shortcut) return;
      event.preventDefault();
      void shortcut(app);
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, [app]);
  return null;
}
