import { readFileSync } from 'node:fs';
import { zipSync } from 'fflate';
import { startOf } from '../src/base/diagnostic.ts';
import { readNpy, writeNpy } from '../src/tensor/npy.ts';
import { expect, test } from './app.ts';
import { expectAccessible } from './frame.ts';
import { doubling } from './projects.ts';

const BRIGHTEN = `struct Params { width: u32, height: u32, gain: f32 }
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> src: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> dst: array<vec4f>;
@compute @workgroup_size(8, 8)
fn brighten(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= params.width || id.y >= params.height) { return; }
  let i = id.y * params.width + id.x;
  dst[i] = vec4f(params.gain * src[i].rgb, 1);
}`;

async function drop(page, name, bytes) {
  await page.evaluate(
    ([name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      dispatchEvent(new DragEvent('drop', { dataTransfer }));
    },
    [name, [...bytes]],
  );
}

async function pick(app, button, name, bytes) {
  const chooser = app.page.waitForEvent('filechooser');
  await app.button(button).click();
  await (await chooser).setFiles({ name, buffer: Buffer.from(bytes), mimeType: 'application/octet-stream' });
}

async function download(app, button) {
  const saved = app.page.waitForEvent('download');
  await app.button(button).click();
  const { shape, values } = readNpy(readFileSync(await (await saved).path()), startOf(''));
  return { shape, values: [...values] };
}

test('a pasted shader runs, takes an image, and gives its output back', async ({ app, page }) => {
  await app.open(doubling());
  await app.expectVerdict('only', 'pass');
  await app.button('Paste a shader').press('Enter');
  const wgsl = page.getByRole('textbox', { name: 'WGSL' });
  await expect(wgsl).toBeFocused();
  await wgsl.fill(BRIGHTEN.replace('var<storage> src: array<vec4f>', 'var src: texture_multisampled_2d<f32>'));
  await app.button('Draft and run').press('Enter');
  await expect(page.getByRole('dialog')).toContainText('Line 3: src is a texture_multisampled_2d');
  await expectAccessible(page, '[role="dialog"]');
  await page.keyboard.press('Escape');
  await expect(app.button('Paste a shader')).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(wgsl).toHaveValue(/texture_multisampled_2d/);
  await wgsl.fill(BRIGHTEN);
  await app.button('Draft and run').click();
  await app.expectVerdict('brighten', 'unverified');
  await expect(app.text).toContainText('shape: [height, width, 4]');

  const png = await page.evaluate(async () => {
    const context = new OffscreenCanvas(3, 2).getContext('2d');
    context.fillRect(0, 0, 3, 2);
    context.fillStyle = '#f00';
    context.fillRect(1, 0, 1, 1);
    return [...new Uint8Array(await (await context.canvas.convertToBlob()).arrayBuffer())];
  });
  await drop(page, 'red dot.png', png);
  await expect(page.getByRole('radio', { name: 'src 2×3×4, RGBA from 0 to 1' })).toBeChecked();
  await expectAccessible(page, '[role="dialog"]');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toBeHidden();
  await app.show('Inputs');
  await expect(page.getByRole('region', { name: 'Input data' })).toContainText('red_dot.png');
  await expectAccessible(page, '.results');
  await app.show('Output');
  await expect(page.getByRole('spinbutton', { name: 'width' })).toBeDisabled();
  const outputs = page.getByRole('region', { name: 'Outputs' });
  await expect(outputs).toContainText('[2×3×4]');
  await page.getByRole('spinbutton', { name: 'gain' }).fill('0.25');
  await page.keyboard.press('Enter');
  const dot = (canvas) => [...canvas.getContext('2d').getImageData(1, 0, 1, 1).data];
  await expect
    .poll(() => outputs.getByRole('group', { name: 'got' }).getByRole('img').evaluate(dot))
    .toEqual([64, 0, 0, 255]);
  await expectAccessible(page, '.results');
  const { shape, values } = await download(app, 'Download got as .npy');
  expect([shape, values.slice(0, 8)]).toEqual([
    [2, 3, 4],
    [0, 0, 0, 1, 0.25, 0, 0, 1],
  ]);

  await page.goBack();
  await expect(app.tab('reference.js')).toBeVisible();
});

test('a paste asks for its includes by name, and gets a reference to fill in', async ({ app, page }) => {
  await app.open(doubling());
  await app.button('Paste a shader').click();
  const wgsl = `#include "lib/gain.tmpl"\n#import twice\n${BRIGHTEN.replace('params.gain', 'twice(GAIN)')}`;
  await page.getByRole('textbox', { name: 'WGSL' }).fill(wgsl);
  await app.button('Draft and run').click();
  await expect(page.getByRole('dialog')).toContainText('The shader includes lib/gain.tmpl, twice.wgsl.');
  await expect(page.getByRole('textbox', { name: 'Text of lib/gain.tmpl' })).toBeFocused();
  await page.keyboard.insertText('#define GAIN 0.25');
  await expectAccessible(page, '[role="dialog"]');
  await drop(page, 'twice.wgsl', Buffer.from('fn twice(v: f32) -> f32 { return 2 * v; }'));
  await expect(page.getByRole('textbox', { name: 'Text of twice.wgsl' })).toHaveValue(/fn twice/);
  await app.button('Draft and run').click();
  await app.expectVerdict('brighten', 'unverified');

  await expect(app.button('Add a reference')).toBeVisible();
  await app.start('Tuning');
  await expect(page.getByText('There is only one candidate.')).toBeVisible();
  await app.button('Add a reference').click();
  await app.show('Results');
  await expect(app.result('brighten')).toContainText('This reference is a stub.');
  await expect(app.text).toContainText('export default function ({ src, dst, width, height, gain })');
});

test('a slider keeps to `where`, and the line follows it while it is dragged', async ({ app, page }) => {
  const files = doubling({ body: 'out[i] = select(2 * x[i], 0, i == 70);', keys: 'where: ["d0 % 4 == 0"]' });
  files['contract.fkc.md'] = files['contract.fkc.md'].replace('name: one, ', '').replace('d0: 100', 'd0: [8, 100]');
  await app.open(files);
  await app.tab('contract.fkc.md').click();
  const chosen = page.getByRole('combobox', { name: 'Case' });
  await chosen.selectOption({ label: 'd0=100' });
  const [slider, field] = ['slider', 'spinbutton'].map((role) => page.getByRole(role, { name: 'd0' }));
  const outputs = page.getByRole('region', { name: 'Outputs' });
  await expect(field).toHaveValue('100');
  await app.view('Line');
  await expect(app.cell).toContainText('out[70] is wrong');
  await expect(outputs.locator('[role=img] .wrong')).toHaveAttribute('d', 'M70.5 1h0');

  await slider.press('ArrowRight');
  await expect(field).toHaveValue('104');
  await expect(app.text).toContainText('d0: [8, 104]');
  await expect(outputs).toContainText('[104]');
  await expect(chosen.locator(':checked')).toHaveText('d0=104');
  await expectAccessible(page, '.results');

  // The pointer never rests, as a pause alone would start a run.
  const { x, y, width, height } = await slider.boundingBox();
  await page.mouse.move(x + 0.4 * width, y + height / 2);
  await page.mouse.down();
  const seen = new Set();
  for (let step = 0; seen.size < 4; step++) {
    await page.mouse.move(x + (0.5 + ((step * 0.07) % 0.45)) * width, y + height / 2);
    seen.add(/\[(\d+)\]/.exec(await outputs.textContent())[1]);
  }
  await page.mouse.up();
  expect([...seen].filter((size) => size % 4 !== 0)).toEqual([]);

  // Until the last value is drawn the field may change, which would undo the selection that `fill` types over.
  await expect.poll(async () => (await outputs.textContent()).includes(`[${await field.inputValue()}]`)).toBe(true);
  await field.fill('13');
  await field.press('Enter');
  await expect(outputs).toContainText('[12]');
  await expect(page.getByRole('region', { name: 'Dims and params' })).toContainText('It is 12');
  await expect(app.text).toContainText('d0: [8, 12]');
});

test('an array becomes an input and one Undo takes it back; a lone shader and a zip open as projects', async ({
  app,
  page,
}) => {
  await app.open(doubling({ shape: [2, 2] }));
  await app.expectVerdict('only', 'pass');
  await app.tab('contract.fkc.md').click();
  await pick(app, 'Add files from disk', 'mine.npy', writeNpy('I32', [1, 3], [5, -6, 7]));
  await app.button('Use as input').click();
  await expect(app.text).toContainText('d0: 1, d1: 3');
  await expect(app.cell).toContainText('got 10');
  expect(await download(app, 'Download expected as .npy')).toEqual({ shape: [1, 3], values: [10, -12, 14] });
  await app.append('Typed since.');
  await app.button('Undo').click();
  await expect(app.text).toContainText('Typed since.');
  await expect(app.tab('mine.npy')).toHaveCount(0);
  await expect(app.text).toContainText('d0: 2, d1: 2');
  await app.show('Inputs');
  expect(await download(app, 'Download x as .npy')).toEqual({ shape: [2, 2], values: [0, 1, 2, 3] });
  await pick(app, 'File or image for x', 'cube.npy', writeNpy('F32', [1, 1, 1], [1]));
  await expect(app.alert).toContainText('1×1×1 does not fit the shape of x, [d0, d1]');

  await drop(page, 'lone.wgsl', Buffer.from(BRIGHTEN));
  await app.button('Draft one in a new project').click();
  await app.expectVerdict('brighten', 'unverified');

  const entries = Object.entries(doubling()).map(([name, text]) => [name, Buffer.from(text)]);
  await drop(page, 'work.zip', zipSync(Object.fromEntries(entries)));
  await app.expectVerdict('only', 'pass');
});

test('`generate` and `verify` run in the sandbox, and a dropped .npz file becomes a case', async ({ app, page }) => {
  const files = doubling({ shape: [1] });
  await app.open({
    ...files,
    'contract.fkc.md': files['contract.fkc.md']
      .replace('shape: [d0]', 'shape: [d0], generate: own.js::make')
      .replace('inputs: { x: { iota: 0 } }', 'seed: 1')
      .replace('reference: reference.js', 'verify: own.js::judge'),
    'own.js': `export const make = ({ x, random }) => x.fill(typeof fetch === 'undefined' ? random() : 9);
export function judge({ out }) { if (out.length > 1 || typeof fetch !== 'undefined') throw new Error('it is ' + out); }`,
  });
  await app.expectVerdict('only', 'pass');
  await app.show('Inputs');
  // The same number as in Node.
  await expect(page.getByRole('region', { name: 'Input data' })).toContainText('0.465224');

  await drop(page, 'mine.npz', zipSync({ 'layer.x.npy': writeNpy('I32', [3], [5, -6, 7]) }));
  await expect(page.getByRole('dialog').getByLabel('x', { exact: true })).toContainText('layer.x [3]');
  await expectAccessible(page, '[role="dialog"]');
  await app.button('Add a case').click();
  await expect(page.getByRole('region', { name: 'Problems' })).toContainText('verify throws: it is 10,-12,14.');
});
