import type { Page, Route } from '@playwright/test';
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

test('work is kept that was done before the code that keeps it arrived', async ({ app, page }) => {
  const keeperAsked = new Promise<Route>((resolve) => void page.route(/\/keeper-.*\.js/, resolve));
  await app.open();
  await app.type('kubectl cordon a1');
  await expect(app.terminal).toContainText('node/a1 cordoned');

  await (await keeperAsked).continue();
  await kept(page, 'cordon a1');
});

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

async function typeInto(page: Page, editor: string, text: string) {
  await page.getByRole('textbox', { name: editor }).press('ControlOrMeta+End');
  await page.keyboard.insertText(text);
}

test('text in an editor survives a reload, and stays with its cluster', async ({ app, page }) => {
  await app.open();
  await app.view('YAML');
  await page.getByRole('textbox', { name: 'The cluster as YAML' }).fill('# my cluster');
  await page.getByRole('button', { name: 'Import' }).click();
  await typeInto(page, 'Manifests to apply', '# my import');

  await page.reload();
  await expect(page.getByRole('main')).toContainText('# my cluster');
  await app.choose(/^Open a cluster/, /^Six empty nodes/);
  await expect(app.workload('web')).toBeHidden();
  await app.view('YAML');
  await expect(page.getByRole('main')).toContainText('kind: Node');
  await app.choose(/^Open a cluster/, /^Recent: Three zones/);
  await expect(page.getByRole('main')).toContainText('# my cluster');
  await page.getByRole('button', { name: 'Import' }).click();
  await expect(page.getByRole('dialog')).toContainText('# my import');
});

test('a demo that is saved again keeps its text, after a reload too', async ({ app, page }) => {
  const save = async () => {
    await page.getByRole('button', { name: 'Share' }).click();
    await page.getByRole('button', { name: 'Save as scenario' }).click();
  };
  await app.open();
  await app.type('kubectl cordon a1');
  await kept(page, 'cordon a1');
  await save();
  await typeInto(page, 'Scenario', '    text: My own words\n');

  await page.reload();
  await expect(app.workload('web')).toBeVisible();
  await app.type('kubectl cordon b1');
  await kept(page, 'cordon b1');
  await save();
  await expect(page.getByRole('dialog')).toContainText('My own words');
  await expect(page.getByRole('dialog')).toContainText('kubectl cordon b1');
});

test('opening lessons pushes out no changed lesson and no dump, and resets no progress', async ({ app, page }) => {
  await page.goto('./?lesson=max-skew');
  await page.getByRole('button', { name: 'Next', exact: true }).click();
  await app.type('kubectl label node a1 mine=yes');
  await kept(page, 'mine=yes');
  await app.paste('apiVersion: v1\nkind: Node\nmetadata: {name: real, uid: u1, resourceVersion: "7"}');
  await kept(page, 'what you pasted');

  for (const card of [1, 2, 3, 4, 5]) {
    await page.keyboard.press('Escape');
    await page.getByRole('button', { name: 'Lessons' }).click();
    const lesson = page.locator('.gallery .card').nth(card);
    const title = await lesson.locator('strong').innerText();
    await lesson.click();
    await kept(page, title);
  }
  await page.goto('./?lesson=max-skew');
  await expect(page.getByText(/Step 2 of/i)).toBeVisible();
  await app.choose(/^Open a cluster/, /^All kept work/);
  await expect(page.getByRole('dialog')).toContainText(/what you pasted.*mine=yes/);
  // Those two, and the four newest of the lessons that were only opened.
  await expect(page.getByRole('dialog').getByRole('listitem')).toHaveCount(6);
});

test('with no locks, as on plain HTTP, a reload makes no copy, and a second tab does', async ({
  app,
  page,
  context,
}) => {
  await context.addInitScript(`delete Navigator.prototype.locks;
    StorageManager.prototype.persist = async () => (window.isPersisted = true);`);
  await app.open();
  await scaleWeb(app, 3);
  await kept(page, '--replicas=3');
  await page.waitForFunction('window.isPersisted');
  await page.reload();
  await expect(app.workload('web')).toContainText('3/3');
  await scaleWeb(app, 4);
  await kept(page, '--replicas=4');

  const other = new AppPage(await context.newPage());
  await other.open();
  await other.page.getByRole('button', { name: 'Continue' }).click();
  await expect(other.workload('web')).toContainText('4/4');
  await other.choose(/^Open a cluster/, 'All kept work (1)');
});
