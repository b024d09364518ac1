import { expect, test } from 'vitest';
import { DEFAULT_POLICY, policyOf } from '../../tune/policy.ts';
import { decodeEntry, encodeEntry } from './journal.ts';
import { asFile, contentKey } from './keys.ts';
import { FILE, HEAD, SNAPSHOT, STORED_POLICY } from './schema.ts';

// Frozen: visitors' browsers hold data like this. Add a sample for each new version, and change none.
const HEAD_1 = {
  version: 1,
  id: '2kq9x0m1',
  title: 'Vector add',
  origin: 'link',
  trusted: false,
  savedAt: 1798200000000,
  stamp: { writer: '3v7hs2c4', serial: 12 },
};
const FILES_1 = [
  { id: '2kq9x0m1', path: 'add.wgsl', content: '// µ' },
  { id: '2kq9x0m1', path: 'a.npy', content: new Uint8Array([147, 78]) },
];
const ENTRY_1 =
  '{"head":{"version":1,"id":"2kq9x0m1","title":"Vector add","origin":"link","trusted":false,"savedAt":1798200000000,' +
  '"stamp":{"writer":"3v7hs2c4","serial":12}},"parent":{"writer":"3v7hs2c4","serial":9},' +
  '"files":[["add.wgsl","// µ"],["a.npy",null],["b.npy",{"base64":"k04="}]]}';
const POLICY_1 = '{"version":1,"changed":{"budget":5,"strategy":"random"}}';
const KEY = 'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad';
const HEAD_2 = {
  version: 2,
  id: '2kq9x0m1',
  title: 'Mine',
  name: 'Mine',
  origin: 'zip',
  trusted: true,
  owed: { folder: 'project/0f3a/', files: [{ path: 'add.wgsl', tag: KEY, sent: KEY }, { path: 'new.js' }] },
  savedAt: 1798200000000,
  stamp: { writer: '3v7hs2c4', serial: 12 },
};
const FILE_2 = { id: '2kq9x0m1', path: 'a.npy', blob: KEY };
const ENTRY_2 = `{"head":${JSON.stringify(HEAD_2)},"parent":{"writer":"w","serial":9},"files":[["b.npy",{"blob":"${KEY}"}]]}`;
const SNAPSHOT_1 = {
  version: 1,
  id: '2kq9x0m1',
  at: 1798200000000,
  files: [{ path: 'add.wgsl', blob: KEY, size: 3 }],
  blobs: [KEY],
};

test('reads version 2, and keys content as it did', async () => {
  expect([HEAD.parse(HEAD_2), FILE.parse(FILE_2), SNAPSHOT.parse(SNAPSHOT_1)]).toEqual([HEAD_2, FILE_2, SNAPSHOT_1]);
  expect(decodeEntry(encodeEntry({ head: HEAD_2, project: new Map(), parent: null })).head).toEqual(HEAD_2);
  expect([await contentKey('abc'), await contentKey(new Uint8Array([97, 98, 99]))]).toEqual([KEY, KEY]);
});

test('text and data that share a key each come back as their own kind', () => {
  for (const stored of ['µ', new Uint8Array([0xc2, 0xb5])]) {
    expect([asFile('a.wgsl', stored), asFile('a.npy', stored)]).toEqual(['µ', new Uint8Array([0xc2, 0xb5])]);
  }
});

test('reads version 1', () => {
  expect(HEAD.parse(HEAD_1)).toEqual(HEAD_1);
  expect(FILES_1.map((file) => FILE.parse(file))).toEqual(FILES_1);
  expect(decodeEntry(ENTRY_1)).toEqual({
    head: HEAD_1,
    parent: { writer: '3v7hs2c4', serial: 9 },
    files: [
      ['add.wgsl', '// µ'],
      ['a.npy', null],
      ['b.npy', new Uint8Array([147, 78])],
    ],
  });
});

test('the journal holds all text, and only the data that the database lacks', () => {
  const stored = new Map(FILES_1.map(({ path, content }) => [path, content]));
  const project = new Map(stored).set('b.npy', new Uint8Array([147, 78]));
  const parent = { stamp: { writer: '3v7hs2c4', serial: 9 }, project: stored };
  expect(encodeEntry({ head: HEAD_1, project, parent })).toBe(ENTRY_1);
  expect(() => encodeEntry({ head: HEAD_1, project: project.set('c.js', 'x'.repeat(6e6)), parent })).toThrow('large');
});

test('the journal names stored data by its key, also under a new name', async () => {
  const data = new Uint8Array([97, 98, 99]);
  await contentKey(data);
  const parent = { stamp: { writer: 'w', serial: 9 }, project: new Map([['a.npy', data]]) };
  expect(encodeEntry({ head: HEAD_2, project: new Map([['b.npy', data]]), parent })).toBe(ENTRY_2);
  expect(decodeEntry(ENTRY_2).files).toEqual([['b.npy', { blob: KEY }]]);
});

test('refuses a later version', () => {
  expect(HEAD.safeParse({ ...HEAD_1, version: 3 }).success).toBe(false);
  expect(() => decodeEntry(ENTRY_1.replace('"version":1', '"version":3'))).toThrow();
});

test('reads a policy of version 1, and keeps what is sound of a damaged one', () => {
  const { changed } = STORED_POLICY.parse(JSON.parse(POLICY_1));
  expect(policyOf(changed)).toEqual({ ...DEFAULT_POLICY, budget: 5, strategy: 'random' });
  expect(policyOf({ ...changed, budget: -1, gone: 3 })).toEqual({ ...DEFAULT_POLICY, strategy: 'random' });
});
