import { expect, test } from 'vitest';
import { folderProject, isAlmostContract } from './folder.ts';

const OTHERS = ['k.wgsl', 'my k.wgsl', 'lib/h.wgsl', 'sub/k.wgsl', 'r.js', 'x.npy', 'secret.js', 'mode\u0300le.wgsl'];
const block = (yaml: string) => `Prose about secret.js.\n\`\`\`fkc\n${yaml}\n\`\`\`\n`;
const select = (text: string | Uint8Array, path = 'c.fkc.md', others = OTHERS) =>
  folderProject([path, ...others], () => new Map([[path, text]]));

test.each([
  ['entry_point: k.wgsl::main\nreference: "./r.js::f"', ['k.wgsl', 'r.js']],
  ['variants: [{ include: [lib\\h.wgsl], steps: [{ entry_point: my k.wgsl }] }]', ['my k.wgsl', 'lib/h.wgsl']],
  ['cases: [{ inputs: { notes: { file: x.npy } } }]', ['x.npy']],
  ['refrence: r.js', ['r.js']],
  ['entry_point: mod\u00e8le.wgsl', ['mode\u0300le.wgsl']],
  ['# reference: secret.js\nnote: see secret.js\nx-build: { run: secret.js }\nlesson: { hints: [secret.js] }', []],
  ['entry_point: secret.js.wgsl\nreference: ../secret.js', []],
])('%j names %j', (yaml, named) => {
  expect(select(block(yaml)).paths).toEqual(['c.fkc.md', ...named]);
  expect(select(`\ufeff${block(yaml).replaceAll('\n', '\r\n')}`).paths).toEqual(['c.fkc.md', ...named]);
});

test('a path is relative to its contract', () => {
  expect(select(block('entry_point: k.wgsl\nreference: ../r.js'), 'sub/c.fkc.md').paths).toEqual([
    'sub/c.fkc.md',
    'sub/k.wgsl',
    'r.js',
  ]);
});

test.each([
  '```fkc\nvariants: [{ entry_point: my k.wgsl::main\nreference:r.js\n```',
  '```fkc\nentry_point: "my k.wgsl"\nreference: r.js',
  '```FKC\nentry_point: my k.wgsl\nreference: r.js\n```',
  new Uint8Array(Buffer.from('\ufeffentry_point: my k.wgsl\nreference: r.js', 'utf16le')),
])('a contract that does not parse keeps what it mentions: %#', (text) => {
  expect(select(text).paths).toEqual(['c.fkc.md', 'my k.wgsl', 'r.js']);
});

test('a missing file gets a suggestion, which stays unread', () => {
  expect(select(block('reference: secert.js'))).toMatchObject({
    paths: ['c.fkc.md'],
    diagnostics: [{ file: 'c.fkc.md', line: 3, message: expect.stringContaining('Did you mean `secret.js`?') }],
  });
});

test('two files of one name are an error, unless nothing names them', () => {
  const twins = ['\u00e9.wgsl', 'e\u0301.wgsl'];
  expect(select(block('entry_point: \u00e9.wgsl'), 'c.fkc.md', twins)).toMatchObject({
    paths: ['c.fkc.md'],
    diagnostics: [{ severity: 'error', message: expect.stringContaining('accents') }],
  });
  expect(select('', 'c.fkc.md', twins).diagnostics).toEqual([]);
});

test('tells a misnamed contract from other files', () => {
  const almost =
    'x.fkc.md.txt,x.fkc,x-fkc.md,x_fkc.md,x.fkc.markdown,x.fck.md,x.fkc (1).md,x.fkc copy.md,d/X.FKC.TXT,x.fkcmd,x.md.fkc,x.fk.md,x.fkc.md.md,x.fkc.yaml,x.fkc.md ';
  const others =
    'x.fkc.md,X.FKC.MD,README.md,x.rfc.md,x.fr.md,fkc-format.md,fkc/notes.md,x.fkc.md~,x.fkc.md.bak,x.fkc.wgsl,kfc.md';
  expect(almost.split(',').filter((name) => !isAlmostContract(name))).toEqual([]);
  expect(others.split(',').filter(isAlmostContract)).toEqual([]);
});
