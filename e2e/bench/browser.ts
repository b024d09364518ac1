import { fileURLToPath } from 'node:url';
import { chromium, type Page } from '@playwright/test';
import { build, preview, type InlineConfig } from 'vite';
import config from '../../playwright.config.ts';
import { embedded } from '../../scripts/embedded.mjs';

const path = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

const SITES: Record<string, InlineConfig> = {
  app: { root: path('../..') },
  peers: { root: path('page'), configFile: false, plugins: [embedded()] },
};

/** Builds a site for production, and hands `use` a page of it in the browser that the tests use. */
export async function withPage<T>(site: 'app' | 'peers', use: (page: Page, url: string) => Promise<T>): Promise<T> {
  const outDir = path(`../../node_modules/.cache/assay-bench-${site}`);
  const options: InlineConfig = { ...SITES[site], logLevel: 'error', build: { outDir, emptyOutDir: true } };
  await build(options);
  const server = await preview({ ...options, preview: { host: '127.0.0.1', port: 0 } });
  const browser = await chromium.launch(config.use!.launchOptions);
  try {
    const page = await browser.newPage({
      baseURL: server.resolvedUrls!.local[0],
      viewport: config.use!.viewport,
      serviceWorkers: 'block',
    });
    // tsx wraps named functions in this helper, and functions that are sent to the page take the calls along.
    await page.addInitScript('window.__name = (named) => named');
    return await use(page, server.resolvedUrls!.local[0]!);
  } finally {
    await browser.close();
    await server.close();
  }
}
