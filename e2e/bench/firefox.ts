// From a key press in the matmul example to its new times, in Firefox and in Chromium on the same driver.
import type { Page } from '@playwright/test';
import type { Page as FirefoxPage } from 'puppeteer-core';
import { launchFirefox } from '../../scripts/firefox.ts';
import { DEBOUNCE_MS } from '../../src/app/session/store.ts';
import { encodeLink } from '../../src/share/link.ts';
import { median } from '../../src/timing/statistics.ts';
import { example } from '../app.ts';
import { withPage } from './browser.ts';
import { printGoal, printRatio, printSamples } from './report.ts';
import { inTurns } from './turns.ts';

const ROUNDS = 9;
/** The most waits for the queue in a live run, at the 100 ms that Firefox's timer would give each. */
const WAITS_MS = 12 * 100;

const files = example('matmul');
/** No input is as large as a salt, but a compiler cannot know, so no cache has the kernel. */
const naive = `${files['naive.wgsl']!.replace('{ return; }', '{ return; }\n  if a[0] > SALT { return; }')}const SALT = 1`;
let salt = 1000;

const inRow = (verdict: string): string => `[data-variant="naive"][data-verdict="${verdict}"]:not([data-stale])`;

/** Resolves to the time from the next key press until a run has passed and been timed. As text, which both drivers take. */
const WATCH = `void (window.edited = new Promise((resolve) => {
  let pressed;
  addEventListener('keydown', () => (pressed = performance.now()), { capture: true, once: true });
  new MutationObserver((_, observer) => {
    const row = document.querySelector('${inRow('pass')}');
    if (!row || !/\\d [nµm]?s/.test(row.textContent) || !document.querySelector('[data-phase="done"]')) return;
    resolve(performance.now() - pressed);
    observer.disconnect();
  }).observe(document.body, { subtree: true, childList: true, attributes: true });
}))`;

/** The text lacks its last `;`. */
async function edit(page: Page | FirefoxPage): Promise<number> {
  await page.keyboard.type(String(++salt));
  await page.waitForSelector(inRow('error'), { timeout: 0 });
  await page.waitForSelector('[data-phase="done"]', { timeout: 0 });
  await page.evaluate(WATCH);
  await page.keyboard.type(';');
  return ((await page.evaluate('window.edited')) as number) - DEBOUNCE_MS;
}

/** Each turn opens the page anew and leaves it, since the check that follows a run would slow the other browser. */
async function turn(page: Page | FirefoxPage, site: string): Promise<number> {
  const project = new Map(Object.entries({ ...files, 'naive.wgsl': naive }));
  await page.goto(encodeLink(project, site, { view: { file: 'naive.wgsl' } }));
  await page.waitForSelector('.view-line', { timeout: 0 });
  await page.locator('.monaco-editor .overflow-guard').click();
  await page.keyboard.down('Control');
  await page.keyboard.press('End');
  await page.keyboard.up('Control');
  // The first edit is a warm-up.
  await edit(page);
  for (let i = 0; i <= String(salt).length; i++) await page.keyboard.press('Backspace');
  const ms = await edit(page);
  await page.goto('about:blank');
  return ms;
}

export async function firefox(rounds = ROUNDS): Promise<void> {
  const samples = await withPage('app', async (chromium, site) => {
    const browser = await launchFirefox();
    try {
      const page = await browser.newPage();
      return await inTurns(rounds, { Chromium: () => turn(chromium, site), Firefox: () => turn(page, site) });
    } finally {
      await browser.close();
    }
  });
  printSamples(`From an edit of matmul to its times, less the debounce of ${DEBOUNCE_MS} ms`, samples);
  const [ours, theirs] = [median(samples.Firefox!), median(samples.Chromium!)];
  printRatio("Firefox's time over Chromium's", ours / theirs);
  printGoal(
    `Firefox takes ${ours.toFixed(0)} ms`,
    ours <= 2 * theirs + WAITS_MS,
    `at most 2× Chromium's, plus ${WAITS_MS} ms for waits`,
  );
}
