// Textures and samplers: how a Program describes them, and whether the caller's texture is one that it can use.
import { compute, type Formula } from './formula.ts';

// WebGPU's flags, so that no global is needed.
export const TEXTURE_USAGE = { COPY_SRC: 0x1, COPY_DST: 0x2, TEXTURE_BINDING: 0x4, STORAGE_BINDING: 0x8 };

/** The limit on each of a texture's extents. */
export const TEXTURE_LIMITS = {
  '1d': ['maxTextureDimension1D'],
  '2d': ['maxTextureDimension2D', 'maxTextureDimension2D'],
  '2d-array': ['maxTextureDimension2D', 'maxTextureDimension2D', 'maxTextureArrayLayers'],
  '3d': ['maxTextureDimension3D', 'maxTextureDimension3D', 'maxTextureDimension3D'],
} as const;

export type Dimension = keyof typeof TEXTURE_LIMITS;

export interface ProgramTexture {
  format: GPUTextureFormat;
  /** That of its view. */
  dimension: Dimension;
  /** The width, the height, and the depth or the layers. */
  size: Formula[];
  /** The `GPUTextureUsage` flags that its shaders need. */
  usage: number;
}

export interface Sampling {
  filter: GPUFilterMode;
  address: GPUAddressMode;
}

export type TextureDescriptor = GPUTextureDescriptor & { size: number[] };

/** Of a texture that can be copied to and from as well. */
export function descriptorOf(
  { format, dimension, size, usage }: ProgramTexture,
  values: ReadonlyMap<string, number> = new Map(),
): TextureDescriptor {
  return {
    format,
    dimension: dimension === '2d-array' ? '2d' : dimension,
    size: size.map((extent) => compute(extent, values)),
    usage: usage | TEXTURE_USAGE.COPY_SRC | TEXTURE_USAGE.COPY_DST,
  };
}

/** WebGPU tells nothing of a view, so one that does not fit is left for it to report. Any other misfit is a RangeError. */
export function viewFor(
  name: string,
  given: unknown,
  wanted: ProgramTexture,
  values: Map<string, number>,
): GPUTextureView {
  const kind = Object.prototype.toString.call(given);
  if (kind === '[object GPUTextureView]') return given as GPUTextureView;
  const texture = given as GPUTexture | undefined;
  if (!texture?.createView) throw new RangeError(`"${name}" needs a GPUTexture or a GPUTextureView.`);
  const { format, dimension, size } = descriptorOf(wanted, values);
  const needs = `${dimension} ${format} texture of ${size.join(' x ')}`;
  const is = `${texture.dimension} ${texture.format} texture of ${texture.width} x ${texture.height} x ${texture.depthOrArrayLayers}`;
  if (is !== needs) throw new RangeError(`"${name}" needs a ${needs}, and gets a ${is}.`);
  const lacking = Object.entries(TEXTURE_USAGE).find(([, flag]) => flag & wanted.usage & ~texture.usage);
  if (lacking) throw new RangeError(`the texture of "${name}" needs the usage ${lacking[0]}.`);
  return texture.createView({ dimension: wanted.dimension, mipLevelCount: 1 });
}
