import type { Locator } from '@playwright/test';
import { expect, test, type App } from './app.ts';
import { doubling } from './projects.ts';

const suggestion = (app: App, name: string): Locator =>
  app.page
    .locator('.suggest-widget.visible .monaco-list-row')
    .filter({ has: app.page.getByText(name, { exact: true }) });
const hover = (app: App): Locator => app.page.locator('.monaco-hover:visible');

/** Puts the cursor just after the first `text` of a file. */
async function moveTo(app: App, file: string, text: string): Promise<void> {
  await app.tab(file).click();
  await app.editor.press('ControlOrMeta+Home');
  await app.editor.press('ControlOrMeta+f');
  await app.page.getByRole('textbox', { name: 'Find' }).fill(text);
  await expect(app.page.locator('.find-widget .matchesCount')).toHaveText(/^1 of/);
  await app.page.keyboard.press('Escape');
  await app.editor.press('ArrowRight');
}

async function showHover(app: App): Promise<void> {
  await app.editor.press('ControlOrMeta+k');
  await app.editor.press('ControlOrMeta+i');
}

test('a contract completes keys and values, and Enter only ends the line', async ({ app, page }) => {
  await app.open(doubling());
  await moveTo(app, 'contract.fkc.md', 'reference: reference.js');
  await page.keyboard.type('\ndeter');
  await expect(suggestion(app, 'determinism')).toBeVisible();
  await page.keyboard.press('Tab');
  await expect(suggestion(app, 'bitwise')).toBeVisible();
  await page.keyboard.press('Tab');
  await expect(app.text).toContainText('determinism: bitwise');

  await page.keyboard.type('\nloop');
  await expect(suggestion(app, 'loop_limit')).toBeVisible();
  await page.keyboard.type('\nblurb');
  await expect(app.text).toContainText('blurb');
  await expect(app.text).not.toContainText('loop_limit');
});

test("Enter after an item's first key lines up the next", async ({ app, page }) => {
  await app.open(doubling({ keys: '  - variant: second' }));
  await moveTo(app, 'contract.fkc.md', 'second');
  // Monaco applies no rule of indentation to a line that it has not yet highlighted, which makes the key a token.
  await expect(
    app.text.locator('.view-line', { hasText: 'second' }).getByText('variant', { exact: true }),
  ).toBeVisible();
  await page.keyboard.type('\nentry_point: ker');
  await expect(suggestion(app, 'kernel.wgsl')).toBeVisible();
  await page.keyboard.press('Tab');
  await app.expectVerdict('second', 'pass');
});

test("WGSL completes and explains the contract's names and its own built-ins", async ({ app, page }) => {
  await app.open(doubling({ shape: [4, 25] }));
  await moveTo(app, 'kernel.wgsl', '2 * x');
  await showHover(app);
  await expect(hover(app)).toContainText('x: array<f32>');
  await expect(hover(app)).toContainText('F32, 4×25, 100 elements');
  await page.keyboard.press('End');
  await page.keyboard.type('\nlet a = d');
  await expect(suggestion(app, 'd1')).toContainText('25');
  await page.keyboard.type('1 + fm');
  await expect(suggestion(app, 'fma')).toBeVisible();
});

test('a quick fix mends a contract, which then runs', async ({ app, page }) => {
  const files = doubling();
  await app.open({ ...files, 'contract.fkc.md': String(files['contract.fkc.md']).replace('F32', 'F23') });
  await app.page.getByRole('tab', { name: 'contract.fkc.md' }).click();
  await expect(page.locator('.squiggly-error')).toBeVisible();
  await moveTo(app, 'contract.fkc.md', 'name: x');
  await app.button('Quick fix').click();
  await expect(page.getByRole('option', { name: 'Change to F32' })).toBeVisible();
  const title = page.getByText('Change to F32');
  expect(await title.evaluate((shown) => shown.scrollWidth - shown.clientWidth), 'the title is not cut off').toBe(0);
  await page.keyboard.press('Enter');
  await app.expectVerdict('only', 'pass');
});

test('the outline lists a section and jumps to its parts', async ({ app, page }) => {
  await app.open(doubling());
  await app.tab('contract.fkc.md').click();
  await app.button('Outline').click();
  await expect(page.locator('.quick-input-list').getByRole('option')).toHaveText([
    /double/,
    /x \(input/,
    /out \(output/,
    /one \(case/,
    /only \(variant/,
  ]);
  await page.keyboard.type('only');
  await expect(page.locator('.quick-input-list').getByRole('option')).toHaveCount(1);
  await page.keyboard.press('Enter');
  await page.keyboard.type('the_');
  await app.expectVerdict('the_only', 'pass');
});

test('go to definition crosses from WGSL to the contract and back', async ({ app, page }) => {
  await app.open(doubling());
  await moveTo(app, 'kernel.wgsl', 'out');
  await app.editor.press('F12');
  await expect(app.tab('contract.fkc.md')).toHaveAttribute('aria-selected', 'true');
  await page.keyboard.insertText(' ');
  await expect(app.text).toContainText(/name:\s\sout/);

  await moveTo(app, 'contract.fkc.md', 'kernel.wg');
  await app.button('Go to definition').click();
  await expect(app.tab('kernel.wgsl')).toHaveAttribute('aria-selected', 'true');
  await page.keyboard.insertText('my_');
  await expect(app.text).toContainText('fn my_main');
});

test("a reference's fields are typed", async ({ app, page }) => {
  await app.open(doubling());
  await moveTo(app, 'reference.js', '{ x, out');
  await showHover(app);
  await expect(hover(app)).toContainText('out: Float64Array');
  await page.keyboard.type(', d');
  await expect(suggestion(app, 'd0')).toContainText('number = 100');
  await page.keyboard.press('Tab');
  await moveTo(app, 'reference.js', '=> x');
  await page.keyboard.type('.');
  await expect(suggestion(app, 'subarray')).toBeVisible();
});

test("a project's text stays text in a hover", async ({ app }) => {
  const comment = '![a](a.png) <b>b</b> [c](command:editor.action.selectAll) www.example.test';
  await app.open(doubling({ body: `// ${comment}\n  let twice = 2 * x[i];\n  out[i] = twice;` }));
  await moveTo(app, 'kernel.wgsl', '= twi');
  await showHover(app);
  await expect(hover(app)).toContainText(comment);
  await expect(hover(app).locator('a, img, b')).toHaveCount(0);
});

test('accessors complete, and a definition is followed into an include', async ({ app, page }) => {
  const files = doubling({ body: 'out[i] = times<2>(0);' });
  files['library.wgsl'] = 'fn times<N>(value: f32) -> f32 { return N * value; }\n';
  files['contract.fkc.md'] = files['contract.fkc.md'].replace('kernel.wgsl', '$&, include: [library.wgsl]');
  await app.open(files);
  await app.replace('(0)', '()');
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.type('x_loa');
  await expect(suggestion(app, 'x_load')).toContainText('(i: i32) -> f32');
  await page.keyboard.press('Tab');
  await page.keyboard.insertText('(i)');
  await app.expectVerdict('only', 'pass');
  await moveTo(app, 'kernel.wgsl', 'tim');
  await app.editor.press('F12');
  await expect(app.tab('library.wgsl')).toHaveAttribute('aria-selected', 'true');
});
