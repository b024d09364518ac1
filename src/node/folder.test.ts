import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../cli/testing.ts';
import { LazyFolder, loadFolder } from './folder.ts';

const naming = (...paths: string[]) => `\`\`\`fkc\ninclude: [${paths}]\n\`\`\``;

test('takes the contracts and what they name, and nothing hidden or installed', () => {
  const contract = naming('k/b.wgsl', 'x.npy', '.hidden.js', 'node_modules/x/index.js');
  const others = ['notes.md', '.hidden.js', 'node_modules/x/index.js', 'v/site-packages/p.fkc.md', 'server/config.js'];
  const files = { 'a.fkc.md': `\ufeff${contract}`, 'k/b.wgsl': 'b', 'x.npy': 'x' };
  expect(loadFolder(tempFolder({ ...files, ...Object.fromEntries(others.map((path) => [path, ''])) }))).toEqual({
    project: new Map(Object.entries({ 'a.fkc.md': contract, 'k/b.wgsl': 'b', 'x.npy': new Uint8Array([120]) })),
    diagnostics: [],
  });
});

test('takes what the shaders include or import, in any branch and of any ending', () => {
  const taken = {
    'p/a.fkc.md': naming('k/b.wgsl', 'w.wesl'),
    'p/k/b.wgsl': '#ifdef A\n#include "../../c.tmpl"\n#endif\n#import d\n/*\n#include "x.inc"\n*/\n#include "lost.inc"',
    'c.tmpl': '#import e\n#include "c.tmpl"',
    'p/d.wgsl': '',
    'shared/e.wgsl': '',
    'p/w.wesl': 'import package::lib::{f::g}; // package::x::y\nconst a = other::h::i;',
    'p/lib/f.wgsl': 'const g = super::j::k;',
    'p/lib/j.wesl': '',
    'p/other/h.wesl': '',
  };
  const left = { 'p/k/x.inc': '', 'p/x.wesl': '', 'p/k/d.wgsl': '', 'p/k/lots.inc': '' };
  expect(loadFolder(tempFolder({ ...taken, ...left }))).toMatchObject({
    project: new Map(Object.entries(taken)),
    diagnostics: [{ file: 'p/k/b.wgsl', line: 8, message: expect.stringContaining('Did you mean `p/k/lots.inc`?') }],
  });
});

test('counts nothing else against a limit, and warns of nothing else', () => {
  const many = Array.from({ length: 2100 }, (_, i) => [`venv/${'deep/'.repeat(i % 70)}${i}.js`, '']);
  const folder = tempFolder({ 'a.fkc.md': '', 'big.npy': '', 'what?.js': '', ...Object.fromEntries(many) });
  truncateSync(join(folder, 'big.npy'), 2 ** 29);
  symlinkSync('none', join(folder, 'gone.js'));
  expect(loadFolder(folder)).toEqual({ project: new Map([['a.fkc.md', '']]), diagnostics: [] });
});

test('finds a file however its accents are encoded', () => {
  const folder = tempFolder({ 'a.fkc.md': naming('\u00e9/e\u0301.wgsl'), 'e\u0301/\u00e9.wgsl': 'k' });
  for (const project of [loadFolder(folder).project, new LazyFolder(folder)]) {
    expect(project.get('\u00e9/\u00e9.wgsl')).toBe('k');
  }
});

test('follows a symbolic link only to another file of the project', () => {
  const contract = naming('alias.js', 'b.js', 'env.js', 'gone.js', 'up/secret.js');
  const outer = tempFolder({ 'secret.js': 'secret', 'p/a.fkc.md': contract, 'p/.env': 'secret', 'p/b.js': 'b' });
  const links = { 'alias.js': 'b.js', 'env.js': '.env', 'gone.js': 'none', 'out.fkc.md': '../secret.js', up: '..' };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(outer, 'p', path));

  const { project, diagnostics } = loadFolder(join(outer, 'p'));
  expect(Object.fromEntries(project)).toEqual({ 'a.fkc.md': contract, 'alias.js': 'b', 'b.js': 'b' });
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
  ['big.npy', 2 ** 31, /take 2,?048.1 MiB, and a project may take 1,?024 MiB/],
])('refuses %s past its limit', (path, size, message) => {
  const folder = tempFolder({ 'a.fkc.md': naming(path), [path]: '' });
  truncateSync(join(folder, path), size);
  expect(() => loadFolder(folder)).toThrow(message);
});

test('refuses a folder without a contract', () => {
  expect(() => loadFolder(tempFolder({ 'a.wgsl': '' }))).toThrow(/holds no contract/);
  expect(() => loadFolder(tempFolder({ 'a.fkc.md.txt': '' }))).toThrow(/`a.fkc.md.txt` is not read as a contract/);
});
