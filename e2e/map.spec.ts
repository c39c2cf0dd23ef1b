import { toYaml } from '../src/kube/yaml/write.ts';
import { threeZones } from '../src/scenario/presets/basic.ts';
import { expect, test } from './app.ts';

const SCREENS = [
  { width: 390, height: 844 },
  { width: 1280, height: 720 },
  { width: 1920, height: 1080 },
];

/** Runs in the page. Returns the size of the map's smallest text, and what overlaps, is cut off or leaves its node. */
async function measureMap() {
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  const map = document.querySelector('.map');
  const walker = document.createTreeWalker(map, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) {
    const { parentElement: element, data } = walker.currentNode as Text;
    if (!data.trim() || !element.checkVisibility() || element.closest('.visually-hidden')) continue;
    const range = document.createRange();
    range.selectNode(walker.currentNode);
    const { x, y, right, bottom } = range.getBoundingClientRect();
    const edge = element.closest('.truncate')?.getBoundingClientRect().right ?? right;
    const box = { x, y: y + 2, right: Math.min(right, edge), bottom: bottom - 2 };
    texts.push({ data, element, box, isCut: right > edge + 1, size: parseFloat(getComputedStyle(element).fontSize) });
  }
  const meet = (a, b) => a.x + 1 < b.right && b.x + 1 < a.right && a.y + 1 < b.bottom && b.y + 1 < a.bottom;
  const clashes = (items) =>
    items.flatMap((a, i) =>
      items
        .slice(0, i)
        .filter((b) => meet(a.box, b.box))
        .map((b) => `${a.data} meets ${b.data}`),
    );
  const parts = (root, selector) =>
    [...root.querySelectorAll(selector)].map((part) => ({ data: part.className, box: part.getBoundingClientRect() }));
  const isOnSheet = ({ element }) => element.closest('.map-sheet') !== null;
  return {
    smallest: Math.min(...texts.map(({ size }) => size)),
    smallestOnSheet: Math.min(...texts.filter(isOnSheet).map(({ size }) => size)),
    faults: [
      ...clashes(texts.filter(isOnSheet)),
      ...clashes(texts.filter((text) => !isOnSheet(text))),
      ...clashes(parts(map, '.node-card')),
      ...[...map.querySelectorAll('.node-card')].flatMap((node) =>
        clashes(parts(node, '.node-head, .pod, .node-foot')),
      ),
      ...texts
        .filter(({ isCut, element }) => isCut && !element.closest('.node-remark'))
        .map(({ data }) => `${data} is cut`),
    ],
  };
}

test('from 3 to 300 nodes, on every screen, no text is under 11 px and nothing overlaps', async ({ app, page }) => {
  test.slow();
  await app.open();
  await page.keyboard.press('p');
  await app.type('kubectl delete node a2 b2 c2');
  await app.type('kubectl cordon c1');
  await app.type('kubectl scale deployment web --replicas=12');

  for (const size of [1, 3, 5, 20, 100]) {
    await page.getByLabel('Command').blur();
    if (size > 1)
      await app.paste(
        threeZones(size, { memory: '8Gi' })
          .map((node) => toYaml(node))
          .join('---\n'),
      );
    await expect(app.terminal).toContainText(`node/c${size} `);
    await page.keyboard.press('Shift+N');
    await expect(app.workload('web')).toContainText('/12');
    for (const screen of SCREENS) {
      await page.setViewportSize(screen);
      const { smallest, faults } = await page.evaluate(measureMap);
      expect.soft(smallest, `${3 * size} nodes at ${screen.width} px`).toBeGreaterThanOrEqual(11);
      expect.soft(faults, `${3 * size} nodes at ${screen.width} px`).toEqual([]);
      await expect(page.getByText(/^skew \d+, \w+ maxSkew 1$/)).toBeInViewport({ ratio: 1 });
    }
  }
});

test('the selection stands out, arrows move it, and panels leave the nodes in their rows', async ({ app, page }) => {
  await page.setViewportSize(SCREENS[1]);
  await app.open();
  await expect(page.locator('.pod:not(.faded)')).toHaveText(Array(6).fill('web'));
  await expect(page.locator('.node-card .badge')).toHaveCount(0);

  await app.node('a1').getByRole('button', { name: 'a1', exact: true }).focus();
  await page.keyboard.press('ArrowRight');
  await expect(app.inspector.getByRole('heading', { name: 'b1' })).toBeVisible();
  await page.keyboard.press('ArrowDown');
  await expect(app.node('b1').getByRole('button', { pressed: true })).toBeFocused();
  await page.keyboard.press('Escape');
  await expect(page.locator('.pod.faded')).toHaveCount(0);

  const usual = await page.evaluate(measureMap);
  await page.locator('.map').evaluate((map) => (map.style.maxHeight = '220px'));
  await expect(page.locator('.map-sheet')).toHaveAttribute('data-detail', 'tile');
  expect((await app.node('a2').boundingBox()).x).toBe((await app.node('a1').boundingBox()).x);
  await page.locator('.map').evaluate((map) => (map.style.maxHeight = ''));

  await page.getByRole('button', { name: 'Present' }).click();
  await expect(page.getByRole('region', { name: 'Presentation' })).toBeVisible();
  await expect(page.getByRole('list', { name: 'Legend' })).toContainText('cache');
  expect((await page.evaluate(measureMap)).smallestOnSheet).toBeGreaterThan(1.1 * usual.smallestOnSheet);
});
