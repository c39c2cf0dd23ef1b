import type { App } from './store/app.ts';

const DEFAULT_PRESET = 'shop';

/** Decides what the app opens on. */
export async function startUp(app: App): Promise<void> {
  const preset = new URLSearchParams(location.search).get('preset');
  if (preset) await app.openPreset(preset);
  const lesson = new URLSearchParams(location.search).get('lesson');
  if (lesson) await (await import('./lessons/open.tsx')).openLesson(app, lesson);
  if (!app.state.title) await app.openPreset(DEFAULT_PRESET);
}
