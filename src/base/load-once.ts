/**
 * Makes callers share one load, so that they go on in the order that they asked: Chromium finishes two imports of the
 * same file in any order. A load that failed is tried again by the next caller.
 */
export function loadOnce<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () =>
    (loading ??= load().catch((error: unknown) => {
      loading = undefined;
      throw error;
    }));
}
