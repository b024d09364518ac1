import fc from 'fast-check';
import { encode } from 'fast-png';
import { expect, it } from 'vitest';
import { startOf } from '../base/diagnostic.ts';
import { capture } from '../base/outcome.ts';
import { resolveProject } from '../contract/resolve.ts';
import { inputRecipes } from '../plan/data.ts';
import { workloadOf } from '../plan/workload.ts';
import { openImage } from './files.ts';

const bytesOf = (text, encoding = 'base64') => new Uint8Array(Buffer.from(text, encoding));

// Each PNG is 3 by 2 pixels.
const FILES = {
  palette:
    bytesOf(`iVBORw0KGgoAAAANSUhEUgAAAAMAAAACAgMAAADgGo6JAAAADFBMVEX/AAAA/wAAAP8BAgNRQx/rAAAAAXRSTlMJOTpgwgAAAAxJREFU
    eNpjkGA4AgABEADdLxjcjgAAAABJRU5ErkJggg==`),
  bits: bytesOf(`iVBORw0KGgoAAAANSUhEUgAAAAMAAAACAQAAAAC1D1u3AAAAAnRSTlMAAHaTzTgAAAAMSURBVHjaY3BgOAAAAYQBATSCQ/wAAAAASUVO
    RK5CYII=`),
  interlaced: bytesOf(`iVBORw0KGgoAAAANSUhEUgAAAAMAAAACEAQAAAEQ6kJEAAAAH0lEQVR42gXBhwEAIAgAIBpq9f+/BjDYgmmRynG97g8FMgI2
    f/9ZMgAAAABJRU5ErkJggg==`),
  // Stored as 16 by 8 with a white right half, and with the Exif orientation 8.
  photo: bytesOf(`/9j/4AAQSkZJRgABAQAAAQABAAD/4QAiRXhpZgAATU0AKgAAAAgAAQESAAMAAAABAAgAAAAAAAD/2wBDAAEBAQEBAQEBAQEBAQEB
    AQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQH/wAALCAAIABABAREA/8QAFAABAAAAAAAAAAAAAAAAAAAAC//EABQQ
    AQAAAAAAAAAAAAAAAAAAAAD/2gAIAQEAAD8AP/P8P//Z`),
};

function read(bytes) {
  const done = capture(() => openImage(bytes, { path: 'a.png', span: startOf('') }).read());
  return done.ok ? { ...done.value, rgba: [...done.value.rgba] } : done.diagnostics[0].message;
}

const greys = (...pairs) => pairs.flatMap(([grey, alpha]) => [grey, grey, grey, alpha]);

it('reads palettes, single bits, transparency, 16 bits and interlacing', () => {
  const [red, green, blue] = [
    [255, 0, 0, 9],
    [0, 255, 0, 255],
    [0, 0, 255, 255],
  ];
  expect(read(FILES.palette).rgba).toEqual([red, green, blue, [1, 2, 3, 255], red, green].flat());
  expect(read(FILES.bits).rgba).toEqual(greys(...[0, 255, 0, 255, 255, 0].map((level) => [level, level])));
  expect(read(FILES.interlaced).rgba).toEqual(greys([0, 1], [2, 3], [4, 5], [6, 7], [8, 9], [10, 65535]));
});

it('turns a JPEG upright, whatever its ending', () => {
  const { width, height, rgba } = read(FILES.photo);
  expect([width, height, rgba[0], rgba.at(-2)]).toEqual([8, 16, 255, 0]);
});

const PLAIN = encode({ width: 2, height: 1, data: Uint8Array.of(255, 0, 128, 255, 0, 51, 255, 51) });
/** With another size in its header. */
const sized = (width, height) =>
  Uint8Array.from([...PLAIN.slice(0, 16), 0, 0, width >> 8, width, 0, 0, height >> 8, height, ...PLAIN.slice(24)]);

it.each([
  [new Uint8Array(), 'is empty'],
  [bytesOf('RIFF....WEBPVP8 ', 'latin1'), 'format WebP'],
  [bytesOf('version https://git-lfs.github.com', 'latin1'), 'Git LFS'],
  [bytesOf('P6 1 1 255 abc', 'latin1'), 'neither a PNG nor a JPEG'],
  [PLAIN.slice(0, -20), 'is cut off'],
  [FILES.photo.slice(0, 100), 'is cut off'],
  [FILES.photo.slice(0, -4), 'damaged or cut off'],
  [FILES.palette.with(42, 7), 'CRC'],
  [sized(2, 2), 'do not fit its size'],
  [sized(1, 1), 'do not fit its size'],
  [sized(5000, 5000), 'is 5,000 by 5,000 pixels, and an image may have 16,777,216'],
  [
    bytesOf('iVBORw0KGgoAAAANSUhEUgAAAAMAAAACAQAAAAHCCGshAAAADklEQVR42mNgAIIGhgMAAkgBQeVnKq4AAAAASUVORK5CYII='),
    'without interlacing',
  ],
])('names the cause: %#', (bytes, cause) => expect(read(bytes)).toContain(cause));

it('neither throws on a damaged file, nor reads other colours from a PNG', () => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.oneof(fc.constantFrom(0, 1, 255), fc.nat(255))), { maxLength: 3 });
  const colours = ({ rgba }) => rgba.filter((_, i) => i % 4 < 3);
  const survives = (name, changes, cut) => {
    const bytes = FILES[name].slice(0, cut === null ? undefined : cut % FILES[name].length);
    for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
    const found = read(bytes);
    if (typeof found !== 'string' && name !== 'photo') expect(colours(found)).toEqual(colours(read(FILES[name])));
  };
  const property = fc.property(
    fc.constantFrom(...Object.keys(FILES)),
    edits,
    fc.option(fc.nat(), { freq: 2 }),
    survives,
  );
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

function input(keys, dims = '', selector = '') {
  const contract = `\`\`\`fkc
kernel: k
accept: { inputs: [{ name: x, ${keys} }] }
return: { outputs: [{ name: out, shape: [h, w] }] }
entry_point: k.wgsl
cases: [{ ${dims} inputs: { x: { file: Photo.PNG${selector} } } }]
\`\`\``;
  const project = new Map([
    ['c.fkc.md', contract],
    ['k.wgsl', ''],
    ['Photo.PNG', PLAIN],
  ]);
  const [kernel] = resolveProject(project).kernels;
  return [
    ...inputRecipes(workloadOf(kernel, kernel.cases[0], kernel.keys[0]), project)
      .get('x')
      .make(),
  ];
}

it.each([
  ['shape: [h, w, 4], texture: rgba8unorm', [1, 0, 128 / 255, 1, 0, 0.2, 1, 0.2]],
  ['shape: [h, w, 4], texture: rgba8unorm-srgb', [1, 0, 0.21586, 1, 0, 0.0331, 1, 0.2]],
  ['shape: [1, h, w, 2], texture: rg8uint', [255, 0, 204, 214]],
  ['shape: [h, w], texture: r32float', [91 / 255, 216 / 255]],
  ['shape: [3, h, w], dtypes: [F32], range: [-1, 1]', [1, 0.6, -1, 173 / 255, 1 / 255, 1]],
  ['shape: [h, w], dtypes: [U32], range: [0, 1000]', [91, 216]],
  ['shape: [h, w], dtypes: [U32], range: [0, 11]', [4, 8]],
])('is a case of its own size for %s', (keys, values) => {
  expect(input(keys)).toEqual(values.map((value) => expect.closeTo(value, 4)));
});

it('says so where the dims are not those of the image', () => {
  expect(() => input('shape: [h, w, 4], texture: rgba8unorm', 'dims: { h: 2, w: 1 },')).toThrow(
    'is 2 by 1 pixels, which makes [1, 2, 4]',
  );
});

it('packs each pixel in a word, for a U32 alone', () => {
  expect(input('shape: [h, w], dtypes: [U32]', '', '::rgba')).toEqual([0xff8000ff, 0x33ff3300]);
  expect(() => input('shape: [h, w], dtypes: [F32]', '', '::rgba')).toThrow('makes one U32 of each pixel');
  expect(() => input('shape: [h, w], dtypes: [U32]', '', '::bgra')).toThrow('`Photo.PNG::rgba`');
});
