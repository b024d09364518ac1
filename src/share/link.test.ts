import fc from 'fast-check';
import { deflateSync, strToU8 } from 'fflate';
import { fromUint8Array } from 'js-base64';
import { createCipheriv } from 'node:crypto';
import { constants, deflateRawSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { digest } from '../base/digest.ts';
import { decodeLink, encodeLink, hasLink, linkMistake } from './link.ts';

// Links like these are in people's mail. They must always open: never regenerate them.
const VERSION_1 =
  'https://example.org/assay/#assay=1.143.q1ZKy8xJLVayiq5WKkgsyVCyUkpMSdFLy07Wy01R0lEqzqxKVbIyNKnVgctnpxblpeYU64PUlacX52BXVaGXV1AJlzKpja3lUlZwPLwxMSWzSOHRnMlcaXkKuYmZeRqaCtW1vFyTGbj-AwA.6e0a424d';
const SAMPLE = new Map<string, string | Uint8Array>([
  ['add.fkc.md', '# Añadir ✓\n'],
  ['kernels/add.wgsl', 'fn main() {}\r\n'],
  ['x.npy', new Uint8Array([0x93, 0, 10, 255])],
]);
const VERSION_2 =
  'https://example.org/assay/#assay=2.176.q1ZKy8xJLVayiq5WKkgsyVCyUkpMSdFLy07Wy01R0lEqzqxKVbIyq9WBS-dkJumnpCbnFOuV5BbkwJUYmiCp8fF0dvULdoVLGiDJlegVJ6allqTmFecXFcNVGCGpSMrJT9JLysxDkoyt5VJWcExJ4VJOSU3LzEtVODxRwZCXy9HpPwMA.84411323';
const OF_ANY_ENDING = new Map<string, string | Uint8Array>([
  ['add.fkc.md', '# Add\n'],
  ['lib/decls.tmpl', '#define Ñ 1\r\n'],
  ['LICENSE', ''],
  ['t.safetensors', new Uint8Array([65, 66])],
  ['blob.bin', new Uint8Array([0xff, 0])],
]);
const DATA_START = VERSION_1.indexOf('#assay=') + '#assay='.length;

function forge(compressed: Uint8Array) {
  const data = fromUint8Array(compressed, true);
  return `#assay=1.${data.length}.${data}.${digest(data).slice(0, 8)}`;
}
const holding = (manifest: unknown, body = '') => forge(deflateSync(strToU8(`${JSON.stringify(manifest)}\n${body}`)));
const listing = (...paths: string[]) => holding({ files: paths.map((path) => ({ path, size: 0 })) });
const refusal = (message: RegExp) => ({ ok: false, message: expect.stringMatching(message) });
/** Bytes that do not compress, and are the same in every run. */
const noise = (size: number) =>
  new Uint8Array(createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(Buffer.alloc(size)));

describe('a sound link', () => {
  test('from version 1 opens', () => {
    expect(decodeLink(VERSION_1)).toEqual({ ok: true, project: SAMPLE });
  });

  test('from version 2 opens, with text and data of any ending', () => {
    expect(decodeLink(VERSION_2)).toEqual({ ok: true, project: OF_ANY_ENDING });
  });

  test('is of version 2 only where version 1 cannot hold its files', () => {
    expect(encodeLink(SAMPLE, '')).toMatch(/^#assay=1\./);
    for (const path of ['a.wesl', 'a.inc', 'a.png', 'a.npz'])
      expect(encodeLink(new Map([...SAMPLE, [path, '']]), '')).toMatch(/^#assay=2\./);
  });

  test('gives back every file, in order', () => {
    const name = fc.stringMatching(/^[a-zé0-9_ #%]{1,6}(\/[a-z]{1,3}){0,2}$/);
    const text = fc.string({ unit: 'binary' }).filter((text) => !text.startsWith('\ufeff'));
    const file = fc.oneof(
      fc.tuple(
        fc.tuple(name, fc.constantFrom('.fkc.md', '.wgsl', '.js', '.inc')).map((parts) => parts.join('')),
        text,
      ),
      fc.tuple(
        name.map((stem) => `${stem}.npy`),
        fc.uint8Array({ size: 'large' }),
      ),
    );
    const roundTrip = fc.property(fc.array(file), (files) => {
      const project = new Map<string, string | Uint8Array>(files);
      const opened = decodeLink(encodeLink(project, 'http://localhost/#old'));
      expect(opened.ok ? [...opened.project] : opened).toEqual([...project]);
    });
    fc.assert(roundTrip, { seed: 1, numRuns: 200 });
  });

  test('holds files that take many steps to inflate', () => {
    const [data, text] = [noise(300_000), Array.from({ length: 200_000 }, (_, i) => i * i).join()];
    const project = new Map(Object.entries({ 'x.npy': data, 'x.js': text }));
    const opened = decodeLink(encodeLink(project, ''));
    expect(opened.ok && [...opened.project.values()].map(digest)).toEqual([digest(data), digest(text)]);
  });

  test('may have fields from a later release', () => {
    const link = holding({ open: 'a.js', files: [{ path: 'a.js', size: 1, folded: [] }] }, '1');
    expect(decodeLink(link)).toEqual({ ok: true, project: new Map([['a.js', '1']]) });
  });

  test.each(
    Object.entries({
      'only its fragment': VERSION_1.split('#')[1],
      'wrapped and quoted': VERSION_1.replace(/.{30}/g, '$&\r\n> '),
      'wrapped, then pasted into an address bar': VERSION_1.replace(/.{30}/g, '$&%20%E2%80%8B'),
      'in a sentence': `See (<${VERSION_1}>). Thanks`,
      'percent-encoded twice': encodeURIComponent(encodeURIComponent(VERSION_1)),
    }),
  )('opens when %s', (_, link) => {
    expect(hasLink(link)).toBe(true);
    expect(decodeLink(link)).toEqual({ ok: true, project: SAMPLE });
  });
});

describe('a link is refused, with the cause,', () => {
  test('when it is cut off at any point', () => {
    for (let end = DATA_START; end < VERSION_1.length; end++) {
      expect(hasLink(VERSION_1.slice(0, end))).toBe(true);
      expect(decodeLink(VERSION_1.slice(0, end))).toEqual(refusal(/cut off/));
    }
  });

  test('when any character of its data or checksum is changed', () => {
    for (let at = VERSION_1.indexOf('.', DATA_START + 2) + 1; at < VERSION_1.length; at++) {
      const altered = VERSION_1.slice(0, at) + (VERSION_1[at] === 'a' ? 'b' : 'a') + VERSION_1.slice(at + 1);
      expect(decodeLink(altered)).toEqual(refusal(/altered/));
    }
  });

  test('when it would inflate to 8 GiB', () => {
    const block = deflateRawSync(Buffer.alloc(8 * 2 ** 20), { finishFlush: constants.Z_FULL_FLUSH });
    expect(decodeLink(forge(Buffer.concat(Array(1024).fill(block))))).toEqual(refusal(/more than 32 MiB/));
  });

  test('when it is some other URL', () => {
    expect(hasLink('https://example.org/?assay=1#top')).toBe(false);
    expect(decodeLink('https://example.org/#top')).toEqual(refusal(/not an Assay link/));
  });

  test.each([
    [/newer Assay.*version 3/, '#assay=3.anything'],
    [/cannot be decompressed/, forge(new Uint8Array([255, 255, 255]))],
    [/list of files cannot be read/, holding({ files: [{ path: 'a.js', size: -1 }] })],
    [/list of files cannot be read/, forge(deflateSync(strToU8('no manifest')))],
    [/not the sizes/, holding({ files: [{ path: 'a.js', size: 5 }] }, 'abc')],
    [/`..\/a.js` leaves the project/, listing('../a.js')],
    [/`\/a.js` leaves the project/, listing('/a.js')],
    [/hidden part/, listing('.git/hook.js')],
    [/must end in/, listing('run.sh')],
    [/listed twice/, listing('a.js', 'a.js')],
    [/`a.js` and `A.js` differ only/, listing('a.js', 'A.js')],
    [/`k` and `K` differ only/, listing('k/a.js', 'K/b.js')],
    [/differ only/, listing('\u00e9.js', 'e\u0301.js')],
    [/both a file and a folder/, listing('a.js/b.js', 'a.js')],
    [/more than 2000 files/, listing(...Array.from({ length: 2001 }, (_, i) => `${i}.js`))],
    [/a text file may be 4 MiB/, holding({ files: [{ path: 'a.js', size: 2 ** 22 + 1 }] }, ' '.repeat(2 ** 22 + 1))],
  ])('as %s', (message, link) => {
    expect(decodeLink(link)).toEqual(refusal(message));
  });
});

test('linkMistake speaks before a link is made that would not open', () => {
  expect(linkMistake(SAMPLE)).toBeUndefined();
  expect(linkMistake(new Map([['x.npy', noise(1_600_000)]]))).toMatch(/too large for a link/);
  expect(linkMistake(new Map([['x.npy', new Uint8Array(2 ** 25)]]))).toMatch(/a link may hold 32 MiB/);
  expect(linkMistake(new Map([...SAMPLE, ['ADD.fkc.md', '']]))).toMatch(/letter case/);
});
