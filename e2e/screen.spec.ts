import { AxeBuilder } from '@axe-core/playwright';
import { App, expect, linkTo, test } from './app.ts';
import { doubling } from './projects.ts';

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds nothing in the ${colorScheme} theme`, async ({ app, page }) => {
    const expectClean = async () => {
      // Legacy mode keeps axe in this page, and the only frame is the sandbox, which shows nothing.
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().exclude('iframe').analyze();
      expect(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])).toEqual([]);
    };
    await page.emulateMedia({ colorScheme });
    const files = doubling({ shape: [2, 3, 4] });
    files['wrong.wgsl'] = files['kernel.wgsl'].replace('2 *', '3 *');
    files['contract.fkc.md'] = files['contract.fkc.md'].replace(
      'variants:',
      '$&\n  - { variant: wrong, entry_point: wrong.wgsl }',
    );
    await app.open(files);
    await app.expectPhase('done');
    await expect(app.cell).toContainText('is wrong');
    await expect(app.text).toContainText('@compute');
    await app.button('Your work').click();
    await expectClean();
    await page.keyboard.press('Escape');
    for (const [panel, text] of Object.entries({
      Lowered: '@binding',
      Specializations: 'generic struct',
      Layout: 'Memory',
      Resolved: 'revision',
      Registry: 'WebGpu',
      About: 'Doubling',
    })) {
      await app.tab(panel).click();
      await expect(page.getByRole('tabpanel', { name: panel })).toContainText(text);
      await expectClean();
    }
  });
}

test('the lowered WGSL follows edits, and can be copied', async ({ app, page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await app.open(doubling());
  await app.tab('Lowered').click();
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

test('the tabs of the panels fit on one row', async ({ app, page }) => {
  await app.open(doubling());
  const top = async (name) => (await app.tab(name).boundingBox()).y;
  for (const width of [1400, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    await expect.poll(async () => (await top('About')) - (await top('Results'))).toBe(0);
  }
});

test('a phone can read and run a link', async ({ app, page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await app.open(doubling({ keys: 'cost: { flops: n, bytes_moved: 8 * n }' }));
  await expect(app.result('only')).toContainText('GB/s');
  for (const part of [app.result('only').getByText('GB/s'), app.button('Run'), app.button('Dark theme')]) {
    await expect(part).toBeInViewport({ ratio: 0.99 });
  }
});

test('without WebGPU the app edits, resolves and lowers', async ({ playwright, launchOptions, baseURL }) => {
  const args = [...launchOptions.args.filter((arg) => !arg.includes('webgpu')), '--disable-gpu'];
  const browser = await playwright.chromium.launch({ ...launchOptions, args });
  const app = new App(await browser.newPage({ baseURL }));
  await app.page.goto(linkTo(doubling()));
  await expect(app.page.getByRole('tabpanel', { name: 'Results' })).toContainText('To turn WebGPU on');
  await app.replace('2 * x[i]', '2 * ;');
  await expect(app.page.getByRole('region', { name: 'Problems' })).toContainText('kernel.wgsl:5');
  await app.replace('2 * ;', '31 * x[i]');
  await app.tab('Resolved').click();
  await expect(app.page.getByRole('tabpanel', { name: 'Resolved' })).toContainText('1 record');
  await app.tab('Lowered').click();
  await expect(app.page.getByRole('tabpanel', { name: 'Lowered' })).toContainText('@binding');
  await browser.close();
});
