import { readFileSync } from 'node:fs';
import { startOf } from '../src/base/diagnostic.ts';
import { readNpy } from '../src/tensor/npy.ts';
import { example, expect, test } from './app.ts';
import { expectAccessible } from './frame.ts';
import { doubling } from './projects.ts';

async function hover(page, kind: string, across: number, down: number) {
  const map = page.getByRole('img', { name: `${kind} heatmap` });
  const { width, height } = await map.boundingBox();
  await map.hover({ position: { x: across * width, y: down * height } });
}

const numbers = (page) => page.getByRole('table', { name: /^Numbers of/ }).locator('tbody td');

test('a small tensor shows its numbers, with the expected one under each that is wrong', async ({ app, page }) => {
  await app.open(doubling({ shape: [2, 3], body: 'out[i] = 2 * x[i] + f32(i % 4 == 1);' }));
  await expect(numbers(page)).toHaveText(['0', '✗ 3 2', '4', '6', '8', '✗ 11 10']);
  await expect(app.cell).toContainText('out[0, 1] is wrong');
  await app.button('Next wrong cell').click();
  await expect(app.cell).toContainText('out[1, 2] is wrong');
  await page.getByRole('application').press('ArrowUp');
  await expect(numbers(page).and(page.locator('[aria-current]'))).toHaveText('4');
  await numbers(page).nth(3).hover();
  await expect(app.cell).toContainText('got 6 expected 6');
});

test('cells are read by hovering and by keyboard, in any slice', async ({ app, page }) => {
  await app.open(doubling({ shape: [3, 4, 5], body: 'out[i] = 2 * x[i] + f32(i == 33);' }));
  await expect(app.cell).toContainText(/got 67 expected 66 error 1 out\[1, 2, 3\] is wrong/);
  await app.view('Errors');
  await hover(page, 'expected', 0.9, 0.1);
  await expect(app.cell).toContainText(/got 48 expected 48 error 0 \(0 ULP\) out\[1, 0, 4\] is right/);

  await page.getByRole('slider', { name: 'Axis 0' }).press('End');
  await page.mouse.move(0, 0);
  await expect(app.cell).toContainText('out[2, 2, 3]');
  await app.button('Show cells').click();
  await expect(page.getByRole('application')).toBeFocused();
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('ArrowLeft');
  await expect(app.cell).toContainText('out[1, 1, 2]');
});

test('one wrong cell of a million shows, and can be hovered', async ({ app, page }) => {
  await app.open(doubling({ shape: [1000, 1000], body: 'out[i] = select(2 * x[i], 0, i == 700300);' }));
  await app.button('Run').click();
  await app.expectVerdict('only', 'fail');
  await expect(app.cell).toContainText('out[700, 300] is wrong');
  const brightPixels = (canvas) =>
    canvas
      .getContext('2d')
      .getImageData(0, 0, canvas.width, canvas.height)
      .data.filter((value, index) => index % 4 === 0 && value > 200).length;
  await expect.poll(() => page.getByRole('img', { name: 'error heatmap' }).evaluate(brightPixels)).toBe(49);
  await hover(page, 'error', 0.1, 0.1);
  await expect(app.cell).toContainText('is right');
  await hover(page, 'error', 0.3, 0.7);
  await expect(app.cell).toContainText('out[700, 300] is wrong');
});

test('unwritten, NaN and infinite cells are told apart', async ({ app, page }) => {
  const body = 'if (i > 0) { out[i] = bitcast<f32>(array(0u, 0x7fc00000u, 0x7f800000u, 0xff800000u)[i]); }';
  await app.open(doubling({ shape: [4], body }));
  await expect(numbers(page)).toHaveText(['– 0', '✗ NaN 2', '✗ Infinity 4', '✗ -Infinity 6']);
  await app.view('Errors');
  await expect(page.getByRole('list', { name: 'Legend' })).toContainText('unwrittenNaN+∞−∞');
  for (const [index, text] of ['never written', 'got NaN', 'got Infinity', 'got -Infinity'].entries()) {
    await hover(page, 'got', (index + 0.5) / 4, 0.5);
    await expect(app.cell).toContainText(text);
  }
});

test('a scalar, an empty tensor and a second output are shown', async ({ app, page }) => {
  await app.open(doubling({ shape: [] }));
  await expect(app.cell).toContainText('out is right');
  await app.open(doubling({ shape: [0, 3] }));
  await expect(page.getByRole('region', { name: 'Outputs' })).toContainText('no elements');

  const reference = 'export default ({ x, out, rest }) => x.forEach((v, i) => ([out[i], rest[i]] = [2 * v, 0]));';
  const files = doubling({ body: 'out[i] = 2 * x[i]; rest[i] = f32(i == 7);', reference });
  const output = '    - { name: out, shape_rule: same_as(x) }\n';
  files['contract.fkc.md'] = files['contract.fkc.md'].replace(output, output + output.replace('out', 'rest'));
  await app.open(files);
  await expect(app.cell).toContainText('rest[7] is wrong');
  await page.getByRole('combobox', { name: 'Output' }).selectOption('out');
  await expect(app.cell).toContainText('out[0] is right');
});

test('a scratch buffer is drawn and saved as the variant left it, through edits', async ({ app, page }) => {
  const files = doubling({ shape: [4], body: 'b[i] = a[i] + x[i] + 1; out[i] = a[i];' });
  files['contract.fkc.md'] = files['contract.fkc.md'].replace(
    'entry_point: kernel.wgsl',
    'scratch: [{ name: a, shape: [d0] }, { name: b, shape: [d0] }], steps: [{ entry_point: kernel.wgsl, repeat: 3, swap: [a, b] }]',
  );
  async function saved() {
    const [download] = await Promise.all([page.waitForEvent('download'), app.button('Download got as .npy').click()]);
    const { shape, values } = readNpy(readFileSync(await download.path()), startOf(''));
    return [download.suggestedFilename(), shape, [...values]];
  }
  const output = page.getByRole('combobox', { name: 'Output' });
  await app.open(files);
  await app.expectVerdict('only', 'fail');
  await output.selectOption('b (scratch)');
  await expect(app.cell).toContainText('got 2 b[0]');
  expect(await saved()).toEqual(['b-only.npy', [4], [2, 4, 6, 8]]);
  await output.selectOption('a (scratch)');
  await expect(app.cell).toContainText('got 3 a[0]');
  await expectAccessible(page, '.outputs');

  await app.replace('+ 1;', '+ 10;');
  await expect(app.cell).toContainText('got 30 a[0]');
  expect(await saved()).toEqual(['a-only.npy', [4], [30, 33, 36, 39]]);
  await app.button('Show cells').click();
  await expect(app.cell).toContainText(/out\[\d\] is wrong/);
});

test('the variant that is the reference is not told to get one', async ({ app }) => {
  const files = doubling();
  files['contract.fkc.md'] = files['contract.fkc.md'].replace('reference: reference.js', 'reference: only');
  await app.open(files);
  await expect(app.result('only')).toContainText('It is the reference');
});

test('structs are a table, with a column for each member', async ({ app, page }) => {
  const files = example('particles');
  await app.open({
    ...files,
    'whole.wgsl': files['whole.wgsl'].replace('vec3f(0), 0, LAUNCH', 'vec3f(0, 1, 0), 0, LAUNCH'),
  });
  await app.expectVerdict('members', 'pass');
  const table = page.getByRole('table', { name: 'Structs' });
  await expect(table.getByRole('columnheader')).toHaveText(['#', 'pos F32 [3]', 'age U32', 'vel F32 [3]']);
  await expect(page.locator('.choices')).not.toContainText('U32');
  await expect(table.getByRole('button', { pressed: true })).toHaveText('✗ 0, 1, 0');
  await expect(app.cell).toContainText(/got 1 expected 0 error 1 next.pos\[\d+, 1\] is wrong/);
  await table.getByRole('button', { pressed: true }).click();
  await expect(app.cell).toContainText(/next.pos\[\d+, 2\] is right/);
  await expectAccessible(page);
  await page.getByRole('combobox', { name: 'Member' }).selectOption('age');
  await expect(page.getByRole('img', { name: 'got heatmap' })).toBeVisible();
});

test('a texture is a picture with its wrong pixels marked, and takes a dropped photo as the file that it is', async ({
  app,
  page,
}) => {
  const files = example('sharpen');
  await app.open({
    ...files,
    'contract.fkc.md': files['contract.fkc.md'].replace('address: clamp', 'address: repeat'),
  });
  await app.expectVerdict('samples', 'fail');
  const marks = page.getByRole('img', { name: 'Wrong pixels' });
  await marks.hover({ position: { x: 1, y: 1 } });
  await expect(app.cell).toContainText(/out\[0, 0, \d\] is wrong/);
  await marks.hover();
  await expect(app.cell).toContainText(/out\[2\d, 3\d, 0\] is right/);
  await page.getByRole('application').press('End');
  await expect(app.cell).toContainText(/out\[2\d, 63, 0\]/);
  await expectAccessible(page);

  await page.evaluate(async () => {
    const context = new OffscreenCanvas(1100, 6).getContext('2d')!;
    context.fillStyle = '#48c';
    context.fillRect(0, 0, 1100, 6);
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([await context.canvas.convertToBlob({ type: 'image/jpeg' })], 'sky.JPEG'));
    dispatchEvent(new DragEvent('drop', { dataTransfer }));
  });
  const scale = page.getByRole('checkbox', { name: /Scale it down/ });
  await expect(page.getByRole('radio', { name: /(6×1024|1×256)×4/ })).toBeChecked();
  await scale.click();
  await expect(page.getByRole('radio', { name: /6×1100×4/ })).toBeChecked();
  await app.button('Use as input').click();
  await expect(page.getByRole('region', { name: 'Outputs' })).toContainText('rgba8unorm [6×1100×4]');
  await app.show('Inputs');
  await expect(page.getByRole('region', { name: 'Input data' })).toContainText('sky.jpg');
});
