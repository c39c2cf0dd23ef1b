import type { App } from '../store/app.ts';

/** Only a click or a key may ask for the full screen. Where it is refused, the presentation fills the window. */
export function startPresenting(app: App): void {
  app.set({ isPresenting: true });
  if (document.fullscreenEnabled) document.documentElement.requestFullscreen().catch(() => undefined);
}
