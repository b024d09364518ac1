import { expect, test, type App } from './app.ts';
import { axeViolations } from './frame.ts';
import { doubling, SLOW_TO_CHECK, withRace } from './projects.ts';

const verdict = ({ page }: App, variant: string) => page.locator(`[data-checked="${variant}"]`);
const part = ({ page }: App, name: string) => page.getByRole('region', { name, exact: true });
const panel = ({ page }: App) => page.getByRole('tabpanel', { name: 'Check' });

async function expectIdle({ page }: App) {
  await expect(page.locator('[data-checking]')).toHaveAttribute('data-checking', 'idle');
}

async function expectAccessible({ page }: App) {
  for (const theme of ['Dark theme', 'Light theme']) {
    await page.getByRole('button', { name: theme }).click();
    expect(await axeViolations(page)).toEqual([]);
  }
}

test('a race leads to both its lines, and an edit makes only its own variant stale', async ({ app, page }) => {
  await app.open(withRace());
  await app.expectVerdict('racy', 'pass');
  await app.start('Check');
  await expect(verdict(app, 'only')).toContainText(/clean only over \d\d cases$/);
  await expect(verdict(app, 'racy')).toContainText(/broken racy race on \d+ of \d+ cases$/);
  await expect(page.locator('[data-claim="races"]')).toHaveAttribute('data-status', 'broken');
  await expect(part(app, 'Shrunk cases')).toContainText('Only Check looks for that');

  const findings = part(app, 'Findings');
  await expect(findings).toContainText(/Thread \d+ .* and thread \d+ /);
  for (const line of ['4', '6']) {
    await findings.getByRole('button', { name: `racy.wgsl:${line}` }).click();
    await expect(page.locator('.active-line-number')).toHaveText(line);
    await expect(app.editor).toBeFocused();
  }
  await expect(app.text).toContainText('var<workgroup>');
  await expect(page.locator('.squiggly-error')).toHaveCount(2);
  await expect(app.button('Problems (1)')).toBeVisible();
  await expectAccessible(app);

  // Or a new check would soon take the place of the stale one.
  await app.setHidden(true);
  await app.append('/');
  await expect(verdict(app, 'racy')).toHaveAttribute('data-stale', 'true');
  await page.keyboard.type('/');
  await app.expectPhase('done');
  await expect(page.locator('[data-claim="races"]')).toHaveAttribute('data-stale', 'true');
  await expect(verdict(app, 'only')).not.toHaveAttribute('data-stale');
  await expect(page.locator('.squiggly-error')).toHaveCount(0);
  await expect(app.button('Problems (0)')).toBeVisible();

  await app.editor.press('ControlOrMeta+z');
  await expect(verdict(app, 'racy')).not.toHaveAttribute('data-stale');
  await expect(page.locator('.squiggly-error')).toHaveCount(2);
});

test('a shrunk case is added with one click, fails in a run, and can be undone', async ({ app, page }) => {
  const keys = 'precision: { max_ulp: 1 }\ncost: { bytes_moved: 8 * n }';
  await app.open(doubling({ shape: [10], body: 'out[i] = 2 * x[i % 32];', keys }));
  await app.expectVerdict('only', 'pass');
  await app.start('Check');
  await expect(part(app, 'Shrunk cases')).toContainText('d0: 33');
  await expect(page.getByRole('row', { name: /^ULP [\d,]{5,} 1 / })).toBeVisible();
  await expect(part(app, 'Bytes')).toContainText(/bytes_moved80Touched, each byte once80/);
  await page.getByText(/generated cases, and 1 written/).click();
  await expect(page.getByRole('table', { name: 'Cases' })).toContainText('written');
  await expectAccessible(app);

  await app.button('Add to the contract').click();
  await expect(app.text).toContainText('name: mismatch');
  await expect(page.getByRole('combobox', { name: 'Case' }).locator(':checked')).toHaveText('mismatch');
  await expect(verdict(app, 'only')).not.toHaveAttribute('data-stale');
  await app.button('Check again').click();
  await app.expectPhase('done');
  await expectIdle(app);
  await expect(part(app, 'Shrunk cases')).toContainText('Added as mismatch');
  await expect(app.button('Add to the contract')).toHaveCount(0);
  await app.button('Its run says: fail').click();
  await expect(app.result('only')).toHaveAttribute('data-case', 'mismatch');
  await app.expectVerdict('only', 'fail');

  await app.editor.press('ControlOrMeta+z');
  await app.expectVerdict('only', 'pass');
  await app.show('Check');
  await expect(app.button('Add to the contract')).toBeVisible();
});

test('a check of every case waits for a click, and one that is cut short never looks clean', async ({ app, page }) => {
  await app.open(doubling({ reference: SLOW_TO_CHECK }));
  await app.show('Check');
  await app.expectPhase('done');
  await expect(panel(app)).toContainText('Check tries to break');
  await expectIdle(app);

  const ends = {
    'The check was cancelled': () => page.locator('[data-checking]').getByRole('button', { name: 'Cancel' }).click(),
    'Run cancelled the check': () => app.button('Run').click(),
    'An edit or a tuning cancelled': () => app.append(' '),
  };
  for (const [note, end] of Object.entries(ends)) {
    await app.start('Check');
    await expect(verdict(app, 'only')).toContainText('so far');
    await expect(page.getByRole('progressbar', { name: 'Progress of the check' })).toBeVisible();
    await end();
    await expect(panel(app)).toContainText(note);
    await expect(verdict(app, 'only')).toHaveAttribute('data-status', 'unfinished');
    await expectIdle(app);
    await app.expectPhase('done');
  }
});

test('debug_print leads from the results to a table with a filter and a cap', async ({ app, page }) => {
  await app.open(doubling({ shape: [10_050], body: 'debug_print(i, 2 * x[i]); out[i] = 2 * x[i];' }));
  const prints = part(app, 'debug_print');
  await expect(prints).toContainText('1,000 calls. The first 1,000 of a case are kept. 9,050 more were not');
  await app.button('Check only to see more of its values').click();
  await expect(prints).toContainText('10,000 calls. The first 10,000 of a case are kept. 50 more were not');
  await expectAccessible(app);
  const rows = prints.locator('tr[data-index]');
  await prints.getByRole('searchbox').fill('thread 70');
  await expect(rows).toHaveCount(1);
  await expect(rows.getByRole('cell')).toHaveText(['70', '1', '6', 'kernel.wgsl:5', 'i = 70 2 * x[i] = 140']);
  await prints.getByRole('searchbox').fill('workgroup 2 line 5 300');
  await expect(rows).toHaveText([/i = 150/]);
  await rows.getByRole('button').click();
  await expect(page.locator('.active-line-number')).toHaveText('5');
});

test('what was not tested is said, and is not called clean', async ({ app, page }) => {
  const files = doubling();
  files['contract.fkc.md'] = files['contract.fkc.md'].replace('reference: reference.js\n', '');
  await app.open(files);
  await app.expectPhase('done');
  await app.start('Check');
  await expect(verdict(app, 'only')).toHaveAttribute('data-status', 'partly-tested');
  await expect(page.locator('[data-claim="answers"]')).toContainText('not tested');
  await expect(part(app, 'Not tested')).toContainText('No reference says what is right');
});
