// Playwright's runner, with pages of Firefox. Nothing here starts Chromium.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { test as base, expect } from '@playwright/test';
import type { Browser, Page } from 'puppeteer-core';
import { build } from 'vite';
import { embedded } from '../../scripts/embedded.mjs';
import { launchFirefox } from '../../scripts/firefox.ts';
import type { Files } from '../app.ts';

export { expect };

/** Opens a project with the library, and calls one of its methods. */
type Library = (method: 'run' | 'check' | 'export', files: Files, options?: object) => Promise<any>; // eslint-disable-line @typescript-eslint/no-explicit-any

async function bundleLibrary(): Promise<string> {
  const entry = fileURLToPath(new URL('../../src/browser/index.ts', import.meta.url));
  const [{ output }] = await build({
    configFile: false,
    publicDir: false,
    logLevel: 'error',
    plugins: [embedded()],
    build: { write: false, minify: false, lib: { entry, name: 'assay', formats: ['iife'] } },
  });
  return output[0].code;
}

export const test = base.extend<{ tab: Page; library: Library }, { firefox: Browser; libraryPage: Page }>({
  firefox: [
    // eslint-disable-next-line no-empty-pattern
    async ({}, use) => {
      const browser = await launchFirefox();
      await use(browser);
      await browser.close();
    },
    { scope: 'worker', timeout: 300_000 },
  ],

  /** A page on localhost that has the library as `assay`. */
  libraryPage: [
    async ({ firefox }, use) => {
      const script = await bundleLibrary();
      const server = createServer(({ url }, response) => {
        const [type, text] =
          url === '/assay.js' ? ['javascript', script] : ['html', '<script src="assay.js"></script><body>'];
        response.setHeader('Content-Type', `text/${type}; charset=utf-8`).end(text);
      });
      await once(server.listen(0, '127.0.0.1'), 'listening');
      const page = await firefox.newPage();
      await page.goto(`http://127.0.0.1:${server.address().port}/`, { timeout: 0 });
      await use(page);
      server.close().closeAllConnections();
    },
    { scope: 'worker', timeout: 300_000 },
  ],

  library: async ({ libraryPage }, use) => {
    // Firefox slows the timers of a tab in the background.
    await libraryPage.bringToFront();
    await use(async (method, files, options = {}) => {
      const sent = Object.entries(files).map(([path, content]) => [
        path,
        typeof content === 'string' ? content : [...content],
      ]);
      const answer = await libraryPage.evaluate(
        async (method, json, options) => {
          const entries = JSON.parse(json).map(([path, content]) => [
            path,
            Array.isArray(content) ? Uint8Array.from(content) : content,
          ]);
          const project = await assay.open(Object.fromEntries(entries));
          return JSON.stringify(await project[method](options).finally(() => project.close()));
        },
        method,
        JSON.stringify(sent),
        options,
      );
      return JSON.parse(answer);
    });
  },

  /** A new tab with storage of its own, in which no error may go uncaught. */
  tab: async ({ firefox }, use) => {
    const context = await firefox.createBrowserContext();
    const page = await context.newPage();
    page.setDefaultTimeout(90_000);
    const uncaught: string[] = [];
    page.on('pageerror', (error) => uncaught.push(String(error)));
    await use(page);
    // Firefox reports the browser's own notice of a delayed resize as an error of the page.
    const errors = uncaught.filter((message) => !message.includes('ResizeObserver loop'));
    await context.close();
    expect(errors).toEqual([]);
  },
});
