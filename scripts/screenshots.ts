// Takes the guide's screenshots from the production build. Name some to take only those.
import { expect as quickly } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { App, example, type Files } from '../e2e/app.ts';
import { withPage } from '../e2e/bench/browser.ts';
import { reversal } from '../e2e/projects.ts';

const GUIDE = new URL('../docs/guide/', import.meta.url);
const expect = quickly.configure({ timeout: 120_000 });

const read = (page: string): string => readFileSync(new URL(page, GUIDE), 'utf8');

/** The tutorial's project as it is first written, with its bug. */
function tutorial(): Files {
  const blocks = [...read('first-kernel.md').matchAll(/^(`{3,})\w+ file=sums\/(\S+)\n([^]*?)^\1$/gm)];
  return Object.fromEntries(blocks.slice(0, 3).map(([, , path, text]) => [path, text]));
}

async function reach(app: App, attribute: string, value: string): Promise<void> {
  await expect(app.page.locator(`[${attribute}="${value}"]`).first()).toBeVisible();
}

async function run(app: App, files: Files, shown: string): Promise<void> {
  await app.open(files);
  await reach(app, 'data-phase', 'done');
  await app.tab(shown).click();
}

const SCENES: Record<string, (app: App) => Promise<void>> = {
  // Only a first visit has the welcome.
  async welcome(app) {
    await app.page.goto('./');
    await expect(app.page.getByText(/^checked: /)).toHaveCount(2);
  },
  'first-kernel': (app) => run(app, tutorial(), 'kernel.wgsl'),
  async results(app) {
    await run(app, example('matmul'), 'register.wgsl');
    await app.button('Run').click();
    await reach(app, 'data-phase', 'running');
    await reach(app, 'data-phase', 'done');
  },
  async 'your-own-shader'(app) {
    await run(app, tutorial(), 'kernel.wgsl');
    await app.button('Paste a shader').click();
    await app.page
      .getByRole('textbox', { name: 'WGSL' })
      .fill(/```wgsl\n([^]*?)```/.exec(read('your-own-shader.md'))![1]);
    await app.button('Draft and run').click();
    await reach(app, 'data-verdict', 'unverified');
    await reach(app, 'data-phase', 'done');
  },
  async checking(app) {
    await run(app, tutorial(), 'kernel.wgsl');
    await app.start('Check');
    await reach(app, 'data-status', 'broken');
    await reach(app, 'data-checking', 'idle');
  },
  async debugging(app) {
    await run(app, reversal(/```wgsl\n([^]*?)```/.exec(read('debugging.md'))![1]), 'kernel.wgsl');
    await app.button('Debug this cell').click();
    await app.button('Step back').click();
    await expect(app.page.getByRole('status', { name: 'This step' })).toContainText('stored by');
  },
  async threads(app) {
    const files = example('matmul');
    files['contract.fkc.md'] = files['contract.fkc.md'].replace(/^ {2}- \{ name: (small|ragged),.*\n/gm, '');
    await run(app, files, 'tiled.wgsl');
    await app.tab('Debug').click();
    await expect(app.page.getByRole('status', { name: 'In question' })).toContainText('Through workgroup memory');
  },
  async tuning(app) {
    const files = example('tuning');
    files['contract.fkc.md'] = files['contract.fkc.md'].replace(/name: sizes.*/, 'dims: { len: 16384, taps: 32 } }');
    await run(app, files, 'strip.wgsl');
    await app.start('Tuning');
    await reach(app, 'data-source', 'tuned');
    await reach(app, 'data-tuning', 'idle');
  },
  async exporting(app) {
    await run(app, tutorial(), 'kernel.wgsl');
    await app.button('Export').click();
    await expect(app.page.getByRole('dialog', { name: 'Export' })).toContainText('row_sum-square.ts');
  },
  async teaching(app) {
    await run(app, tutorial(), 'kernel.wgsl');
    await app.pick(/One thread, one element/, 'Learn');
    await reach(app, 'data-verdict', 'fail');
    await reach(app, 'data-phase', 'done');
  },
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SCENES);
await withPage('app', async (page) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  // Headless Chromium declines to keep storage, and the notice of that would be in the picture.
  await page.addInitScript('if (navigator.storage) navigator.storage.persist = async () => true');
  const app = new App(page);
  for (const name of names) {
    await page.goto('about:blank');
    await SCENES[name](app);
    // The editor loads last, and its text is coloured a moment after that.
    await expect(app.text).toBeVisible();
    await page.mouse.move(0, 0);
    await page.waitForTimeout(1000);
    await page.screenshot({ path: fileURLToPath(new URL(`images/${name}.webp`, GUIDE)), type: 'webp', quality: 70 });
  }
});
