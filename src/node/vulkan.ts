// On Linux, Dawn needs a Vulkan loader and a driver, and Chromium's folder has both. Its SwiftShader is added to the
// system's drivers: Dawn ranks adapters and puts those on the CPU last, so a real GPU still wins.
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { constants, homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { findBrowser } from './browser.ts';

export const DRIVER = 'vk_swiftshader_icd.json';
const LOADER = 'libvulkan.so.1';
/** Where the libraries are when the browser's command is only a launcher, or the browser is another of the family. */
const PACKAGED = [
  '/usr/lib/chromium',
  '/usr/lib/chromium-browser',
  '/usr/lib64/chromium-browser',
  '/snap/chromium/current/usr/lib/chromium-browser',
  '/opt/microsoft/msedge',
  '/opt/brave.com/brave',
];
/** From <dlfcn.h>; Node does not list it. */
const RTLD_NODELETE = 0x1000;

function foldersIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** The browsers that any version of Playwright has downloaded, which takes no root. */
function downloaded(): string[] {
  const { PLAYWRIGHT_BROWSERS_PATH: chosen, XDG_CACHE_HOME: cache } = process.env;
  return foldersIn(chosen || join(cache || join(homedir(), '.cache'), 'ms-playwright')).flatMap(foldersIn);
}

export function chromiumFolder(): string | undefined {
  const browser = findBrowser();
  const beside = browser !== undefined && existsSync(browser) ? [dirname(realpathSync(browser))] : [];
  return [...beside, ...PACKAGED, ...downloaded()].find((folder) => existsSync(join(folder, DRIVER)));
}

/** Whether it could be loaded. Dawn opens the loader by its bare name, which finds one that is already in the process. */
function preload(library: string): boolean {
  try {
    process.dlopen({ exports: {} }, library, constants.dlopen.RTLD_LAZY | RTLD_NODELETE);
    return true;
  } catch (thrown) {
    // Node always rejects it, since it is no addon, but RTLD_NODELETE keeps it loaded.
    return String(thrown).includes('self-register');
  }
}

/** Chromium's, or else the system's. */
export function hasLoader(): boolean {
  const folder = chromiumFolder();
  return (folder !== undefined && preload(join(folder, LOADER))) || preload(LOADER);
}

export function addSwiftShader(): void {
  const folder = chromiumFolder();
  if (folder === undefined) return;
  preload(join(folder, LOADER));
  // The loader ignores this list where the user has chosen drivers with VK_ICD_FILENAMES or VK_DRIVER_FILES.
  const drivers = [process.env.VK_ADD_DRIVER_FILES, join(folder, DRIVER)];
  process.env.VK_ADD_DRIVER_FILES = drivers.filter(Boolean).join(delimiter);
}
