import { expect, test } from './app.ts';
import { axeViolations, expectAccessible } from './frame.ts';
import { doubling } from './projects.ts';

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds nothing in the ${colorScheme} theme`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme });
    const files = doubling({ title: 'Doubling\n\nTwice each number.', shape: [2, 3, 4] });
    files['wrong.wgsl'] = files['kernel.wgsl'].replace('2 *', '3 *');
    files['contract.fkc.md'] = files['contract.fkc.md'].replace(
      'variants:',
      '$&\n  - { variant: wrong, entry_point: wrong.wgsl }',
    );
    await app.open(files);
    await app.expectPhase('done');
    await expect(app.cell).toContainText('is wrong');
    await expect(app.text).toContainText('@compute');
    await app.button(/^Project:/).click();
    expect(await axeViolations(page)).toEqual([]);
    await page.keyboard.press('Escape');
    for (const [panel, text] of Object.entries({
      Inputs: 'counting from 0',
      Check: 'Check tries to break',
      Debug: 'Written by',
      Tuning: 'Tune tries the variants',
      Lowered: '@binding',
      Specializations: 'generic',
      Layout: 'Memory',
      Resolved: 'revision',
      Registry: 'WebGpu',
    })) {
      await app.show(panel);
      await expect(page.getByRole('tabpanel').last()).toContainText(text);
      expect(await axeViolations(page)).toEqual([]);
    }
    await app.tab('contract.fkc.md').click();
    await expect(page.getByRole('article', { name: 'About' })).toContainText('Twice each number.');
    expect(await axeViolations(page)).toEqual([]);
  });
}

test('the lowered WGSL follows edits, and can be copied', async ({ app, page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await app.open(doubling());
  await app.show('Lowered');
  await app.replace('2 * x[i]', '31 * x[i]');
  await expect(page.getByRole('tabpanel', { name: 'Lowered' })).toContainText('31 * x[i]');
  await app.button('Copy').click();
  await expect(app.button('Copied')).toBeVisible();
  expect(await page.evaluate('navigator.clipboard.readText()')).toMatch(/var<storage[^]*31 \* x\[i\]/);
});

test('the adapter is described, and the theme is remembered', async ({ app, page }) => {
  await app.open(doubling());
  await page.locator('.adapter').click();
  await page.getByText('Limits', { exact: true }).click();
  await expect(page.getByRole('dialog')).toContainText(/maxComputeInvocationsPerWorkgroup\d/);
  await app.button('Dark theme').click();
  await page.reload();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(20, 24, 29)');
  await expect(page.locator('.monaco-editor').first()).toHaveCSS('background-color', 'rgb(20, 24, 29)');
});

/** The controls that are cut off by the window or by their own box, or that lie on another. */
function clipped(page) {
  return page.locator('.header button, .panel-tabs .tab').evaluateAll((all) => {
    const shown = all.filter((one) => one.checkVisibility());
    const overlap = (a, b) =>
      Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
      Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
    const isCut = (one) => {
      const box = one.getBoundingClientRect();
      const covered = shown.some((other) => other !== one && overlap(box, other.getBoundingClientRect()));
      return covered || box.left < 0 || box.right > innerWidth + 0.5 || one.scrollWidth > one.clientWidth + 1;
    };
    return shown.filter(isCut).map((one) => one.textContent || one.ariaLabel);
  });
}

test('the frame is whole at every width, and in presentation mode, whose type is large', async ({ app, page }) => {
  const rows = async () =>
    new Set(
      await page.locator('.panel-tabs .tab').evaluateAll((all) => all.map((tab) => tab.getBoundingClientRect().top)),
    ).size;
  const size = (part) => part.evaluate((one) => parseFloat(getComputedStyle(one).fontSize));
  await app.open(
    doubling({
      title: 'A project whose title is much longer than most',
      keys: 'cost: { flops: n, bytes_moved: 8 * n }',
    }),
  );
  await app.expectPhase('done');
  await expect(app.text).toContainText('@compute');
  for (const width of [390, 800, 1024, 1280, 1400]) {
    await page.setViewportSize({ width, height: 800 });
    await expect.poll(rows).toBe(1);
    await expect.poll(() => clipped(page)).toEqual([]);
    for (const name of ['New', 'Examples', 'Learn', /^Project:/, 'Run', 'Export', 'Share'])
      await expect(app.button(name)).toBeVisible();
  }

  await app.button('Presentation mode').press('Enter');
  for (const [width, pixels] of [
    [1400, 21],
    [1024, 20],
  ]) {
    await page.setViewportSize({ width, height: 800 });
    for (const part of [app.text, app.result('only')]) await expect.poll(() => size(part)).toBe(pixels);
    await expect.poll(rows).toBe(1);
    await expect.poll(() => clipped(page)).toEqual([]);
  }
  await expectAccessible(page);
  await page.reload();
  await expect.poll(() => size(app.text)).toBe(20);
  await app.button('Presentation mode').click();
  await expect.poll(() => size(app.text)).toBe(14);
});

test('a phone can read and run a link', async ({ app, page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await app.open(doubling({ keys: 'cost: { flops: n, bytes_moved: 8 * n }' }));
  await expect(app.result('only')).toContainText('GB/s');
  for (const part of [app.result('only').getByText('GB/s'), app.button('Run'), app.button('Dark theme')]) {
    await expect(part).toBeInViewport({ ratio: 0.99 });
  }
  await app.button('Run').click();
  await expect(page.locator('.footnotes')).not.toContainText('sampled briefly');
  await app.expectVerdict('only', 'pass');
});
