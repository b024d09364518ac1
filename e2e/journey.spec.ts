// A newcomer's first hour, with no pointer: every control is reached with Tab.
import { expect, test } from './app.ts';
import { doubling } from './projects.ts';

const SHADER = `@group(0) @binding(0) var<storage> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@compute @workgroup_size(LANES)
fn square(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < arrayLength(&x)) { y[id.x] = x[id.x] * x[id.x]; }
}`;

/** The editor keeps Tab for itself, until Ctrl+M. */
async function start(app) {
  await app.open(doubling());
  await app.expectPhase('done');
  await expect(app.text).toContainText('@compute');
  await tabTo(app.editor);
  await app.page.keyboard.press(process.platform === 'darwin' ? 'Control+Shift+m' : 'Control+m');
}

async function tabTo(control) {
  await expect(control).toBeEnabled();
  for (let presses = 0; presses < 120; presses++) {
    if (await control.evaluate((one) => one === document.activeElement)) return;
    await control.page().keyboard.press('Tab');
  }
  await expect(control).toBeFocused();
}

async function press(app, name) {
  await tabTo(app.button(name));
  await app.page.keyboard.press('Enter');
}

/** Tab reaches only the chosen one of a row of tabs, and arrows the others. */
async function arrowTo(app, chosen, name) {
  await tabTo(app.tab(chosen));
  for (let presses = 0; presses < 2; presses++) {
    const before = await app.page.locator(':focus').textContent();
    await app.page.keyboard.press('ArrowRight');
    await expect(app.page.locator(':focus')).not.toHaveText(before);
  }
  await expect(app.tab(name)).toHaveAttribute('aria-selected', 'true');
}

test('the first lesson is solved by keyboard', async ({ app, page }) => {
  await start(app);
  await press(app, 'Learn');
  const first = page.getByRole('menuitem', { name: /One thread, one element/ });
  await expect(first).toBeVisible();
  await expect(first).toBeFocused();
  await page.keyboard.press('Enter');
  await app.expectVerdict('fahrenheit', 'fail');
  await expect(app.text).toContainText('Which thread am I?');
  await tabTo(app.editor);
  await app.replace('x[i];', 'x[i] * 1.8 + 32;');
  await app.expectVerdict('fahrenheit', 'pass');
  await expect(page.getByRole('group', { name: 'Lesson', exact: true })).toContainText('Goal met');
});

test('a shader goes from a paste to a tuned export by keyboard', async ({ app, page }) => {
  test.slow();
  await start(app);
  await press(app, 'Paste a shader');
  await expect(page.getByRole('textbox', { name: 'WGSL' })).toBeFocused();
  await page.keyboard.insertText(SHADER);
  await press(app, 'Draft and run');
  await app.expectVerdict('square', 'unverified');
  await expect(app.text).toContainText('kernel: square');

  await tabTo(app.editor);
  await app.replace('LANES: [', 'LANES: [4, ');
  await app.replace('cases:', 'reference: reference.js\ncases:');
  await press(app, 'New file');
  await expect(page.getByRole('dialog').getByRole('textbox')).toBeFocused();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.type('reference.js\n');
  await expect(app.tab('reference.js')).toHaveAttribute('aria-selected', 'true');
  await expect(page.getByRole('dialog')).toBeHidden();
  await tabTo(app.editor);
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.press('Delete');
  await page.keyboard.insertText('export default ({ x, y }) => y.set(x.map((v) => v * v));');
  await app.expectVerdict('square', 'pass');

  await arrowTo(app, 'Output', 'Check');
  await press(app, 'Check');
  await expect(page.locator('[data-checked="square"]')).toHaveAttribute('data-status', 'clean', { timeout: 90_000 });
  await arrowTo(app, 'Results', 'Tune');
  await press(app, 'Tune');
  await expect(page.locator('[data-source]')).toHaveAttribute('data-source', 'tuned', { timeout: 90_000 });
  await expect(page.locator('[data-tuning]')).toHaveAttribute('data-tuning', 'idle');
  await press(app, 'Export');
  await expect(page.getByRole('dialog', { name: 'Export' })).toContainText('This is the tuned winner');
  const saved = page.waitForEvent('download');
  await press(app, 'Download all as a zip');
  expect((await saved).suggestedFilename()).toBe('square-first.zip');
  await page.keyboard.press('Escape');
  await press(app, 'Share');
  await expect(page.getByRole('dialog').getByRole('textbox')).toHaveValue(/#/);
});
