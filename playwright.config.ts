import { defineConfig } from '@playwright/test';
import { ensureBrowser } from './tools/setup/browser.ts';

const PORT = 4719;
/** The tests run on the built site, from a sub-path, as a static host would serve it. */
const SITE = `http://127.0.0.1:${PORT}/some/where/`;

export default defineConfig({
  testDir: 'e2e',
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: {
    baseURL: process.env.KUBARIUM_URL ?? SITE,
    viewport: { width: 1440, height: 900 },
    serviceWorkers: 'block',
    // Without a GPU, animations take a tenth of the run. The specs about the map's movements turn them back on.
    contextOptions: { reducedMotion: 'reduce' },
    launchOptions: {
      executablePath: ensureBrowser(),
      args: ['--disable-gpu', '--disable-background-networking', '--disable-component-update', '--disable-sync'],
    },
  },
  webServer: process.env.KUBARIUM_URL
    ? undefined
    : { command: `npx vite preview --host 127.0.0.1 --port ${PORT} --strictPort --base /some/where/`, url: SITE },
});
