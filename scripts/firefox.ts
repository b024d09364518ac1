// Playwright drives only its own build of Firefox, so Puppeteer drives the one that users have.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { Cache } from '@puppeteer/browsers';
import { launch, type Browser } from 'puppeteer-core';
import { chromiumFolder, DRIVER } from '../src/node/vulkan.ts';
import { TOOLS } from './tools.ts';

/** The one that `ASSAY_FIREFOX` names, Debian's, or a download. Any other may be too old, or a snap that cannot be driven. */
export function findFirefox(): string | undefined {
  const downloads = new Cache(TOOLS).getInstalledBrowsers().filter(({ browser }) => browser === 'firefox');
  const known = ['/usr/bin/firefox-esr', ...downloads.map(({ executablePath }) => executablePath)];
  return process.env.ASSAY_FIREFOX || known.find(existsSync);
}

/** On Linux, with the Vulkan loader and SwiftShader of Chromium, so that both browsers run on one driver. */
function environment(): NodeJS.ProcessEnv {
  const folder = process.platform === 'linux' ? chromiumFolder() : undefined;
  if (folder === undefined) return process.env;
  const libraries = [process.env.LD_LIBRARY_PATH, folder].filter(Boolean).join(delimiter);
  return { VK_ICD_FILENAMES: join(folder, DRIVER), ...process.env, LD_LIBRARY_PATH: libraries };
}

export function launchFirefox(): Promise<Browser> {
  return launch({
    browser: 'firefox',
    executablePath: findFirefox(),
    env: environment(),
    extraPrefsFirefox: {
      'dom.webgpu.enabled': true,
      'gfx.webgpu.ignore-blocklist': true,
      'ui.prefersReducedMotion': 0,
      // A service worker would copy the whole site.
      'dom.serviceWorkers.enabled': false,
    },
    defaultViewport: { width: 1400, height: 860 },
    timeout: 120_000,
    protocolTimeout: 600_000,
  });
}
