import { expect, test } from './app.ts';
import { audit } from './audit.ts';

// With motion reduced, no colour is measured half way through a fade.
test.use({ viewport: { width: 1280, height: 720 }, contextOptions: { reducedMotion: 'reduce' } });

test("the map with a Pending pod's Why, and the flow", async ({ app, page }) => {
  await app.open();
  await app.type('kubectl cordon c1 c2 && kubectl scale deployment web --replicas=10');
  await expect(app.tray).toContainText('2 pods of web fit no node');
  await app.tray.getByRole('button').first().click();
  await expect(app.inspector).toContainText('No zone can take this pod.');
  await audit(page, 'Map');

  await app.workload('web').click();
  await app.view('Flow');
  await expect(page.getByRole('button', { name: /^Deployment web/ }).first()).toBeVisible();
  await audit(page, 'Resources');

  await page.getByRole('tab', { name: 'Requests' }).click();
  await page.getByRole('button', { name: /^scale Deployment web/ }).click();
  await expect(page.getByRole('region', { name: 'Stage' })).toContainText('replicas: 10');
  await audit(page, 'Requests');
});

test('the check, the YAML and the dialogs', async ({ app, page }) => {
  await app.open();
  await app.view('Check');
  await page.getByRole('button', { name: /^web, Lose zone b: 4 of 6/ }).click();
  await expect(page.getByRole('region', { name: 'Would prevent it' })).toContainText('Tried on a copy');
  await audit(page, 'Check');

  await app.view('YAML');
  await expect(page.getByRole('main').getByRole('textbox')).toContainText('apiVersion');
  await audit(page, 'YAML');

  for (const [name, content] of [
    ['Import', 'Apply'],
    ['Share', 'Copy link'],
    ['Search', 'Add nodes'],
    ['Lessons', 'Insist on three zones'],
  ]) {
    await page.getByRole('button', { name, exact: true }).click();
    await expect(page.getByRole('dialog')).toContainText(content);
    await audit(page, name);
    await page.keyboard.press('Escape');
  }
});

test('charts, and a templating pass', async ({ app, page }) => {
  await app.open('templating');
  await app.view('Charts');
  await expect(page.getByRole('main').getByRole('textbox').first()).toBeVisible();
  await audit(page, 'Charts');

  await app.view('Flow');
  await page.getByRole('tab', { name: 'Templating' }).click();
  await expect(page.getByRole('main').getByText('Deployment').first()).toBeVisible();
  await audit(page, 'Templating');
});

test('tenants and TiDB', async ({ app, page }) => {
  await app.open('tenants');
  await expect(page.getByRole('group', { name: 'project globex/training' })).toContainText('CPU 18 of 20');
  await audit(page, 'Tenants');

  await app.open('tidb');
  await app.speed(10);
  await page.getByRole('button', { name: /^basic-tikv-3,.*store \d is Up/ }).click();
  await audit(page, 'TiDB');
});

test('a lesson, and presenting it', async ({ page }) => {
  await page.goto('./?lesson=max-skew');
  await page.getByRole('region', { name: 'Steps' }).getByRole('button', { name: 'Next' }).click();
  await expect(page.getByRole('group', { name: 'Prediction' })).toBeVisible();
  await audit(page, 'Lesson');

  await page.getByRole('button', { name: 'Present' }).click();
  await expect(page.getByRole('region', { name: 'Presented step' })).toBeVisible();
  await page.keyboard.press('ArrowRight');
  await expect(page.getByText('No zone can take this pod.')).toBeVisible();
  await audit(page, 'Presenting');
});

test('the first Tab offers a way past the map', async ({ app, page }) => {
  await app.open();
  await page.keyboard.press('Tab');
  await expect(page.getByRole('button', { name: 'Go to the view' })).toBeInViewport();
  for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  await expect(page.getByLabel('Command')).toBeFocused();
});

test('nothing is animated for someone who asks for less motion', async ({ app, page }) => {
  await app.open();
  const animationsSeen = await page.evaluateHandle(() => {
    const seen = new Set<Animation>();
    setInterval(() => document.getAnimations().forEach((animation) => seen.add(animation)), 20);
    return seen;
  });
  const countAfterScaling = async (replicas: number) => {
    await app.type(`kubectl scale deployment web --replicas=${replicas}`);
    await expect(app.workload('web')).toContainText(`${replicas}/${replicas}`);
    return animationsSeen.evaluate((seen) => seen.size);
  };

  expect(await countAfterScaling(7)).toBe(0);
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  expect(await countAfterScaling(8)).toBeGreaterThan(0);
});
