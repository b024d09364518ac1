import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { Page } from '@playwright/test';
import { strFromU8, unzipSync } from 'fflate';
import { build, preview } from 'vite';
import { expect, test } from './app.ts';
import { axeViolations } from './frame.ts';
import { doubling } from './projects.ts';

const HOSTILE = '</script><img src=x onerror=alert(1)>`${a}*/<!--';

async function expectClean(page: Page) {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    expect(await axeViolations(page)).toEqual([]);
  }
}

test('Export tunes, and gives a page that passes from a file, and fails once its WGSL is changed', async ({
  app,
  page,
}, info) => {
  const files = doubling({ shape: [5000] });
  files['contract.fkc.md'] = String(files['contract.fkc.md']).replace(
    'variant: only',
    () => `variant: ${JSON.stringify(HOSTILE)}`,
  );
  await app.open(files);
  await app.expectPhase('done');
  await app.button('Export').click();
  const dialog = page.getByRole('dialog', { name: 'Export' });
  await expect(dialog).toContainText('This is the baseline, not a tuned winner');
  await expect(dialog).toContainText(HOSTILE);
  await expect(dialog).toContainText('x: input; F32 5000; 20,000 bytes');
  await expectClean(page);
  await app.button('Tune first').click();
  await expect(dialog).toContainText('This is the tuned winner');

  const save = async (name: string) => {
    const [download] = await Promise.all([page.waitForEvent('download'), app.button(name).click()]);
    await download.saveAs(info.outputPath(download.suggestedFilename()));
    return info.outputPath(download.suggestedFilename());
  };
  const zip = unzipSync(readFileSync(await save('Download all as a zip')));
  const path = await save('Download double-one.html');
  const html = readFileSync(path, 'utf8');
  expect(Object.keys(zip)).toEqual(['double-one.wgsl', 'double-one.ts', 'double-one.html']);
  expect(strFromU8(zip['double-one.html'])).toBe(html);
  await page.keyboard.press('Escape');
  await expect(app.button('Export')).toBeFocused();
  await app.button('Export').click();
  await expect(dialog).toContainText('This is the tuned winner');

  const visit = async (file: string) => {
    await page.goto(pathToFileURL(file).href);
    await expect(page.locator('body')).toHaveAttribute('data-done');
  };
  await visit(path);
  await expect(page.getByRole('status')).toContainText('✓ passEvery output is within tolerance here: 5,000 elements');
  await expect(page.locator('#time')).toHaveText(/\d [nµm]?s/);
  await expect(page.locator('#clock')).toContainText('GPU timestamps');
  await expect(page.getByRole('definition').filter({ hasText: 'onerror' }).first()).toContainText(HOSTILE);
  expect(
    await page.evaluate(() =>
      fetch('data:,').then(
        () => 'fetched',
        () => 'refused',
      ),
    ),
  ).toBe('refused');
  await expectClean(page);

  writeFileSync(info.outputPath('changed.html'), html.replace('2 * x[i]', '3 * x[i]'));
  await visit(info.outputPath('changed.html'));
  await expect(page.getByRole('status')).toContainText('✗ failWrong: 4,999 of 5,000 elements of out');
  await expect(page.locator('#time')).toHaveText('not timed, since it is wrong');
});

test('Export frees the dims that are ticked, and says why another cannot be free', async ({ app, page }, info) => {
  const files = doubling({
    shape: [6, 5],
    body: 'var row: array<f32, d1>; row[i % d1] = x[i]; out[i] = 2 * row[i % d1];',
  });
  await app.open(files);
  await app.expectPhase('done');
  await app.button('Export').click();
  const dialog = page.getByRole('dialog', { name: 'Export' });
  const [rows, cols] = ['d0', 'd1'].map((name) => dialog.getByRole('checkbox', { name }));
  await expect(cols).toBeDisabled();
  await expect(cols).toHaveAccessibleDescription('Fixed at 5: the WGSL needs it as a constant at kernel.wgsl:5.');
  await expect(rows).not.toBeChecked();
  await rows.check();
  await expect(dialog).toContainText('the module also passed at d0=1; d0=2');
  await expect(rows).toBeFocused();
  await expectClean(page);
  const [download] = await Promise.all([page.waitForEvent('download'), app.button('Download double-one.ts').click()]);
  await download.saveAs(info.outputPath('module.ts'));
  expect(readFileSync(info.outputPath('module.ts'), 'utf8')).toContain('kernel.bind({ x, out }, { d0: 6 })');
});

test('Export refuses a tick that is wrong at another size, and takes a whole sweep', async ({ app, page }) => {
  const files = doubling({ body: 'out[i] = 2 * x[i % 128];' });
  files['contract.fkc.md'] = String(files['contract.fkc.md']).replace('d0: 100', 'd0: [100, 120]');
  await app.open(files);
  await app.expectPhase('done');
  await app.button('Export').click();
  const dialog = page.getByRole('dialog', { name: 'Export' });
  await dialog.getByRole('checkbox', { name: 'd0' }).check();
  await expect(dialog.getByRole('alert')).toContainText(/only is wrong at d0=\d+/);
  await expect(dialog.getByRole('button', { name: /Download/ })).toHaveCount(0);
  await dialog.getByRole('checkbox', { name: 'd0' }).uncheck();
  await expect(app.button('Download double-one-d0-100.ts')).toBeVisible();
  await dialog.getByRole('checkbox', { name: 'All 2 cases of the sweep' }).check();
  await expect(app.button('Download double-one.ts')).toBeVisible();
  await expect(dialog).toContainText('for one[d0=120]');
});

test("The guide's page runs a module that the dialog gave", async ({ app, browser, page }, info) => {
  const files = doubling({ keys: 'dynamic: [d0]' });
  files['contract.fkc.md'] = String(files['contract.fkc.md']).replaceAll('d0', 'len').replace('one', 'small');
  await app.open(files);
  await app.expectPhase('done');
  await app.button('Export').click();
  const [download] = await Promise.all([page.waitForEvent('download'), app.button('Download double-small.ts').click()]);
  mkdirSync(info.outputPath('kernels'));
  await download.saveAs(info.outputPath('kernels/double-small.ts'));
  const guide = readFileSync(new URL('../docs/guide/exporting.md', import.meta.url), 'utf8');
  for (const [, name, text] of guide.matchAll(/^```\w+ file=(\S+)\n([^]*?)^```/gm))
    writeFileSync(info.outputPath(name), text);

  const config = { root: info.outputDir, configFile: false, logLevel: 'warn' } as const;
  await build(config);
  const server = await preview({ ...config, preview: { host: '127.0.0.1', port: 0 } });
  const own = await browser.newPage();
  try {
    await own.goto(server.resolvedUrls!.local[0]);
    await expect(own.getByRole('status')).toHaveText('2,4,6,8,10');
  } finally {
    await own.close();
    await server.close();
  }
});

test("Export waits for a click on a stranger's project, and offers nothing that is wrong", async ({ app, page }) => {
  await app.open(doubling({ body: 'out[i] = x[i];', keys: 'loop_limit: 900000' }));
  await app.expectPhase('held');
  await app.button('Export').click();
  const dialog = page.getByRole('dialog', { name: 'Export' });
  await expect(dialog).toContainText('The project raises loop_limit');
  await app.button('Run and export').click();
  await expect(dialog.getByRole('alert')).toContainText(/Nothing was exported.*99 of 100 elements/);
  await expect(dialog.getByRole('button', { name: /Download/ })).toHaveCount(0);
  await page.keyboard.press('Escape');
  await app.expectVerdict('only', 'fail');
});
