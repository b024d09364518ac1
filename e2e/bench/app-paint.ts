// The script that the real app asks for before its first contentful paint, gzipped as a static host sends it.
import { gzipSync } from 'node:zlib';
import type { Request } from '@playwright/test';
import { App, example } from '../app.ts';
import { withPage } from './browser.ts';
import { printRatio } from './report.ts';

const GOAL_BYTES = 250_000;

const kilobytes = (bytes: number): string => `${(bytes / 1000).toFixed(1).padStart(7)} KB`;
const total = (scripts: { bytes: number }[]): number => scripts.reduce((sum, { bytes }) => sum + bytes, 0);

export async function firstPaint(): Promise<void> {
  const scripts = await withPage('app', async (page) => {
    const requests: Request[] = [];
    page.on('requestfinished', (request) => requests.push(request));
    const app = new App(page);
    await app.open(example('vector-add'));
    await page.locator('[data-phase="done"]').waitFor();
    await app.editor.waitFor({ state: 'attached' });
    const paintedAt = await page.evaluate(
      () => performance.timeOrigin + performance.getEntriesByName('first-contentful-paint')[0]!.startTime,
    );
    const measured = requests
      .filter((request) => /^http.*\.js$/.test(request.url()))
      .map(async (request) => ({
        name: request.url().split('/').at(-1)!,
        bytes: gzipSync(await (await page.request.get(request.url())).body()).length,
        early: request.timing().startTime < paintedAt,
      }));
    return Promise.all(measured);
  });
  const early = scripts.filter(({ early }) => early).sort((a, b) => b.bytes - a.bytes);
  if (early.length === 0) throw new Error('No script was seen before first paint, and the app needs some to paint.');
  console.log('\nScript asked for before first paint, gzipped');
  for (const { name, bytes } of early) console.log(`  ${kilobytes(bytes)}  ${name}`);
  console.log(
    `  ${kilobytes(total(early))}  in all, of ${kilobytes(total(scripts)).trim()} by the end of the first run`,
  );
  printRatio(`Over ${GOAL_BYTES / 1000} KB`, total(early) / GOAL_BYTES, { most: 1 });
}
