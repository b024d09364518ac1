import { decodeReports, encodeReports } from '../src/bench/link.ts';
import { report, row } from '../src/bench/testing.ts';
import { expect, test } from './app.ts';
import { expectAccessible } from './frame.ts';
import { doubling } from './projects.ts';

const theirs = report({ adapter: '<img src=x> **fast**', rows: [row('attention', { case: 'small' }), row('sum')] });

test('a report opens over the project, as text, and beside another', async ({ app, page, context }) => {
  const dialog = page.getByRole('dialog', { name: 'Benchmark' });
  const field = dialog.getByRole('textbox', { name: 'A report’s link' });
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await app.open(doubling());
  await app.expectVerdict('only', 'pass');
  await app.append('// mine');

  await page.goto(encodeReports([theirs], page.url()));
  await expect(dialog).toContainText('<img src=x> **fast**');
  await expect(dialog.getByRole('row', { name: /^sum/ })).toContainText(/80\.0 µs.*50%/);
  await page.reload();
  await expect(dialog).toContainText('which Assay cannot verify');

  const other = report({ rows: [row('sum', { medianNs: 40_000, lowNs: 40_000, highNs: 40_000 })] });
  await field.fill(encodeReports([other], '').slice(0, -5));
  await field.press('Enter');
  await expect(dialog.getByRole('alert')).toContainText('cut off');
  await field.fill(encodeReports([other], ''));
  await field.press('Enter');
  await expect(dialog.getByRole('row', { name: /^sum/ })).toContainText('B is 2.00× as fast');
  await expect(dialog.getByRole('row', { name: /^attention/ })).toContainText('a time is missing');
  await app.button('Copy link').click();
  await expect(dialog.getByRole('status')).toContainText('Copied');
  expect(decodeReports(await page.evaluate('navigator.clipboard.readText()')).reports).toEqual([theirs, other]);
  await expectAccessible(page, '.modal');

  await page.keyboard.press('Escape');
  await expect(app.text).toContainText('// mine');
  expect(new URL(page.url()).hash).toBe('');
});

test('the benchmark is stopped, keeps what it has, and sends nothing', async ({ app, page, baseURL }) => {
  test.setTimeout(420_000);
  const dialog = page.getByRole('dialog', { name: 'Benchmark' });
  const timed = dialog.getByRole('row', { name: /^attention/ }).filter({ hasText: /\d [µm]?s/ });
  const sent = [];
  page.on('request', (request) => {
    const isOwn = request.url().startsWith(baseURL) || /^(blob|data|about):/.test(request.url());
    if (!isOwn || request.method() !== 'GET') sent.push(request.url());
  });
  await app.open(doubling());
  await app.expectPhase('done');
  await page.getByTitle(/^Kernels run on/).click();
  await app.button('Benchmark this device…').click();
  // That report's small case keeps this short, and the longest budget cannot run out on a busy machine.
  await dialog.getByRole('textbox').fill(encodeReports([theirs], ''));
  await app.button('Open').click();
  await dialog.getByRole('combobox', { name: 'Budget' }).selectOption({ label: '15 min' });
  await app.button('Benchmark this device').click();
  await expect(dialog.getByRole('progressbar')).toBeVisible();
  await expect(timed).toContainText('different problems', { timeout: 300_000 });
  await dialog.getByRole('button', { name: 'Stop' }).click();
  await expect(dialog.getByRole('list', { name: 'Warnings' })).toContainText('B: The benchmark was stopped');

  await page.reload();
  await app.expectVerdict('only', 'pass');
  await app.pick('Benchmark this device…', 'Examples');
  await expect(dialog.getByRole('heading', { name: 'This device' })).toBeVisible();
  await expect(timed).toBeVisible();
  await expect(dialog.getByRole('row', { name: /^transpose/ })).toContainText('not reached');
  expect(sent).toEqual([]);
});
