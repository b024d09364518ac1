import { expect, test } from './app.ts';
import { axeViolations } from './frame.ts';
import { doubling } from './projects.ts';

const bar = (page) => page.getByRole('group', { name: 'Lesson', exact: true });
const pane = (page) => page.getByRole('region', { name: 'Lesson text' });
const part = (page, kind) => page.getByRole('group', { name: 'Goal' }).locator(`[data-part="${kind}"]`);

async function grade(app, standing) {
  await app.button('Grade').click();
  await expect(bar(app.page).getByRole('status')).toHaveText(standing, { timeout: 90_000 });
}

async function expectAccessible(app) {
  await app.expectPhase('done');
  expect(await axeViolations(app.page)).toEqual([]);
}

test('a student solves the first lesson, and finds the work again', async ({ app, page }) => {
  test.slow();
  await app.open(doubling());
  await expect(app.text).toContainText('@compute');
  const editor = await page.locator('.editor').first().elementHandle();
  await app.button('Lessons').press('Enter');
  await expect(page.getByRole('menuitem', { name: /One thread, one element/ })).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(pane(page)).toContainText('Fahrenheit');
  await expect(app.text).toContainText('Which thread am I?');
  await app.expectVerdict('fahrenheit', 'fail');

  // An easier reference fools the run, and not the goal.
  await app.tab('reference.js').click();
  await expect(app.text).toContainText('export default');
  await app.replace(' * 1.8 + 32', ' * 1');
  await app.expectVerdict('fahrenheit', 'pass');
  await grade(app, 'Not yet');
  await expect(part(page, 'right')).toContainText('8 of 8 elements');
  await expect(pane(page)).toContainText('without your changes to reference.js');
  await app.button('Start over').click();
  await expect(app.text).toContainText('Which thread am I?');

  await app.button('Hint 1 of 2').click();
  await expect(pane(page).getByRole('list', { name: 'Hints' }).getByRole('listitem')).toHaveCount(1);
  await app.replace('x[i];', '32 + 1.8 * x[i];');
  await expect(app.tab('solution.wgsl')).toHaveCount(0);
  await app.button('Show solution').click();
  await expect(page.getByRole('region', { name: 'Solution' })).toContainText('x[i] * 1.8 + 32');
  await app.tab('solution.wgsl').click();
  await expect(app.text).toContainText('x[i] * 1.8 + 32');
  await app.button('Hide solution').click();
  await expect(app.tab('solution.wgsl')).toHaveCount(0);
  await grade(app, 'Goal met');
  await expect(app.text).toContainText('32 + 1.8 * x[i]');
  await expectAccessible(app);
  expect(await editor.evaluate((node) => node.isConnected)).toBe(true);

  await app.pick('Rename…');
  await page.getByRole('textbox', { name: 'Name' }).fill('Week 1');
  await page.keyboard.press('Enter');
  await expect(page.locator('.project-title')).toHaveText(/Week 1 lesson, edited$/);

  await app.button('Show solution').click();
  await app.button('Next').click();
  await expect(app.button('Lesson 2 of 16')).toBeFocused();
  await expect(app.tab('solution.wgsl')).toHaveCount(0);
  await page.reload();
  await expect(pane(page)).toContainText('Guards');
  await app.button('Lessons').click();
  await expect(page.getByRole('menuitem', { name: /solved/ })).toHaveText(/One thread, one element/);
  await page.getByRole('menuitem', { name: /solved/ }).click();
  await expect(app.text).toContainText('32 + 1.8 * x[i]');
  await expect(bar(page)).toContainText('Solved before');
  await expect(app.button('Hint 2 of 2')).toBeAttached();
});

test('a teacher’s lesson comes by link, and works on a phone', async ({ app, page }) => {
  test.slow();
  const keys = `lesson:
  id: cs240/once
  solution: answer.wgsl
  hints: ["<img src=x> Read it **once**."]
  budget: { bytes: 8 * n }`;
  const files = doubling({ title: 'Read it once', body: 'out[i] = x[i] + x[i];', keys });
  files['answer.wgsl'] = doubling()['kernel.wgsl'];
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.setViewportSize({ width: 360, height: 740 });
  await app.open(files);
  await expect(pane(page).getByRole('heading', { name: 'Read it once' })).toBeVisible();
  await grade(app, 'Not yet');
  await expect(part(page, 'clean')).toHaveAttribute('data-status', 'met');
  await expect(part(page, 'budget')).toContainText('1,200 bytes, of 800 allowed');
  await app.button('Hint 1 of 1').click();
  await expect(pane(page)).toContainText('<img src=x>');
  await expectAccessible(app);

  await app.button('Edit').click();
  await expect(app.text).toContainText('x[i] + x[i]');
  await app.replace('x[i] + x[i]', 'x[i] * 2');
  await expect(bar(page)).toContainText('Edited since');
  await grade(app, 'Goal met');
  await app.button('Show solution').click();
  await app.button('Grade the solution').click();
  const solution = page.getByRole('region', { name: 'Solution' });
  await expect(solution.locator('[data-status="met"]')).toHaveCount(3, { timeout: 90_000 });

  await app.open(files);
  await app.button('Return to your work').click();
  await expect(page.locator('.project-title')).toContainText('edited');
  await expect(page.getByRole('group', { name: 'Goal' })).toBeAttached();
  await app.button('Edit').click();
  await expect(app.text).toContainText('x[i] * 2');
});
