import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LazyFolder, loadFolder } from './folder.ts';
import { tempFolder } from './testing.ts';

test('takes project files, and nothing hidden or installed', () => {
  const others = ['notes.md', '.hidden.js', '.git/hook.js', 'node_modules/x/index.js'].map((path) => [path, '']);
  const folder = tempFolder({ 'a.fkc.md': '\ufeff# A', 'k/b.wgsl': 'b', 'x.npy': 'x', ...Object.fromEntries(others) });
  expect(loadFolder(folder)).toEqual({
    project: new Map(Object.entries({ 'a.fkc.md': '# A', 'k/b.wgsl': 'b', 'x.npy': new Uint8Array([120]) })),
    diagnostics: [],
  });
});

test('follows a symbolic link only to another file of the project', () => {
  const outer = tempFolder({ 'secret.js': 'secret', 'p/a.fkc.md': '', 'p/.env': 'secret', 'p/b.js': 'b' });
  const links = { 'alias.js': 'b.js', 'env.js': '.env', 'gone.js': 'none', 'out.fkc.md': '../secret.js', up: '..' };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(outer, 'p', path));

  const { project, diagnostics } = loadFolder(join(outer, 'p'));
  expect(Object.fromEntries(project)).toEqual({ 'a.fkc.md': '', 'alias.js': 'b', 'b.js': 'b' });
  expect(diagnostics.map((d) => `${d.severity} ${d.file}`)).toEqual([
    'warning env.js',
    'warning gone.js',
    'error out.fkc.md',
  ]);
  const lazy = new LazyFolder(join(outer, 'p'));
  expect(['alias.js', 'env.js', 'up/secret.js'].map((path) => lazy.get(path))).toEqual(['b', undefined, undefined]);
});

test.each([
  ['big.wgsl', 5 * 2 ** 20, /`big.wgsl` is 5 MiB, and a text file may be 4 MiB/],
  ['big.npy', 2 ** 29, /take 512 MiB, and a project may take 256 MiB/],
])('refuses %s past its limit', (path, size, message) => {
  const folder = tempFolder({ 'a.fkc.md': '', [path]: '' });
  truncateSync(join(folder, path), size);
  expect(() => loadFolder(folder)).toThrow(message);
});

test('refuses a folder without a contract', () => {
  expect(() => loadFolder(tempFolder({ 'a.wgsl': '' }))).toThrow(/holds no contract/);
});
