import { test as base, expect, type Locator, type Page } from '@playwright/test';

/** The app, as a person finds their way around it. */
export class AppPage {
  readonly page: Page;
  readonly inspector: Locator;
  readonly terminal: Locator;
  readonly tray: Locator;

  constructor(page: Page) {
    this.page = page;
    this.inspector = page.getByRole('complementary', { name: 'Inspector' });
    this.terminal = page.getByRole('log', { name: 'Terminal output' });
    this.tray = page.getByRole('group', { name: 'Pending' });
  }

  /** Opens the app, on a preset if one is named, and waits until the cluster is there. */
  async open(preset?: string) {
    await this.page.goto(preset ? `./?preset=${preset}` : './');
    await expect(this.page.getByText('Starting the cluster')).toBeHidden();
    await expect(this.page.getByRole('button', { name: 'Import' })).toBeVisible();
    // A command given while the opening pods are still being placed would change where they go.
    if (!preset) await expect(this.workload('db')).toContainText('3/3');
  }

  node(name: string) {
    return this.page.getByRole('group', { name: `Node ${name}`, exact: true });
  }

  /** A workload's row in the sidebar, which shows how many of its pods are ready. */
  workload(name: string) {
    return this.page
      .getByRole('region', { name: 'Workloads' })
      .getByRole('button', { name: new RegExp(`^${name}\\b`) });
  }

  async type(line: string) {
    await this.page.getByLabel('Command').fill(line);
    await this.page.keyboard.press('Enter');
  }

  async paste(text: string) {
    await this.page.evaluate((pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', pasted);
      document.body.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
    }, text);
  }

  /** Opens a menu by its button's name, and picks an item. */
  async choose(menu: string | RegExp, item: string | RegExp) {
    await this.page.getByRole('button', { name: menu }).click();
    await this.page.getByRole('menuitem', { name: item }).click();
  }

  async speed(times: number) {
    await this.choose(/^Speed/, new RegExp(`^${times}×`));
  }

  async view(name: string) {
    await this.page.getByRole('tablist', { name: 'View' }).getByRole('tab', { name }).click();
  }
}

export const WITH_MOTION = { contextOptions: { reducedMotion: 'no-preference' } } as const;

/** Every test also fails if the page throws, or asks for anything from another host. */
export const test = base.extend<{ app: AppPage }>({
  app: async ({ page }, use) => {
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('request', (request) => {
      if (/^https?:\/\/(?!127\.0\.0\.1|localhost)/.test(request.url())) faults.push(`asked for ${request.url()}`);
    });
    await use(new AppPage(page));
    expect(faults).toEqual([]);
  },
});

export { expect };
