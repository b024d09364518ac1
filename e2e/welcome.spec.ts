import { gzipSync } from 'node:zlib';
import { expect, test } from './app.ts';
import { expectAccessible } from './frame.ts';
import { expectSaved } from './stored.ts';

test('a first visit opens on a kernel that moves and is verified, after little script', async ({ app, page }) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.context().route(/worker-.*\.js/, (route) => held.then(() => route.continue()));
  await page.goto('./');
  // The picture does not wait for the engine.
  await expect(page.locator('.poster')).toHaveJSProperty('naturalWidth', 480);
  release();
  await app.expectVerdict('naive', 'pass');
  await expect
    .poll(async () => Number(await page.locator('[data-frame]').getAttribute('data-frame')))
    .toBeGreaterThan(1);
  await app.button('Pause').click();
  await expect(page.locator('.poster')).toBeHidden();
  await expectSaved(page, 0);

  const html = await (await page.request.get('./')).text();
  const scripts = [...html.matchAll(/(?:src|href)="([^"]+\.js)"/g)].map(([, url]) => page.request.get(url));
  const sizes = await Promise.all(scripts.map(async (script) => gzipSync(await (await script).body()).length));
  expect(sizes.length).toBeGreaterThan(0);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(250_000);
});

test('the welcome has three ways on, stores nothing, and gives way to the visitor’s own work', async ({
  app,
  page,
}) => {
  const welcome = page.getByRole('region', { name: 'Welcome' });
  const way = (name) => welcome.getByRole('button', { name });
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto('./');
  await expect(welcome).toContainText('WebGPU compute kernels');
  await expect(page.locator('[data-frame="0"] canvas')).toBeInViewport({ ratio: 0.9 });
  await expect(app.button('Play')).toBeVisible();
  for (const button of await welcome.getByRole('button').all()) await expect(button).toBeInViewport({ ratio: 1 });

  await page.setViewportSize({ width: 1280, height: 720 });
  await expect.poll(async () => (await welcome.boundingBox()).height).toBeLessThan(50);
  await expectAccessible(page, '.header, .welcome');
  for (const [name, title] of [
    ['Paste a shader', /shader/],
    ['Browse examples', 'Gallery'],
  ]) {
    await way(name).click();
    await expect(page.getByRole('dialog', { name: title })).toBeVisible();
    await page.keyboard.press('Escape');
    await expect(way(name)).toBeFocused();
  }
  await way('Start learning').click();
  await expect(page).toHaveTitle(/One thread, one element/);
  await expect(welcome).toBeHidden();
  await page.goBack();
  await way('Close the welcome').click();
  await expect(welcome).toBeHidden();
  await expectSaved(page, 0);

  await page.goForward();
  await expect(app.text).toContainText('Which thread am I?');
  await app.append('// mine');
  await expectSaved(page, 1);
  await page.goto('about:blank');
  await page.goto('./');
  await expect(page).toHaveTitle(/One thread, one element/);
  await expect(page.locator('.project-title')).toContainText('edited');
  await expect(welcome).toBeHidden();
});
