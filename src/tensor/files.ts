// Opens the tensor that a contract names: `x.npy`, `t.npz::x`, `t.safetensors::x` or an image.
import { formatNumber } from '../base/count.ts';
import type { Span } from '../base/diagnostic.ts';
import { capture, fail, type Outcome } from '../base/outcome.ts';
import { isArchive, type FileRef } from '../base/project.ts';
import { didYouMean, listed } from '../base/suggest.ts';
import { imageEndingOf, MAX_IMAGE_PIXELS, type StoredImage } from './image.ts';
import { openJpeg } from './jpeg.ts';
import { openNpy } from './npy.ts';
import { openNpz } from './npz.ts';
import { openPng } from './png.ts';
import { openSafetensors } from './safetensors.ts';
import type { Archive, Reject, StoredTensor } from './stored.ts';

const MOST_LISTED = 20;

/** What a file turns out to be, by how it starts. */
const OTHER_KINDS: [start: RegExp, cause: string][] = [
  [/^$/, 'is empty'],
  [/^version https:\/\/git-lfs/, 'is only a Git LFS pointer to its data. Run `git lfs pull`'],
  [/^\s*<(!doctype|html)/i, 'is a web page, most likely from a download that failed'],
  [/^GGUF/, 'is a GGUF file, which Assay cannot read'],
  [/^\x89HDF/, 'is an HDF5 file, which Assay cannot read'],
  [/^\x93NUMPY/, 'holds one array, as `numpy.save` writes. Name it .npy'],
];

const OTHER_IMAGES: [start: RegExp, kind: string][] = [
  [/^RIFF.{4}WEBP/s, 'WebP'],
  [/^GIF8/, 'GIF'],
  [/^BM/, 'BMP'],
  [/^.{4}ftyp/s, 'AVIF or HEIC'],
];

/** By what it holds, whatever its ending. */
export function openImage(bytes: Uint8Array, { path, span }: FileRef): StoredImage {
  const reject: Reject = (cause) => fail('binding', `\`${path}\` ${cause}.`, span);
  const ending = imageEndingOf(bytes);
  if (!ending) {
    const start = String.fromCharCode(...bytes.subarray(0, 32));
    const kind = OTHER_IMAGES.find(([pattern]) => pattern.test(start))?.[1];
    if (kind)
      reject(
        `is in the format ${kind}, and Assay reads PNG and JPEG. Save it as one, or drop it on the page, which converts it`,
      );
    reject(OTHER_KINDS.find(([pattern]) => pattern.test(start))?.[1] ?? 'is neither a PNG nor a JPEG image');
  }
  const { width, height, read } = (ending === '.png' ? openPng : openJpeg)(bytes, reject);
  const size = `is ${formatNumber(width)} by ${formatNumber(height)} pixels`;
  if (width * height === 0) reject(size);
  if (width * height > MAX_IMAGE_PIXELS)
    reject(`${size}, and an image may have ${formatNumber(MAX_IMAGE_PIXELS)}. Scale it down`);
  return {
    width,
    height,
    read() {
      try {
        return read();
      } catch (thrown) {
        return reject(`is damaged or cut off (${(thrown as Error).message})`);
      }
    },
  };
}

/** A damaged archive is asked about again at each keystroke, as a sound one is. Messages are placed by each caller. */
const opened = new WeakMap<Uint8Array, { path: string; archive: Outcome<Archive> }>();

function placed<T>(outcome: Outcome<T>, at: Span): T {
  return outcome.ok ? outcome.value : fail('binding', outcome.diagnostics[0]!.message, at);
}

function openNow(bytes: Uint8Array, { path, span }: FileRef): Archive {
  const reject: Reject = (cause) => fail('binding', `\`${path}\` ${cause}.`, span);
  const start = String.fromCharCode(...bytes.subarray(0, 32));
  const other = OTHER_KINDS.find(([pattern]) => pattern.test(start));
  if (other) reject(other[1]);
  const isZip = start.startsWith('PK\x03\x04') || start.startsWith('PK\x05\x06');
  if (isZip) return openNpz(bytes, reject);
  return /\.npz$/i.test(path)
    ? reject('is not a zip archive. Write it with `numpy.savez`')
    : openSafetensors(bytes, reject);
}

export function openArchive(bytes: Uint8Array, file: FileRef): Archive {
  if (opened.get(bytes)?.path !== file.path)
    opened.set(bytes, { path: file.path, archive: capture(() => openNow(bytes, file)) });
  return placed(opened.get(bytes)!.archive, file.span);
}

/** `name` is what follows `::`. */
export function openTensor(bytes: Uint8Array, file: FileRef, name: string | undefined): StoredTensor {
  const { path, span } = file;
  if (!isArchive(path)) {
    const reject: Reject = (cause) => fail('binding', `This .npy file ${cause}.`, span);
    return openNpy(bytes.length, (count) => bytes.subarray(0, count), reject);
  }
  const archive = openArchive(bytes, file);
  const open = name === undefined ? undefined : archive.get(name);
  if (open) {
    const { shape, read } = placed(capture(open), span);
    return { shape, read: () => placed(capture(read), span) };
  }
  const names = [...archive.keys()];
  const more = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : '';
  const choices = names.length === 0 ? ' It holds none.' : ` It holds ${listed(names.slice(0, MOST_LISTED))}${more}.`;
  if (name === undefined)
    return fail('binding', `Name one of the tensors of \`${path}\` after \`::\`.${choices}`, span);
  return fail('binding', `\`${path}\` has no tensor \`${name}\`.${didYouMean(name, names) || choices}`, span);
}
