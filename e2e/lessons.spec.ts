import { readFileSync } from 'node:fs';
import { decodeLink, encodeLink } from '../src/share/link.ts';
import { App, expect, linkTo, test } from './app.ts';
import { axeViolations, expectAccessible } from './frame.ts';
import { doubling } from './projects.ts';
import { expectStored } from './stored.ts';

test.use({ viewport: { width: 1280, height: 720 } });

const bar = (page) => page.getByRole('group', { name: 'Lesson', exact: true });
const pane = (page) => page.getByRole('region', { name: 'Lesson text' });
const part = (page, kind) => page.getByRole('group', { name: 'Goal' }).locator(`[data-part="${kind}"]`);
const expectStatus = (page, text) => expect(bar(page).getByRole('status')).toHaveText(text, { timeout: 90_000 });

/** A teacher's lesson, whose starter reads too much. */
function readOnce(body = 'out[i] = x[i] + x[i];') {
  const keys = `lesson:
  id: cs240/once
  solution: answer.wgsl
  hints: ["<img src=x> Read it **once**."]
  budget: { bytes: 8 * n }`;
  return { ...doubling({ title: 'Read it once', body, keys }), 'answer.wgsl': doubling()['kernel.wgsl'] };
}

test('a student solves the first lesson, and finds the work again', async ({ app, page }) => {
  test.slow();
  await app.open(doubling());
  await expect(app.text).toContainText('@compute');
  const editor = await page.locator('.editor').first().elementHandle();
  await app.button('Learn').press('Enter');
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
  await expect(pane(page)).toContainText('without the changes to reference.js');
  await expectStatus(page, 'Not yet');
  await expect(part(page, 'right')).toContainText('8 of 8 elements');
  await app.button('Start over').click();
  await expect(app.text).toContainText('Which thread am I?');

  await app.button('Hint 1 of 2').click();
  await expect(pane(page).getByRole('list', { name: 'Hints' }).getByRole('listitem')).toHaveCount(1);
  await app.replace('x[i];', '32 + 1.8 * x[i];');
  await expectStatus(page, 'Goal met');
  await app.button('Solution').click();
  await expect(page.getByRole('region', { name: 'Solution' })).toContainText('x[i] * 1.8 + 32');
  await expect(app.tab('solution.wgsl')).toHaveCount(0);
  await expectAccessible(page);
  expect(await editor.evaluate((node) => node.isConnected)).toBe(true);

  await app.button('Next').click();
  await expect(app.button(/^Lesson 2 of \d+$/)).toBeFocused();
  await page.goBack();
  await expect(app.text).toContainText('32 + 1.8 * x[i]');
  await page.goForward();
  await expect(pane(page)).toContainText('Guards');
  await page.reload();
  await expect(pane(page)).toContainText('Guards');
  await app.button('Learn').click();
  await expect(page.getByRole('menuitem', { name: /solved/ })).toHaveText(/One thread, one element/);
  await page.getByRole('menuitem', { name: /solved/ }).click();
  await expect(app.text).toContainText('32 + 1.8 * x[i]');
  await expect(app.button('Hint 2 of 2')).toBeAttached();

  // The longest lesson has its task, a hint and the lines to change in sight, also on a projector.
  await app.pick(/Tiled matrix product/, 'Learn');
  await app.button('Hint 1 of 3').click();
  const inSight = [
    pane(page).locator('p', { hasText: 'Your task' }),
    pane(page).getByRole('list', { name: 'Hints' }),
    app.button('Hint 2 of 3'),
    app.text.locator('.view-line', { hasText: 'a_load' }),
  ];
  for (const one of inSight) await expect(one).toBeInViewport({ ratio: 0.5 });
  await app.button('Presentation mode').click();
  await expect(app.text).toHaveCSS('font-size', '20px');
  for (const one of inSight) await expect(one).toBeInViewport({ ratio: 0.5 });
});

test('a teacher’s lesson comes by link, works on a phone, and in an embed', async ({ app, page }) => {
  test.slow();
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.setViewportSize({ width: 360, height: 740 });
  await app.open(readOnce());
  await expect(pane(page).getByRole('heading', { name: 'Read it once' })).toBeVisible();
  await expectStatus(page, 'Not yet');
  await expect(part(page, 'clean')).toHaveAttribute('data-status', 'met');
  await expect(part(page, 'budget')).toContainText('1,200 bytes, of 800 allowed');
  await app.button('Hint 1 of 1').click();
  await expect(pane(page)).toContainText('<img src=x>');
  expect(await axeViolations(page)).toEqual([]);

  await app.button('Edit').click();
  await expect(app.text).toContainText('x[i] + x[i]');
  await app.replace('x[i] + x[i]', 'x[i] * 2');
  await expectStatus(page, 'Goal met');

  await app.open(readOnce());
  await app.button('Return to your work').click();
  await expect(page.locator('.project-title')).toContainText('edited');
  await app.button('Edit').click();
  await expect(app.text).toContainText('x[i] * 2');

  const stored = await page.evaluate('({ ...localStorage })');
  await page.setViewportSize({ width: 900, height: 560 });
  await page.goto(linkTo(readOnce()).replace('#', '?embed#'));
  await expectStatus(page, 'Not yet');
  await app.button('Hint 1 of 1').click();
  await expect(pane(page)).toContainText('Read it once.');
  await app.button('Hide hints').click();
  await expect(app.button('Solution')).toHaveCount(0);
  await expectAccessible(page);
  expect(await page.evaluate('({ ...localStorage })')).toEqual(stored);
});

test('a teacher writes a lesson, and marks what is handed in', async ({ app, page, baseURL }) => {
  test.slow();
  const share = async (from) => {
    await from.button('Share').click();
    const link = await from.page.getByRole('textbox', { name: 'Link' }).inputValue();
    await from.page.keyboard.press('Escape');
    return link;
  };
  await app.open(doubling());
  await expect(app.text).toContainText('@compute');
  await app.pick('Write a lesson', 'Learn');
  await expect(pane(page).getByRole('cell', { name: 'your answer' })).toBeVisible();
  await expect(app.tab('solution.wgsl')).toBeVisible();
  await expect(part(page, 'budget')).toContainText('160 bytes, of 80 allowed');
  await app.button('Solution').click();
  await app.button('Grade the solution').click();
  await expect(page.getByRole('region', { name: 'Solution' }).locator('[data-status="met"]')).toHaveCount(3);
  await expectAccessible(page);

  await app.button('Presentation mode').click();
  await expect(page.getByRole('region', { name: 'Solution' })).toHaveCount(0);
  await app.button('Presentation mode').click();

  // The link opens on the student's file all the same.
  await app.tab('contract.fkc.md').click();
  const handout = await share(app);
  const { project } = decodeLink(handout);
  const handIn = (name, path, text) => encodeLink(new Map(project).set(path, text), baseURL, { name });
  const right = project.get('solution.wgsl');
  await page.goto(handIn('Ada', 'kernel.wgsl', right));
  await expect(page).toHaveTitle(/^Ada/);
  await expectStatus(page, 'Goal met');
  await page.goto(handIn('Bob', 'kernel.wgsl', `${project.get('kernel.wgsl')}// Bob`));
  await expectStatus(page, 'Not yet');
  await page.goto(handIn('Cy', 'contract.fkc.md', project.get('contract.fkc.md').replace('bytes: 2', 'bytes: 9')));
  await expect(part(page, 'budget')).toHaveAttribute('data-status', 'met');
  await expectStatus(page, 'Lesson differs');
  await expect(pane(page)).toContainText('differs from the lesson that you have, in contract.fkc.md');
  await expectAccessible(page);
  const solved = () => page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes('.solved.')));
  expect(await solved()).toEqual([]);

  // A name goes on into a zip, and an answer can be claimed.
  await page.goto(handIn('Zoë', 'kernel.wgsl', right));
  await expect(page).toHaveTitle(/^Zoë/);
  expect(decodeLink(await share(app)).name).toBe('Zoë');
  const download = page.waitForEvent('download');
  await app.pick('Download as zip');
  const buffer = readFileSync(await (await download).path());
  await page.locator('input[accept^=".zip"]').setInputFiles({ name: 'a.zip', mimeType: 'application/zip', buffer });
  await expect(page.locator('.project-title')).toHaveText(/Zoë zip, edited$/);
  await app.button('Count it as mine').click();
  await expect.poll(solved).toHaveLength(1);
  await page.goto(handout);
  await expectStatus(page, 'Not yet');
  await expect(app.tab('kernel.wgsl')).toHaveAttribute('aria-selected', 'true');
  await app.button('Return to your work').click();
  await expect(page).toHaveTitle(/^Zoë/);
});

test('a teacher in a new browser is told that a hand-in was not compared, and how to compare it', async ({
  app,
  page,
}) => {
  const handout = readOnce();
  const eased = { ...handout, 'contract.fkc.md': handout['contract.fkc.md'].replace('8 * n', '99 * n') };
  await app.open(eased);
  await expectStatus(page, 'Met, not compared');
  await expect(pane(page)).toContainText(/could not be compared.*press Keep this as the original/);
  // Trying something out in a hand-in does not make it the original.
  await app.append('// seen');
  await expectStatus(page, 'Goal met');
  await app.button('put your name on it').click();
  await page.getByRole('dialog').getByRole('textbox').fill('Ada');
  await page.keyboard.press('Enter');
  await expect(page).toHaveTitle(/^Ada/);
  await expect(pane(page)).not.toContainText('To hand this in');

  await app.open(handout);
  await expectStatus(page, 'Not yet');
  await app.button('Keep this as the original').click();
  await app.open(eased);
  await expectStatus(page, 'Lesson differs');
});

test('the lesson that moves takes a slider with no warning, and a second tab opens its latest answer', async ({
  app,
  page,
  context,
}) => {
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await app.open(doubling());
  await app.button('Learn').click();
  await page.getByRole('menuitem', { name: /^18/ }).click();
  await expectStatus(page, 'Not yet');
  await page.getByRole('region', { name: 'Dims and params' }).getByRole('slider').first().press('ArrowLeft');
  await expect(page.locator('.project-title')).toContainText('edited');
  await app.append('// latest');
  await expectStored(page, '// latest');
  await expectStatus(page, 'Not yet');
  await expect(pane(page)).not.toContainText('graded as it came');

  const other = new App(await context.newPage());
  await other.open(doubling());
  await other.button('Learn').click();
  await other.page.getByRole('menuitem', { name: /started/ }).click();
  await other.editor.press('ControlOrMeta+End');
  await expect(other.text).toContainText('// latest');
});
