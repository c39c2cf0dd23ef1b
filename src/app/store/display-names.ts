import { useCallback } from 'react';
import { useAppState } from './hooks.ts';

/** A function that puts display names in place of the ids in a text. For showing only: commands need the ids. */
export function useDisplayNames(): (text: string) => string {
  const names = useAppState(({ displayNames }) => displayNames);
  return useCallback(
    (text) => (names.size > 0 ? text.replace(/[\w-]+/g, (word) => names.get(word) ?? word) : text),
    [names],
  );
}
