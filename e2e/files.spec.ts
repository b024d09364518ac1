import { expect, test } from './app.ts';
import { doubling } from './projects.ts';

function npy(values: number[]): Buffer {
  const header = `{'descr': '<f4', 'fortran_order': False, 'shape': (${values.length},), }`.padEnd(117) + '\n';
  const start = Buffer.from(`\x93NUMPY\x01\x00${String.fromCharCode(header.length)}\x00${header}`, 'latin1');
  return Buffer.concat([start, Buffer.from(Float32Array.from(values).buffer)]);
}

test('files are added, renamed and deleted, each with its own undo', async ({ app, page }) => {
  const name = page.getByRole('textbox', { name: 'File name' });
  await app.open(doubling());
  await app.append('// kernel');

  await app.button('New file').click();
  for (const [typed, why] of [
    ['../out.wgsl', 'leaves the project'],
    ['x.npy', 'holds data'],
    ['Kernel.wgsl', 'already a file'],
    ['kernel.wgsl/more.wgsl', 'both a file and a folder'],
  ]) {
    await name.fill(typed);
    await name.press('Enter');
    await expect(page.getByRole('dialog')).toContainText(why);
  }
  await name.fill('extra.wgsl');
  await name.press('Enter');
  await expect(name).toBeHidden();
  await expect(app.editor).toBeFocused();
  await page.keyboard.type('// extra');

  await app.tab('kernel.wgsl').click();
  await app.button('Rename file').click();
  await name.fill('moved.wgsl');
  await name.press('Enter');
  await expect(app.tab('moved.wgsl')).toHaveAttribute('aria-selected', 'true');
  await app.expectVerdict('only', 'pass');
  await app.editor.press('ControlOrMeta+z');
  await expect(app.text).not.toContainText('// kernel');
  await expect(app.text).toContainText('@compute');

  await app.tab('extra.wgsl').click();
  await app.button('Delete file').click();
  await expect(app.tab('extra.wgsl')).toHaveCount(0);
  await page.locator('.notice', { hasText: 'Deleted' }).getByRole('button', { name: 'Undo' }).click();
  await page.reload();
  await expect(app.text).toHaveText('// extra');
  await expect(page.getByRole('tablist', { name: 'Files' }).getByRole('tab')).toHaveText([
    'contract.fkc.md',
    'extra.wgsl',
    'moved.wgsl',
    'reference.js',
  ]);
});

test('a new name reaches the contract and the includes, and Undo keeps what was typed since', async ({ app, page }) => {
  const files = doubling({ body: 'out[i] = TWO * x[i];' });
  files['kernel.wgsl'] = `#include "two.wgsl"\n${files['kernel.wgsl']}`;
  await app.open({ ...files, 'two.wgsl': 'const TWO = 2;' });
  for (const [from, to, updated] of [
    ['two.wgsl', 'lib/2.wgsl', 'kernel.wgsl'],
    ['kernel.wgsl', 'src/my kernel.wgsl', 'contract.fkc.md'],
  ]) {
    await app.tab(from).click();
    await app.button('Rename file').click();
    await page.getByRole('textbox', { name: 'File name' }).fill(to);
    await page.keyboard.press('Enter');
    await page.locator('.notice', { hasText: `Renamed ${from} to ${to}, and updated ${updated}` }).hover();
    await app.expectVerdict('only', 'pass');
  }
  await expect(app.text).toContainText('#include "../lib/2.wgsl"');
  await app.append('// since');
  await app.button('Undo').click();
  await expect(app.tab('kernel.wgsl')).toHaveAttribute('aria-selected', 'true');
  await expect(app.text).toContainText(/"lib\/2.wgsl".*since/);
  await app.expectVerdict('only', 'pass');
});

test('a ladder of five kernels has one row of tabs', async ({ app }) => {
  const variantNames = ['blocked', 'register', 'tiled', 'vectorized'].map((name) => [`${name}.wgsl`, '']);
  await app.open({ ...doubling(), ...Object.fromEntries(variantNames) });
  await app.tab('tiled.wgsl').click();
  const top = async (name) => (await app.tab(name).boundingBox()).y;
  expect(await top('reference.js')).toBe(await top('contract.fkc.md'));
});

test('files come from disk, data too, and what they replace can be had back', async ({ app, page }) => {
  const files = doubling({ shape: [2] });
  files['contract.fkc.md'] = files['contract.fkc.md'].replace('iota: 0', 'file: x.npy');
  await app.open(files);
  const add = async (added: Record<string, Buffer>) => {
    const chooser = page.waitForEvent('filechooser');
    await app.button('Add files from disk').click();
    const picked = Object.entries(added).map(([name, buffer]) => ({ name, buffer, mimeType: 'text/plain' }));
    await (await chooser).setFiles(picked);
  };

  await add({ 'x.npy': npy([21, 4]), 'photo.png': Buffer.from('') });
  await expect(app.alert).toContainText('photo.png was not added');
  await page.reload();
  await app.expectVerdict('only', 'pass');
  await expect(app.cell).toContainText('got 42');

  await add({ 'more.js': Buffer.from(''), 'Kernel.wgsl': Buffer.from('') });
  await expect(app.alert).toContainText(/Nothing was added.*differ only in letter case/);
  await add({ 'reference.js': Buffer.from(''), 'kernel.wgsl': Buffer.from('broken') });
  await app.expectVerdict('only', 'error');
  await app.button('Undo').click();
  await expect(app.text).toContainText('@compute');
  await app.expectVerdict('only', 'pass');
});

test('Undo keeps what was typed since, and asks where it cannot', async ({ app, page }) => {
  const kernel = doubling()['kernel.wgsl'];
  const replace = async () => {
    const buffer = Buffer.from(kernel.replace('2 *', '3 *'));
    await page
      .locator('.file-buttons input:not([webkitdirectory])')
      .setInputFiles({ name: 'kernel.wgsl', mimeType: '', buffer });
    await app.expectVerdict('only', 'fail');
  };
  await app.open(doubling());
  await replace();
  await app.append('// typed');
  await app.button('Undo').click();
  await app.expectVerdict('only', 'pass');
  await expect(app.text).toContainText('// typed');

  await replace();
  await app.replace('3 *', '4 *');
  await app.button('Undo').click();
  await expect(page.locator('.notices')).toContainText('Nothing was undone');
  await expect(app.text).toContainText('4 *');
  await app.button('Undo anyway').click();
  await app.expectVerdict('only', 'pass');
  await app.button('Undo').click();
  await expect(app.text).toContainText('4 *');
});
