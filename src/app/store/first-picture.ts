import type { AppState } from './state.ts';

/** How long the opening cluster plays by itself before the rest of the app is fetched. */
const OPENING_MS = 5000;

/** Whether the first picture is there: it has played for a while, or someone has begun to use it. */
export function isPastOpening({ run, playback: { end, origin, playing, undo, redo } }: AppState): boolean {
  return run > 1 || (run === 1 && (end - origin >= OPENING_MS || !playing || (undo ?? redo) !== undefined));
}
