import type { SchedulerPlugin } from '../plugin.ts';

/** Turns preemption on. That runs all the other filters again, so it lives beside them, in `preemption.ts`. */
export const defaultPreemption: SchedulerPlugin = { name: 'DefaultPreemption' };
