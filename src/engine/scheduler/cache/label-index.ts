import type { Labels, LabelSelector } from '../../../kube/types.ts';

/** Stands for every set of labels, and for every selector that demands no particular label. */
const ANY = '';
const NONE: ReadonlySet<never> = new Set();

/** The headings under which to file something that has these labels. */
export function headingsOf(labels: Labels = {}): string[] {
  return [ANY, ...Object.entries(labels).map(([key, value]) => `${key}=${value}`)];
}

/** Headings of which whatever matches the selector has exactly one: of all such lists, the least crowded. */
export function anchorsOf(selector: LabelSelector | undefined, crowdOf: (heading: string) => number): string[] {
  if (!selector) return [];
  const choices = [
    ...Object.entries(selector.matchLabels ?? {}).map(([key, value]) => [`${key}=${value}`]),
    ...(selector.matchExpressions ?? [])
      .filter(({ operator }) => operator === 'In')
      .map(({ key, values }) => [...new Set(values)].map((value) => `${key}=${value}`)),
  ];
  const crowd = (headings: string[]): number => headings.reduce((sum, heading) => sum + crowdOf(heading), 0);
  return choices.sort((a, b) => crowd(a) - crowd(b))[0] ?? [ANY];
}

/** Pairs selectors with labels without trying each against all: file one side, and look up with the other. */
export class LabelIndex<T> {
  private readonly filed = new Map<string, Set<T>>();

  under(heading: string): ReadonlySet<T> {
    return this.filed.get(heading) ?? NONE;
  }

  find(headings: readonly string[]): T[] {
    return headings.flatMap((heading) => [...this.under(heading)]);
  }

  add(headings: readonly string[], item: T): void {
    for (const heading of headings) this.filed.set(heading, (this.filed.get(heading) ?? new Set<T>()).add(item));
  }

  delete(headings: readonly string[], item: T): void {
    for (const heading of headings) {
      const items = this.filed.get(heading);
      if (items?.delete(item) && items.size === 0) this.filed.delete(heading);
    }
  }

  clear(): void {
    this.filed.clear();
  }
}
