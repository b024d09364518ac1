import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

const COMMANDS = ['google-chrome-stable', 'google-chrome', 'chromium', 'chromium-browser', 'chrome'];

function onPath(): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const ending = process.platform === 'win32' ? '.exe' : '';
  return COMMANDS.flatMap((command) => folders.map((folder) => join(folder, command + ending)));
}

function usualPlaces(): string[] {
  switch (process.platform) {
    case 'darwin':
      return ['/Applications', join(homedir(), 'Applications')].flatMap((folder) =>
        ['Google Chrome', 'Chromium'].map((name) => join(folder, `${name}.app`, 'Contents', 'MacOS', name)),
      );
    case 'win32':
      return ['LOCALAPPDATA', 'PROGRAMFILES', 'PROGRAMFILES(X86)']
        .flatMap((name) => process.env[name] ?? [])
        .flatMap((folder) => ['Google/Chrome', 'Chromium'].map((name) => join(folder, name, 'Application/chrome.exe')));
    default:
      return ['/opt/google/chrome/chrome', '/usr/bin/chromium', '/usr/bin/chromium-browser', '/snap/bin/chromium'];
  }
}

function playwrightDownload(): string | undefined {
  const require = createRequire(import.meta.url);
  try {
    require.resolve('playwright-core');
  } catch {
    // Only a checkout is sure to have it.
    return undefined;
  }
  // Loaded here, as a last resort, because loading it takes longer than the rest of a small run.
  const { chromium } = require('playwright-core') as typeof import('playwright-core');
  return [chromium.executablePath()].find(existsSync);
}

/** The executable of Chrome or Chromium: the one that `ASSAY_BROWSER` names, an installed one, or Playwright's. */
export function findBrowser(): string | undefined {
  return process.env.ASSAY_BROWSER || ([...onPath(), ...usualPlaces()].find(existsSync) ?? playwrightDownload());
}
