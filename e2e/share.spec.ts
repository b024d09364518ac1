import { randomBytes } from 'node:crypto';
import { decodeLink, encodeLink } from '../src/share/link.ts';
import { App, expect, linkTo, test } from './app.ts';
import { claimed, expectAccessible, rivals } from './frame.ts';
import { doubling } from './projects.ts';

const linkWith = (files, extras) => encodeLink(new Map(Object.entries(files)), './', extras);
const clipboard = (page) => page.evaluate('navigator.clipboard.readText()');
const picked = (page) => page.getByLabel('Case', { exact: true }).locator('option:checked');

test('a link gives a fresh profile the same verdicts, file, panel and case, and the sender’s times', async ({
  app,
  page,
  context,
  browser,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await app.open(rivals());
  await page.getByLabel('Case', { exact: true }).selectOption('two');
  await app.tab('wrong.wgsl').click();
  await app.replace('2 * x[i]', '3 * x[i]');
  await app.expectVerdict('wrong', 'fail');
  await app.expectPhase('done');
  const time = await app.result('other').locator('.time').innerText();
  await app.tab('other.wgsl').click();
  await app.show('Lowered');
  await app.button('Share').click();
  await expect(page.getByRole('dialog')).toContainText('Link copied');
  expect(decodeLink(await clipboard(page))).toMatchObject({ view: { case: 'two' }, timings: undefined });
  await page.getByRole('checkbox', { name: 'Include my times' }).check();
  await expect.poll(async () => decodeLink(await clipboard(page)).timings?.times.length).toBe(2);
  const link = await clipboard(page);

  await app.button('Copy results table').click();
  await expect(page.getByRole('dialog')).toContainText('Copied.');
  expect(await clipboard(page)).toContain(`| \`other\` | pass | ${time} |`);
  expect(await clipboard(page)).toMatch(/on `two · F32`[^]*`wrong` \| fail \| +\|[^]*Medians by/);
  await expectAccessible(page);

  const visitor = new App(await browser.newPage());
  await visitor.page.goto(link);
  await expect(visitor.page.getByRole('tabpanel', { name: 'Lowered' })).toContainText('@binding');
  await expect(visitor.tab('other.wgsl')).toHaveAttribute('aria-selected', 'true');
  await expect(picked(visitor.page)).toHaveText('two');
  await visitor.show('Results');
  await visitor.expectVerdict('wrong', 'fail');
  await expect(visitor.result('only').locator('[data-sent]')).toContainText('unverified');
  await expect(visitor.result('other').locator('[data-sent]')).toContainText(/\d [nµm]?s/);

  await visitor.append('x');
  await expect(visitor.page.locator('[data-variant="other"] [data-sent]')).toHaveCount(0);
  await expect(visitor.result('only').locator('[data-sent]')).toBeVisible();
  await visitor.editor.press('Backspace');
  await expect(visitor.result('other').locator('[data-sent]')).toBeVisible();
  await visitor.page.close();
});

test('a sender’s times stay text, count for nothing, and stay with their link', async ({ app, page }) => {
  const files = rivals();
  files['wrong.wgsl'] = files['wrong.wgsl'].replace('2 *', '3 *');
  const adapter = '<img src=x onerror=alert(1)>';
  const view = { file: 'gone.wgsl', panel: 'Nowhere', kernel: 'gone', case: null };
  await page.goto(linkWith(files, { view, timings: claimed(adapter, 'only', 'wrong', 'invented') }));
  await expect(app.result('wrong')).toHaveCount(2);
  await app.expectPhase('done');
  await expect(picked(page)).toHaveText('All cases');
  await expect(page.locator('[data-sent]')).toHaveText([/Sender’s time, unverified.*1\.00 ns/]);
  await expect(page.locator('.sent-note')).toContainText(adapter);
  await expect(page.locator('main img')).toHaveCount(0);
  await expect(app.result('only').first().locator('.time')).not.toHaveText('1.00 ns');
  await expectAccessible(page);

  await app.open(files);
  await expect(app.result('wrong')).toHaveCount(1);
  await expect(page.locator('[data-sent]')).toHaveCount(0);
});

test('a link’s view starts no work that would need a click', async ({ app, page }) => {
  await page.goto(linkWith(doubling({ keys: 'loop_limit: 100000000' }), { view: { panel: 'Threads' } }));
  await expect(app.button('Run anyway')).toBeVisible();

  const files = doubling();
  const cases = Array.from({ length: 30 }, (_, i) => `\n  - { name: c${i}, dims: { d0: ${i + 1} } }`);
  files['contract.fkc.md'] = files['contract.fkc.md'].replace('cases:', `$&${cases.join('')}`);
  await page.goto(linkWith(files, { view: { case: null } }));
  await app.expectVerdict('only', 'pass');
  await expect(picked(page)).toHaveText('c0');
});

test('a link that chat apps would cut says so, and what to do', async ({ app, page }) => {
  const sheet = page.getByRole('dialog', { name: 'Share' });
  await app.open(doubling());
  await app.expectPhase('done');
  await app.button('Share').click();
  await expect(sheet).toContainText('characters');
  await expect(sheet.getByRole('note')).toHaveCount(0);
  await page.keyboard.press('Escape');
  await app.editor.focus();
  // These hardly compress.
  await page.keyboard.insertText(
    `/* ${Array.from({ length: 250 }, (_, i) => Math.sin(i).toString(36).slice(-8)).join(' ')} */`,
  );
  await app.button('Share').click();
  await expect(sheet.getByRole('note')).toContainText(/chat apps cut a message of over 2,000 characters.*the zip/);
  await expect(sheet.getByRole('button', { name: 'Download as zip' })).toBeVisible();
});

test('a project too long for a link is offered as a zip', async ({ app, page }) => {
  await app.open(doubling());
  await app.expectVerdict('only', 'pass');
  const chooser = page.waitForEvent('filechooser');
  await app.button(/^Add files/).click();
  await (
    await chooser
  ).setFiles({
    name: 'noise.js',
    mimeType: 'text/plain',
    buffer: Buffer.from(randomBytes(1_600_000).toString('base64').replace(/.{80}/g, '//$&\n')),
  });
  await expect(app.tab('noise.js')).toBeVisible();
  await app.button('Share').click();
  await expect(page.getByRole('dialog')).toContainText('too large for a link');
  const download = page.waitForEvent('download');
  await app.button('Download as zip').click();
  expect((await download).suggestedFilename()).toMatch(/\.zip$/);
});

test('the link is shown where the clipboard refuses', async ({ app, page }) => {
  await page.addInitScript('navigator.clipboard.writeText = () => Promise.reject(new Error("refused"))');
  await app.open(doubling());
  await app.expectVerdict('only', 'pass');
  await app.button('Share').click();
  await expect(page.getByRole('dialog')).toContainText('The clipboard refused');
  const link = await page.getByRole('textbox', { name: 'Link' }).inputValue();
  expect(decodeLink(link).project).toEqual(decodeLink(page.url()).project);
  await app.button('Copy embed code').click();
  await expect(page.getByRole('textbox', { name: 'embed code' })).toHaveValue(/^<iframe .*\?embed#assay=/);
});

test('a cut-off link says so, and the visitor’s text is kept', async ({ app, page }) => {
  const cut = linkTo(doubling({ title: 'Other' })).slice(0, -20);
  await app.open(doubling());
  await app.append('// mine');
  await page.goto(cut);
  await expect(app.alert).toContainText('cut off');
  await expect(app.text).toContainText('// mine');

  await page.goto('about:blank');
  await page.goto(cut);
  await expect(app.alert).toContainText('cut off');
  await expect(app.text).toContainText('// mine');
});

test('a link that raises loop_limit waits for Run, through edits and reloads', async ({ app, page }) => {
  await app.open(doubling({ keys: 'loop_limit: 100000000' }));
  await expect(page.getByRole('tabpanel', { name: 'Results' })).toContainText('loop_limit');
  await app.append('// read it');
  await app.expectPhase('held');
  await page.reload();
  await expect(app.text).toContainText('// read it');
  await app.expectPhase('held');
  await expect(page.locator('[data-verdict]')).toHaveCount(0);

  await app.button('Run anyway').click();
  await app.expectVerdict('only', 'pass');
  await app.replace('2 * x[i]', '3 * x[i]');
  await app.expectVerdict('only', 'fail');
});

test('a link’s text stays text', async ({ app, page }) => {
  const title = '<img src=x onerror=alert(1)>';
  const files = doubling({ title, reference: `export default () => { throw '${title}'; };` });
  files['contract.fkc.md'] += '\nSome **bold** prose. ![a picture](picture.png) [a script](javascript:alert(1))';
  await app.open(files);
  await expect(app.result('only')).toContainText(title);
  await expect(page.getByRole('banner')).toContainText(title);
  await app.tab('contract.fkc.md').click();
  const prose = page.getByRole('article');
  await expect(prose.locator('strong')).toHaveText('bold');
  await expect(prose).toContainText('a picture a script');
  await expect(prose).not.toContainText('kernel: double');
  await expect(page.locator('main img, main a')).toHaveCount(0);
});
