import { expect, test, WITH_MOTION } from './app.ts';

test.use(WITH_MOTION);

const time = (page) => page.getByRole('region', { name: 'Time', exact: true });

test('the timeline is dragged, stepped and branched, and the old future can be had back', async ({ app, page }) => {
  await app.open();
  await expect(app.workload('db')).toContainText('3/3');
  await app.type('kubectl scale deployment web --replicas=9');
  await expect(app.workload('web')).toContainText('9/9');
  const chart = app.inspector.getByRole('region', { name: 'Over time' });
  await expect(chart).toContainText('Ready 9');

  await time(page)
    .getByRole('button', { name: /You scaled web to 9/ })
    .click();
  await expect(time(page)).toContainText('In the past');
  await expect(app.workload('web')).toContainText('6/9');
  await expect(chart).toContainText('Ready 6');

  const caption = page.getByRole('status', { name: 'Decision' });
  await page.getByRole('button', { name: 'Step', exact: true }).click();
  await expect(caption).toContainText('was scaled from 6 to 9');
  await page.getByRole('button', { name: 'Step back' }).click();
  await expect(caption).toHaveText('You scaled web to 9');

  const slider = page.getByRole('slider', { name: 'Timeline' });
  const { x, y, width, height } = await slider.boundingBox();
  await page.mouse.move(x + width - 4, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x, y + height / 2, { steps: 20 });
  await page.mouse.up();
  await expect(app.workload('web')).toContainText('0/6');
  await page.keyboard.press('ArrowRight');
  await expect(slider).toHaveAttribute('aria-valuetext', '00:00:01');
  await page.keyboard.press('PageDown');
  await expect(caption).toHaveText('You scaled web to 9');
  await page.keyboard.press('Home');
  await expect(app.workload('web')).toContainText('0/6');

  await app.type('kubectl scale deployment web --replicas=2');
  await expect(time(page)).not.toContainText('In the past');
  await app.choose(/^Other futures/, /--replicas=9/);
  await expect(app.workload('web')).toContainText('9/9');

  await slider.press('Home');
  await page.getByRole('button', { name: 'Back to now' }).click();
  await expect(app.workload('web')).toContainText('9/9');
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(app.workload('web')).toContainText('6/6');
  await page.getByRole('button', { name: 'Redo' }).click();
  await expect(app.workload('web')).toContainText('9/9');
});

test('a skip passes a toleration, and the new pod leads back to the loss of power', async ({ app, page }) => {
  await app.open('bare');
  await app.type('kubectl cordon a2 b1 b2 c1 c2 && kubectl create deployment solo --image=nginx');
  await expect(app.workload('solo')).toContainText('1/1');
  await page.getByRole('button', { name: 'Pause' }).click();
  await app.type('kubectl uncordon b1');
  await app.choose('Actions for node a1', /^Power off/);

  const caption = page.getByRole('status', { name: 'Decision' });
  await expect(caption).toHaveText('You powered off a1');
  const replacement = app.node('b1').getByRole('button', { name: /^solo-/ });
  await expect(async () => {
    await page.getByRole('button', { name: /^Skip/ }).click();
    await expect(replacement).toBeVisible({ timeout: 300 });
  }).toPass({ intervals: [0] });
  await expect(time(page).getByRole('button', { name: /a1 was marked unreachable/ })).toBeVisible();

  await replacement.click();
  const chain = app.inspector.getByRole('region', { name: 'Why did this happen?' });
  await expect(chain.getByRole('listitem')).toContainText([
    'You powered off a1',
    'a1 was marked unreachable',
    'a1 got the taint',
    'was evicted',
    'Its ReplicaSet made solo-',
    'was placed on b1',
  ]);

  await chain.getByRole('button', { name: 'a1 was marked unreachable', exact: true }).click();
  await expect(app.inspector.getByRole('heading', { name: 'a1' })).toBeVisible();
  await chain.getByRole('button', { name: /^Go to .* you powered off a1/ }).click();
  await expect(time(page)).toContainText('In the past');
  await expect(chain).not.toContainText('unreachable');
  await expect(replacement).toBeHidden();
});
