import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../cli/testing.ts';
import { arraySaverTo } from './array-folder.ts';

const ARRAY = {
  kernel: 'k',
  case: 'c',
  dtypes: ['F32'],
  kind: 'input',
  variant: null,
  operand: 'x',
  npy: new Uint8Array(1),
};

test('any name gives a file of its own in the folder, on any disk', () => {
  const cwd = tempFolder();
  const save = arraySaverTo(cwd, 'out');
  const names = [
    'a',
    'A',
    '..',
    '../../up',
    'a/b',
    'a\\b',
    'a_b',
    'CON',
    'nul.txt',
    'a.',
    '',
    '-rf',
    'é',
    '\x1b[2J',
    'node_modules',
  ];
  const paths = [...names, 'x'.repeat(300), 'x'.repeat(301)].map((name) =>
    save({ ...ARRAY, kernel: name, case: name, kind: 'output', variant: name, operand: name }),
  );
  expect(new Set(paths.map((path) => path.toLowerCase())).size).toBe(paths.length);
  for (const path of paths) expect(path).toMatch(/^out(\/(?!(con|nul)[./])\w[\w~=,[\]-]{0,39}|\/~\w{8}){6}\.npy$/i);
  expect(readdirSync(cwd)).toEqual(['out']);
});

test('no link in the folder is followed', () => {
  const [out, elsewhere] = [tempFolder(), tempFolder()];
  symlinkSync(elsewhere, join(out, 'k'));
  expect(() => arraySaverTo(out, '.')(ARRAY)).toThrow(/`k` is a symbolic link/);
  expect(readdirSync(elsewhere)).toEqual([]);
});
