import fc from 'fast-check';
import { strToU8, unzipSync, Zip, ZipDeflate, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { folderProjectAsync } from '../contract/folder.ts';
import { decodeZip as decode, encodeZip, zipSizeMistake } from './zip.ts';

const decodeZip = (zip) => decode(zip, folderProjectAsync);

const zipOf = (files) =>
  zipSync(
    Object.fromEntries(
      Object.entries(files).map(([path, body]) => [path, typeof body === 'string' ? strToU8(body) : body]),
    ),
  );

/** Overwrites a 32-bit field of each entry of the directory. */
function withField(zip, offset, value) {
  const copy = Buffer.from(zip);
  for (let at = 0; (at = copy.indexOf('PK\x01\x02', at + 1)) > 0;) copy.writeUInt32LE(value, at + offset);
  return copy;
}

const problemOf = async (zip) => (await decodeZip(zip)).problem;

const stem = fc.array(fc.constantFrom('a', 'b c', 'é', '核', '__proto__'), { minLength: 1, maxLength: 3 });
const file = fc.oneof(
  fc.tuple(
    fc.tuple(stem, fc.constantFrom('.wgsl', '.js', '.fkc.md', '.inc')).map(([parts, end]) => parts.join('/') + end),
    fc.string({ unit: 'grapheme' }).filter((text) => !text.startsWith('\ufeff')),
  ),
  fc.tuple(
    stem.map((parts) => `${parts.join('/')}.npy`),
    fc.uint8Array({ maxLength: 300 }),
  ),
);
const project = fc.array(file).map((files) => new Map([['top.fkc.md', '# T\r\n'], ...files]));

test('a project comes back as it went, and another reader agrees', () =>
  fc.assert(
    fc.asyncProperty(project, async (files) => {
      const zip = encodeZip(files, 'p');
      expect(await decodeZip(zip)).toEqual({ ok: true, project: files, leftOut: [], diagnostics: [] });
      expect(Object.keys(unzipSync(zip))).toEqual([...files.keys()].map((path) => `p/${path}`));
    }),
    { seed: 1, numRuns: 60 },
  ));

test('a project’s name comes back, unless it is no line of text', async () => {
  const files = new Map([
    ['a.inc', ''],
    ['c.fkc.md', '# T'],
  ]);
  const back = (name) => decodeZip(encodeZip(files, 'p', name));
  expect(await back('Zoë, 第1周')).toMatchObject({ name: 'Zoë, 第1周', project: files });
  for (const name of ['a\u202eb', 'a'.repeat(81)])
    expect(await back(name)).toMatchObject({ name: undefined, project: files });
});

test('a damaged zip is refused, or gives only contents that it held', () =>
  fc.assert(
    fc.asyncProperty(project, fc.nat(), fc.integer({ min: 1, max: 255 }), async (files, where, flip) => {
      const zip = encodeZip(files, 'p');
      expect((await decodeZip(zip.slice(0, where % zip.length))).ok).toBe(false);
      zip[where % zip.length] ^= flip;
      for (const content of (await decodeZip(zip)).project?.values() ?? []) {
        expect([...files.values()]).toContainEqual(content);
      }
    }),
    { seed: 2, numRuns: 300 },
  ));

test('large data comes back, stored or deflated', async () => {
  const data = Uint8Array.from({ length: 5e6 }, (_, i) => (i * i) >> 9);
  for (const zip of [encodeZip(new Map([['x.npy', data]]), 'p'), zipSync({ 'x.npy': data }, { level: 1 })]) {
    expect(Buffer.compare((await decodeZip(zip)).project.get('x.npy'), data)).toBe(0);
  }
});

test('opens a zip as people make them', async () => {
  const zip = zipOf({
    'work/': '',
    'work/README.md': 'read me',
    'work/my kernel/a.fkc.md': '\ufeff# k/b.WGSL, c.js\r\n',
    'work\\my kernel\\k\\b.WGSL': 'b',
    './work/my kernel/c.js': '',
    'work/my kernel/server/config.js': ' '.repeat(2 ** 23),
    'work/my kernel/what?.js': '',
    'work/my kernel/link.js': [strToU8('../secret'), { os: 3, attrs: 0o120777 << 16 }],
    'work/my kernel/.DS_Store': '',
    'work/my kernel/Thumbs.db': '',
    'work/.git/hook.js': '',
    'work/node_modules/x/index.js': '',
    '__MACOSX/work/my kernel/._a.fkc.md': '',
  });
  expect(await decodeZip(zip)).toEqual({
    ok: true,
    project: new Map(Object.entries({ 'a.fkc.md': '# k/b.WGSL, c.js\r\n', 'k/b.WGSL': 'b', 'c.js': '' })),
    leftOut: ['work/README.md', 'server/config.js', 'what?.js', 'link.js'],
    diagnostics: [],
  });
});

test('a zipped folder gives what its shaders include, of any ending and from any of its folders', async () => {
  const files = {
    'k/a.fkc.md': 'a.wgsl',
    'k/a.wgsl': '#include "../inc/b.tmpl"',
    'inc/b.tmpl': '#include "c"',
    'inc/c': '',
  };
  const inFolder = Object.entries({ ...files, 'inc/unused.tmpl': '' }).map(([path, text]) => [`p/${path}`, text]);
  expect(await decodeZip(zipOf(Object.fromEntries(inFolder)))).toMatchObject({
    project: new Map(Object.entries(files)),
    leftOut: ['inc/unused.tmpl'],
  });
});

test('names that differ only in how accents are encoded are one name', async () => {
  const files = { 'c.fkc.md': '\u00e9.js', 'e\u0301.js': 'a', 'README.md': '' };
  expect((await decodeZip(zipOf(files))).project.get('\u00e9.js')).toBe('a');
  expect(await problemOf(zipOf({ ...files, '\u00e9.js': 'b' }))).toMatch(/^two files are called/);
});

test('reads sizes that follow the data, as a streaming archiver writes them', async () => {
  const parts = [];
  const [zip, member] = [new Zip((_, part) => parts.push(part)), new ZipDeflate('a.wgsl')];
  zip.add(member);
  member.push(strToU8('streamed'), true);
  zip.end();
  expect((await decodeZip(Buffer.concat(parts))).project.get('a.wgsl')).toBe('streamed');
});

test('reads Zip64, and UTF-8 names', async () => {
  // From Info-ZIP: zip -X -fz
  const zip = Buffer.from(
    'UEsDBC0AAAAAAC2XmV3ijOOs//////////8HABQAw6kud2dzbAEAEAAEAAAAAAAAAAQAAAAAAAAAd2lkZVBLAQIeAy0AAAAAAC2XmV3ijOOsBAAAAP////8HAAwAAAAAAAEAAACkgQAAAADDqS53Z3NsAQAIAAQAAAAAAAAAUEsGBiwAAAAAAAAAHgMtAAAAAAAAAAAAAQAAAAAAAAABAAAAAAAAAEEAAAAAAAAAPQAAAAAAAABQSwYHAAAAAH4AAAAAAAAAAQAAAFBLBQYAAAAAAQABAEEAAAD/////AAA=',
    'base64',
  );
  expect((await decodeZip(zip)).project).toEqual(new Map([['é.wgsl', 'wide']]));
});

test('a name that is not UTF-8 keeps its file, and shows where it is misspelt', async () => {
  // 0x82 and 0x8a are é and è in CP437.
  const inCp437 = (files) => {
    const zip = Buffer.from(zipOf(files)).toString('latin1');
    return Buffer.from(zip.replaceAll('cafA', 'caf\x82').replaceAll('cafB', 'caf\x8a'), 'latin1');
  };
  expect((await decodeZip(inCp437({ 'cafA.wgsl': 'a' }))).project).toEqual(new Map([['caf\ufffd.wgsl', 'a']]));
  expect(await problemOf(inCp437({ 'cafA.wgsl': 'a', 'cafB.wgsl': 'b' }))).toMatch(/twice.*not UTF-8/);
});

test.each([
  [{ '../a.wgsl': '' }, /`..\/a.wgsl` leaves the project/],
  [{ 'a.wgsl': '', 'p\\..\\..\\notes.txt': '' }, /leaves the project/],
  [{ '/etc/a.js': '' }, /leaves the project/],
  [{ 'C:\\a.js': '' }, /leaves the project/],
  [{ 'a.wgsl': '', './a.wgsl': '' }, /listed twice/],
  [{ 'a.wgsl': '', 'A.wgsl': '' }, /letter case/],
  [{ 'README.md': '' }, /holds no/],
  [
    Object.fromEntries(Array.from({ length: 2001 }, (_, i) => [`${i}.js`, [new Uint8Array(), { level: 0 }]])),
    /2000 files/,
  ],
])('refuses bad listing %#', async (files, problem) => {
  expect(await problemOf(zipOf(files))).toMatch(problem);
});

test('refuses a bomb by the sizes it declares, or as soon as it passes them', async () => {
  // The data is not what these declare, so the message shows that it was never inflated.
  expect(await problemOf(withField(zipOf({ 'a.npy': 'x' }), 24, 2 ** 31))).toMatch(/take 2048 MiB/);
  expect(await problemOf(withField(zipOf({ 'a.js': 'x' }), 24, 2 ** 23))).toMatch(/text file may be 4 MiB/);
  const zeros = zipOf({ 'a.npy': new Uint8Array(2 ** 20), 'b.npy': '', 'c.npy': '' });
  expect(await problemOf(withField(zeros, 24, 10))).toMatch(/`a.npy` is damaged/);
  expect(await problemOf(withField(withField(zeros, 42, 0), 20, 1000))).toBe('it is damaged');
  expect(zipSizeMistake(2 ** 31)).toMatch(/may be 1536 MiB/);
});

test('says what it cannot read', async () => {
  const zip = zipOf({ 'a.wgsl': 'a' });
  expect(await problemOf(withField(zip, 8, 0x80001))).toMatch(/password/);
  expect(await problemOf(withField(zip, 8, 0xe0000))).toMatch(/another method/);
  expect(await problemOf(strToU8('This is some text, and no zip at all.'))).toMatch(/not a zip/);
});
