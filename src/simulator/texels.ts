// The functions on texels that generated code may call.
import { TEXTURE_FORMATS, type TextureFormat } from '../tensor/texture.ts';

/** Generated code names a format by its index here. */
export const STORED_FORMATS = Object.keys(TEXTURE_FORMATS) as TextureFormat[];
const CODECS = STORED_FORMATS.map((format) => TEXTURE_FORMATS[format].channel.codec!);

const wrapped = (index: number, size: number): number => ((index % size) + size) % size || 0;

export const TEXEL_LIBRARY = {
  storedAs: (format: number, value: number): number => CODECS[format]!.fromBits(CODECS[format]!.toBits(value)),
  clampedTexel: (index: number, size: number): number => Math.min(Math.max(index || 0, 0), size - 1),
  repeatedTexel: wrapped,
  mirroredTexel(index: number, size: number): number {
    const at = wrapped(index, 2 * size);
    return at < size ? at : 2 * size - 1 - at;
  },
};

/** The function that brings an index inside a texture, for each address mode. */
export const ADDRESSING: Record<GPUAddressMode, keyof typeof TEXEL_LIBRARY> = {
  'clamp-to-edge': 'clampedTexel',
  repeat: 'repeatedTexel',
  'mirror-repeat': 'mirroredTexel',
};
