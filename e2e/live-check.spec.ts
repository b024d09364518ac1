// The check that follows a passing run by itself.
import { expect, linkTo, test, type App } from './app.ts';
import { expectAccessible, rivals } from './frame.ts';
import { doubling, SLOW_TO_CHECK, withRace } from './projects.ts';

const CHECKED = /^checked: \d\d+$/;

// Notes each job that the page sends to its worker.
test.beforeEach(({ page }) =>
  page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    globalThis.jobs = [];
    Worker.prototype.postMessage = function (message, ...rest) {
      if (message?.path?.[0] === 'start') globalThis.jobs.push(message.argumentList[1].value);
      post.call(this, message, ...rest);
    };
  }),
);

/** The variants that have been checked, after long enough for another check to start if it were going to. */
async function checked({ page }: App) {
  await page.waitForTimeout(2500);
  return page.evaluate(() =>
    globalThis.jobs.filter(({ kind }) => kind === 'check').map(({ choice }) => choice.variant),
  );
}

test('a racy kernel does not stay under a plain pass, and only what changed is checked again', async ({
  app,
  page,
}) => {
  await app.open(withRace());
  await app.expectVerdict('racy', 'pass');
  await expect(app.outcome('only')).toHaveText(CHECKED);
  await expect(app.outcome('racy')).toHaveText('race: lines 4 and 6');
  await expect(app.result('racy')).toHaveAttribute('data-check', 'broken');
  await expect(page.locator('[data-phase]')).toHaveText('Check broke 1; 2 pass');
  await expect(app.button('Problems (1)')).toBeVisible();
  await expectAccessible(page);

  await app.outcome('racy').getByRole('button').click();
  await expect(page.locator('[data-checked="racy"]')).toContainText(/broken racy race on \d+ of \d+ cases$/);
  await expect(page.getByRole('region', { name: 'Findings' })).toContainText('racy.wgsl:4');
  await expect(page.locator('.squiggly-error')).toHaveCount(2);
  await app.show('Results');

  await app.button('Run').click();
  await app.expectPhase('done');
  expect(await checked(app)).toEqual(['only', 'racy']);

  await app.replace('// no barrier', 'workgroupBarrier();');
  await expect(app.outcome('racy')).toHaveText(CHECKED);
  await expect(app.button('Problems (0)')).toBeVisible();
  await expect
    .poll(async () => {
      await app.editor.press('ControlOrMeta+z');
      return app.text.textContent();
    })
    .toMatch(/no\sbarrier/);
  await expect(app.outcome('racy')).toHaveText('race: lines 4 and 6');
  expect(await checked(app)).toEqual(['only', 'racy', 'racy']);
});

test('a variant that fails is not checked, and a case is checked once', async ({ app, page }) => {
  const files = rivals();
  await app.open({ ...files, 'wrong.wgsl': files['wrong.wgsl'].replace('2 *', '3 *') });
  await app.expectVerdict('wrong', 'fail');
  for (const name of ['one', 'two', 'one']) {
    await page.getByRole('combobox', { name: 'Case' }).selectOption({ label: name });
    await expect(app.result('other')).toHaveAttribute('data-case', name);
    await expect(app.outcome('other')).toHaveText(CHECKED);
  }
  await expect(app.outcome('wrong')).toHaveCount(0);
  expect(await checked(app)).toEqual(['only', 'other', 'only', 'other']);
});

test('it gives way to typing, Run, Tune and a scratch buffer, and waits in a hidden tab', async ({ app, page }) => {
  const files = doubling({ reference: SLOW_TO_CHECK, body: 'spare[i] = 7; out[i] = 2 * x[i];' });
  const scratch = 'kernel.wgsl, scratch: [{ name: spare, shape: [d0] }] }';
  await app.open({ ...files, 'contract.fkc.md': files['contract.fkc.md'].replace('kernel.wgsl }', scratch) });
  const checking = () => expect(app.outcome('only')).toHaveText('checking…');

  await checking();
  await app.replace('2 * x[i]', '3 * x[i]');
  await app.expectVerdict('only', 'fail');
  await app.replace('3 * x[i]', 'x[i] * 2');
  await checking();
  await app.button('Run').click();
  await expect(page.locator('.footnotes')).not.toContainText('sampled briefly');
  await expect(app.result('only').locator('.time')).toBeVisible();
  await checking();
  await app.start('Tuning');
  await expect(page.locator('.decision')).toContainText('only');
  await app.show('Results');
  await checking();

  await page.getByRole('combobox', { name: 'Output' }).selectOption('spare (scratch)');
  await expect(app.cell).toContainText('got 7');
  await checking();

  await app.setHidden(true);
  await expect(app.outcome('only')).toHaveText('not checked yet');
  const before = await checked(app);
  await app.button('Run').click();
  await app.expectPhase('done');
  expect(await checked(app)).toEqual(before);
  await app.setHidden(false);
  await checking();
  await expect(app.alert).toHaveCount(0);
});

test('it does not start again after Cancel', async ({ app, page }) => {
  await app.open(doubling({ reference: SLOW_TO_CHECK }));
  await expect(app.outcome('only')).toHaveText('checking…');
  await app.start('Check');
  await page.locator('[data-checking]').getByRole('button', { name: 'Cancel' }).click();
  await app.expectPhase('done');
  expect(await checked(app)).toHaveLength(2);
});

test('a link that waits for a click is not checked before it', async ({ app }) => {
  await app.open(doubling({ keys: 'loop_limit: 1000000000' }));
  await app.expectPhase('held');
  expect(await checked(app)).toEqual([]);
  await app.button('Run anyway').click();
  await expect(app.outcome('only')).toHaveText(CHECKED);
});

test('in an embed the outcome leads to the line', async ({ app, page }) => {
  await page.goto(linkTo(withRace()).replace('#', '?embed#'));
  await app.outcome('racy').getByRole('button', { name: 'race: lines 4 and 6' }).click();
  await expect(app.text).toContainText('var<workgroup>');
  await expect(page.locator('.active-line-number')).toHaveText(/^[46]$/);
});
