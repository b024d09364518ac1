import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { tempFolder } from '../cli/testing.ts';
import { TuningFile } from './tuning-file.ts';

const VERSION_1 = '{"format":"assay-tuning","version":1,"entries":[["a",1],["b",2]]}\n';

function fileOf(text, inProject = false) {
  const path = join(tempFolder({ 'cache.json': text }), 'cache.json');
  return { file: new TuningFile({ path, inProject }), text: () => readFileSync(path, 'utf8') };
}

it('reads and writes version 1', async () => {
  const { file, text } = fileOf(VERSION_1);
  expect([await file.get('b'), await file.get('constructor')]).toEqual([2, undefined]);
  await file.set('c', 3);
  await file.delete(['c']);
  expect(text()).toBe(VERSION_1);
});

it('keeps what every writer wrote at once, and leaves nothing beside the file', async () => {
  const folder = tempFolder();
  const writer = () => new TuningFile({ path: join(folder, '.assay/tuning.json'), inProject: true });
  expect([await writer().entries(), readdirSync(folder)]).toEqual([[], []]);
  await Promise.all([...'abcdefgh'].map((key) => writer().set(key, key)));
  expect([(await writer().entries()).length, readdirSync(join(folder, '.assay'))]).toEqual([8, ['tuning.json']]);
});

it.each([
  ['cut short', VERSION_1.slice(0, 50), false],
  ["anything, in the project's own folder", 'junk', true],
])('replaces a file of ours that is %s', async (_, text, inProject) => {
  const { file } = fileOf(text, inProject);
  await expect(file.get('a')).rejects.toThrow('damaged');
  await file.set('c', 3);
  expect(await file.entries()).toEqual([['c', 3]]);
});

it.each([
  ['{ "name": "my-package" }', false, /not Assay's/],
  ['my notes', false, /not Assay's/],
  [VERSION_1.replace('"version":1', '"version":2'), true, /newer/],
])('leaves %j alone', async (before, inProject, message) => {
  const { file, text } = fileOf(before, inProject);
  await expect(file.get('a')).rejects.toThrow(message);
  await expect(file.set('a', 1)).rejects.toThrow(message);
  expect(text()).toBe(before);
});

it("follows no link in a project's folder", async () => {
  const [folder, elsewhere] = [tempFolder(), tempFolder()];
  symlinkSync(elsewhere, join(folder, '.assay'));
  await expect(
    new TuningFile({ path: join(folder, '.assay/tuning.json'), inProject: true }).set('a', 1),
  ).rejects.toThrow('link');
  expect(existsSync(join(elsewhere, 'tuning.json'))).toBe(false);
});

it('takes over the lock of a process that was killed', async () => {
  const path = join(tempFolder(), 'cache.json');
  mkdirSync(`${path}.lock`);
  utimesSync(`${path}.lock`, 0, 0);
  const file = new TuningFile({ path, inProject: false });
  await file.set('a', 1);
  expect([await file.entries(), existsSync(`${path}.lock`)]).toEqual([[['a', 1]], false]);
});
