import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { snippetOf } from '../src/app/share/texts.ts';
import { encodeLink } from '../src/share/link.ts';
import { App, test as base, expect, linkTo } from './app.ts';
import { expectAccessible, rivals } from './frame.ts';
import { doubling } from './projects.ts';
import { expectStored, onStore } from './stored.ts';

/** Serves a post on another site than the app's, which is at 127.0.0.1, and resolves to its address. */
const test = base.extend<{ publish: (html: string) => string }>({
  // eslint-disable-next-line no-empty-pattern
  publish: async ({}, use) => {
    let post = '';
    const server = createServer((_, response) => response.setHeader('Content-Type', 'text/html').end(post));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    await use((html) => {
      post = `<!doctype html><body style="max-width: 700px; margin: auto"><h1>A post</h1>${html}<div style="height: 200vh"></div>`;
      return `http://localhost:${server.address().port}/`;
    });
    server.close().closeAllConnections();
  },
});

test('the snippet runs on another site with storage blocked, and its edits open in Assay', async ({
  playwright,
  launchOptions,
  baseURL,
  publish,
}, { outputDir }) => {
  // The browser's own setting, which blocks storage in workers too.
  mkdirSync(`${outputDir}/Default`, { recursive: true });
  const preferences = { profile: { default_content_setting_values: { cookies: 2 } } };
  writeFileSync(`${outputDir}/Default/Preferences`, JSON.stringify(preferences));
  const context = await playwright.chromium.launchPersistentContext(outputDir, launchOptions);
  const page = await context.newPage();
  const view = { file: 'other.wgsl', case: 'two' };
  const link = encodeLink(new Map(Object.entries(rivals())), baseURL, { view });
  await page.goto(publish(snippetOf(link, '"><script>alert(1)</script>')));
  await expect(page.locator('iframe')).toHaveAttribute('title', '"><script>alert(1)</script>, in Assay');

  const frame = await (await page.locator('iframe').elementHandle()).contentFrame();
  const embed = new App(frame);
  await embed.expectVerdict('other', 'pass');
  await expect(embed.result('other')).toHaveAttribute('data-case', 'two');
  await expect(frame.evaluate('localStorage')).rejects.toThrow(/denied/);
  await embed.editor.press('ControlOrMeta+End');
  await page.keyboard.type('const_assert false;');
  await embed.expectVerdict('other', 'error');
  await expect(frame.getByText('Edits here are not saved')).toBeVisible();
  await expect(embed.alert).toHaveCount(0);

  const opened = context.waitForEvent('page');
  await embed.button('Open in Assay').click();
  const full = new App(await opened);
  await full.expectVerdict('other', 'error');
  await expect(full.tab('other.wgsl')).toHaveAttribute('aria-selected', 'true');
  await full.page.close();

  await expect(async () => {
    await embed.text.hover();
    await page.mouse.wheel(0, 100);
    expect(await page.evaluate('scrollY')).toBeGreaterThan(0);
  }).toPass();
  await context.close();
});

test('an embed neither opens nor changes saved work', async ({ app, page, context, baseURL, publish }) => {
  await app.open(doubling());
  await app.append('// mine');
  await expectStored(page, '// mine');

  const embed = new App(await context.newPage());
  await embed.page.goto('./?embed');
  await expect(embed.alert).toContainText('not an Assay link');
  await expect(embed.editor).toHaveCount(0);
  await embed.page.setViewportSize({ width: 900, height: 560 });
  await embed.page.goto(linkTo(doubling({ title: 'Embedded' })).replace('#', '?embed#'));
  await embed.append('// theirs');
  await embed.button('Run').click();
  await embed.expectVerdict('only', 'pass');
  await embed.expectPhase('done');
  await expectAccessible(embed.page);
  // A page that saves does so as it goes, at the latest.
  await embed.page.reload();
  await expect(embed.text).toContainText('@compute');
  await expect(embed.text).not.toContainText('// theirs');
  const stored = [await onStore(page, 'getAll()', 'files'), await page.evaluate('({ ...localStorage })')];
  expect(JSON.stringify(stored)).not.toMatch(/theirs|Embedded/);

  await page.goto(publish(`<iframe src="${baseURL}${linkTo(doubling())}"></iframe>`));
  await expect(page.frameLocator('iframe').getByRole('button', { name: 'Open in Assay' })).toBeVisible();
});
