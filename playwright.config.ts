import { defineConfig } from '@playwright/test';
import { findBrowser } from './src/node/browser.ts';

// The production build, apart from the one that `assay serve` uses, under a sub-path as on a static host.
const VITE = 'node node_modules/vite/bin/vite.js';
const OUT = '--outDir node_modules/.cache/assay-e2e';

export default defineConfig({
  testDir: 'e2e',
  testMatch: '*.spec.ts',
  // The tests share one adapter, which is often the CPU.
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 40_000 },
  reporter: 'list',
  forbidOnly: Boolean(process.env.CI),
  webServer: {
    command: `${VITE} build ${OUT} --logLevel warn && ${VITE} preview ${OUT} --base /deep/assay/ --host 127.0.0.1`,
    // Vite takes the first free port. Playwright puts the named group in the environment.
    wait: { stdout: /Local: +(?<assay_url>http\S+)/ },
    env: { NO_COLOR: '1', FORCE_COLOR: '0' },
    timeout: 300_000,
  },
  use: {
    baseURL: process.env.ASSAY_URL,
    viewport: { width: 1400, height: 860 },
    // One would copy the whole site in every test, and hide requests from `page.route`. offline.spec.ts allows it.
    serviceWorkers: 'block',
    launchOptions: {
      executablePath: findBrowser(),
      args: ['--enable-unsafe-webgpu', '--disable-background-networking', '--disable-component-update'],
    },
  },
});
