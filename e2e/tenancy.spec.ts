import { expect, test } from './app.ts';

test('a project is created, renamed, paused and deleted as a chosen user', async ({ app, page }) => {
  const dialog = page.getByRole('dialog');
  const project = (name: string) => page.getByRole('group', { name: `project acme/${name}`, exact: true });
  await app.open('tenants');
  await page.getByLabel('Acting as').fill('ana');

  await app.choose(/^Actions for organization acme$/, 'New project');
  await dialog.getByLabel('Display name').fill('my lab');
  await dialog.getByRole('button', { name: 'Create' }).click();
  await expect(dialog.getByRole('alert')).toContainText('invalid display name "my lab"');
  await dialog.getByLabel('Display name').fill('lab');
  await dialog.getByRole('button', { name: 'Create' }).click();
  await expect(project('lab')).toContainText('Provisioned');
  await expect(app.terminal).toContainText('tenant create project lab --in=acme --as=ana');

  await project('lab').getByRole('button', { name: /^lab/ }).click();
  await expect(app.inspector).toContainText('by ana');
  await app.choose(/^Actions for project acme\/lab$/, 'Rename');
  await dialog.getByLabel('Display name').fill('studio');
  await dialog.getByRole('button', { name: 'Rename' }).click();
  await expect(app.inspector.getByRole('heading', { name: 'studio' })).toBeVisible();

  await app.choose(/^Actions for project acme\/studio$/, 'Pause');
  await expect(project('studio')).toContainText('Paused');
  await app.choose(/^Actions for project acme\/studio$/, 'Delete');
  await dialog.getByRole('button', { name: 'Delete' }).click();
  await expect(project('studio')).toContainText('Held by finalizer unikorn, which waits for someone to resume it');

  await app.choose(/^Actions for project acme\/studio$/, 'Resume');
  await app.speed(10);
  await expect(project('studio')).toBeHidden();
  await expect(project('shop')).toContainText('Provisioned');
});

test("the map picks one tenant's pods out, under its display name", async ({ app, page }) => {
  await app.open('tenants');
  await expect(page.getByRole('group', { name: 'project globex/training' })).toContainText('CPU 18 of 20');
  await expect(app.workload('trainer')).toContainText('globex/training');

  await page.getByRole('button', { name: 'Show only globex', exact: true }).click();
  await expect(page.getByRole('button', { name: /^web-.*filtered out$/ })).toHaveCount(8);
  await expect(page.getByRole('button', { name: /^trainer-.*filtered out$/ })).toHaveCount(0);
});
