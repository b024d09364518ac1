import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { Page } from '@playwright/test';
import { strFromU8, unzipSync } from 'fflate';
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
