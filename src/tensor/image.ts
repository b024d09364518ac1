// A picture's pixels as a tensor.

export interface Image {
  width: number;
  height: number;
  /** Row by row, 4 bytes a pixel. */
  rgba: Uint8ClampedArray;
}

export interface ImageForm {
  shape: number[];
  channels: number;
  /** Each channel is a plane of its own. */
  planar: boolean;
}

/** How an image best takes the place of a tensor of shape `like`: an axis of 1, 3 or 4 is for channels. */
export function imageFormOf({ width, height }: Image, like: number[]): ImageForm {
  const fits = (axis: number): boolean => like.length >= 3 && [1, 3, 4].includes(like.at(axis)!);
  const planar = !fits(-1) && fits(-3);
  const listed = like.length === 2 && [3, 4].includes(like[1]!);
  const channels = fits(-1) || listed ? like.at(-1)! : planar ? like.at(-3)! : 1;
  const plane = like.length < 2 || listed ? [height * width] : [height, width];
  const own = planar ? [channels, ...plane] : fits(-1) || listed ? [...plane, channels] : plane;
  return { shape: [...like.slice(own.length).map(() => 1), ...own], channels, planar };
}

/** From 0 to 255. Grey is the luma of Rec. 601. */
export function levelsOf({ width, height, rgba }: Image, { channels, planar }: ImageForm): Float64Array {
  const pixels = width * height;
  const levels = new Float64Array(pixels * channels);
  for (let pixel = 0, at = 0; pixel < pixels; pixel++, at += 4) {
    if (channels === 1) levels[pixel] = Math.round(0.299 * rgba[at]! + 0.587 * rgba[at + 1]! + 0.114 * rgba[at + 2]!);
    else for (let c = 0; c < channels; c++) levels[planar ? c * pixels + pixel : pixel * channels + c] = rgba[at + c]!;
  }
  return levels;
}
