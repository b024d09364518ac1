import { readFileSync } from 'node:fs';
import { expect, test, type App } from './app.ts';
import { axeViolations } from './frame.ts';
import { doubling } from './projects.ts';

interface Parts {
  cases?: string;
  tune?: string;
  keys?: string;
}

/** Its time grows with WORK, a BUG of 1 makes it wrong, and PAD changes nothing. */
function tunable({ cases = '{ name: one, dims: { d0: 1024 } }', tune = '{ WORK: [1500, 1] }', keys = '' }: Parts = {}) {
  const body = `var idle = x[i];
  for (var round = 0; round < WORK; round++) { idle = sin(idle); }
  out[i] = 2 * x[i] + step(2, idle) + ${tune.includes('BUG') ? 'BUG' : 0};`;
  const files = doubling({ body, keys });
  files['contract.fkc.md'] = files['contract.fkc.md']
    .replace(/(?<=cases:\n {2}- ).*/, cases)
    .replace('kernel.wgsl }', `kernel.wgsl, tune: ${tune} } # kept`);
  return files;
}

/** Too many to try before a test is over. The second is far faster than the first. */
const ENDLESS = `{ PAD: [${[...Array(60).keys()]}], WORK: [1500, 1] }`;

async function withPolicy(page, changed: object) {
  const stored = JSON.stringify({ version: 1, changed });
  await page.addInitScript(`if (window === top) localStorage.setItem('assay.policy', '${stored}')`);
}

/** Few samples, so that candidates that tie do not take long. */
const QUICK = { maxSamples: 8, minSamples: 5, maxNoise: 10, confidence: 0.8 };

const decision = ({ page }: App) => page.locator('.decision');
const exporting = ({ page }: App) => page.getByRole('dialog', { name: 'Export' });
const chart = ({ page }: App, name: string) => page.getByRole('region', { name, exact: true });

async function expectTuning({ page }: App, state: string) {
  await expect(page.locator('[data-tuning]')).toHaveAttribute('data-tuning', state);
}

async function tune(app: App, source = 'tuned') {
  await app.expectPhase('done');
  await app.start('Tuning');
  await expect(decision(app)).toHaveAttribute('data-source', source);
  await expectTuning(app, 'idle');
}

async function saved({ page }: App, click: () => Promise<void>): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent('download'), click()]);
  return readFileSync(await download.path(), 'utf8');
}

test('tunes, stops, reloads and goes on searching; an edit makes the entry miss', async ({ app, page }) => {
  await withPolicy(page, { budget: 600, strategy: 'exhaustive' });
  await app.open(tunable({ tune: ENDLESS }));
  await app.expectPhase('done');
  await expect(app.result('only')).toContainText('WORK=1500');
  await app.start('Tuning');
  await expect(decision(app)).toContainText(/Best so faronly PAD=\d+ WORK=1 /);
  await expect(page.locator('.job-progress')).toContainText(/about \d+ (s|min) left/);
  await expect(chart(app, 'Best so far').getByRole('img')).toBeVisible();
  await app.button('Stop').click();
  await expect(decision(app)).toHaveAttribute('data-source', 'tuned');
  await expect(decision(app)).toContainText(/WORK=1 .*× over the baseline.*until it was stopped/);
  const winner = await decision(app).locator('b.mono').innerText();

  await page.reload();
  await expect(app.tab('Tune')).toHaveAttribute('aria-selected', 'true');
  await app.show('Results');
  await expect(app.result('only')).toContainText(winner.replace('only ', ''));
  await expect(app.result('only').locator('[data-tuned]')).toHaveAttribute('data-tuned', 'disk-cache');
  await app.show('Lowered');
  await expect(page.getByRole('combobox', { name: 'WORK' }).locator(':checked')).toHaveText('1');
  await app.show('Tuning');
  await expect(decision(app)).toHaveAttribute('data-source', 'disk-cache');
  await expect(decision(app)).toContainText(`Best so far${winner}`);
  await expect(app.button('Go on searching')).toBeVisible();
  const tried = async () => Number(/(\d+) of 120 combinations/.exec(await decision(app).innerText())![1]);
  const before = await tried();

  await app.button('Export').click();
  await expect(exporting(app)).toContainText('This is the best so far');
  await expect(exporting(app)).not.toContainText('tuned winner');
  await expect(exporting(app).getByRole('button', { name: 'Go on searching' })).toBeVisible();
  await page.keyboard.press('Escape');

  await app.expectPhase('done');
  await app.start('Tuning');
  await expect.poll(tried).toBeGreaterThan(before);
  await expectTuning(app, 'running');
  await app.button('Stop').click();
  await expect(decision(app)).toHaveAttribute('data-source', 'tuned');
  await expect(decision(app)).toContainText(/WORK=1 .*until it was stopped/);

  await app.replace('2 * x[i]', 'x[i] * 2');
  await expect(decision(app)).toHaveAttribute('data-source', 'cache-miss');
  await expect(page.getByRole('tabpanel', { name: 'Tune' })).toContainText('Out of date');
  await app.show('Results');
  await expect(app.result('only')).toContainText('WORK=1500');
  await expect(app.result('only').locator('[data-tuned]')).toHaveCount(0);
});

test('a link waits for a click, runs wait for a tuning, and an edit cancels it', async ({ app, page }) => {
  await withPolicy(page, { budget: 600, strategy: 'exhaustive' });
  const cases = '{ name: one, dims: { d0: 1024 } }\n  - { name: two, dims: { d0: 8 } }';
  await app.open(tunable({ tune: ENDLESS, cases }));
  await app.show('Tuning');
  await expect(decision(app)).toHaveAttribute('data-source', 'cache-miss');
  await expectTuning(app, 'idle');

  await app.button('Tune').click();
  await page.getByRole('combobox', { name: 'Case' }).selectOption('two');
  await app.expectPhase('held');
  await expectTuning(app, 'running');
  await app.button('Run').click();
  await app.expectPhase('done');
  await expectTuning(app, 'idle');

  await app.button('Tune').click();
  await expect(decision(app)).toContainText('Best so faronly');
  await app.append(' ');
  await expect(page.getByRole('tabpanel', { name: 'Tune' })).toContainText('an edit cancelled the tuning');
  await app.expectPhase('done');
  await expect(decision(app)).toHaveAttribute('data-source', 'cache-miss');
});

test('draws each chart, links a reason to its line, and exports', async ({ app, page, context }) => {
  await withPolicy(page, QUICK);
  const cases = '{ name: "=sizes<b>", dims: { d0: [256, 1024] } }';
  const keys = 'cost: { flops: n, bytes_moved: 8 * n }';
  await app.open(tunable({ cases, keys, tune: '{ WORK: [1500, 200, 1], BUG: [0, 1] }' }));
  await tune(app);
  await expect(page.getByRole('table', { name: 'Decisions' }).getByText('only WORK=1 BUG=0')).toHaveCount(2);
  for (const [name, text] of Object.entries({
    'Best so far': 'only WORK=1 BUG=0',
    'Every candidate': '3 wrong',
    Heatmap: '1.00×',
    'Time against size': 'only WORK=1500 BUG=0 (baseline)',
    Roofline: /% of the roof/,
  })) {
    await expect(chart(app, name).getByRole('img')).toContainText(text);
  }
  await expect(chart(app, 'Heatmap').locator('[data-mark=cell] rect:has(title)')).toHaveCount(3);
  await page.getByRole('combobox', { name: 'Across' }).selectOption('BUG');
  await expect(chart(app, 'Heatmap').locator('[data-mark="x-axis label"]')).toHaveText('BUG');

  await page.getByRole('searchbox').fill('wrong WORK=200');
  await page.getByRole('table', { name: 'Candidates' }).getByRole('button', { name: 'kernel.wgsl:7' }).click();
  await expect(app.editor).toBeFocused();

  const csv = await saved(app, () => app.pick(/^CSV/, 'Download'));
  expect(csv.trim().split('\r\n')).toHaveLength(13);
  expect(csv).toContain(`"double","'=sizes<b>[d0=256]","F32 F32",256,"only",1,0,true,false,`);
  const json = JSON.parse(await saved(app, () => app.pick(/^JSON/, 'Download')));
  expect(json.decisions.map(({ winner }) => winner.config.WORK)).toEqual([1, 1]);
  expect(json.peaks.gbps).toBeGreaterThan(0);

  for (const theme of ['Dark theme', 'Light theme']) {
    await app.button(theme).click();
    if (theme === 'Light theme') await app.button(/^Policy/).click();
    expect(await axeViolations(page)).toEqual([]);
  }
  await page.keyboard.press('Escape');

  await app.button('Dark theme').click();
  const svg = await saved(app, () => app.button('Save SVG: Roofline').click());
  expect(svg).not.toMatch(/var\(|<style|<b>/);
  const viewer = await context.newPage();
  await viewer.goto(`data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')}`);
  await expect(viewer.locator('parsererror')).toHaveCount(0);
  await expect(viewer.getByText('=sizes<b>[d0=256]')).toBeVisible();
  await expect(viewer.getByText(/GB\/s$/)).toHaveCSS('fill', 'rgb(27, 33, 41)');
});

test('writes the winner into the contract, which the editor undoes; charts say what they lack', async ({
  app,
  page,
}) => {
  await withPolicy(page, QUICK);
  await app.open(tunable());
  await tune(app);
  await expect(chart(app, 'Heatmap')).toContainText('two tune names');
  await expect(chart(app, 'Time against size')).toContainText('a swept case');
  await expect(chart(app, 'Roofline')).toContainText('bytes_moved');

  await app.button('Use this configuration').click();
  await expect(app.text).toContainText('variant: only, config: { WORK: 1 } }');
  await expect(app.text).toContainText('{ WORK: [1500, 1] } } # kept');
  await app.show('Results');
  await expect(app.result('only')).toContainText(/WORK=1(?!500)/);
  await app.editor.press('ControlOrMeta+z');
  await expect(app.text).not.toContainText('chosen');
});

test('an adopted winner outlives a comment, a reload and the cache, and is what Export gives', async ({
  app,
  page,
}) => {
  await withPolicy(page, QUICK);
  await app.open(tunable({ cases: '{ name: by, dims: { d0: [512, 1024] } }' }));
  await tune(app);
  await app.button('Use this configuration').click();
  await expect(decision(app)).toContainText('Chosenonly WORK=1,');
  await expect(app.button('Use this configuration')).toHaveCount(0);
  await app.tab('kernel.wgsl').click();
  await app.append('// Only a comment.');
  const winners = page.getByRole('table', { name: 'Decisions' }).getByText('only WORK=1', { exact: true });
  await expect(decision(app)).toHaveAttribute('data-source', 'memory-cache');
  await expect(winners).toHaveCount(2);

  await app.show('Results');
  await page.reload();
  await expect(app.result('only')).toContainText('WORK=1 chosen');
  await app.show('Tuning');
  await expect(decision(app)).toHaveAttribute('data-source', 'disk-cache');
  await expect(winners).toHaveCount(2);

  // As for somebody who is sent the link.
  await app.button(/^Policy/).click();
  await app.button('Clear the cache').click();
  await page.keyboard.press('Escape');
  await expect(decision(app)).toHaveAttribute('data-source', 'chosen');
  await expect(decision(app)).not.toContainText('Untuned');
  await app.button('Export').click();
  await expect(exporting(app)).toContainText('This is the contract’s chosen candidate');
  expect(await saved(app, () => app.button(/^Download .*\.wgsl$/).click())).toContain('const WORK = 1;');
});

test('a racy candidate does not win, and Export takes the variant that is selected', async ({ app, page }) => {
  await withPolicy(page, QUICK);
  const files = tunable({ tune: '{ WORK: [1500] }', keys: '  - { variant: racy, entry_point: racy.wgsl }' });
  const racy = doubling({ body: 'two = 2; out[i] = two * x[i];' })['kernel.wgsl'];
  await app.open({ ...files, 'racy.wgsl': `var<workgroup> two: f32;\n${racy}` });
  await app.expectVerdict('racy', 'pass');
  await tune(app);
  await expect(decision(app)).toContainText('Winneronly');
  await expect(page.getByRole('table', { name: 'Candidates' }).getByRole('row', { name: /racy/ })).toContainText(
    /race: .*wrong$/,
  );

  await app.button('Export').click();
  await expect(exporting(app)).toContainText('This is the tuned winner');
  await expect(exporting(app)).toContainText('racy failed, and was passed over. race: ');
  await page.keyboard.press('Escape');

  await app.show('Results');
  await app.result('racy').getByRole('button', { name: 'racy' }).click();
  await app.button('Export').click();
  await expect(exporting(app).getByRole('alert')).toContainText(/Nothing was exported.*writes two/);
  await exporting(app).getByRole('combobox', { name: 'Variant' }).selectOption('only');
  await expect(exporting(app)).toContainText('Variantonly WORK=1500');
});

test('the policy is remembered; a cache can be cleared, and a damaged or closed one is a warning', async ({
  app,
  page,
}) => {
  await app.open(tunable());
  await app.show('Tuning');
  await app.button('Policy').click();
  await page.getByLabel('minSamples').fill('2');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('a whole number from 3');
  // The 70 that is typed on the way is allowed, and must not stay.
  await page.getByLabel('minSamples').fill('');
  await page.getByLabel('minSamples').pressSequentially('700');
  await expect(page.getByRole('dialog').getByRole('alert')).toHaveText(/at most 600.*It is still 7\./);
  await page.getByLabel('maxSamples').fill('5');
  await expect(page.getByRole('dialog').getByRole('alert')).toHaveText(/at least 7.*It is still 600\./);
  await page.getByLabel('minSpeedup').fill('1000');
  await page.keyboard.press('Escape');
  await tune(app);
  await expect(decision(app)).toContainText('it is the baseline, and nothing right was shown to be 1000× as fast');

  await page.evaluate(`new Promise((resolve) => {
    indexedDB.open('assay-tuning').onsuccess = ({ target: { result } }) => {
      const transaction = result.transaction('decisions', 'readwrite');
      transaction.objectStore('decisions').openCursor().onsuccess = ({ target }) => target.result.update('junk');
      transaction.oncomplete = () => resolve(result.close());
    };
  })`);
  await page.reload();
  await app.show('Tuning');
  await expect(decision(app)).toHaveAttribute('data-source', 'cache-miss');
  await expect(page.getByRole('tabpanel', { name: 'Tune' })).toContainText(/Warning: .*damaged/);

  await tune(app);
  await app.button('Policy 1 changed').click();
  await expect(page.getByLabel('minSpeedup')).toHaveValue('1000');
  await app.button('Clear the cache').click();
  await expect(decision(app)).toHaveAttribute('data-source', 'cache-miss');
  await page.reload();
  await app.show('Tuning');
  await expect(decision(app)).toHaveAttribute('data-source', 'cache-miss');

  // As a newer Assay in another tab would.
  await page.evaluate(`new Promise((resolve) => (indexedDB.open('assay-tuning', 2).onsuccess = () => resolve()))`);
  await tune(app);
  await expect(page.getByRole('tabpanel', { name: 'Tune' })).toContainText(/Warning: .*could not be written/);
});
