import { expect, test } from './app.ts';

test.beforeEach(async ({ app, page }) => {
  await app.open('tidb');
  await app.speed(5);
  await expect(
    page.getByRole('region', { name: 'TiDB cluster basic' }).getByText('Ready', { exact: true }),
  ).toBeVisible();
});

test('the webhook holds a store back until it is empty', async ({ app, page }) => {
  const verdicts = app.inspector.getByRole('region', { name: "TiDB's webhook" }).getByRole('listitem');
  await page.getByRole('button', { name: /^basic-tikv-3,.*store \d is Up/ }).click();
  await page.getByRole('button', { name: 'Scale TiKV in' }).click();

  await expect(app.terminal).toContainText('kubectl patch tc basic');
  await expect(verdicts.filter({ hasText: 'KV9' })).toContainText('waits until it is empty and Tombstone');
  await expect(page.getByRole('listitem', { name: 'Store tikv-3' })).toContainText('Tombstone', { timeout: 20_000 });
  await expect(verdicts).toHaveText([/^KV4/, /^KV5/, /^KV9/, /^CR4/]);
  await expect(page.getByRole('button', { name: /^basic-tikv-3,/ })).toBeHidden();
  await expect(page.getByRole('list', { name: 'Harm done' })).toBeHidden();
});

test('without the webhook an upgrade deletes the leader in office', async ({ app, page }) => {
  await expect(page.getByRole('button', { name: /^basic-pd-0,.*PD leader/ })).toBeVisible();
  await page.getByRole('button', { name: 'Switch off' }).click();
  await app.choose('Actions for TiDB cluster basic', /^Upgrade/);
  await page.getByRole('dialog').getByRole('button', { name: 'Upgrade' }).click();

  await expect(page.getByRole('list', { name: 'Harm done' })).toContainText('basic-pd-0 was deleted in office');
});

test("PD's quorum can be taken down and brought back", async ({ app, page }) => {
  const panel = page.getByRole('region', { name: 'TiDB cluster basic' });
  await app.choose('Actions for TiDB cluster basic', /^Take PD's quorum down/);
  await expect(panel).toContainText('no quorum, with 1 of 3 members healthy');

  await app.choose('Actions for TiDB cluster basic', 'Bring crashed pods back');
  await expect(panel.getByRole('button', { name: /^Member pd-\d, leader/ })).toBeVisible({ timeout: 20_000 });
});
