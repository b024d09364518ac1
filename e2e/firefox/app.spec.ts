// The production build in Firefox: its worker, editor, canvas and debugger.
import { writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { decode } from 'fast-png';
import type { Page } from 'puppeteer-core';
import { encodeLink } from '../../src/share/link.ts';
import type { Files } from '../app.ts';
import { doubling, reversal, withRace } from '../projects.ts';
import { expect, test as base } from './fixtures.ts';

const test = base.extend<{ open: (files?: Files) => Promise<unknown> }>({
  open: ({ tab, baseURL }, use) =>
    use((files) =>
      tab.goto(
        files ? encodeLink(new Map(Object.entries(files)), baseURL, { view: { file: 'kernel.wgsl' } }) : baseURL,
      ),
    ),
});

const row = (variant: string): string => `[data-variant="${variant}"]:not([data-stale])`;

async function expectText(tab: Page, selector: string, text: RegExp): Promise<void> {
  const texts = () => tab.$$eval(selector, (all) => all.map((one) => one.textContent).join('\n'));
  await expect.poll(texts, { timeout: 90_000 }).toMatch(text);
}

/** A locator waits for its element to stand still, and finds it again if it is drawn anew. */
async function click(tab: Page, selector: string): Promise<void> {
  await tab.locator(selector).click();
}

test('a first visit runs its kernel and plays it', async ({ tab, open }) => {
  await open();
  await tab.waitForSelector('[data-verdict="pass"]');
  await tab.waitForFunction(() => Number(document.querySelector('[data-frame]')?.dataset.frame) > 1);
});

test('a run gives times, Check follows it, and an edit gives an error on its line', async ({ tab, open }) => {
  await open(withRace());
  await tab.waitForSelector(`${row('only')}[data-verdict="pass"]`);
  await expectText(tab, row('only'), /\d [nµm]?s/);
  await expectText(tab, `${row('racy')} .check-outcome`, /race: lines 4 and 6/);

  await click(tab, '.view-line::-p-text(@compute)');
  await tab.keyboard.press('Home');
  await tab.keyboard.type('const_assert n < 0; ');
  await tab.waitForSelector(`${row('only')}[data-verdict="error"]`);
  await expectText(tab, row('only'), /kernel\.wgsl:1/);
});

test('a wrong cell leads to the thread that wrote it', async ({ tab, open }) => {
  await open(
    reversal(`@compute @workgroup_size(8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let source = id.x ^ 3;
  out[id.x] = x[source];
}`),
  );
  await tab.waitForSelector(`${row('only')}[data-verdict="fail"]`);
  await tab.waitForSelector('[data-phase="done"]');
  await click(tab, 'table[aria-label="Numbers of out"] tbody td');
  await expectText(tab, '[aria-label="What is followed"]', /out\[0\] is 3, and should be 7/);
  await expectText(tab, '[aria-label="This step"]', /kernel\.wgsl:4.*out\[0\] = 3/);
  await expectText(tab, '.thread-values', /source\s=\s3/);
});

/** Each frame adds 10 to all of `field`, up to 200. A grey level is a value. */
const BRIGHTEN = {
  'contract.fkc.md': `\`\`\`fkc
kernel: brighten
accept: { inputs: [{ name: field, dtypes: [U32], shape: [4, 8], range: [0, 256] }] }
return: { outputs: [{ name: next, shape_rule: same_as(field) }] }
reference: only
play: { feed: { next: field } }
cases: [{ inputs: { field: { constant: 0 } } }]
variants: [{ variant: only, entry_point: kernel.wgsl }]
\`\`\``,
  'kernel.wgsl': `@compute @workgroup_size(32)
fn main(@builtin(local_invocation_index) i: u32) { next[i] = min(field[i] + 10, 200); }`,
};

async function expectLevel(tab: Page, selector: string, level: number): Promise<void> {
  const middle = async (): Promise<number | undefined> => {
    const canvas = await tab.waitForSelector(selector, { visible: true });
    const { data, width, height, channels } = decode(await canvas.screenshot());
    return data[channels * ((height >> 1) * width + (width >> 1))];
  };
  await expect.poll(middle, { timeout: 90_000 }).toBe(level);
}

test('frames feed each other, and reach the canvas', async ({ tab, open }) => {
  await open(BRIGHTEN);
  await expectLevel(tab, '[data-frame] canvas', 200);
});

test('exported pages verify, time and play', async ({ library, tab }, info) => {
  const exported = async (project: Files, name: string): Promise<string> => {
    const { files } = await library('export', project, { mode: 'disabled' });
    writeFileSync(info.outputPath(name), files.find(({ path }) => path.endsWith('.html')).text);
    return pathToFileURL(info.outputPath(name)).href;
  };
  const [double, brighten] = [await exported(doubling(), 'double.html'), await exported(BRIGHTEN, 'brighten.html')];
  await tab.goto(double);
  await expectText(tab, '[role="status"]', /pass/);
  await expectText(tab, '#time', /\d [nµm]?s/);
  await tab.goto(brighten);
  await expectLevel(tab, 'canvas', 200);
});
