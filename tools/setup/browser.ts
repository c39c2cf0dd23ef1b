// Finds a Chromium for the browser tests, or installs one.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';

const SETTING = 'KUBARIUM_BROWSER';
/** The headless shell comes first: having no window to prepare, it runs the tests a fifth faster. */
const NAMES = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
];
const APT_INSTALL = 'apt-get install -y -qq';
const INSTALL_TIMEOUT_MS = 10 * 60_000;

function onPath(name: string): string | undefined {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  return folders.map((folder) => join(folder, name)).find(existsSync);
}

/** The one that the setting names, or one on PATH, or Playwright's own. */
function findBrowser(): string | undefined {
  const named = process.env[SETTING];
  if (named) {
    const found = existsSync(named) ? named : onPath(named);
    if (!found) throw new Error(`${SETTING} is "${named}", and there is no such program.`);
    return found;
  }
  return [...NAMES.map(onPath), chromium.executablePath()].find((path) => path && existsSync(path));
}

function installBy(command: string): string | undefined {
  console.log(`No Chromium was found. Trying: ${command}`);
  spawnSync(command, { shell: true, stdio: 'inherit', timeout: INSTALL_TIMEOUT_MS });
  return findBrowser();
}

export function ensureBrowser(): string {
  const canUseApt = process.getuid?.() === 0 && onPath('apt-get') !== undefined;
  const found =
    findBrowser() ??
    (canUseApt
      ? installBy(`apt-get update -qq && (${APT_INSTALL} chromium-headless-shell || ${APT_INSTALL} chromium)`)
      : undefined) ??
    installBy('npx playwright install --no-shell chromium');
  if (found) return found;
  throw new Error(
    `The browser tests need Chromium or Chrome. Install one (on Debian: sudo apt-get install chromium), or set ${SETTING} to its path.`,
  );
}
