import { moveScenario, nextMove } from '../lessons/open.tsx';
import type { App } from '../store/app.ts';

export type Direction = 'forward' | 'back';

/** What keyboards and clickers send. */
export const DIRECTIONS: Partial<Record<string, Direction>> = {
  ArrowRight: 'forward',
  ArrowDown: 'forward',
  PageDown: 'forward',
  ' ': 'forward',
  ArrowLeft: 'back',
  ArrowUp: 'back',
  PageUp: 'back',
};

async function move(app: App, direction: Direction, byDecision: boolean): Promise<unknown> {
  const { scenario } = app.state;
  if (byDecision) return app.calls.control.step(direction);
  if (!scenario?.outline.steps.length) return app.calls.scenario.stepByAction(direction);
  const how = direction === 'forward' ? nextMove(scenario) : scenario.step > 0 ? 'back' : undefined;
  return how && moveScenario(app, how);
}

/** Answers a way to move in which each press waits for the one before, since its meaning depends on where that ends. */
export function presenterOf(app: App): (direction: Direction, byDecision?: boolean) => void {
  let queue: Promise<unknown> = Promise.resolve();
  return (direction, byDecision = false) => {
    queue = queue.then(() => app.attempt(() => move(app, direction, byDecision)));
  };
}
