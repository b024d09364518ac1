// Makes the gallery's pictures from the examples themselves. Name some to make only those.
import type { Page } from '@playwright/test';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { App, example } from '../../e2e/app.ts';
import { withPage } from '../../e2e/bench/browser.ts';
import { startOf } from '../../src/base/diagnostic.ts';
import { unwrap } from '../../src/base/outcome.ts';
import { ROOT } from '../../src/cli/paths.ts';
import { addCase } from '../../src/contract/edit/add-case.ts';
import { resolveProject } from '../../src/contract/resolve.ts';
import { open } from '../../src/node/index.ts';
import { readNpy } from '../../src/tensor/npy.ts';
import { exampleProject } from '../examples.ts';
import { HEIGHT, WIDTH, type Tensor } from './figures.ts';
import { FRAMES, SCENES, type Scene } from './scenes.ts';

/** Pixels to a card's own, for sharp screens. */
const SCALE = 1.5;

/** At a fractional place, the canvas would bring an edge of the page along. */
const WHOLE_PIXELS =
  'canvas { position: fixed !important; inset: 0; z-index: 99; width: 960px !important; height: auto !important }';

/** Runs the example's first variant on the scene's case. */
async function tensorsOf(id: string, { on }: Scene): Promise<Record<string, Tensor>> {
  const files = new Map(exampleProject(id));
  const [{ name: kernel, variants }] = resolveProject(files).kernels;
  if (typeof on !== 'string') {
    const { file, text } = unwrap(addCase(files, kernel, { ...on, name: 'picture' }));
    files.set(file, text);
  }
  const save = mkdtempSync(join(tmpdir(), 'assay-picture-'));
  const project = await open(files, { adapter: 'simulator' });
  try {
    const selection = { kernel, variant: variants[0].name, case: typeof on === 'string' ? on : 'picture' };
    const [{ verdict, dtypes }] = (await project.run({ ...selection, save })).results;
    if (verdict !== 'pass') throw new Error(`The verdict of ${id} on its picture's case is ${verdict}.`);
    const folder = join(save, kernel, selection.case, dtypes.join('-'));
    const paths = ['inputs', `outputs/${selection.variant}`].flatMap((part) =>
      readdirSync(join(folder, part)).map((name) => join(folder, part, name)),
    );
    return Object.fromEntries(
      paths.map((path) => [basename(path, '.npy'), readNpy(readFileSync(path), startOf(path))]),
    );
  } finally {
    await project.close();
    rmSync(save, { recursive: true });
  }
}

async function diagramOf(id: string): Promise<string> {
  const parts = SCENES[id].draw(await tensorsOf(id, SCENES[id]));
  return `<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" style="display: block">${parts.join('')}</svg>`;
}

async function frameOf(page: Page, id: string): Promise<string> {
  const app = new App(page);
  await page.setViewportSize({ width: 1400, height: 860 });
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await app.open(example(id));
  const player = page.locator('[data-frame]');
  await player.waitFor();
  for (let frame = 1; frame <= FRAMES[id]; frame++) await app.button('Step').dispatchEvent('click');
  await page.locator(`[data-frame="${FRAMES[id]}"]`).waitFor();
  const png = await player.locator('canvas').screenshot({ style: WHOLE_PIXELS });
  const style = 'display: block; width: 100vw; height: 100vh; object-fit: cover';
  return `<img style="${style}" src="data:image/png;base64,${png.toString('base64')}">`;
}

const ids = process.argv.length > 2 ? process.argv.slice(2) : readdirSync(join(ROOT, 'public/examples'));
await withPage('app', async (page) => {
  page.setDefaultTimeout(120_000);
  for (const id of ids) {
    if (!(id in SCENES || id in FRAMES)) throw new Error(`scripts/pictures/scenes.ts has nothing for ${id}.`);
    const content = id in FRAMES ? await frameOf(page, id) : await diagramOf(id);
    await page.goto('about:blank');
    await page.setViewportSize({ width: SCALE * WIDTH, height: SCALE * HEIGHT });
    await page.setContent(`<!doctype html><meta charset="utf-8"><body style="margin: 0">${content}`);
    const path = join(ROOT, `src/app/gallery/pictures/${id}.webp`);
    await page.screenshot({ path, type: 'webp', quality: 80, omitBackground: true });
  }
});
