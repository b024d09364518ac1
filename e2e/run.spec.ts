import { example, expect, test } from './app.ts';
import { doubling } from './projects.ts';

const NEVER_RETURNS = 'export default () => { for (;;); };';

test('an example opens on a finished run, from a sub-path, that asks no other host', async ({ app, page, baseURL }) => {
  const asked: string[] = [];
  page.context().on('request', (request) => asked.push(request.url()));
  await app.open(example('matmul'));
  await app.expectPhase('done');
  for (const variant of ['naive', 'tiled', 'register', 'vectorized']) {
    await app.expectVerdict(variant, 'pass');
    await app.choose(variant);
    await expect(app.result(variant)).toContainText(/\d (ms|µs|ns).*GFLOP\/s.*GB\/s/);
  }
  await expect(app.result('naive')).toContainText('baseline');
  await expect(app.result('register')).toContainText(/×|tie|faster|slower|cannot tell/);
  await expect(page.getByRole('img', { name: 'got heatmap' })).toBeInViewport({ ratio: 1 });
  await app.view('Errors');
  await expect(page.getByRole('img', { name: /heatmap/ })).toHaveCount(3);
  await expect(app.text).toContainText('@compute');
  expect(new URL(baseURL).pathname).toBe('/deep/assay/');
  expect(asked.filter((url) => !url.startsWith(baseURL) && !url.startsWith('blob:'))).toEqual([]);
});

test('breaking a kernel turns it to fail, and fixing it to pass', async ({ app, page }) => {
  await app.open(example('vector-add'));
  await app.expectVerdict('simple', 'pass');
  await app.replace('a[id.x] + b[id.x]', 'a[id.x] - b[id.x]');
  await app.expectVerdict('simple', 'fail');
  await expect(app.result('simple')).toContainText('mismatch');
  await expect(app.result('simple')).not.toContainText('GB/s');
  await expect(page.getByRole('region', { name: 'Problems' })).toContainText('mismatch');
  await app.replace('a[id.x] - b[id.x]', 'a[id.x] + b[id.x]');
  await app.expectVerdict('simple', 'pass');
  await expect(app.button('Problems (0)')).toBeVisible();
});

test('a result is out of date from the keystroke on, and Ctrl+Enter runs at once', async ({ app, page }) => {
  await page.clock.install();
  await app.open(doubling());
  await app.expectPhase('done');
  await app.editor.focus();
  // With the page's clock stopped, the debounce never ends.
  await page.clock.pauseAt(Date.now() + 600_000);
  await app.append('// a');
  await expect(page.locator('[data-variant="only"][data-stale]')).toContainText('out of date');
  await page.keyboard.press('ControlOrMeta+Enter');
  await app.expectVerdict('only', 'pass');

  await page.keyboard.type('b');
  await expect(app.result('only')).toHaveCount(0);
  await app.tab('Results').press('ControlOrMeta+Enter');
  await app.expectVerdict('only', 'pass');
  await page.clock.resume();
  await expect(app.text).toContainText('// ab');
});

test('a compiler message is marked on its line, and its link leads there', async ({ app, page }) => {
  await app.open(doubling({ body: 'out[i] = 2 * x[i] + true;' }));
  await app.expectVerdict('only', 'error');
  await expect(page.locator('.squiggly-error')).toHaveCount(1);
  await app.tab('reference.js').click();
  await app.result('only').getByRole('button', { name: 'kernel.wgsl:5' }).click();
  await expect(app.editor).toBeFocused();
  await expect(page.locator('.active-line-number')).toHaveText('5');
});

test('each syntax error is marked and listed at once', async ({ app, page }) => {
  await app.open(doubling({ body: 'let a = 1 +;\n  let b = a ? 1 : 2;\n  out[i] = (2 * x[i];' }));
  await app.expectVerdict('only', 'error');
  await expect(page.locator('.squiggly-error')).toHaveCount(3);
  for (const line of [5, 6, 7])
    await expect(app.result('only').getByRole('button', { name: `kernel.wgsl:${line}` })).toBeVisible();
});

test('a broken contract says where, and leaves no verdict standing', async ({ app, page }) => {
  await app.open(doubling());
  await app.expectVerdict('only', 'pass');
  await app.tab('contract.fkc.md').click();
  await app.replace('kernel: double', 'kernel: double: twice');
  await expect(page.getByRole('tabpanel', { name: 'Results' })).toContainText('contract.fkc.md:4');
  await expect(page.locator('[data-verdict]')).toHaveCount(0);
});

test('an endless loop gives loop-limit, and the next run works', async ({ app }) => {
  await app.open(doubling());
  await app.expectVerdict('only', 'pass');
  await app.replace('out[i] =', 'while (x[i] >= 0) { out[i] += 1; } out[i] =');
  await app.expectVerdict('only', 'error');
  await expect(app.result('only')).toContainText('loop-limit');
  await app.replace('x[i] >= 0', 'x[i] < 0');
  await app.expectVerdict('only', 'pass');
});

test('one case runs, or all', async ({ app, page }) => {
  const files = doubling();
  files['contract.fkc.md'] = files['contract.fkc.md'].replace('d0: 100', 'd0: [3, 70]');
  await app.open(files);
  await expect(app.result('only')).toHaveAttribute('data-case', 'one[d0=3]');
  await page.getByRole('combobox', { name: 'Case' }).selectOption('one[d0=70]');
  await expect(app.result('only')).toHaveAttribute('data-case', 'one[d0=70]');
  await app.button('Show all').click();
  await expect(page.locator('[data-verdict="pass"]')).toHaveCount(2);
  // The first case may have been drawn while the second ran, and would then still be on show.
  await app.result('only').last().getByRole('button', { name: 'only' }).click();
  await expect(page.getByRole('region', { name: 'Outputs' })).toContainText('F32 [70]');
  await app.result('only').first().getByRole('button', { name: 'only' }).click();
  await app.button(/Run this case alone/).click();
  await expect(page.getByRole('region', { name: 'Outputs' })).toContainText('F32 [3]');
});

test('a long run can be cancelled, and the next one works', async ({ app, page }) => {
  await app.open(doubling({ reference: NEVER_RETURNS }));
  await expect(page.getByRole('progressbar')).toBeVisible();
  await app.button('Cancel').click();
  await app.expectPhase('cancelled');
  await expect(page.locator('iframe')).toHaveCount(0);
  await app.tab('reference.js').click();
  await app.replace('() => { for (;;); }', '({ x, out }) => out.set(x.map((v) => 2 * v))');
  await app.expectVerdict('only', 'pass');
});

test('a worker that dies, or stops answering, is replaced', async ({ app, page }) => {
  const core = () => page.workers().findLast((worker) => /\/worker-/.test(worker.url()));
  await page.clock.install();
  await app.open(doubling());
  await app.expectPhase('done');

  await core().evaluate('setTimeout(() => { throw new Error("on purpose"); })');
  await expect(app.alert).toContainText('was replaced');
  await app.button('Run').click();
  await app.expectPhase('done');

  await core().evaluate('setTimeout(() => { for (;;); })');
  await app.button('Run').click();
  await app.button('Cancel').click();
  await page.clock.fastForward(60_000);
  await expect(app.alert).toContainText('stopped answering');
  await app.button('Run').click();
  await app.expectVerdict('only', 'pass');
});
