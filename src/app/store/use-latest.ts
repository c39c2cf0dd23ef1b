import { useState } from 'react';

/** Keeps the last answer while the next is on its way, so that a picture changes and does not blink. */
export function useLatest<T>(answer: T | undefined): T | undefined {
  const [latest, setLatest] = useState(answer);
  if (answer !== undefined && answer !== latest) setLatest(answer);
  return answer === undefined ? latest : answer;
}
