import { expect, onTestFinished, test, vi } from 'vitest';
import { loadFailure, noAdapterMessage } from './requirements.ts';
import { hasLoader } from './vulkan.ts';

vi.mock('./vulkan.ts', { spy: true });

test.each([
  [{ platform: 'darwin', release: '23.6.0' }, /macOS 15 or later, and this is macOS 14\./],
  [{ platform: 'win32' }, /Visual C\+\+ Redistributable/],
  [{ glibc: '2.31' }, /glibc 2.34 .* has 2.31\./],
  [{ glibc: '2.4' }, /has 2.4\./],
  [{ glibc: '2.36' }, /the library that the next line names/],
  [{}, /another C library/],
  [{ arch: 'riscv64' }, /this is linux on riscv64/],
])('names what %j lacks', (system, lack) => {
  const thrown = new Error('cannot load\n    at dlopen');
  const lines = loadFailure(thrown, { platform: 'linux', arch: 'x64', release: '6.1', ...system }).split('\n');
  expect(lines).toEqual([expect.stringMatching(lack), 'cannot load', expect.stringContaining('--adapter simulator')]);
});

test.runIf(process.platform === 'linux')('tells a missing Vulkan loader from a missing driver', () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('VK_DRIVER_FILES', '').stubEnv('VK_ICD_FILENAMES', '');
  expect(noAdapterMessage()).toMatch(/no Vulkan driver.*--adapter simulator/);
  vi.stubEnv('VK_ICD_FILENAMES', '/nowhere.json');
  expect(noAdapterMessage()).toContain('VK_ICD_FILENAMES limits Vulkan to `/nowhere.json`, which does not exist');
  vi.mocked(hasLoader).mockReturnValueOnce(false);
  expect(noAdapterMessage()).toContain('no Vulkan loader');
});
