// An image's pixels as a tensor.
import { lanesOf, texelShapeOf, TEXTURE_FORMATS, type TextureFormat } from './texture.ts';

export const MAX_IMAGE_PIXELS = 2 ** 24;

export interface Image {
  width: number;
  height: number;
  /** Row by row, 4 levels a pixel, of 8 or 16 bits. Alpha is not multiplied in. */
  rgba: Uint8Array | Uint16Array;
}

/** Its size is known before its pixels are decoded. */
export type StoredImage = Omit<Image, 'rgba'> & { read(): Image };

/** The ending for a file that starts so, if it is an image that Assay decodes. */
export function imageEndingOf(bytes: Uint8Array): '.png' | '.jpg' | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 8));
  return start === '\x89PNG\r\n\x1a\n' ? '.png' : start.startsWith('\xff\xd8\xff') ? '.jpg' : undefined;
}

/** After `::` in a case's `file`, it makes each pixel one word, as `pack4x8unorm` does. */
export const PACKED_PIXELS = 'rgba';

export interface ImageForm {
  shape: number[];
  channels: number;
  /** Each channel is a plane of its own. */
  planar: boolean;
}

/** How an image best takes the place of a tensor of shape `like`: a last axis of 1 to 4, or else one of 1, 3 or 4 before the rows, is for channels. */
export function imageFormOf(
  { width, height }: Omit<Image, 'rgba'>,
  like: number[],
  texture?: TextureFormat,
): ImageForm {
  if (texture) {
    const { channels } = TEXTURE_FORMATS[texture];
    const { length } = texelShapeOf(texture, like);
    const texels = length === 1 ? [height * width] : [1, height, width].slice(-length);
    return { shape: channels > 1 ? [...texels, channels] : texels, channels, planar: false };
  }
  const pixels = height * width;
  if (like.length < 2) {
    const channels = [3, 4].find((count) => count * pixels === like[0]) ?? 1;
    return { shape: [channels * pixels], channels, planar: false };
  }
  const has = (axis: number, counts: number[]): boolean => counts.includes(like.at(axis)!);
  const isPlane = like.at(-2) === height && like.at(-1) === width;
  if (like.length === 2) {
    const listed = !isPlane && has(-1, [3, 4]);
    return { shape: listed ? [pixels, like[1]!] : [height, width], channels: listed ? like[1]! : 1, planar: false };
  }
  const planar = has(-3, [1, 3, 4]) && !has(-1, [1, 3, 4]) && (isPlane || !has(-1, [2]));
  const interleaved = !planar && has(-1, [1, 2, 3, 4]);
  const channels = interleaved ? like.at(-1)! : planar ? like.at(-3)! : 1;
  const own = interleaved ? [height, width, channels] : [channels, height, width];
  return { shape: [...like.slice(3).map(() => 1), ...own], channels, planar };
}

const whiteOf = ({ rgba }: Image): number => 256 ** rgba.BYTES_PER_ELEMENT - 1;

/**
 * Grey is the luma of Rec. 601. With no channel for alpha the image lies on white, since the colours that a file stores
 * for its transparent pixels are arbitrary, and most often black like the drawing.
 */
function levelsOf(image: Image, { channels, planar }: ImageForm): Float64Array {
  const { width, height, rgba } = image;
  const pixels = width * height;
  const white = whiteOf(image);
  const levels = new Float64Array(pixels * channels);
  for (let pixel = 0, at = 0; pixel < pixels; pixel++, at += 4) {
    const cover = channels === 4 ? 1 : rgba[at + 3]! / white;
    for (let c = 0; c < channels; c++) {
      const level = channels === 1 ? 0.299 * rgba[at]! + 0.587 * rgba[at + 1]! + 0.114 * rgba[at + 2]! : rgba[at + c]!;
      levels[planar ? c * pixels + pixel : pixel * channels + c] = Math.round(cover * level + (1 - cover) * white);
    }
  }
  return levels;
}

/** Black and white become the ends of the range. */
export function floatPixelsOf(
  image: Image,
  form: ImageForm,
  [lo, hi]: [number, number],
  texture?: TextureFormat,
): Float64Array {
  const values = levelsOf(image, form);
  const white = whiteOf(image);
  // An sRGB texture stores the file's own levels, and its shader sees them decoded.
  const curves = texture && TEXTURE_FORMATS[texture].srgb ? lanesOf(texture) : null;
  for (let i = 0; i < values.length; i++) {
    const share = values[i]! / white;
    values[i] = curves ? curves[i % 4]!.fromBits(Math.round(255 * share)) : lo + share * (hi - lo);
  }
  return values;
}

/** The levels stay as they are if all of them fit, since they may be labels or depths and not light. */
export function integerPixelsOf(image: Image, form: ImageForm, [least, most]: [number, number]): Float64Array {
  const values = levelsOf(image, form);
  const white = whiteOf(image);
  const widens = least === 0 && most === 65535;
  if (!widens && values.every((level) => level >= least && level <= most)) return values;
  return values.map((level) => least + Math.round((level / white) * (most - least)));
}

/** Red is the low byte. */
export function packedPixelsOf(image: Image): Uint32Array {
  const words = new Uint32Array(image.width * image.height);
  const scale = 255 / whiteOf(image);
  image.rgba.forEach((level, at) => (words[at >> 2]! |= Math.round(level * scale) << (8 * (at & 3))));
  return words;
}
