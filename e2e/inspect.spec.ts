import { example, expect, test } from './app.ts';
import { axeViolations } from './frame.ts';
import { doubling } from './projects.ts';

const LIBRARY = `struct Tile<E, N> { v: array<E, N> }
fn twice(value: f32) -> f32 {
  return value + value;
}
fn same<E>(value: E) -> E { return value; }
`;

/** A variant of two steps, with an include, an unrolled loop and a family of three rows. */
function generic(columns = 1) {
  const body = `var sum = 0.0;
  @unroll for (var k = 0; k < PARTS; k++) {
    sum += x[i] / PARTS;
  }
  var levels: array<array<Tile<f32, (1 + #1 % 4)>, ${columns}>, 3>;
  levels[1][0].v[0] = twice(sum);
  out[i] = same<f32>(levels[1][0].v[0]);`;
  const files = doubling({ body });
  files['library.wgsl'] = LIBRARY;
  files['last.wgsl'] = '@compute @workgroup_size(1)\nfn main() { out[0] = 7 * x[0]; }\n';
  files['other.wgsl'] = doubling()['kernel.wgsl'];
  files['contract.fkc.md'] = files['contract.fkc.md'].replace(
    '{ variant: only, entry_point: kernel.wgsl }',
    `variant: only
    include: [library.wgsl]
    tune: { PARTS: [4, 2] }
    steps: [{ entry_point: kernel.wgsl }, { entry_point: last.wgsl, threads: [1] }]
  - { variant: other, entry_point: other.wgsl }`,
  );
  return files;
}

/** The text of the lines of an editor that have a decoration. Monaco draws text and decorations in separate layers. */
function marked(editor, decoration: string) {
  return editor.evaluate((root, decoration) => {
    const tops = [...root.querySelectorAll(`.view-overlays ${decoration}`)].map((mark) => mark.parentNode.style.top);
    const lines = [...root.querySelectorAll('.view-line')].filter(({ style }) => tops.includes(style.top));
    return lines.map(({ textContent }) => textContent.replace(/\s+/g, ' ').trim());
  }, decoration);
}

async function expectAccessible(page) {
  expect(await axeViolations(page)).toEqual([]);
}

test('source and lowered lines light up together, across files and steps', async ({ app, page }) => {
  await page.setViewportSize({ width: 1400, height: 1400 });
  await app.open(generic());
  await app.show('Lowered');
  const panel = page.getByRole('tabpanel', { name: 'Lowered' });
  const [source, listing] = [page.locator('.monaco-editor').first(), panel.locator('.monaco-editor')];
  const copies = async () => (await marked(listing, '.lit-line')).filter((line) => line.startsWith('sum +=')).length;
  await expect(listing).toContainText('@binding');
  await source.getByText('sum += x').hover();
  await expect.poll(copies).toBe(4);
  await source.getByText('sum += x').click();
  await panel.getByRole('combobox', { name: 'PARTS' }).selectOption('2');
  await page.mouse.move(0, 0);
  await expect.poll(copies).toBe(2);

  await listing.getByText('twice(sum)').hover();
  await expect.poll(() => marked(source, '.lit-line')).toEqual(['levels[1][0].v[0] = twice(sum);']);
  await listing.getByText('value + value').click();
  await expect(app.tab('library.wgsl')).toHaveAttribute('aria-selected', 'true');
  await expect(app.editor).toBeFocused();
  await expect(panel).toContainText('library.wgsl:3 gives 1 line');

  await app.tab('last.wgsl').click();
  await expect(listing).toContainText('7 * x[0]');
  await panel.getByRole('combobox', { name: 'Step' }).selectOption({ index: 0 });
  await expect(listing).toContainText('twice(sum)');
  await page.mouse.move(0, 0);
  await panel.getByRole('textbox', { name: 'Lowered WGSL' }).press('ControlOrMeta+f');
  await panel.getByRole('textbox', { name: 'Find' }).fill('out[i] =');
  await expect(panel.locator('.matchesCount')).toHaveText('1 of 1');
  await page.keyboard.press('Escape');
  await page.keyboard.press('Enter');
  await expect(app.editor).toBeFocused();
  await expect.poll(() => marked(source, '.lit-line')).toEqual(['out[i] = same<f32>(levels[1][0].v[0]);']);
});

test('two configurations, or two variants, are compared', async ({ app, page }) => {
  await page.setViewportSize({ width: 2400, height: 1800 });
  await app.open(generic());
  await app.show('Lowered');
  await expect(page.getByRole('tabpanel', { name: 'Lowered' })).toContainText('@binding');
  await app.button('Compare').click();
  const other = page.getByRole('group', { name: 'Compared with' });
  const [before, after] = ['original', 'modified'].map((side) => page.locator(`.editor.${side} .monaco-editor`));
  await expect.poll(() => marked(before, '.line-delete')).toContain('const PARTS = 4;');
  await expect.poll(() => marked(after, '.line-insert')).toContain('const PARTS = 2;');
  await expectAccessible(page);
  await other.getByRole('combobox', { name: 'Variant' }).selectOption('other');
  await expect.poll(() => marked(after, '.line-insert')).toContain('out[i] = 2 * x[i];');
  await app.button('Stop comparing').click();
  await expect(after).toBeHidden();
});

test('requests are a tree that the keyboard walks, showing each site and struct', async ({ app, page }) => {
  await app.open(generic(700));
  await app.show('Specializations');
  const tree = page.getByRole('tree');
  const selected = tree.getByRole('treeitem', { selected: true });
  const struct = page.getByRole('region', { name: 'Emitted code' });
  await expect(tree.getByRole('treeitem').filter({ hasText: /kernel\.wgsl:9:\d+ 2,100 requests/ })).toBeVisible();
  await app.tab('library.wgsl').click();
  await page.getByRole('searchbox', { name: 'Filter requests' }).fill('array-element');
  for (const key of ['Home', 'ArrowRight', 'ArrowRight', 'ArrowDown']) await tree.press(key);
  await expect(selected).toHaveText('Tile<f32, 2> array-element [0][1] Tile<f32, (1 + #1 % 4)>');
  await expect(struct).toContainText(/struct \w+ \{\s+v: array<f32, 2>/);
  await expect(app.tab('kernel.wgsl')).toHaveAttribute('aria-selected', 'true');
  await expect
    .poll(() => marked(page.locator('.monaco-editor'), '.revealed'))
    .toEqual([expect.stringContaining('levels:')]);
  await expect(tree).toBeFocused();
  await tree.press('End');
  await expect(selected).toContainText('[2][699]');
  expect(await tree.getByRole('treeitem').count()).toBeLessThan(60);
  await expectAccessible(page);
  await tree.press('Enter');
  await expect(app.editor).toBeFocused();

  await page.getByRole('searchbox', { name: 'Filter requests' }).fill('function');
  await tree.getByRole('treeitem', { name: 'same<f32> function' }).click();
  await expect(struct.locator('pre')).toHaveText(/^fn same\w+\(value: f32\) -> f32 \{\s+return value;\s+\}$/);

  await app.tab('other.wgsl').click();
  await expect(page.getByRole('tabpanel', { name: 'Specializations' })).toContainText('other uses no generic struct');
});

test('the layout follows the contract, and its own fields', async ({ app, page }) => {
  await app.open(doubling({ shape: [2, 3] }));
  await app.show('Layout');
  const cell = (at: string) => page.locator(`[data-at="${at}"]`);
  const [memory, address] = [page.getByRole('list', { name: 'Memory' }), page.getByRole('status', { name: 'Address' })];
  const field = (name: string) => page.getByRole('textbox', { name, exact: true });
  await expect(cell('1,2')).toHaveText('5');
  await expect(cell('0,-1')).toHaveText('=0');
  await app.tab('contract.fkc.md').click();
  await app.replace('dtypes: [F32],', 'dtypes: [F32], clamp: mirror,');
  await app.replace('iota: 0', 'iota: 0, strides: [1, 4], offset: 2');
  await expect(cell('1,2')).toHaveText('11');
  await cell('0,0').hover();
  await page.getByRole('application').press('ArrowLeft');
  await expect(address).toHaveText('x[0, -1] reads x[0, 1], at 2 + 0×1 + 1×4 = 6');
  await expect(memory).toContainText('3 [1, 0]4 gap');
  await expectAccessible(page);
  await app.replace('mirror,', 'mirror, [');
  await expect(page.getByRole('tabpanel', { name: 'Layout' })).toContainText('before the contract broke');
  await expect(cell('1,2')).toHaveText('11');
  await app.replace('mirror, [', 'mirror,');

  await field('Strides').fill('0, -1');
  await expect(memory).toContainText('2 [0, 0] +1');
  await field('Shape').fill('2, 3, 4, 1000, 1000');
  await expect(page.getByRole('tabpanel', { name: 'Layout' }).getByRole('alert')).toContainText('5 whole strides');
  await field('Strides').fill('');
  await page.getByRole('slider', { name: 'Axis 0' }).press('ArrowRight');
  await page.getByRole('combobox', { name: 'Clamp' }).selectOption('repeat');
  await expect(cell('1,0,0,-1,1000')).toHaveText('12999002');
  expect(await page.locator('[data-at]').count()).toBe(100);
  await page.getByRole('combobox', { name: 'Down' }).selectOption('axis 1');
  await expect(cell('1,2,0,0,0')).toHaveText('20000002');
  await field('Shape').fill('');
  await expect(page.locator('[data-at]')).toHaveText(['2']);
  await app.button('Back to the contract').click();
  await expect(cell('1,2')).toHaveText('11');
});

test('the blur example opens on a picture for each clamp mode', async ({ app, page }) => {
  await app.open(doubling({ shape: [2, 5] }));
  const view = page.getByRole('combobox', { name: 'View' });
  const pixel = (picture, x: number, y: number) =>
    picture.evaluate((canvas, [x, y]) => [...canvas.getContext('2d').getImageData(x, y, 1, 1).data], [x, y]);
  await expect(app.cell).toContainText('is right');
  await view.selectOption('Picture');
  await expect.poll(() => pixel(page.getByRole('img', { name: 'Picture of x' }), 3, 0)).toEqual([85, 85, 85, 255]);

  await app.pick('Image blur', 'Examples');
  for (const variant of ['accessors', 'layouts']) await app.expectVerdict(variant, 'pass');
  const pictures = page.getByRole('group', { name: 'got' }).getByRole('img');
  await expect(pictures).toHaveCount(4);
  const edges = await Promise.all((await pictures.all()).map((picture) => pixel(picture, 0, 10)));
  for (const [k, edge] of edges.entries()) {
    for (const other of edges.slice(0, k))
      expect(Math.max(...edge.map((channel, c) => Math.abs(channel - other[c])))).toBeGreaterThan(40);
  }
  await expect(page.getByRole('group', { name: 'input' }).getByRole('img')).toHaveCount(1);
  await expectAccessible(page);

  await app.replace('edged_load', 'tiled_load');
  await app.expectVerdict('accessors', 'fail');
  await expect(page.getByRole('group', { name: 'expected' }).getByRole('img')).toHaveCount(4);
  await app.button('Show cells').click();
  await expect(page.getByRole('application')).toBeFocused();
  await expect(page.getByRole('img', { name: 'Wrong pixels' })).toBeVisible();
  await expect(app.cell).toContainText(/out\[1, .* is wrong/);
});

test('a photo dropped on the blur example is blurred four ways', async ({ app, page }) => {
  await app.open(example('blur'));
  await app.expectVerdict('accessors', 'pass');
  // Its right half is transparent, and so white.
  await page.evaluate(async () => {
    const context = new OffscreenCanvas(48, 24).getContext('2d');
    context.fillStyle = '#4080c0';
    context.fillRect(0, 0, 24, 24);
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([await context.canvas.convertToBlob()], 'photo.png'));
    dispatchEvent(new DragEvent('drop', { dataTransfer }));
  });
  await app.button('Use as input').click();
  const pictures = page.getByRole('img', { name: /^Picture of out/ });
  const middles = (all) =>
    all.map((canvas) => [10, 36].flatMap((x) => [...canvas.getContext('2d').getImageData(x, 12, 1, 1).data]));
  await expect
    .poll(() => pictures.evaluateAll(middles))
    .toEqual(Array(4).fill([64, 128, 192, 255, 255, 255, 255, 255]));
});

test('every panel has its tab in one row, and in reach on a narrow screen', async ({ app, page }) => {
  await app.open(doubling());
  const tabs = page.getByRole('tablist', { name: 'Panels', exact: true }).getByRole('tab');
  await expect(tabs.last()).toBeVisible();
  expect((await tabs.last().boundingBox()).y).toBe((await tabs.first().boundingBox()).y);
  for (const width of [900, 360]) {
    await page.setViewportSize({ width, height: 740 });
    for (const tab of await tabs.all()) await expect(tab).toBeInViewport({ ratio: 0.95 });
  }
});
