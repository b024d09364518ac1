// JPEG files. A library decodes them, and they are turned upright by their Exif orientation, as a viewer shows them.
import jpeg from 'jpeg-js';
import type { Image, StoredImage } from './image.ts';
import { viewOf, type Reject } from './stored.ts';

const MARKERS = { exif: 0xe1, baseline: 0xc0, progressive: 0xc2, scan: 0xda };
/** The starts of frames in the other codings: lossless, hierarchical and arithmetic. */
const OTHER_FRAMES = [0xc3, 0xc5, 0xc6, 0xc7, 0xc9, 0xca, 0xcb, 0xcd, 0xce, 0xcf];
const ORIENTATION_TAG = 0x112;
const ENTRY_BYTES = 12;

/** From 1 to 8. A damaged Exif block leaves the image as it is stored. */
function orientationIn(segment: Uint8Array): number | undefined {
  if (String.fromCharCode(...segment.subarray(0, 4)) !== 'Exif' || segment.length < 14) return undefined;
  const tiff = viewOf(segment.subarray(6));
  const little = tiff.getUint8(0) === 0x49;
  const directory = tiff.getUint32(4, little);
  if (directory + 2 > tiff.byteLength) return undefined;
  const end = Math.min(tiff.byteLength, directory + 2 + ENTRY_BYTES * tiff.getUint16(directory, little));
  for (let at = directory + 2; at + ENTRY_BYTES <= end; at += ENTRY_BYTES) {
    const value = tiff.getUint16(at + 8, little);
    if (tiff.getUint16(at, little) === ORIENTATION_TAG && value >= 1 && value <= 8) return value;
  }
  return undefined;
}

function upright({ width, height, rgba }: Image, orientation: number): Image {
  if (orientation === 1) return { width, height, rgba };
  const transposed = orientation > 4;
  const [fromRight, fromBottom] = [[2, 3, 7, 8].includes(orientation), [3, 4, 6, 7].includes(orientation)];
  const stored = new Uint32Array(rgba.buffer, rgba.byteOffset, width * height);
  const turned = new Uint32Array(width * height);
  for (let y = 0; y < height; y++) {
    const row = fromBottom ? height - 1 - y : y;
    for (let x = 0; x < width; x++)
      turned[transposed ? x * height + y : y * width + x] = stored[row * width + (fromRight ? width - 1 - x : x)]!;
  }
  return {
    width: transposed ? height : width,
    height: transposed ? width : height,
    rgba: new Uint8Array(turned.buffer),
  };
}

/** Its `read` throws on damaged pixels. */
export function openJpeg(bytes: Uint8Array, reject: Reject): StoredImage {
  const view = viewOf(bytes);
  let orientation: number | undefined;
  let size: [width: number, height: number] | undefined;
  for (let at = 2; bytes[at + 1] !== MARKERS.scan;) {
    if (at + 4 > bytes.length) reject('is cut off');
    if (bytes[at] !== 0xff) reject('has a damaged header');
    const marker = bytes[at + 1]!;
    const end = marker === 0xff ? at + 1 : at + 2 + view.getUint16(at + 2);
    if (end > bytes.length) reject('is cut off');
    const isFrame = marker >= MARKERS.baseline && marker <= MARKERS.progressive && end - at >= 9;
    if (OTHER_FRAMES.includes(marker) || (isFrame && bytes[at + 4] !== 8))
      reject('is a JPEG in a rare coding, which Assay cannot read. Save it as a PNG');
    if (isFrame) size ??= [view.getUint16(at + 7), view.getUint16(at + 5)];
    if (marker === MARKERS.exif) orientation ??= orientationIn(bytes.subarray(at + 4, end));
    at = end;
  }
  if (!size) reject('has a damaged header');
  const [across, down] = size;
  const read = (): Image => {
    const maxResolutionInMP = (across * down + 1) / 1e6;
    const { width, height, data } = jpeg.decode(bytes, { useTArray: true, tolerantDecoding: false, maxResolutionInMP });
    if (width !== across || height !== down) throw new Error('its pixels do not fit its size');
    return upright({ width, height, rgba: data }, orientation ?? 1);
  };
  return (orientation ?? 1) > 4 ? { width: down, height: across, read } : { width: across, height: down, read };
}
