import { App, expect, linkTo, test } from './app.ts';
import { doubling } from './projects.ts';

test('a link opened in a fresh profile gives the same verdicts', async ({ app, page, context, browser }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto('./');
  await app.replace('@compute', 'const_assert false; @compute');
  await app.expectVerdict('naive', 'error');
  await app.button('Share').click();
  await expect(page.getByRole('dialog')).toContainText('Link copied');

  const visitor = new App(await browser.newPage());
  await visitor.page.goto(await page.evaluate('navigator.clipboard.readText()'));
  for (const one of [app, visitor]) {
    await one.expectVerdict('naive', 'error');
    for (const variant of ['tiled', 'register', 'vectorized']) await one.expectVerdict(variant, 'pass');
  }
  await visitor.page.close();
});

test('the link is shown where the clipboard refuses', async ({ app, page }) => {
  await page.addInitScript('navigator.clipboard.writeText = () => Promise.reject(new Error("refused"))');
  await app.open(doubling());
  await app.expectVerdict('only', 'pass');
  await app.button('Share').click();
  await expect(page.getByRole('dialog')).toContainText('The clipboard refused');
  await expect(page.getByRole('textbox', { name: 'Link' })).toHaveValue(page.url());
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
  await app.tab('About').click();
  const prose = page.getByRole('article');
  await expect(prose.locator('strong')).toHaveText('bold');
  await expect(prose).toContainText('a picture a script');
  await expect(prose).not.toContainText('kernel: double');
  await expect(page.locator('main img, main a')).toHaveCount(0);
});

test('a served folder opens, and edits to it are the visitor’s own', async ({ app, page, baseURL }) => {
  await page.route('**/project.link', (route) => route.fulfill({ body: linkTo(doubling()) }));
  await page.route(baseURL, async (route) => {
    const html = await (await route.fetch()).text();
    const body = html.replace('</head>', '<meta name="assay-project" content="project.link"></head>');
    await route.fulfill({ body, contentType: 'text/html' });
  });
  await page.goto('./');
  await app.expectVerdict('only', 'pass');
  await app.append('// mine');
  await page.reload();
  await expect(app.text).toContainText('// mine');
  await app.pick('Served folder, as it is on disk');
  await expect(app.text).not.toContainText('// mine');
});
