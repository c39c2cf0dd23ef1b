import type { ReactNode } from 'react';
import { useShallow } from 'zustand/shallow';
import type { Panel } from '../panels.ts';
import { useAppState } from '../store/hooks.ts';
import { Boundary } from '../ui/Boundary.tsx';

export function useShown<P extends Panel>(panels: readonly P[]): P[] {
  return useAppState(useShallow((state) => panels.filter((panel) => panel.when?.(state) ?? true)));
}

export function Panels({
  panels,
  onFailure,
}: {
  panels: readonly Panel[];
  onFailure?(error: unknown): void;
}): ReactNode {
  return useShown(panels).map(({ id, Component }) => (
    <Boundary key={id} onFailure={onFailure}>
      <Component />
    </Boundary>
  ));
}
