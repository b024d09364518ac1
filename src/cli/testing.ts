import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ROOT } from './paths.ts';

function writeAll(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** A folder of these files, which lasts until the test ends. */
export function tempFolder(files: Record<string, string | Uint8Array> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'assay-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeAll(folder, files);
  return folder;
}

export const inFolder = (name, files) =>
  Object.fromEntries([...files].map(([path, text]) => [`${name}/${path}`, text]));

/** Makes the folder a repository if it is none, and commits all that is in it, with these files added. */
export function commitAll(folder: string, files = {}) {
  writeAll(folder, files);
  // Under a hook, git's variables would point these commands at the checkout's own repository.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_')));
  const config = ['user.name=Test', 'user.email=test@example.org', 'commit.gpgsign=false'].flatMap((one) => [
    '-c',
    one,
  ]);
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Test']])
    execFileSync('git', [...config, ...args], { cwd: folder, env, stdio: 'pipe' });
}

export function assay(cwd: string, args: string[], { input = '', env = {} } = {}) {
  return spawnSync(process.execPath, [join(ROOT, 'scripts/assay.mjs'), ...args], {
    cwd,
    input,
    env: { ...process.env, FORCE_COLOR: '0', ...env },
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
}

export function json(cwd: string, args: string[], options = {}) {
  const { status, stdout } = assay(cwd, [...args, '--json'], options);
  return { status, ...JSON.parse(stdout) };
}
