import { App, expect, test } from './app.ts';
import { doubling } from './projects.ts';

/** Runs `request` on the app's store of heads, as another version of the app would. */
function onHeads(page, request: string) {
  return page.evaluate(`new Promise((resolve) => {
    indexedDB.open('assay').onsuccess = ({ target: { result } }) => {
      const transaction = result.transaction('heads', 'readwrite');
      const request = transaction.objectStore('heads').${request};
      transaction.oncomplete = () => (result.close(), resolve(request.result));
    };
  })`);
}

async function expectSaved(page, count: number) {
  // Opening the database before the app has would create it, empty.
  await expect.poll(() => page.evaluate('indexedDB.databases()')).toHaveLength(1);
  await expect.poll(() => onHeads(page, 'count()')).toBe(count);
}

test('text survives a reload right after a keystroke', async ({ app, page }) => {
  await page.goto('./');
  await app.tab('tiled.wgsl').click();
  for (const text of ['// one', ' two']) {
    await app.append(text);
    await page.reload();
  }
  await app.editor.press('ControlOrMeta+End');
  await expect(app.text).toContainText('// one two');
  await expectSaved(page, 1);
});

test('examples and links leave the visitor’s work alone, and each piece is in the menu', async ({ app, page }) => {
  await app.open(doubling({ title: 'First' }));
  await app.append('// in first');
  await app.open(doubling({ title: 'Second' }));
  await expect(page).toHaveTitle(/Second/);
  await page.goBack();
  await expect(app.text).toContainText('// in first');
  await page.goForward();
  await expect(page).toHaveTitle(/Second/);
  await app.append('// in second');
  await app.pick(/Vector add/i, 'Examples');
  await app.expectVerdict('simple', 'pass');
  await app.pick('New project');
  await app.expectVerdict('first', 'pass');

  await page.reload();
  await app.pick(/First/);
  await expect(app.text).toContainText('// in first');
  await app.pick(/Second/);
  await expect(app.text).toContainText('// in second');
  await expectSaved(page, 2);

  await app.pick('Delete this project');
  await expectSaved(page, 1);
  await app.button('Undo').click();
  await expect(app.text).toContainText('// in second');
  await expectSaved(page, 2);
});

test('two tabs on one project each keep their text', async ({ app, page, context }) => {
  await app.open(doubling());
  await app.append('// both');
  await expectSaved(page, 1);
  const other = new App(await context.newPage());
  await other.page.goto('./');
  await other.append(' second');
  await other.page.reload();
  await expect(other.text).toContainText('// both second');

  await app.append(' first');
  await expect(page.getByText('saved as a copy')).toBeVisible();
  await page.reload();
  await other.page.reload();
  await expect(app.text).toContainText('// both first');
  await expect(other.text).toContainText('// both second');
  await expectSaved(page, 2);
});

test('a full store is said aloud, and the edits stay within reach', async ({ app, page }) => {
  await page.addInitScript(
    'IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); }',
  );
  await app.open(doubling());
  await app.append('// mine');
  await expect(app.alert).toContainText('not being saved');
  await app.pick('New project');
  await app.expectVerdict('first', 'pass');
  await app.pick(/Doubling/);
  await expect(app.text).toContainText('// mine');
});

test('with storage blocked the app says so, and works', async ({ app, page }) => {
  await page.addInitScript(`for (const name of ['localStorage', 'indexedDB'])
    Object.defineProperty(window, name, { get() { throw new DOMException('denied', 'SecurityError'); } })`);
  await page.goto('./');
  await expect(app.alert).toContainText('blocked');
  await app.expectVerdict('naive', 'pass');
});

test('stored data that cannot be read is left as it is', async ({ app, page }) => {
  await app.open(doubling());
  await app.append('// mine');
  await expectSaved(page, 1);
  const [{ id }] = await onHeads(page, 'getAll()');
  const later = { id, version: 99 };
  await onHeads(page, `put(${JSON.stringify(later)})`);
  await page.evaluate('localStorage["assay.unsaved.later"] = "{"');

  await app.append(' still');
  await page.reload();
  await expect(app.alert).toContainText('cannot be read');
  await expect(app.text).toContainText('// mine still');
  expect(await onHeads(page, `get("${id}")`)).toEqual(later);
  expect(await page.evaluate('localStorage["assay.unsaved.later"]')).toBe('{');
});
