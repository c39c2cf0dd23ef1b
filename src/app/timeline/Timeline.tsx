import type { ReactNode } from 'react';
import { useApp, useAppState } from '../store/hooks.ts';
import { formatElapsed } from '../ui/format.ts';

export function Timeline(): ReactNode {
  const { calls } = useApp();
  const { now, origin, end } = useAppState((state) => state.playback);
  return (
    <div className="timeline">
      <input
        type="range"
        aria-label="Timeline"
        min={origin}
        max={end}
        value={now}
        onChange={(event) => void calls.control.seek(Number(event.target.value))}
      />
      <time className="mono">{formatElapsed(now - origin)}</time>
    </div>
  );
}
