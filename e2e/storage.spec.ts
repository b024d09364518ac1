import { readFileSync } from 'node:fs';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { App, expect, test } from './app.ts';
import { expectAccessible } from './frame.ts';
import { doubling } from './projects.ts';
import { expectSaved, expectStored, onStore } from './stored.ts';

test('text survives a reload right after a keystroke', async ({ app, page }) => {
  await app.open(doubling());
  await app.tab('reference.js').click();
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
  // The edit has taken the link out of the address, so the two entries have one address.
  await page.goBack();
  await expect(app.text).toContainText('// in first');
  await page.goForward();
  await expect(app.text).toContainText('// in second');
  await app.pick(/Vector add/i, 'Examples');
  await app.expectVerdict('simple', 'pass');
  await app.pick('New project', 'New');
  await app.expectVerdict('first', 'pass');

  await page.reload();
  await app.pick(/First/);
  await expect(app.text).toContainText('// in first');
  await app.pick(/Second/);
  await expect(app.text).toContainText('// in second');
  await expectSaved(page, 2);
});

test('a project is renamed, taken back through its history, copied, deleted and brought back', async ({
  app,
  page,
}) => {
  const dialog = page.getByRole('dialog');
  const dataCopies = async () => {
    const [blobs, files] = [await onStore(page, 'getAll()', 'blobs'), await onStore(page, 'getAll()', 'files')];
    return [...blobs, ...files.map(({ content }) => content)].filter((one) => typeof one === 'object').length;
  };
  await app.open({ ...doubling(), 'x.npy': new Uint8Array(100) });
  await app.append('// mine');
  await app.pick('Rename…');
  await expect(dialog.getByRole('textbox')).toBeFocused();
  await expectAccessible(page);
  await dialog.getByRole('textbox').fill('Homework');
  await page.keyboard.press('Enter');
  await expect(app.button(/^Project:/)).toBeFocused();
  await app.editor.press('ControlOrMeta+a');
  await page.keyboard.insertText('// oops');

  await app.pick('History…');
  await expect(dialog.getByRole('radio').first()).toBeFocused();
  await expect(dialog.getByRole('radio').first()).toHaveAccessibleName(/\d:\d\d.*kernel.wgsl changed/);
  await expect(dialog.getByRole('group', { name: 'Then' })).toContainText('// mine');
  await expectAccessible(page);
  await app.button('Restore').click();
  await expect(app.text).toContainText('// mine');
  await app.expectVerdict('only', 'pass');

  await app.pick('Duplicate');
  await expectSaved(page, 2);
  expect(await dataCopies()).toBe(1);
  await app.pick('Delete this project');
  await expect(page.getByText('Deleted “Homework copy”')).toBeVisible();
  await page.reload();
  await expect(app.text).toContainText('// mine');
  expect(await dataCopies()).toBe(1);

  // With no other work, the first example would open.
  await app.open(doubling({ title: 'Other' }));
  await expect(page).toHaveTitle(/Other/);
  await app.append('// other');
  await app.pick(/Homework/);
  await expect(app.text).toContainText('// mine');
  await app.pick('Delete this project');
  await expect(app.text).toContainText('// other');
  expect(await dataCopies()).toBe(0);
  await app.button('Undo').click();
  await app.pick('History…');
  await expect(dialog.getByRole('group', { name: 'Then' })).toContainText('// oops');
  await expectSaved(page, 2);
});

test('work that version 1 stored opens whole, and is saved again', async ({ app, page }) => {
  const head = { version: 1, id: 'old', title: 'Doubling', origin: 'link', trusted: true, savedAt: 1798200000000 };
  const files = Object.entries(doubling());
  await page.goto('favicon.svg');
  // Frozen: the database and the unfinished save are as that version left them.
  await page.evaluate(
    ([head, files]) =>
      new Promise((resolve) => {
        const [parent, stamp] = [1, 2].map((serial) => ({ writer: 'w', serial }));
        const request = indexedDB.open('assay', 1);
        request.onupgradeneeded = () => {
          const heads = request.result.createObjectStore('heads', { keyPath: 'id' });
          const store = request.result.createObjectStore('files', { keyPath: ['id', 'path'] });
          for (const id of ['old', 'older']) {
            heads.put({ ...head, id, title: id, savedAt: 1, stamp: parent });
            for (const [path, content] of [...files, ['x.npy', new Uint8Array([147, 78])]])
              store.put({ id, path, content });
          }
        };
        const edited = [...files.map(([path, text]) => [path, `${text}// unfinished`]), ['x.npy', null]];
        localStorage['assay.unsaved.w'] = JSON.stringify({ head: { ...head, stamp }, parent, files: edited });
        request.onsuccess = () => resolve(request.result.close());
      }),
    [head, files],
  );
  await page.goto('./');
  await expect(app.text).toContainText('// unfinished');
  await app.tab('x.npy').click();
  await expect(page.getByRole('tabpanel', { name: 'x.npy' })).toContainText('2 bytes');
  await app.pick(/^older/);
  await expect(app.tab('kernel.wgsl')).toHaveAttribute('aria-selected', 'true');
  await app.append('// new');
  await expect.poll(async () => (await onStore(page, 'getAll()')).map(({ version }) => version)).toEqual([2, 2]);
  await page.reload();
  await expect(app.text).toContainText('// new');
  await app.tab('x.npy').click();
  await expect(page.getByRole('tabpanel', { name: 'x.npy' })).toContainText('2 bytes');
});

test('a zip opens as a project that waits for Run, a bad one is refused, and work leaves as one', async ({
  app,
  page,
}) => {
  const choose = async (files) => {
    const chooser = page.waitForEvent('filechooser');
    await app.pick('Open a zip…', 'New');
    const zip = zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [`hw/${path}`, strToU8(text)])));
    await (await chooser).setFiles({ name: 'hw.zip', mimeType: 'application/zip', buffer: Buffer.from(zip) });
  };
  await app.open(doubling());
  await app.expectVerdict('only', 'pass');
  await choose({ '../../evil.js': '' });
  await expect(app.alert).toContainText('hw.zip was not opened: the path hw/../../evil.js leaves the project');
  const files = doubling({ title: 'Zipped up', keys: 'loop_limit: 100000000' });
  await choose({ ...files, 'README.md': '', '.DS_Store': '' });
  await expect(page.locator('.notices')).toHaveText(
    'Opened 3 files from hw.zip as a new project. Left out: README.md.Go back',
  );
  await expect(app.button('Run anyway')).toBeVisible();

  await app.append('// mine');
  const download = page.waitForEvent('download');
  await app.pick('Download as zip');
  expect((await download).suggestedFilename()).toBe('zipped-up.zip');
  const saved = unzipSync(readFileSync(await (await download).path()));
  expect(Object.keys(saved)).toHaveLength(3);
  expect(Buffer.from(saved['zipped-up/kernel.wgsl']).toString()).toBe(`${files['kernel.wgsl']}// mine`);
});

test.describe('where the browser will not promise to keep storage', () => {
  test.use({ persistent: false });

  test('the first save asks, and the refusal is told once', async ({ app, page }) => {
    await page.addInitScript(`if (navigator.storage) {
      const persist = navigator.storage.persist.bind(navigator.storage);
      window.answers = [];
      navigator.storage.persist = () => persist().then((answer) => (answers.push(answer), answer));
    }`);
    await app.open(doubling());
    await app.expectVerdict('only', 'pass');
    expect(await page.evaluate('answers')).toEqual([]);
    await app.append('// a');
    await expect(page.locator('.notices').getByRole('status')).toContainText('this browser may clear it');
    await app.append('b');
    await expectStored(page, '// ab');
    expect(await page.evaluate('answers')).toEqual([false]);

    await page.reload();
    await app.append('c');
    await expect.poll(() => page.evaluate('answers')).toEqual([false]);
    await expectStored(page, '// abc');
    await expect(page.locator('.notices')).toBeEmpty();
  });
});

test('two tabs on one project each keep their text, and one that is only behind catches up', async ({
  app,
  page,
  context,
}) => {
  await app.open(doubling());
  await app.append('// both');
  await expectStored(page, '// both');
  const other = new App(await context.newPage());
  await other.page.goto('./');
  await other.append(' see');
  await expectStored(page, '// both see');
  // Playwright keeps every page in focus.
  await app.setHidden(false);
  await expect(app.text).toContainText('// both see');
  // Its second look, a moment later, must be over before the other tab goes on.
  await page.waitForTimeout(1500);
  await other.append(' second');
  await other.page.reload();
  await expect(other.text).toContainText('// both see second');

  await app.append(' first');
  await expect(page.getByText('saved as “Doubling (fork)”')).toBeVisible();
  await page.reload();
  await expect(page).toHaveTitle(/^Doubling \(fork\)/);
  await other.page.reload();
  await expect(app.text).toContainText('// both see first');
  await expect(other.text).toContainText('// both see second');
  await expectSaved(page, 2);
});

test('in a full store history gives way first; then it is said aloud, and edits stay within reach', async ({
  app,
  page,
}) => {
  await app.open(doubling());
  await app.append('// mine');
  await expectStored(page, '// mine');
  const snapshots = () => onStore(page, 'count()', 'snapshots');
  await expect.poll(snapshots).toBeGreaterThan(0);
  // Full until a snapshot is dropped.
  await page.evaluate(`{
    const stores = IDBObjectStore.prototype, { put, delete: remove } = stores;
    window.fill = () => (stores.put = () => { throw new DOMException('', 'QuotaExceededError'); });
    stores.delete = function (key) {
      if (this.name === 'snapshots' && !window.forGood) stores.put = put;
      return remove.call(this, key);
    };
    void fill();
  }`);
  // No dropping would make room for this.
  const chooser = page.waitForEvent('filechooser');
  await app.button(/^Add files/).click();
  await (await chooser).setFiles({ name: 'big.js', mimeType: 'text/plain', buffer: Buffer.from('//\n'.repeat(5000)) });
  await expect(app.alert.filter({ hasText: 'not being saved' })).toBeVisible();
  expect(await snapshots()).toBeGreaterThan(0);
  await app.button('Delete file').click();
  await expect(page.getByText('old versions were dropped')).toBeVisible();
  await app.append(' still');
  await expectStored(page, '// mine still');

  await page.evaluate('window.forGood = true; void fill()');
  await app.append(' more');
  await expect(app.alert.filter({ hasText: 'not being saved' })).toBeVisible();
  await app.pick('New project', 'New');
  await app.expectVerdict('first', 'pass');
  await app.pick(/Doubling/);
  await expect(app.text).toContainText('// mine still more');

  // Still full after two reloads, and then with room.
  page.on('dialog', (asking) => void asking.accept());
  await page.addInitScript(`if (self === top && !sessionStorage.room)
    IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError'); }`);
  await page.reload();
  await expect(app.text).toContainText('// mine still more');
  await expect(app.alert.filter({ hasText: 'not being saved' })).toBeVisible();
  await app.append(' yet');
  await page.reload();
  await expect(app.text).toContainText('// mine still more yet');
  await page.evaluate('sessionStorage.room = true');
  await page.reload();
  await expectStored(page, '// mine still more yet');
  await expectSaved(page, 1);
});

test('last keystrokes keep their own data, though another tab has renamed it', async ({ app, page, context }) => {
  await app.open({ ...doubling(), 'x.npy': new Uint8Array(7) });
  await app.append('// both');
  await expectStored(page, '// both');
  const other = new App(await context.newPage());
  await other.page.goto('./');
  await other.tab('x.npy').click();
  await other.button('Rename file').click();
  await other.page.getByRole('textbox', { name: 'File name' }).fill('y.npy');
  await other.page.keyboard.press('Enter');
  await expectStored(page, 'y.npy');

  // This page's own save never starts, so the journal alone has the edit.
  await page.evaluate('void (IDBObjectStore.prototype.put = () => { throw new Error("on purpose"); })');
  page.on('dialog', (asking) => void asking.accept());
  await app.append(' mine');
  await page.reload();
  await expect(app.text).toContainText('// both mine');
  await app.tab('x.npy').click();
  await expect(page.getByRole('tabpanel', { name: 'x.npy' })).toContainText('7 bytes');
});

test('with storage blocked the app says so, and works', async ({ app, page }) => {
  await page.addInitScript(`for (const name of ['localStorage', 'indexedDB'])
    Object.defineProperty(window, name, { get() { throw new DOMException('denied', 'SecurityError'); } })`);
  await app.open(doubling());
  await expect(app.alert).toContainText('blocked');
  await app.expectVerdict('only', 'pass');
});

test('stored data that cannot be read is left as it is', async ({ app, page }) => {
  await app.open(doubling());
  await app.append('// mine');
  await expectStored(page, '// mine');
  const [{ id }] = await onStore(page, 'getAll()');
  const later = { id, version: 99 };
  await onStore(page, `put(${JSON.stringify(later)})`);
  await page.evaluate('localStorage["assay.unsaved.later"] = "{"');

  await app.append(' still');
  await page.reload();
  await expect(app.alert).toContainText('cannot be read');
  await expect(app.text).toContainText('// mine still');
  expect(await onStore(page, `get("${id}")`)).toEqual(later);
  expect(await page.evaluate('localStorage["assay.unsaved.later"]')).toBe('{');
});
