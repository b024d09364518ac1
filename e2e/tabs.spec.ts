// The four tabs, and the one choice that serves them.
import { encodeLink } from '../src/share/link.ts';
import { expect, test } from './app.ts';
import { rivals } from './frame.ts';
import { doubling } from './projects.ts';

test.use({ viewport: { width: 1280, height: 720 } });

const picked = (page, name: string) => page.getByRole('combobox', { name, exact: true }).locator(':checked');
const expectShown = (app, name: string) => expect(app.tab(name)).toHaveAttribute('aria-selected', 'true');

test('one choice of case and variant outlasts tabs, typos and a reload', async ({ app, page }) => {
  const drawing = page.locator('[data-drawn]');
  await app.open(rivals());
  await page.getByRole('combobox', { name: 'Case' }).selectOption('two');
  await app.tab('other.wgsl').click();
  await expect(app.result('other')).toHaveAttribute('data-chosen');
  await expect(app.result('other')).toHaveAttribute('data-case', 'two');
  await expect(drawing).toHaveAttribute('data-drawn', 'other');

  await app.append('typo');
  await app.expectVerdict('other', 'error');
  await app.expectPhase('done');
  await expect(drawing).toHaveAttribute('data-drawn', 'other');
  await expect(page.getByRole('region', { name: 'Outputs' })).toHaveAttribute('data-stale');
  await app.replace('typo', '');
  await app.choose('wrong');
  await expect(drawing).toHaveAttribute('data-drawn', 'wrong');

  await app.show('Layout');
  await page.getByRole('combobox', { name: 'Operand' }).selectOption('out');
  await page.getByRole('application').press('ArrowRight');
  await app.show('Debug');
  await expect(picked(page, 'Variant')).toHaveText('wrong');
  await page.getByRole('combobox', { name: 'Variant' }).selectOption('only');
  await app.tab('Compiler').click();
  await expect(page.getByRole('status', { name: 'Address' })).toContainText('out[1] is at');

  await app.tab('contract.fkc.md').click();
  await app.replace('kernel: double', 'kernel: double: twice');
  await expect(page.getByRole('tabpanel', { name: 'Layout' })).toContainText('before the contract broke');
  await expect(picked(page, 'Case')).toHaveText('two');
  await page.reload();
  await expectShown(app, 'Layout');
  await app.replace('double: twice', 'double');
  await expect(picked(page, 'Operand')).toHaveText('out');
  await app.show('Results');
  await expect(app.result('only')).toHaveAttribute('data-chosen');
  await expect(app.result('only')).toHaveAttribute('data-case', 'two');
});

test('six variants have a line each, and the output has the rest of the room', async ({ app, page }) => {
  const names = ['b', 'c', 'd', 'e', 'a_variant_whose_name_is_far_too_long_for_its_column'];
  const keys = names.map((name) => `  - { variant: ${name}, entry_point: kernel.wgsl }`).join('\n');
  await app.open(doubling({ shape: [16, 16], keys }));
  await app.expectPhase('done');
  await expect(page.getByRole('tablist', { name: 'Panels', exact: true }).getByRole('tab')).toHaveText([
    'Results',
    'Debug',
    'Tune',
    'Compiler',
  ]);
  for (const name of names) {
    await expect(app.result(name).getByRole('button', { name: 'Debug' })).toBeInViewport();
    expect((await app.result(name).boundingBox()).height).toBeLessThan(32);
  }
  const map = page.getByRole('img', { name: 'got heatmap' });
  for (const part of [map, app.cell, page.getByRole('slider', { name: 'd1' })])
    await expect(part).toBeInViewport({ ratio: 0.99 });
  await expect.poll(async () => (await map.boundingBox()).height).toBeGreaterThan(170);

  await app.result('c').getByRole('button', { name: 'Debug' }).click();
  await expect(picked(page, 'Variant')).toHaveText('c');
  await expect(page.getByRole('status', { name: 'What is followed' })).toContainText('which is right');
});

test('a link to About opens the prose, and the registry appears with a rival and keeps its query', async ({
  app,
  page,
}) => {
  const files = doubling();
  const second = /```fkc[^]*```/.exec(files['contract.fkc.md'])[0].replace('kernel: double', 'kernel: twice');
  await page.goto(encodeLink(new Map(Object.entries(files)), './', { view: { panel: 'About' } }));
  await expectShown(app, 'contract.fkc.md');
  await expect(page.getByRole('article', { name: 'About' })).toHaveText('Doubling');
  await app.show('Resolved');
  await expect(page.getByRole('tabpanel', { name: 'Resolved' })).toContainText('1 record');
  await expect(app.tab('Registry')).toHaveCount(0);

  await app.open({ ...files, 'second.fkc.md': second });
  await expect(app.tab('second.fkc.md')).toBeVisible();
  await app.show('Registry');
  await app.button('Query').click();
  await page.getByRole('combobox', { name: 'Op' }).selectOption({ index: 1 });
  const op = await picked(page, 'Op').textContent();
  await page.getByLabel('max_ulp').fill('3');
  await app.tab('second.fkc.md').click();
  await app.replace('kernel: twice', 'kernel: twice: typo');
  await expect(page.getByRole('tabpanel', { name: 'Registry' })).toContainText('No contract has a record of this op');
  await expect(picked(page, 'Op')).toHaveText(op);
  await app.replace(': typo', '');
  await page.reload();
  await expect(picked(page, 'Op')).toHaveText(op);
  await expect(page.getByLabel('max_ulp')).toHaveValue('3');
});
