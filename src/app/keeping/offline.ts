/** The first picture, and whatever someone does first, come before downloading the rest of the site. */
const DELAY_MS = 6000;

export function prepareForOffline(): void {
  if (!import.meta.env.PROD || !('serviceWorker' in navigator)) return;
  // Its scope is the folder that it is in. Where it is refused, the app simply needs the network.
  setTimeout(() => void navigator.serviceWorker.register('./service-worker.js').catch(() => undefined), DELAY_MS);
}
