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

export interface ImageForm {
  shape: number[];
  channels: number;
  /** Each channel is a plane of its own. */
  planar: boolean;
}

/** How an image best takes the place of a tensor of shape `like`: an axis of 1, 3 or 4 is for channels. */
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
  const fits = (axis: number): boolean => like.length >= 3 && [1, 3, 4].includes(like.at(axis)!);
  const planar = !fits(-1) && fits(-3);
  const listed = like.length === 2 && [3, 4].includes(like[1]!);
  const channels = fits(-1) || listed ? like.at(-1)! : planar ? like.at(-3)! : 1;
  const plane = like.length < 2 || listed ? [height * width] : [height, width];
  const own = planar ? [channels, ...plane] : fits(-1) || listed ? [...plane, channels] : plane;
  return { shape: [...like.slice(own.length).map(() => 1), ...own], channels, planar };
}

/** Grey is the luma of Rec. 601. */
function levelsOf({ width, height, rgba }: Image, { channels, planar }: ImageForm): Float64Array {
  const pixels = width * height;
  const levels = new Float64Array(pixels * channels);
  for (let pixel = 0, at = 0; pixel < pixels; pixel++, at += 4) {
    if (channels === 1) levels[pixel] = Math.round(0.299 * rgba[at]! + 0.587 * rgba[at + 1]! + 0.114 * rgba[at + 2]!);
    else for (let c = 0; c < channels; c++) levels[planar ? c * pixels + pixel : pixel * channels + c] = rgba[at + c]!;
  }
  return levels;
}

/** Black and white become the ends of `range`. With none, the values are the levels themselves. */
export function imageValuesOf(
  image: Image,
  form: ImageForm,
  range: [number, number] | null,
  texture?: TextureFormat,
): Float64Array {
  const values = levelsOf(image, form);
  if (!range) return values;
  const [lo, hi] = range;
  const most = 256 ** image.rgba.BYTES_PER_ELEMENT - 1;
  // An sRGB texture stores the file's own levels, and its shader sees them decoded.
  const curves = texture && TEXTURE_FORMATS[texture].srgb ? lanesOf(texture) : null;
  for (let i = 0; i < values.length; i++) {
    const share = values[i]! / most;
    values[i] = curves ? curves[i % 4]!.fromBits(Math.round(255 * share)) : lo + share * (hi - lo);
  }
  return values;
}
