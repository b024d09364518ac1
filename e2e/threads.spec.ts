import { expect, test } from './app.ts';
import { expectAccessible } from './frame.ts';
import { doubling } from './projects.ts';

const TILED = {
  'contract.fkc.md': `\`\`\`fkc
kernel: product
accept:
  inputs:
    - { name: a, dtypes: [F32], shape: [d, d] }
    - { name: b, dtypes: [F32], shape: [d, d] }
return:
  outputs:
    - { name: c, shape: [d, d] }
cases:
  - { name: one, dims: { d: 16 } }
variants:
  - { variant: tiled, entry_point: tiled.wgsl, threads: [d, d] }
\`\`\`
`,
  'tiled.wgsl': `var<workgroup> ta: array<array<f32, 8>, 8>;
var<workgroup> tb: array<array<f32, 8>, 8>;
@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) l: vec3u) {
  var sum = 0.0;
  for (var k = 0u; k < d; k += 8) {
    ta[l.y][l.x] = a[id.y * d + k + l.x];
    tb[l.y][l.x] = b[(k + l.y) * d + id.x];
    workgroupBarrier();
    for (var t = 0u; t < 8; t++) { sum += ta[l.y][t] * tb[t][l.x]; }
    workgroupBarrier();
  }
  c[id.y * d + id.x] = sum;
}
`,
};

function partsOf(page) {
  const grid = (name) => page.locator(`[data-board="${name}"]`).getByRole('application');
  return {
    grid,
    panel: page.getByRole('tabpanel', { name: 'Debug' }),
    readout: page.getByRole('status', { name: 'In question' }),
    row: (table, text) => page.getByRole('table', { name: table }).getByRole('row').filter({ hasText: text }),
    /** The cells that a mark is drawn on, each as `column row`. */
    drawn: async (name, mark) => {
      const path = await grid(name).locator(`[data-mark="${mark}"]`).getAttribute('d');
      return [...path.matchAll(/M(\d+ \d+)/g)].map(([, at]) => at);
    },
  };
}

test('a tiled product is followed by pointer and keyboard, phase by phase, and through edits', async ({
  app,
  page,
}) => {
  const { grid, panel, readout, row, drawn } = partsOf(page);
  await app.open(TILED);
  await expect(app.text).toContainText('workgroup');
  await app.tab('Debug').click();
  await expect(readout).toContainText('c[0, 0] is written in phase 5 at tiled.wgsl:13');

  const { width } = await grid('c').boundingBox();
  await grid('c').hover({ position: { x: (10.5 * width) / 16, y: (3.5 * width) / 16 } });
  await expect(readout).toContainText('Written by: thread (10, 3) (local (2, 3) of workgroup (1, 0))');
  await expect(readout).toContainText('Read directly: a[3, 2], a[3, 10]; b[3, 10], b[11, 10]; ta[3, 0–7]; tb[0–7, 2]');
  await expect(readout).toContainText('Through workgroup memory: a[3, 0–15]; b[0–15, 10]');
  expect(await drawn('b', 'through')).toEqual([...Array(16).keys()].map((k) => `10 ${k}`));
  await expectAccessible(page, '[role="tabpanel"]');

  await readout.hover();
  await expect(readout).toContainText('c[0, 0]');
  await grid('c').press('ArrowDown');
  await expect(readout).toContainText('c[1, 0]');
  await app.button('Next phase').press('Enter');
  await expect(panel).toContainText('Phase 1 of 5, up to tiled.wgsl:9');
  await expect(readout).toContainText('Through workgroup memory: a[1, 0–7]; b[0–7, 0]');

  await page.getByLabel('Footprint of').selectOption('a workgroup');
  await grid('Threads').press('End');
  await expect(readout).toContainText('Workgroup (1, 1), 64 threads');
  await expect(readout).toContainText('Writes: ta[0–7, 0–7]; tb[0–7, 0–7]');
  await expect(readout).toContainText('Reads: a[8–15, 0–7]; b[0–7, 8–15]');
  await app.button('Previous phase').press('Enter');
  await expect(row('Reads and writes', 'ta').getByRole('cell')).toHaveText(['1,024', '128', '16', '2', '4,096', '512']);

  await expect(row('Modelled cost', 'a[id.y * d + k + l.x]')).toContainText('coalesced');
  await expect(row('Modelled cost', 'writes ta')).toContainText('no conflict');
  await app.replace('ta[l.y][l.x] =', 'ta[l.x][l.y] = +');
  await expect(panel.locator('.problem-list')).toContainText('tiled.wgsl:7');
  await expect(panel).toContainText('Out of date');
  await expect(panel.locator('.thread-explorer')).toHaveAttribute('data-stale');
  await app.replace('= +', '=');
  await expect(row('Modelled cost', 'writes ta')).toContainText('2-way conflict');
  await expect(panel.locator('.thread-explorer')).not.toHaveAttribute('data-stale');
  await expect(readout).toContainText('Workgroup (1, 1)');
  await row('Modelled cost', 'writes c').getByRole('button').click();
  await expect(app.editor).toBeFocused();
  await expect(row('Modelled cost', 'writes c')).toHaveAttribute('aria-current', 'true');
});

test('a large link waits for a click, and then shows one workgroup of the chosen dispatch', async ({ app, page }) => {
  const { panel, readout } = partsOf(page);
  const files = doubling({ shape: [70_000], body: 'out[i] = 2 * x[i] + 0 * x[iteration];' });
  files['contract.fkc.md'] = files['contract.fkc.md'].replace(
    'entry_point: kernel.wgsl',
    'steps: [{ entry_point: kernel.wgsl, repeat: 2 }]',
  );
  await app.open(files);
  await app.tab('Debug').click();
  await expect(panel).toContainText('This project waits for you. It launches 70,016 threads.');
  await expect(readout).toHaveCount(0);

  await app.button('Record').click();
  await expect(panel).toContainText('This dispatch has 70,016 threads, and the limit is 65,536.');
  await page.getByLabel('Dispatch').selectOption({ index: 1 });
  await expect(readout).toContainText('Read directly: x[0–1]');
  await page.getByLabel('Workgroup x').fill('1000');
  await expect(readout).toContainText('Written by: thread 64000 (local 0 of workgroup 1000)');
  await expect(readout).toContainText('Read directly: x[1], x[64000]');
});

test('a caption that is wider than its grid is whole', async ({ app, page }) => {
  const files = doubling({ shape: [4] });
  files['kernel.wgsl'] = files['kernel.wgsl'].replace('(64)', '(4, 4, 4)');
  await app.open(files);
  await app.tab('Debug').click();
  const caption = page.locator('[data-board="Threads"] figcaption');
  await expect(caption).toHaveText('Threads 1 workgroup of 4×4×4');
  expect(await caption.evaluate((one) => one.scrollWidth - one.clientWidth)).toBe(0);
});
