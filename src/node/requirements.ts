// What this system lacks, where Dawn does not load or finds no adapter.
import { existsSync } from 'node:fs';
import { release } from 'node:os';
import { delimiter } from 'node:path';
import { hasLoader } from './vulkan.ts';

export const WITHOUT_DAWN = 'With `--adapter simulator`, `run`, `check` and `test` need no adapter.';

export interface System {
  platform: NodeJS.Platform;
  arch: string;
  /** The kernel's. Darwin 24 is macOS 15. */
  release: string;
  /** Absent under another C library. */
  glibc?: string;
}

function thisSystem(): System {
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
  return { platform: process.platform, arch: process.arch, release: release(), glibc: header.glibcVersionRuntime };
}

const isBefore = (version: string, least: string): boolean => version.localeCompare(least, 'en', { numeric: true }) < 0;

/** What Dawn's prebuilt library needs of each system, and what this one has where that is less. */
function needsOf({ platform, arch, release, glibc }: System): string {
  if (!['linux', 'darwin', 'win32'].includes(platform) || !['x64', 'arm64'].includes(arch))
    return `It needs Linux, macOS or Windows on x64 or arm64, and this is ${platform} on ${arch}.`;
  if (platform === 'win32') return `It needs the Microsoft Visual C++ Redistributable. Install the one for ${arch}.`;
  if (platform === 'darwin') {
    const version = isBefore(release, '20') ? 10 : parseInt(release, 10) - 9;
    return `It needs macOS 15 or later${version < 15 ? `, and this is macOS ${version}` : ''}.`;
  }
  const needs = 'It needs glibc 2.34 or later, as in Ubuntu 22.04 and Debian 12';
  if (glibc === undefined) return `${needs}, and this system has another C library, as Alpine does.`;
  return isBefore(glibc, '2.34')
    ? `${needs}, and this system has ${glibc}.`
    : `${needs}, and the library that the next line names.`;
}

/** `thrown` is what importing the package threw. */
export function loadFailure({ code, message }: NodeJS.ErrnoException, system = thisSystem()): string {
  const needs =
    code === 'ERR_MODULE_NOT_FOUND' ? 'The package `webgpu` is missing. Install Assay again.' : needsOf(system);
  const instead = `${WITHOUT_DAWN} The app, which \`assay serve\` starts, uses the browser's WebGPU.`;
  return `Dawn, which gives Node WebGPU, could not be loaded. ${needs}\n${message.split('\n')[0]}\n${instead}`;
}

function vulkanLack(): string {
  const software = 'Chrome or Chromium, whose software adapter Assay then uses';
  if (!hasLoader())
    return `This system has no Vulkan loader (libvulkan.so.1). Install it (\`libvulkan1\` or \`vulkan-loader\`) with a driver for your GPU, or install ${software}.`;
  const variable = ['VK_DRIVER_FILES', 'VK_ICD_FILENAMES'].find((name) => process.env[name]);
  if (variable === undefined)
    return `This system has no Vulkan driver that Dawn accepts. Install one for your GPU, or install ${software}.`;
  const chosen = process.env[variable]!;
  const fault = chosen.split(delimiter).some(existsSync) ? 'is no driver that Dawn accepts' : 'does not exist';
  return `${variable} limits Vulkan to \`${chosen}\`, which ${fault}. Correct that variable, or unset it.`;
}

/** For when Dawn has loaded. */
export function noAdapterMessage(): string {
  const lack = process.platform === 'linux' ? vulkanLack() : 'Install a driver for your GPU.';
  return `No WebGPU adapter was found. ${lack} ${WITHOUT_DAWN}`;
}
