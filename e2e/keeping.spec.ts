import type { Page } from '@playwright/test';
import { AppPage, expect, test } from './app.ts';
import { audit } from './audit.ts';

async function scaleWeb(app: AppPage, replicas: number) {
  await app.type(`kubectl scale deployment web --replicas=${replicas}`);
  await expect(app.workload('web')).toContainText(`${replicas}/${replicas}`);
}

/** Waits until the database has the work that ends with this command. */
async function kept(page: Page, command: string) {
  const labels = () =>
    page.evaluate(
      () =>
        new Promise<string>((resolve) => {
          const opening = indexedDB.open('kubarium');
          opening.onupgradeneeded = () => opening.transaction?.abort();
          opening.onerror = () => resolve('');
          opening.onsuccess = () => {
            const all = opening.result.transaction('work').objectStore('work').getAll(IDBKeyRange.lowerBound('label'));
            all.onsuccess = () => resolve(JSON.stringify(all.result));
          };
        }),
    );
  await expect.poll(labels).toContain(command);
}

test('work survives a reload and a crash with its history, and stays in Recent', async ({ page }) => {
  // Not the fixture, which fails a test on any error: this one causes an error.
  const app = new AppPage(page);
  await app.open('shop');
  await scaleWeb(app, 3);

  await page.reload();
  await expect(page.getByRole('region', { name: 'Workloads' })).toContainText(/web.*3\/3.*db.*cache/);
  await scaleWeb(app, 4);
  await kept(page, '--replicas=4');

  await page.workers()[0].evaluate(() => reportError(new Error('out of luck')));
  await expect(page.getByText(/out of luck.*Your work was restored/)).toBeVisible();
  await expect(app.workload('web')).toContainText('4/4');
  await page.getByRole('button', { name: /^Undo/ }).click();
  await expect(app.workload('web')).toContainText('3/3');

  await app.choose(/^Open a cluster/, /^Six empty nodes/);
  await expect(app.workload('web')).toBeHidden();
  await app.choose(/^Open a cluster/, /^Recent: Three zones.*--replicas=3/);
  await expect(app.workload('web')).toContainText('3/3');

  await page.goto('./?preset=nope');
  await expect(page.getByText('There is no preset called "nope"')).toBeVisible();
  await expect(app.workload('web')).toContainText('6/6');
  await app.choose(/^Open a cluster/, /^All kept work/);
  await expect(page.getByRole('dialog')).toContainText('--replicas=3');
  await audit(page, 'Kept work');
  page.once('dialog', (question) => question.accept());
  await page.getByRole('button', { name: 'Delete Three zones' }).click();
  await expect(page.getByRole('dialog')).toContainText('Nothing yet.');
});

test('a second tab is offered the work, and each tab keeps its own', async ({ app, page, context }) => {
  await app.open();
  await scaleWeb(app, 3);
  await kept(page, '--replicas=3');

  const other = new AppPage(await context.newPage());
  await other.open();
  await other.page.getByRole('button', { name: 'Continue' }).click();
  await expect(other.workload('web')).toContainText('3/3');
  await scaleWeb(other, 5);
  await kept(page, '--replicas=5');

  await Promise.all([page.reload(), other.page.reload()]);
  await expect(app.workload('web')).toContainText('3/3');
  await expect(other.workload('web')).toContainText('5/5');
});

for (const [state, method, name] of [
  ['full', 'IDBObjectStore.prototype.put', 'QuotaExceededError'],
  ['blocked', 'IDBFactory.prototype.open', 'SecurityError'],
]) {
  test(`storage that is ${state} gives a warning that offers the file`, async ({ app, page }) => {
    await page.addInitScript(`${method} = () => { throw new DOMException('No.', '${name}'); }`);
    await app.open();
    await app.type('kubectl cordon a1');

    await expect(page.getByText(`storage is ${state}`)).toBeVisible();
    const download = page.waitForEvent('download');
    await page.getByRole('button', { name: 'Save to a file' }).click();
    expect((await download).suggestedFilename()).toBe('three-zones.kubarium');
  });
}

test('code that does not arrive gives an offer to reload, and blocks nothing else', async ({ page }) => {
  await page.route(/Gallery/, (route) => route.abort());
  await new AppPage(page).open('bare');
  await page.getByRole('button', { name: 'Lessons' }).click();
  await expect(page.getByText('could not be downloaded')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Reload' })).toBeVisible();

  await page.keyboard.press('?');
  await expect(page.getByRole('dialog', { name: 'Keys' })).toBeVisible();
});

test('a lesson goes on at its step after a reload, also one reached before saving was ready', async ({ app, page }) => {
  let letThrough = () => {};
  const stepped = new Promise<void>((resolve) => (letThrough = resolve));
  await page.route(/\/keeper-.*\.js$/, (route) => stepped.then(() => route.continue()));
  await page.goto('./?lesson=max-skew');
  await page
    .getByRole('complementary', { name: 'Sidebar' })
    .getByRole('button', { name: /^(Next|Skip)/ })
    .click();
  await expect(page.getByText(/Step 2 of/i)).toBeVisible();
  letThrough();
  await expect(page).not.toHaveURL(/lesson=/);

  await page.reload();
  await expect(page.getByText(/Step 2 of/i)).toBeVisible();
  await expect(app.workload('web')).toBeVisible();
});
