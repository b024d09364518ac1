import { example, expect, test } from './app.ts';
import { doubling, SLOW_TO_CHECK } from './projects.ts';
import { expectSaved } from './stored.ts';

/** As a hand does it: the page has changed by the time of the second click, which lands on whatever is there then. */
async function doubleClick(control, changed = async () => {}) {
  const { mouse } = control.page();
  await control.click();
  await changed();
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });
}

test('a double click acts once on buttons, menus and dialogs, and still selects a word', async ({ app, page }) => {
  const files = page.getByRole('tablist', { name: 'Files' }).getByRole('tab');
  const dialog = page.getByRole('dialog');
  const opened = (part) => () => expect(part).toBeVisible();
  await app.open({ ...doubling({ reference: SLOW_TO_CHECK }), 'spare.wgsl': '' });
  await app.expectPhase('done');

  await app.text.getByText('workgroup_size').dblclick();
  await page.keyboard.insertText('replaced');
  await expect(app.text).toContainText('replaced(64)');
  await app.editor.press('ControlOrMeta+z');

  await app.expectPhase('done');
  await app.show('Check');
  await doubleClick(app.button('Check'), opened(page.locator('[data-checking="running"]')));
  await app.show('Results');
  await app.button(/^Checking \d+%$/).click();
  await doubleClick(app.button('Cancel'), opened(page.locator('[data-checking="idle"]')));
  await expect(page.getByText('The check was cancelled')).toBeVisible();

  await app.tab('spare.wgsl').click();
  await doubleClick(app.button('Delete file'));
  await expect(files).toHaveCount(3);

  await doubleClick(app.button('Dark theme'));
  await expect(app.button('Light theme')).toBeVisible();
  await page.keyboard.down('Enter');
  await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');
  await expect(app.button('Dark theme')).toBeVisible();

  for (const name of ['Share', 'Export', 'Paste a shader', 'New file']) {
    await doubleClick(app.button(name), opened(dialog));
    await expect(dialog).toBeVisible();
    await page.keyboard.press('Escape');
    await expect(dialog).toBeHidden();
  }

  await doubleClick(app.button(/^Project:/), opened(page.getByRole('menu')));
  await doubleClick(page.getByRole('menuitem', { name: 'Duplicate' }), () => expect(page).toHaveTitle(/copy/));
  await expectSaved(page, 2);
  await doubleClick(app.button('New'));
  await app.button('New').click();
  await expect(page.getByRole('menu')).toBeHidden();

  await app.pick(/^Gallery/, 'Examples');
  await expect(dialog).toBeVisible();
  await page.mouse.click(2, 2);
  await expect(dialog).toBeHidden();
});

test('a double click plays without pausing, and a button that steps takes both clicks', async ({ app, page }) => {
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await app.open(example('pixel-sort'));
  await app.expectPhase('done');
  await doubleClick(app.button('Step'));
  await expect(page.locator('[data-frame]')).toHaveAttribute('data-frame', '2');
  await doubleClick(app.button('Play'));
  await expect(app.button('Pause')).toBeVisible();
});
