// WebGPU in Node. On Linux, Dawn needs a Vulkan loader and a driver, and Chromium's folder has both. Its SwiftShader
// is added to the system's drivers: Dawn ranks adapters and puts those on the CPU last, so a real GPU still wins.
// macOS always has Metal, and Windows has a software adapter of its own.
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { constants, homedir, totalmem } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { AssayError } from '../base/outcome.ts';
import { Engine } from '../engine/engine.ts';
import { findBrowser } from './browser.ts';
import { callReference } from './reference.ts';
import { TuningFile, type TuningFilePlace } from './tuning-file.ts';

const DRIVER = 'vk_swiftshader_icd.json';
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

function chromiumFolder(): string | undefined {
  const browser = findBrowser();
  const beside = browser !== undefined && existsSync(browser) ? [dirname(realpathSync(browser))] : [];
  return [...beside, ...PACKAGED, ...downloaded()].find((folder) => existsSync(join(folder, DRIVER)));
}

/** Dawn opens the loader by its bare name, which finds one that is already in the process. */
function preload(library: string): void {
  try {
    process.dlopen({ exports: {} }, library, constants.dlopen.RTLD_LAZY | RTLD_NODELETE);
  } catch {
    // Node always rejects it, since it is no addon, but RTLD_NODELETE keeps it loaded.
    // If it could not be loaded at all, Dawn goes on to the system's.
  }
}

function addSwiftShader(): void {
  const folder = chromiumFolder();
  if (folder === undefined) return;
  preload(join(folder, LOADER));
  // The loader ignores this list where the user has chosen drivers with VK_ICD_FILENAMES or VK_DRIVER_FILES.
  const drivers = [process.env.VK_ADD_DRIVER_FILES, join(folder, DRIVER)];
  process.env.VK_ADD_DRIVER_FILES = drivers.filter(Boolean).join(delimiter);
}

/** What Dawn's prebuilt library needs of each system. */
const NEEDS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'macOS 15 or later',
  win32: 'the Microsoft Visual C++ Redistributable, on x64 or arm64',
  linux: 'glibc 2.34 or later (as in Ubuntu 22.04 and Debian 12, but not Alpine), on x64 or arm64',
};

/** Loads Dawn's native library, and installs WebGPU's globals, such as `GPUBufferUsage`. */
async function loadDawn(): Promise<typeof import('webgpu')> {
  const dawn = await import('webgpu').catch((thrown: NodeJS.ErrnoException) => {
    const needs = NEEDS[process.platform] ?? 'Linux, macOS or Windows';
    const advice =
      thrown.code === 'ERR_MODULE_NOT_FOUND'
        ? 'The package `webgpu` is missing. Install Assay again.'
        : `It needs ${needs}. The app, which \`assay serve\` starts, uses the browser's WebGPU instead, and \`--adapter simulator\` needs none.`;
    const cause = thrown.message.split('\n')[0]!;
    throw new AssayError('no-adapter', `Dawn, which gives Node WebGPU, could not be loaded. ${advice}\n${cause}`);
  });
  Object.assign(globalThis, dawn.globals);
  return dawn;
}

async function open(rounded: boolean): Promise<GPU | undefined> {
  if (process.platform === 'linux') addSwiftShader();
  const { create } = await loadDawn();
  const without = (...features: string[]): GPU =>
    create(features.length > 0 ? [`disable-dawn-features=${features.join()}`] : []);
  const rounding = rounded ? [] : ['timestamp_quantization'];
  const gpu = without(...rounding);
  const adapter = await gpu.requestAdapter();
  if (!adapter?.info.isFallbackAdapter) return adapter ? gpu : undefined;
  // SwiftShader takes seconds to compile its own zeroing of a few KiB of workgroup memory, and Dawn's takes none.
  return without(...rounding, 'use_vulkan_zero_initialize_workgroup_memory_extension');
}

/** Held for good: Dawn frees its instance with this object, even under devices that are in use. */
const opened = new Map<boolean, Promise<GPU | undefined>>();

/** Dawn, with WebGPU's globals installed; undefined where it has no adapter. `rounded` leaves timestamps as Chrome does. */
export function openGpu(rounded = false): Promise<GPU | undefined> {
  if (!opened.has(rounded)) opened.set(rounded, open(rounded));
  return opened.get(rounded)!;
}

export function dawnVersion(): string {
  const { version } = createRequire(import.meta.url)('webgpu/package.json') as { version: string };
  return `Dawn ${version} on ${process.platform} ${process.arch}`;
}

export interface EngineSetup {
  /** Without one, decisions last as long as the engine. */
  cache?: TuningFilePlace;
  /** The simulator stands in for Dawn, which is not even loaded. */
  simulator?: boolean;
}

export async function openEngine({ cache, simulator }: EngineSetup, device?: GPUDevice): Promise<Engine> {
  if (simulator) return new Engine({ gpu: undefined, simulation: 'always', callReference });
  // Beside the caller's device, Dawn only says which features the language has, which takes no adapter.
  const gpu = device ? (await loadDawn()).create([]) : await openGpu();
  const tuningStore = cache && new TuningFile(cache);
  const memoryBytes = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return new Engine({ gpu, device, callReference, memoryBytes, tuningStore, runtime: dawnVersion() });
}
