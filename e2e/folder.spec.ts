import { expect, linkTo, test } from './app.ts';
import { drop, onDisk, sharedFiles } from './disk.ts';
import { doubling } from './projects.ts';
import { expectStored, onStore } from './stored.ts';

const [COMPOSED, DECOMPOSED] = ['mod\u00e8le.wgsl', 'mode\u0300le.wgsl'];

function accented() {
  const { 'kernel.wgsl': kernel, ...rest } = doubling();
  return { ...rest, 'contract.fkc.md': rest['contract.fkc.md'].replace('kernel.wgsl', COMPOSED), [DECOMPOSED]: kernel };
}

for (const how of ['dropped', 'picked']) {
  test(`a ${how} folder opens as its contracts and what they name, and its link holds no more`, async ({
    app,
    page,
  }) => {
    const installed = Array.from({ length: 2100 }, (_, i) => [`venv/share/${i % 7}/${i}.js`, '']);
    const strays = { 'server/config.local.js': '// secret'.repeat(2 ** 19), 'more.fkc.md.txt': '', 'notes.md': '' };
    const folder = onDisk({ ...accented(), ...strays, ...Object.fromEntries(installed) });
    await app.open(doubling({ title: 'Earlier' }));
    await expect(app.text).toContainText('@compute');
    if (how === 'dropped') await drop(page, folder);
    else await page.locator('.file-buttons input[webkitdirectory]').setInputFiles(folder);

    await expect(page.locator('.notices')).toContainText('Opened 3 files as a new project. Left out, as no contract');
    await expect(app.alert).toHaveText(/^more.fkc.md.txt is not read as a contract.*Rename it if it is one.$/);
    await app.expectVerdict('only', 'pass');
    await app.addFile('spare.wgsl');
    expect(await sharedFiles(app)).toEqual(['contract.fkc.md', COMPOSED, 'reference.js', 'spare.wgsl']);
  });
}

test('a folder whose only contract is misnamed says so, and changes nothing', async ({ app, page }) => {
  await app.open(doubling());
  await expect(app.text).toContainText('@compute');
  await drop(page, onDisk({ 'x.fck.md': '', 'x.wgsl': '' }));
  await expect(app.alert).toContainText('does not end in .fkc.md');
  await expect(app.tab('x.wgsl')).toHaveCount(0);
});

test('a link and stored work open whole, however their names are encoded', async ({ app, page }) => {
  await page.goto(linkTo(accented()));
  await app.expectVerdict('only', 'pass');
  await app.append('// typed');
  await expectStored(page, '// typed');
  // As the last release stored it.
  const stored = (await onStore(page, 'getAll()', 'files')).find(({ path }) => path === COMPOSED);
  await onStore(page, `delete(${JSON.stringify([stored.id, COMPOSED])})`, 'files');
  await onStore(page, `put(${JSON.stringify({ ...stored, path: DECOMPOSED })})`, 'files');
  await page.reload();
  await app.expectVerdict('only', 'pass');
  await app.tab('reference.js').click();
  await app.append('// more');
  await expectStored(page, '// more');
  expect(await onStore(page, 'getAll()', 'files')).toMatchObject([{}, stored, {}]);
});
