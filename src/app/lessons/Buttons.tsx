import type { ReactNode } from 'react';
import { useApp } from '../store/hooks.ts';
import { Button } from '../ui/Button.tsx';
import { showGallery } from './show-gallery.tsx';
import './buttons.css';

export default function Buttons(): ReactNode {
  const app = useApp();
  const present = (): void => {
    app.set({ isPresenting: true });
    // Only a click may ask for the full screen. Where it is refused, the presentation fills the window.
    if (document.fullscreenEnabled) document.documentElement.requestFullscreen().catch(() => undefined);
  };
  return (
    <>
      <Button className="lessons-button" onClick={() => showGallery(app)}>
        Lessons
      </Button>
      <Button id="present" onClick={present}>
        Present
      </Button>
    </>
  );
}
