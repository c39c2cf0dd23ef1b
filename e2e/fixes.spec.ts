import { expect, test } from './app.ts';

const region = (app, name) => app.inspector.getByRole('region', { name });

test('a Pending pod is offered the fixes that worked on a copy, and one is applied', async ({ app, page }) => {
  await app.open();
  await expect(app.workload('web')).toContainText('6/6');
  await app.type('kubectl cordon c1 c2');
  await expect(region(app, 'Watch out')).toContainText('Zone c takes no pods, yet counts');
  await expect(app.workload('web').getByRole('img', { name: /^Watch out: Zone c/ })).toBeVisible();

  await app.type('kubectl scale deployment web --replicas=10');
  await expect(region(app, 'What it waits for')).toContainText('2 pods fit no node');
  await page.getByRole('button', { name: /^See web-/ }).click();
  const fix = region(app, 'Would fix it').getByRole('listitem').filter({ hasText: 'nodeTaintsPolicy: Honor' });
  await fix.getByText('Tried on a copy: 10 of 10 run').click();
  await expect(fix.getByRole('insertion')).toHaveText(/nodeTaintsPolicy: Honor/);
  await expect(page.getByRole('button', { name: 'Apply Uncordon c1' })).toBeEnabled();
  await expect(app.workload('web')).toContainText('8/10');

  await fix.getByRole('button', { name: /^Apply/ }).click();
  await expect(app.terminal).toContainText('deployment.apps/web patched');
  await app.speed(30);
  await expect(app.workload('web')).toContainText('10/10');
  await expect(app.node('c1')).toContainText('Cordoned');
});

test('a blocked drain names its budget, and finishes once that is loosened', async ({ app, page }) => {
  await app.open('bare');
  await app.speed(30);
  await app.type('kubectl create deployment api --image=nginx --replicas=6');
  await expect(app.workload('api')).toContainText('6/6');
  await app.type('kubectl create pdb api --selector=app=api --min-available=6');
  await app.workload('api').click();
  await expect(region(app, 'Watch out')).toContainText('Budget api allows no disruption');

  await app.choose('Actions for node b1', /^Drain/);
  await expect(region(app, 'What it waits for')).toContainText('The drain of b1 is blocked');
  await app.node('b1').getByRole('button', { name: 'b1', exact: true }).click();
  await expect(region(app, 'What it waits for')).toContainText('needs 6 healthy pods, and has 6 of 6');
  await page.getByRole('button', { name: 'Apply maxUnavailable: 1' }).click();
  await expect(app.terminal).toContainText('node/b1 drained');
});

test('refused pods name the rule, and a stuck rollout is rolled back', async ({ app, page }) => {
  await app.open('bare');
  await app.speed(30);
  await app.type(
    'kubectl create quota small --hard=pods=4 && sleep 1 && kubectl create deployment api --image=nginx --replicas=5',
  );
  await app.workload('api').click();
  const obstacles = region(app, 'What it waits for');
  await expect(obstacles).toContainText('ResourceQuota small refuses its pods');
  await expect(obstacles).toContainText('exceeded quota: small');
  await expect(region(app, 'Would fix it')).toContainText('Raise quota small to pods=5');

  await app.type('kubectl scale deployment api --replicas=2');
  await expect(app.workload('api')).toContainText('2/2');
  await app.choose(/^Fault/, 'Fail to pull the image');
  await expect(obstacles).toContainText('its image cannot be pulled');
  await page.getByRole('button', { name: 'Apply Roll back' }).click();
  await expect(obstacles).toBeHidden();
});
