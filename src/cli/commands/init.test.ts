import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { BLANK } from '../../base/blank.ts';
import { loadFolder } from '../../node/folder.ts';
import { tempFolder } from '../testing.ts';
import { init } from './init.ts';

// That the project passes `run` and `check` is shown by the tutorial's test.
test('writes the blank project, and gives commands that can be pasted', async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('npm_lifecycle_event', 'npx');
  const folder = join(tempFolder(), 'new', 'my kernel');
  const { lines, diagnostics } = await init(folder);
  expect(diagnostics).toEqual([]);
  expect(loadFolder(folder).project).toEqual(BLANK);
  expect(lines().join('\n')).toContain(`npx assay check '${folder}'`);
});

test('writes nothing where a file or a link has one of its names', async () => {
  const folder = tempFolder({ 'kernel.wgsl': 'mine' });
  symlinkSync('elsewhere.js', join(folder, 'reference.js'));
  expect((await init(folder)).diagnostics).toMatchObject([
    { code: 'exists', file: 'kernel.wgsl' },
    { code: 'exists', file: 'reference.js' },
  ]);
  expect(readdirSync(folder).sort()).toEqual(['kernel.wgsl', 'reference.js']);
  expect(readFileSync(join(folder, 'kernel.wgsl'), 'utf8')).toBe('mine');
  await expect(init(join(folder, 'kernel.wgsl'))).rejects.toThrow('is a file');
});
