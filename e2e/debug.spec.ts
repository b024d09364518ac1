import { readFileSync } from 'node:fs';
import { encodeLink } from '../src/share/link.ts';
import { expect, test } from './app.ts';
import { expectAccessible } from './frame.ts';
import { doubling, reversal, withRace } from './projects.ts';

const GUIDE = readFileSync(new URL('../docs/guide/debugging.md', import.meta.url), 'utf8');
const FAULTY = /```wgsl\n([^]*?)```/.exec(GUIDE)![1];
const RIGHT = FAULTY.replace('lane % 4', 'lane');

function partsOf(page) {
  const panel = page.getByRole('tabpanel', { name: 'Debug' });
  return {
    panel,
    headline: panel.getByRole('status', { name: 'What is followed' }),
    step: panel.getByRole('status', { name: 'This step' }),
    thread: panel.locator('.debug-thread h2'),
    variable: (name) =>
      panel.getByRole('table', { name: 'Variables' }).getByRole('row', { name: new RegExp(`^${name} `) }),
    numbers: (name) => panel.getByRole('grid', { name }).locator('tbody td'),
    /** What stands beside the lines in the editor, from the top. */
    beside: () =>
      page.locator('.view-line:has(.thread-values, .thread-faults)').evaluateAll((lines) => {
        const parts = lines
          .sort((a, b) => a.offsetTop - b.offsetTop)
          .flatMap((line) => [...line.querySelectorAll('.thread-values, .thread-faults')]);
        return parts
          .map((part) => part.textContent.replaceAll('\u00a0', ' '))
          .join('')
          .trim();
      }),
  };
}

async function followWrongCell(app, page) {
  const { headline, step, thread, numbers, beside } = partsOf(page);
  await app.open(reversal(FAULTY));
  await app.expectVerdict('only', 'fail');
  await page.getByRole('table', { name: 'Numbers of out' }).locator('tbody td').nth(9).click();

  await expect(headline).toContainText('out[9] is 10, and should be 14.');
  await expect(thread).toHaveText('Thread 9 (local 1 of workgroup 1)');
  await expect(step).toContainText('kernel.wgsl:10 out[9] = 10');
  await expect.poll(beside).toMatch(/source = 9 .*tile\[1\] = 9 .*mirrored = 10 .*out\[9\] = 10$/);

  await app.button('mirrored = 10').click();
  await expect(step).toContainText('reads tile[6] = 10 stored by thread 14 at line 7');
  await expect.poll(beside).toMatch(/mirrored = 10$/);
  await expect(numbers('tile')).toHaveText(['8', '9', '10', '11', '8', '9', '10', '11']);

  await app.button('thread 14 at line 7').click();
  await expect(thread).toHaveText('Thread 14 (local 6 of workgroup 1)');
  await expect(step).toContainText('reads x[10] = 10 (an input)');
  await page.keyboard.press('Shift+F10');
  await expect(step).toContainText('kernel.wgsl:6 source = 10');
  await expect(numbers('Across the workgroup')).toHaveText(['8', '9', '10', '11', '8', '9', '10', '11']);
}

test('a wrong cell leads to the faulty line, by way of another thread’s store', async ({ app, page }) => {
  const { headline, step, thread, numbers, beside } = partsOf(page);
  await followWrongCell(app, page);
  await expectAccessible(page, '[role="tabpanel"]');

  await numbers('Across the workgroup').nth(3).click();
  await expect(thread).toHaveText('Thread 11 (local 3 of workgroup 1)');
  await expect(step).toContainText('kernel.wgsl:6 source = 11');
  await app.button('Thread 14').click();
  await app.button('Thread 9').click();
  await expect(step).toContainText('kernel.wgsl:9 mirrored = 10');

  await app.replace('lane % 4', 'lane');
  await expect(headline).toContainText('out[9] is 14, which is right.');
  await expect.poll(beside).toMatch(/out\[9\] = 14$/);
  await app.show('Results');
  await expect.poll(beside).toBe('');
});

test('the same way is open with no WebGPU', async ({ app, page }) => {
  await page.addInitScript('delete Navigator.prototype.gpu');
  await followWrongCell(app, page);
});

test('a NaN leads to where it arose', async ({ app, page }) => {
  const { headline, step } = partsOf(page);
  await app.open(doubling({ shape: [16], body: 'let ratio = x[i] / x[i];\n  out[i] = 2 * x[i] * ratio;' }));
  await app.expectVerdict('only', 'fail');
  await app.result('only').getByRole('button', { name: 'Debug' }).first().click();
  await expect(headline).toContainText('out[0] is NaN');
  await expect(step).toContainText('kernel.wgsl:6');
  await app.button('Go to the cause').click();
  await expect(step).toContainText('kernel.wgsl:5 ratio = NaN');
});

test('a thread is stepped through calls, loops and breakpoints', async ({ app, page }) => {
  const { panel, step, thread, variable, beside } = partsOf(page);
  const body = `var sum = 0.0;
  for (var k = 0u; k < 4; k++) {
    sum += half<f32>(x[i]);
  }
  out[i] = sum;`;
  const files = doubling({ body });
  files['kernel.wgsl'] += 'fn half<T>(v: T) -> T {\n  let part = v / 2;\n  return part;\n}\n';
  await app.open(files);
  await app.tab('Debug').click();
  await app.button('One thread').click();
  const goTo = panel.getByLabel('Go to a cell or a thread');
  await goTo.fill('out[100]');
  await goTo.press('Enter');
  await expect(panel).toContainText('has 100 elements, and the last is out[99]');
  await goTo.fill('70');
  await goTo.press('Enter');
  await expect(thread).toHaveText('Thread 70 (local 6 of workgroup 1)');

  await step.getByRole('button').first().click();
  await app.editor.press('ControlOrMeta+End');
  for (let up = 0; up < 3; up++) await app.editor.press('ArrowUp');
  await app.editor.press('F9');
  await expect(page.locator('.breakpoint')).toHaveCount(1);
  await app.editor.press('F8');
  await expect(step).toContainText('kernel.wgsl:12 part = 35');
  await expect(step).toContainText('in half, called at kernel.wgsl:7');
  await app.button('Run to a breakpoint').click();
  await app.button('Step out').click();
  await app.button('Step over').click();
  await expect(step).toContainText('sum = 70');

  await panel.getByLabel('Iteration of the loop at line 6').fill('4');
  await expect(variable('sum')).toContainText('140');
  await expect.poll(beside).toMatch(/k = 3, iteration 4 +sum = 140/);
  await variable('sum').getByRole('button', { name: 'line 7' }).click();
  await app.button('Step back').click();
  await app.button('Step into').click();
  await expect(step).toContainText('kernel.wgsl:11 v = 70');

  // The breakpoint moves with its line.
  await app.replace('var sum', '\n  var sum');
  await expect(step).toContainText('kernel.wgsl:2');
  await expect(panel.locator('.debug-one')).not.toHaveAttribute('data-stale');
  await app.button('Run to a breakpoint').click();
  await expect(step).toContainText('kernel.wgsl:13 part = 35');
});

test('a slider reaches any iteration of a long loop, and typing elsewhere is left alone', async ({ app, page }) => {
  const { panel, variable } = partsOf(page);
  const body = 'var k = 0u;\nwhile (k < 20000) {\nk += 2;\n}\nout[i] = 2 * x[i];';
  await app.open(doubling({ shape: [4], body }));
  await app.button('Debug this cell').click();
  await expect(variable('k')).toContainText('20000');
  await panel.getByLabel('Iteration of the loop at line 6').fill('8');
  await expect(variable('k')).toContainText('14');

  await app.tab('contract.fkc.md').click();
  await app.replace('kernel.wgsl', 'nowhere.wgsl');
  await expect(panel.locator('.debug-step')).toHaveCount(0);
  await app.replace('nowhere.wgsl', 'kernel.wgsl');
  await expect(panel.locator('.debug-one:not([data-stale]) .debug-step')).toHaveCount(1);
  await expect(app.tab('contract.fkc.md')).toHaveAttribute('aria-selected', 'true');
});

test('a race that Check finds has its two threads side by side', async ({ app, page }) => {
  const { step, thread } = partsOf(page);
  await app.open(reversal(RIGHT.replace('workgroupBarrier();', '')));
  await app.start('Check');
  const race = page.getByRole('region', { name: 'Findings' }).getByRole('listitem').filter({ hasText: /^race/ });
  await race.getByRole('button', { name: 'Debug' }).click();
  await expect(thread).toHaveText([/Thread 4 /, /Thread 3 /]);
  await expect(step).toHaveText([/wgsl:7 tile\[4\] = 4/, /reads tile\[4\] = 0 \(never written/]);
  await expectAccessible(page, '[role="tabpanel"]');
  await thread.last().getByRole('radio').check();
  await app.button('Step over').click();
  await expect(step).toHaveText([/kernel.wgsl:7/, /kernel.wgsl:10/]);
});

test('the race that a passing run’s check finds is one click from its row', async ({ app, page }) => {
  await app.open(withRace());
  await expect(app.outcome('racy')).toHaveText('race: lines 4 and 6');
  await app.result('racy').getByRole('button', { name: 'Debug' }).click();
  await expect(partsOf(page).step).toHaveText([/racy.wgsl:[46]/, /racy.wgsl:[46]/]);
  await expect(app.tab('racy.wgsl')).toHaveAttribute('aria-selected', 'true');
});

test('a finding on a generated case opens that case, whose accesses out of bounds are drawn', async ({ app, page }) => {
  const { panel, step, beside } = partsOf(page);
  const files = doubling({ shape: [64] });
  files['kernel.wgsl'] = files['kernel.wgsl'].replace('if (i >= n) { return; }', '');
  await app.open(files);
  await app.start('Check');
  await expect(page.locator('[data-checking]')).toHaveAttribute('data-checking', 'idle');
  await page.getByRole('region', { name: 'Shrunk cases' }).getByRole('button', { name: 'Debug' }).first().click();
  await expect(panel).toContainText('This is a case that Check made');
  await expect(step).toContainText('reads x[i] (out of bounds: the index is 1, and the length is 1');
  await expect.poll(beside).toContain('out of bounds');

  await app.button('All threads').click();
  const rows = panel.getByRole('table', { name: 'Out of bounds' }).locator('tbody tr');
  await expect(rows).toHaveText([/reads x\[i\]63631–631Debug/, /writes out\[i\]63631–631Debug/]);
  const threads = page.locator('[data-board="Threads"]').getByRole('application');
  expect((await threads.locator('[data-mark="outside"]').getAttribute('d')).match(/M/g)).toHaveLength(63);
  await threads.press('End');
  await expect(panel.getByRole('status', { name: 'In question' })).toContainText(
    'Out of bounds: reads x[i] at 63; writes out[i] at 63',
  );
  await expect(page.locator('[data-board="x"] [data-marked]')).toHaveText('63');
  await app.button('Step through').click();
  await expect(panel).toContainText('Thread 63 (local 63 of workgroup 0)');
});

test('a released link to the Threads panel opens on all threads', async ({ app, page }) => {
  await page.goto(encodeLink(new Map(Object.entries(doubling())), './', { view: { panel: 'Threads' } }));
  await expect(app.tab('Debug')).toHaveAttribute('aria-selected', 'true');
  await expect(page.getByRole('status', { name: 'In question' })).toContainText('out[0] is written at kernel.wgsl:5');
});
