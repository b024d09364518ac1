import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { commitAll, inFolder, tempFolder } from '../cli/testing.ts';
import { loadFolder } from './folder.ts';
import { loadVersion } from './revision.ts';

const FILES = {
  'c.fkc.md': '```fkc\nfiles: [shaders/é k.wgsl, x.npy, linked.wgsl]\n```',
  'shaders/é k.wgsl': 'old\n',
  'x.npy': new Uint8Array([0, 10, 255, 10]),
  'unnamed.js': 'secret',
  'node_modules/d.fkc.md': '',
};

function repository() {
  const root = tempFolder({ 'README.md': '' });
  commitAll(root);
  const folder = join(root, 'kernels/p');
  mkdirSync(folder, { recursive: true });
  symlinkSync('shaders/é k.wgsl', join(folder, 'linked.wgsl'));
  commitAll(root, inFolder('kernels/p', Object.entries(FILES)));
  return { root, folder };
}

test('a revision gives what the folder gave then, and leaves the working tree and the index alone', () => {
  const { root, folder } = repository();
  const then = loadFolder(folder).project;
  const edited = join(folder, 'shaders/é k.wgsl');
  writeFileSync(edited, 'staged');
  execFileSync('git', ['-C', root, 'add', '.']);
  writeFileSync(edited, 'edited');
  const index = readFileSync(join(root, '.git/index'));
  // As in a hook.
  vi.stubEnv('GIT_DIR', '.git');
  onTestFinished(() => void vi.unstubAllEnvs());

  expect([then.size, loadVersion('HEAD', folder)]).toEqual([4, then]);
  expect([readFileSync(edited, 'utf8'), readFileSync(join(root, '.git/index'))]).toEqual(['edited', index]);
  expect(loadVersion(folder, folder).get('linked.wgsl')).toBe('edited');
});

test('says what is wrong with a name', () => {
  const { root, folder } = repository();
  expect(() => loadVersion('mian', folder)).toThrow(/no folder `mian`, and the repository .* has no such revision/);
  expect(() => loadVersion('--help', folder)).toThrow(/has no such revision/);
  expect(() => loadVersion('HEAD~1', folder)).toThrow(/at `HEAD~1` holds no contract/);
  expect(() => loadVersion('HEAD', tempFolder())).toThrow(/not a git repository/);
  // The tests run in the folder that holds `src`.
  execFileSync('git', ['-C', root, 'branch', 'src']);
  expect(() => loadVersion('src', folder)).toThrow(/both a folder and a git revision/);
  expect(loadVersion('src~0', folder).size).toBe(4);
});
