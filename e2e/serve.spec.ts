import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { startServer } from '../src/cli/server.ts';
import { test as base, expect, linkTo } from './app.ts';
import { sharedFiles } from './disk.ts';
import { expectAccessible } from './frame.ts';
import { doubling } from './projects.ts';
import { expectStored } from './stored.ts';

const KERNEL = doubling()['kernel.wgsl'];
const windows = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;

/** A folder, served with the site that Playwright built, and open in the page. */
const test = base.extend({
  disk: async ({ app, page }, use, info) => {
    const site = resolve(/--outDir (\S+)/.exec(info.config.webServer.command)[1]);
    const folder = info.outputPath('project');
    mkdirSync(folder);
    const at = (path) => join(folder, path);
    for (const [path, text] of Object.entries(doubling())) writeFileSync(at(path), text);
    let server = await startServer({ site, folder, port: 0, strictPort: true });
    const { url } = server;
    await page.goto(url);
    await expect(app.text).toContainText('@compute');
    await use({
      ...{ url, at },
      read: (path) => readFileSync(at(path), 'utf8'),
      paths: () => readdirSync(folder).sort(),
      /** As many editors save: by a rename. */
      save(path, text) {
        writeFileSync(at(`${path}~`), text);
        renameSync(at(`${path}~`), at(path));
      },
      stop: () => server.close(),
      async start() {
        server = await startServer({ site, folder, port: Number(new URL(url).port), strictPort: true });
      },
      expectState: (phase) => expect(page.locator('[data-disk]')).toHaveAttribute('data-disk', phase),
    });
    await server.close();
  },
});

test('the page follows the disk, and saves the served folder alone', async ({ app, page, disk }) => {
  await app.append('// a');
  await page.keyboard.press('ArrowLeft');
  await expect.poll(() => disk.read('kernel.wgsl')).toBe(`${KERNEL}// a`);
  await disk.expectState('saved');
  const tripling = `// A new first line.\n${KERNEL.replace('2 *', '3 *')}`;
  disk.save('kernel.wgsl', windows(`${tripling}// a`));
  disk.save('extra.fkc.md', '');
  await app.expectVerdict('only', 'fail');
  await expect(app.tab('extra.fkc.md')).toBeVisible();
  // The cursor is where it was.
  await page.keyboard.type('b');
  await expect.poll(() => disk.read('kernel.wgsl')).toBe(windows(`${tripling}// ba`));
  rmSync(disk.at('extra.fkc.md'));
  await expect(app.tab('extra.fkc.md')).toBeHidden();

  await page.keyboard.type('c');
  await page.reload();
  await expect.poll(() => disk.read('kernel.wgsl')).toBe(windows(`${tripling}// bca`));
  await disk.expectState('saved');

  await page.goto(new URL(linkTo(doubling({ title: 'Stranger' })), disk.url).href);
  await expect(page).toHaveTitle(/Stranger/);
  await app.append('// in a link');
  await expect(page.locator('[data-disk]')).toBeHidden();
  await app.pick(/^Served folder/);
  await expect(app.text).toContainText('// bca');
  await app.pick('Duplicate');
  await expect(page.locator('[data-disk]')).toBeHidden();
  await app.append('// in a copy');
  await app.pick(/^Served folder/);
  await disk.expectState('saved');
  await app.tab('reference.js').click();
  await app.button(/^Delete/).click();
  await expect.poll(disk.paths).toEqual(['contract.fkc.md', 'kernel.wgsl']);
  expect(disk.read('kernel.wgsl')).toBe(windows(`${tripling}// bca`));
  expect(disk.read('contract.fkc.md')).toBe(doubling()['contract.fkc.md']);
});

test('edits outlast the server, and a file that both sides changed loses neither text', async ({ app, page, disk }) => {
  const dialog = page.getByRole('dialog');
  await app.expectVerdict('only', 'pass');
  // Until then the page still fetches its own scripts, and these tests have no offline copy.
  await expect(app.button('Sliders')).toBeVisible();
  await expect(app.outcome('only')).toContainText(/checked/i);
  await disk.stop();
  await app.append('// page');
  await expect(app.alert).toContainText('assay serve has stopped');
  await disk.expectState('away');
  await expectStored(page, 'kernel.wgsl', 'snapshots');
  disk.save('kernel.wgsl', `${KERNEL}// disk`);
  await disk.start();
  await disk.expectState('conflict');

  await page.reload();
  await expect(app.alert).toContainText('kernel.wgsl changed both here and on disk');
  await expect(app.text).toContainText('// page');
  expect(disk.read('kernel.wgsl')).toBe(`${KERNEL}// disk`);
  await expectAccessible(page);
  await app.button('Choose').click();
  await expect(dialog.getByRole('group', { name: 'On disk' })).toContainText('// disk');
  await expectAccessible(page);
  await app.button('Keep this page’s').click();
  await disk.expectState('saved');
  expect(disk.read('kernel.wgsl')).toBe(`${KERNEL}// page`);

  await app.pick('History…');
  await expect(dialog.getByRole('group', { name: 'Then' })).toContainText('// disk');
  await app.button('Restore').click();
  await expect.poll(() => disk.read('kernel.wgsl')).toBe(`${KERNEL}// disk`);
  await disk.expectState('saved');

  await disk.stop();
  await app.append(' and page');
  disk.save('kernel.wgsl', `${KERNEL}// other editor`);
  await disk.start();
  await app.button('Not saved: conflict').click();
  await app.button('Keep both, as two files').click();
  await expect(app.text).toContainText('// other editor');
  await disk.expectState('saved');
  expect(disk.read('kernel-2.wgsl')).toBe(`${KERNEL}// disk and page`);
});

test('a script that cannot be fetched is not called a fault in Assay', async ({ app, page }) => {
  await page.context().route(/\/inputs-[^/]*\.js$/, (route) => route.abort());
  await app.open(doubling());
  await expect(app.alert).toContainText('Part of Assay could not be loaded.');
});

test('a file shows once a contract names it, and no other is shared, replaced or deleted', async ({
  app,
  page,
  disk,
}) => {
  const own = ['contract.fkc.md', 'kernel.wgsl', 'reference.js'];
  for (const path of ['config.local.js', 'second.wgsl', 'taken.wgsl']) disk.save(path, `${KERNEL}// ${path}`);
  await app.tab('contract.fkc.md').click();
  await app.replace('kernel.wgsl', 'second.wgsl');
  await expect(app.tab('second.wgsl')).toBeVisible();
  await app.expectVerdict('only', 'pass');
  await expect(app.tab('kernel.wgsl')).toBeVisible();
  await expect(app.tab('config.local.js')).toHaveCount(0);
  expect(await sharedFiles(app)).toEqual(['contract.fkc.md', 'reference.js', 'second.wgsl']);

  // This version is from before the page had that file.
  await app.pick('History…');
  await page.getByRole('dialog').getByRole('radio').last().check();
  await app.button('Restore').click();
  await expect.poll(() => disk.read('contract.fkc.md')).toBe(doubling()['contract.fkc.md']);
  await disk.expectState('saved');
  expect(disk.read('second.wgsl')).toContain('// second.wgsl');

  await app.addFile('made.wgsl');
  await expect.poll(disk.paths).toContain('made.wgsl');
  await disk.expectState('saved');
  await disk.stop();
  await disk.start();
  await page.reload();
  await expect(app.tab('made.wgsl')).toBeVisible();
  expect(await sharedFiles(app)).toEqual([...own, 'made.wgsl'].sort());

  await app.addFile('taken.wgsl');
  await disk.expectState('conflict');
  expect(disk.read('taken.wgsl')).toContain('// taken.wgsl');
  disk.save('contract.fkc.md', doubling()['contract.fkc.md'].replace('kernel.wgsl', 'second.wgsl'));
  await expect(app.tab('second.wgsl')).toBeVisible();
});
