import type { Page } from '@playwright/test';
import { join } from 'node:path';
import { candidates, contract, cost, flags, ledgerText } from '../src/contract/fuel/registry/testing.ts';
import { inputs, outputs } from '../src/contract/testing.ts';
import { example, expect, test } from './app.ts';
import { drop, onDisk } from './disk.ts';
import { rivals as rivalVariants } from './frame.ts';

const RIVALS = {
  dense: { accept: flags('contiguous: required'), cost: cost('flops: "1 * n"') },
  strided: {
    accept: flags('strided: accepted, awkward_layout_strategy: handles_strided'),
    cost: cost('flops: "2 * n"'),
  },
  rough: { precision: '{ max_ulp: 9 }', cost: cost('flops: "5 * n"') },
};

const dropFile = (page: Page, name: string, text: string) => drop(page, join(onDisk({ [name]: text }), name));

test('a dropped folder opens beside the work on screen, as a coverage table that leads to the source', async ({
  app,
  page,
}) => {
  const many = Array.from({ length: 120 }, (_, i) => [
    `cpu/op${i}.fkc.md`,
    contract({ [`k${i}`]: { op_kind: `Op${i}` } }),
  ]);
  const gpu = contract({ wide: { op_kind: 'Op7', backend: 'Cuda', accept: inputs('name: x, dtypes: [F32, F16]') } });
  await app.open(example('vector-add'));
  await app.append('// mine');
  await drop(page, onDisk({ ...Object.fromEntries(many), 'gpu.fkc.md': gpu, 'notes.txt': '' }));

  const table = page.getByRole('table', { name: 'Coverage' });
  await expect(table).toHaveAttribute('aria-rowcount', '122');
  expect(await table.getByRole('row').count()).toBeLessThan(60);
  await table.hover({ position: { x: 50, y: 100 } });
  await page.mouse.wheel(0, 10_000);
  await expect(app.button('Op119 on Cpu')).toBeVisible();
  await page.getByRole('searchbox').fill('op7 f16');
  await expect(table).toHaveAttribute('aria-rowcount', '2');
  await app.button('Op7 on Cuda with F16: 1 record').click();
  await app.button('gpu.fkc.md:7').click();
  await expect(app.text).toContainText('demo::wide');
  await app.button('wide').click();
  await expect(page.getByRole('region', { name: 'Section' })).toContainText('demo::wide_f16');

  await app.button('121 files').click();
  await page.keyboard.type('op101\n');
  await expect(app.text).toContainText('k101');
  await expect(page.getByRole('tablist', { name: 'Files' }).getByRole('tab')).toHaveCount(3);

  await page.goBack();
  await expect(app.text).toContainText('// mine');
  await dropFile(page, 'add.wgsl', '// theirs');
  await expect(app.tab('add-2.wgsl')).toBeVisible();
  await app.tab('add.wgsl').click();
  await expect(app.text).toContainText('// mine');
});

test('the query says why each candidate lost, and honours a ledger', async ({ app, page }) => {
  await app.open(rivalVariants());
  await app.show('Registry');
  const chooser = page.waitForEvent('filechooser');
  await app.button('Open folder').click();
  await (await chooser).setFiles(onDisk({ 'neg.fkc.md': contract(RIVALS) }));
  await app.button('Neg on Cpu').click();
  await app.button('Rank rivals').first().click();

  const rivals = page.getByRole('list', { name: 'Candidates' }).getByRole('listitem');
  await expect(rivals.first()).toContainText('Its cost is unknown: it lacks n');
  await app.button('Add n').click();
  await expect(rivals).toHaveText([/^dense Cpu wins1.00 ms/, /^strided Cpu loses on cost/, /^rough Cpu loses on cost/]);
  await expect(rivals.last()).toContainText('Its estimate is 5 times that of dense on Cpu.');
  await page.getByLabel('Layout of x').selectOption('strided');
  await page.getByLabel('max_ulp').fill('1');
  await expect(rivals).toHaveText([
    /^strided Cpu wins/,
    /^dense Cpu loses on its dense copy/,
    /^rough Cpu loses on precision/,
  ]);

  await dropFile(page, 'bad.json', '[\n{ "backend": "Cpu" }]');
  await expect(app.alert).toContainText('on line 2. Measurement 1 has no dtypes');
  const [dense, strided] = candidates({ ...RIVALS, strided: { ...RIVALS.strided, cost: cost('flops: "3 * n"') } });
  await dropFile(page, 'ledger.json', ledgerText([dense!, 'max_ulp'], [strided!, 'max_ulp']));
  const ledger = page.getByRole('table', { name: 'Records in the ledger' });
  await expect(ledger).toContainText(/dense.*Backed: max_ulp/);
  await app.button('1 stale').click();
  await expect(ledger).toContainText(`measured at revision ${strided!.record.revision}`);
  await app.button('Query').click();
  await expect(rivals).toHaveText([/^dense Cpu wins/, /^strided Cpu loses on precision.*unaudited/, /^rough/]);

  await app.button('Ledger').click();
  await app.replace('1 * n', '4 * n');
  await expect(app.button('2 stale')).toBeVisible();

  await app.button('Query').click();
  await rivals.last().getByRole('button', { name: 'Port' }).click();
  await expect(page).toHaveTitle(/rough/);
  await expect(app.tab('reference.js')).toBeVisible();
});

test('a cost is shown with its value on the chosen case, and a field leads to its source', async ({ app, page }) => {
  await app.open(example('vector-add'));
  await app.expectVerdict('simple', 'pass');
  await app.show('Resolved');
  const bytes = app.button(/^bytes_moved/);
  await expect(bytes).toContainText('3 * len * dtype_bytes = 12,012');
  await page.getByLabel('Case').selectOption('large');
  await expect(bytes).toContainText('= 12,000,000');
  await bytes.click();
  await expect(app.editor).toBeFocused();
  await expect(page.locator('.revealed').first()).toBeVisible();
  await page.keyboard.press('ArrowLeft');
  await expect(page.locator('.revealed')).toHaveCount(0);
  await page.keyboard.insertText(' 1 +');
  await expect(bytes).toContainText('1 + 3 * len * dtype_bytes = 12,000,001');
});

test('a port fails as it comes, and passes once both its halves are filled in', async ({ app }) => {
  const scale = {
    accept: inputs('name: filter, dtype_class: float, rank: 2'),
    return: outputs(
      'name: out, dtype_rule: passthrough(filter), shape_rule: same_as(filter), aliasing: in_place(filter)',
    ),
  };
  await app.open({ 'scale.fkc.md': contract({ scale }) });
  await app.show('Resolved');
  await app.button('Port to WebGPU').click();
  await app.expectVerdict('first', 'fail');
  await app.replace('= 0;', '= 2 * filter_[i];');
  await app.expectVerdict('first', 'fail');
  await app.tab('reference.js').click();
  await app.replace('= 1;', '= 2 * filter[i];');
  await app.expectVerdict('first', 'pass');
});
