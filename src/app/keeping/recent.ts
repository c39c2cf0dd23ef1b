// Kept work, as the open menu lists it and as a fresh tab offers it.
import type { Label } from '../../scenario/saved/shelf.ts';
import type { App } from '../store/app.ts';
import type { MenuEntry } from '../ui/Menu.tsx';
import { Keeper } from './keeper.ts';
import { forget, listLabels, slotsInUse } from './storage.ts';

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

function ago(time: number): string {
  const elapsed = Date.now() - time;
  const [unit, length] = UNITS.find(([, ms]) => elapsed >= ms) ?? [];
  return unit && length ? new Intl.RelativeTimeFormat('en').format(-Math.floor(elapsed / length), unit) : 'just now';
}

async function recent(app: App): Promise<Label[]> {
  const labels = await listLabels().catch(() => []);
  return labels.filter(({ id, sort }) => sort !== 'preset' && id !== Keeper.of(app).slot);
}

async function forgetAll(app: App, labels: readonly Label[]): Promise<void> {
  if (!confirm('Delete the recent work that this browser has kept? What is open in a tab stays.')) return;
  const inUse = await slotsInUse();
  await app.attempt(() => forget(labels.map(({ id }) => id).filter((id) => !inUse.includes(id))));
}

export async function recentEntries(app: App): Promise<MenuEntry[]> {
  const labels = await recent(app);
  if (labels.length === 0) return [];
  const entries = labels.map(({ id, title, last, savedAt }) => ({
    label: `Recent: ${title}`,
    hint: last ? `${ago(savedAt)} · ${last}` : ago(savedAt),
    run: () => app.attempt(() => Keeper.of(app).restore(id)),
  }));
  return ['separator', ...entries, { label: 'Clear recent work…', run: () => forgetAll(app, labels) }];
}

export async function offerRecent(app: App): Promise<void> {
  const newest = (await recent(app)).find(({ sort }) => sort === 'work');
  if (!newest) return;
  app.notify(`You worked on “${newest.title}” ${ago(newest.savedAt)}.`, 'neutral', {
    label: 'Continue',
    run: () => app.attempt(() => Keeper.of(app).restore(newest.id)),
  });
}
