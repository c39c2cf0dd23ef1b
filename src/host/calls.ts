// All that the page can ask of the worker. Each module exports functions that take the session first, and is
// loaded when one of them is first called. Adding a group of calls is one new file and one line here.
import { own } from '../base/json.ts';
import { loadOnce } from '../base/load-once.ts';
import { requireAllowed } from './read-only.ts';
import type { Session } from './session.ts';

/** Keeps each module's own type. Calls that come while a module loads run in the order that they came. */
function loaders<T extends Record<string, () => Promise<object>>>(entries: T): T {
  return Object.fromEntries(Object.entries(entries).map(([name, load]) => [name, loadOnce(load)])) as T;
}

const modules = loaders({
  control: () => import('./calls/control.ts'),
  objects: () => import('./calls/objects.ts'),
  scheduling: () => import('./calls/scheduling.ts'),
  autoscaling: () => import('./calls/autoscaling.ts'),
  spread: () => import('./calls/spread.ts'),
  search: () => import('./calls/search.ts'),
  manifests: () => import('./calls/manifests.ts'),
  import: () => import('./calls/import.ts'),
  resilience: () => import('./calls/resilience.ts'),
  trials: () => import('./calls/trials.ts'),
  charts: () => import('./calls/charts.ts'),
  values: () => import('./calls/values.ts'),
  scenario: () => import('./calls/scenario.ts'),
  authoring: () => import('./calls/authoring.ts'),
  causes: () => import('./calls/causes.ts'),
  obstacles: () => import('./calls/obstacles.ts'),
  containers: () => import('./calls/containers.ts'),
  fixes: () => import('./calls/fixes.ts'),
  embed: () => import('./calls/embed.ts'),
  handIns: () => import('./calls/hand-ins.ts'),
  saving: () => import('./calls/saving.ts'),
  terminal: () => import('./calls/terminal.ts'),
  flow: () => import('./calls/flow.ts'),
  traffic: () => import('./calls/traffic.ts'),
  templating: () => import('./calls/templating.ts'),
  tenancy: () => import('./calls/tenancy.ts'),
  cloud: () => import('./calls/cloud.ts'),
  tidb: () => import('./calls/tidb.ts'),
});

export async function callIn(session: Session, module: string, name: string, args: unknown[]): Promise<unknown> {
  if (session.isReadOnly) await requireAllowed(session, module, name, args);
  const calls = await own<() => Promise<object>>(modules, module)?.();
  const call = own(calls as Record<string, unknown> | undefined, name);
  if (typeof call !== 'function') throw new Error(`there is no call named ${module}.${name}`);
  return (call as (session: Session, ...args: unknown[]) => unknown)(session, ...args);
}

type Modules = { [M in keyof typeof modules]: Awaited<ReturnType<(typeof modules)[M]>> };

/** The calls as the page sees them: without the session, and answering promises. */
export type Calls = {
  [M in keyof Modules]: {
    [F in keyof Modules[M]]: Modules[M][F] extends (session: Session, ...args: infer A) => infer R
      ? (...args: A) => Promise<Awaited<R>>
      : never;
  };
};
