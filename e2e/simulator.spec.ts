// What the page shows of the simulator: a browser with no WebGPU, simulated results, causes, prints and logs.
import { encodeLink } from '../src/share/link.ts';
import { App, expect, test } from './app.ts';
import { claimed, expectAccessible } from './frame.ts';
import { doubling, withRace } from './projects.ts';

const offTest = test.extend({
  app: async ({ playwright, launchOptions, baseURL, viewport }, use) => {
    const args = [...launchOptions.args.filter((arg) => !arg.includes('webgpu')), '--disable-gpu'];
    const browser = await playwright.chromium.launch({ ...launchOptions, args });
    const context = await browser.newContext({ baseURL, viewport, serviceWorkers: 'block' });
    await context.addInitScript('navigator.storage.persist = async () => true');
    await use(new App(await context.newPage()));
    await browser.close();
  },
});

offTest('without WebGPU a first visit is still verified, and shows its picture', async ({ app }) => {
  await app.page.goto('./');
  await app.expectVerdict('naive', 'pass');
  await expect(app.page.getByText('plays as an animation in a browser that has WebGPU')).toBeVisible();
  await expect(app.page.getByRole('region', { name: 'Outputs' }).getByRole('img').first()).toBeInViewport();
});

offTest('without WebGPU the app edits, runs, resolves and lowers', async ({ app }) => {
  const { page } = app;
  await page.goto(encodeLink(new Map(Object.entries(doubling())), './', { timings: claimed('a GPU', 'only') }));
  await app.expectVerdict('only', 'pass');
  await expect(app.result('only')).toContainText('simulated, not timed');
  await expect(app.result('only').locator('[data-sent]')).toContainText(/unverified.*1\.00 ns/);
  await page.getByText('This browser has no WebGPU.').click();
  await expect(page.getByText('To turn WebGPU on')).toBeVisible();
  await expectAccessible(page);
  await app.replace('2 * x[i]', '2 * ;');
  await expect(page.getByRole('region', { name: 'Problems' })).toContainText('kernel.wgsl:5');
  await app.replace('2 * ;', '31 * x[i]');
  await app.expectVerdict('only', 'fail');
  await expect(page.getByRole('region', { name: 'Outputs' })).toBeVisible();
  await app.show('Resolved');
  await expect(page.getByRole('tabpanel', { name: 'Resolved' })).toContainText('1 record');
  await app.show('Lowered');
  await expect(page.getByRole('tabpanel', { name: 'Lowered' })).toContainText('@binding');
});

offTest('without WebGPU Check finds a race, and Tune and Export say that they need a GPU', async ({ app }) => {
  const { page } = app;
  await app.open(withRace());
  await expect(app.outcome('racy')).toHaveText('race: lines 4 and 6');
  await app.start('Check');
  await expect(page.locator('[data-checking]')).toHaveText(/Check again/);
  await expect(page.locator('[data-checked="only"]')).toContainText(/clean only over \d+ cases$/);
  await app.show('Tuning');
  await expect(page.getByRole('tabpanel', { name: 'Tune' })).toContainText('Tuning needs a GPU');
  await app.button('Export').click();
  await expect(page.getByRole('dialog')).toContainText('Export needs a GPU');
});

offTest('without WebGPU a student solves a lesson', async ({ app }) => {
  const { page } = app;
  const status = page.getByRole('group', { name: 'Lesson', exact: true }).getByRole('status');
  await app.open(doubling());
  await expect(app.button('Simulator')).toBeVisible();
  await app.pick(/One thread, one element/, 'Learn');
  await expect(app.text).toContainText('Which thread am I?');
  await app.expectVerdict('fahrenheit', 'fail');
  await expect(status).toHaveText('Not yet');
  await app.replace('x[i];', '32 + 1.8 * x[i];');
  await app.expectVerdict('fahrenheit', 'pass');
  await expect(status).toHaveText('Goal met');
});

test('a variant that the adapter cannot run is simulated, and has no time', async ({ app, page }) => {
  const files = doubling({ keys: '  - { variant: wide, entry_point: wide.wgsl, subgroup_sizes: [128] }' });
  const wide = files['kernel.wgsl'].replace('  if (', '  let two = subgroupMax(2.0);\n$&').replace('2 *', 'two *');
  await app.open({ ...files, 'wide.wgsl': `enable subgroups;\n${wide}` });
  await app.expectVerdict('wide', 'pass');
  await app.expectPhase('done');
  await expect(app.result('wide')).toContainText('simulated, not timed');
  await expect(app.result('only').locator('.time')).toBeVisible();
  await expect(page.locator('.footnotes')).toContainText('Simulated.');
});

test('a mismatch leads to its cause, which the editor marks too', async ({ app, page }) => {
  await app.open(doubling({ body: 'let share = x[i] / x[i];\n  out[i] = 2 * x[i] * share;' }));
  await app.expectVerdict('only', 'fail');
  await expect(app.result('only').getByRole('button', { name: 'kernel.wgsl:6' })).toBeVisible();
  await app.result('only').locator('[data-cause]').getByRole('button', { name: 'kernel.wgsl:5' }).click();
  await expect(page.locator('.active-line-number')).toHaveText('5');
  await expect(page.locator('.squiggly-error')).toHaveCount(2);
});

test('a run shows what the kernel printed and the reference logged, as text', async ({ app, page }) => {
  const reference = `export default ({ x, out }) => {
    console.log('<b>length</b>', x.length);
    x.forEach((value, i) => (out[i] = 2 * value));
  };`;
  await app.open(doubling({ reference, body: 'if (i == 70) { debug_print(2 * x[i]); }\n  out[i] = 2 * x[i];' }));
  const cells = page.getByRole('region', { name: 'debug_print' }).locator('tr[data-index]').getByRole('cell');
  await expect(cells).toHaveText(['70', '1', '6', 'kernel.wgsl:5', '2 * x[i] = 140']);
  await expect(page.getByRole('region', { name: 'console.log' })).toContainText('<b>length</b> 100');
  await expectAccessible(page);
  await app.replace('i == 70', 'i == 3');
  await expect(cells.last()).toHaveText('2 * x[i] = 6');
});
