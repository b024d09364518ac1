// Texture formats, as one table of descriptors. On the CPU a texture is a dense tensor of the dtype that its shader sees,
// and each value is one that its format holds. Texels are packed only on their way to a device. An exported page ships this.
import { halfBits } from '../runtime/program.ts';
import { fromHalf } from './half.ts';

export interface Channel {
  dtype: 'F32' | 'U32' | 'I32';
  bytes: 1 | 2 | 4;
  normalized: boolean;
  /** The least and greatest finite value. */
  least: number;
  most: number;
  /** Of the nearest value, as WGSL's `textureStore` converts. Null where the bits are the dtype's own. */
  codec: { toBits(value: number): number; fromBits(bits: number): number } | null;
  /** Where a float has fewer bits than an f32, its neighbours are at most `relative * |value| + absolute` away. */
  step: { relative: number; absolute: number };
}

/** A feature that a use of a format needs. True where every device has it, and false where none does. */
export type Support = string | boolean;

export interface FormatDescriptor {
  channels: 1 | 2 | 4;
  /** That of each channel, in the order of the shader's `rgba`. */
  channel: Channel;
  /** The colours are stored by sRGB's curve. */
  srgb: boolean;
  /** Blue is stored first. */
  bgra: boolean;
  supports: Record<'sampled' | 'filtered' | 'read' | 'write' | 'read_write', Support>;
}

const bounded = (value: number, least: number, most: number): number => Math.min(Math.max(value || 0, least), most);
const EXACT_STEP = { relative: 0, absolute: 0 };

function integerChannel(bytes: Channel['bytes'], signed: boolean): Channel {
  const most = 2 ** (8 * bytes - Number(signed)) - 1;
  const least = signed ? -most - 1 : 0;
  const spare = 32 - 8 * bytes;
  const codec = {
    toBits: (value: number) => (bounded(value, least, most) << spare) >>> spare,
    fromBits: (bits: number) => (signed ? (bits << spare) >> spare : bits),
  };
  const dtype = signed ? 'I32' : 'U32';
  return { dtype, bytes, normalized: false, least, most, codec: bytes < 4 ? codec : null, step: EXACT_STEP };
}

function normalizedChannel(bytes: 1 | 2, signed: boolean): Channel {
  const { most: one, codec: whole } = integerChannel(bytes, signed);
  const least = signed ? -1 : 0;
  const codec = {
    toBits: (value: number) => whole!.toBits(Math.floor(0.5 + one * bounded(value, least, 1))),
    fromBits: (bits: number) => Math.fround(Math.max(whole!.fromBits(bits) / one, -1)),
  };
  return { dtype: 'F32', bytes, normalized: true, least, most: 1, codec, step: { relative: 0, absolute: 1 / one } };
}

function floatChannel(bytes: 2 | 4): Channel {
  const most = bytes === 2 ? 65504 : 3.4028234663852886e38;
  const common = { dtype: 'F32', bytes, normalized: false, least: -most, most } as const;
  if (bytes === 4) return { ...common, codec: null, step: EXACT_STEP };
  return {
    ...common,
    codec: { toBits: halfBits, fromBits: fromHalf },
    step: { relative: 2 ** -10, absolute: 2 ** -24 },
  };
}

const CHANNELS = {
  '8unorm': normalizedChannel(1, false),
  '8snorm': normalizedChannel(1, true),
  '8uint': integerChannel(1, false),
  '8sint': integerChannel(1, true),
  '16unorm': normalizedChannel(2, false),
  '16snorm': normalizedChannel(2, true),
  '16uint': integerChannel(2, false),
  '16sint': integerChannel(2, true),
  '16float': floatChannel(2),
  '32uint': integerChannel(4, false),
  '32sint': integerChannel(4, true),
  '32float': floatChannel(4),
};

const SRGB: NonNullable<Channel['codec']> = {
  toBits(value) {
    const linear = bounded(value, 0, 1);
    return Math.round(255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055));
  },
  fromBits: (bits) => Math.fround(bits <= 10 ? bits / 255 / 12.92 : ((bits / 255 + 0.055) / 1.055) ** 2.4),
};

export type TextureFormat =
  `${'r' | 'rg' | 'rgba'}${keyof typeof CHANNELS}` | 'bgra8unorm' | `${'rgba' | 'bgra'}8unorm-srgb`;

/** By WebGPU's table of texture format capabilities. */
function plainFormat(channels: FormatDescriptor['channels'], kind: keyof typeof CHANNELS): FormatDescriptor {
  const channel = CHANNELS[kind];
  const { bytes, dtype, normalized } = channel;
  const sampled = bytes === 2 && normalized ? 'texture-formats-tier1' : true;
  const stored = bytes === 4 || (channels === 4 && sampled === true) || 'texture-formats-tier1';
  const inTier2 = channels !== 2 && sampled === true && kind !== '8snorm';
  const supports = {
    sampled,
    filtered: dtype === 'F32' && sampled === true && (bytes < 4 || 'float32-filterable'),
    read: stored,
    write: stored,
    read_write: (channels === 1 && bytes === 4) || (inTier2 && 'texture-formats-tier2'),
  };
  return { channels, channel, srgb: false, bgra: false, supports };
}

const RGBA8 = plainFormat(4, '8unorm');
const SAMPLED_ONLY = { sampled: true, filtered: true, read: false, write: false, read_write: false };

export const TEXTURE_FORMATS = {
  ...Object.fromEntries(
    (Object.keys(CHANNELS) as (keyof typeof CHANNELS)[]).flatMap((kind) =>
      ([1, 2, 4] as const).map((channels) => ['rgba'.slice(0, channels) + kind, plainFormat(channels, kind)]),
    ),
  ),
  bgra8unorm: { ...RGBA8, bgra: true, supports: { ...SAMPLED_ONLY, write: 'bgra8unorm-storage' } },
  'rgba8unorm-srgb': { ...RGBA8, srgb: true, supports: SAMPLED_ONLY },
  'bgra8unorm-srgb': { ...RGBA8, srgb: true, bgra: true, supports: SAMPLED_ONLY },
} as Record<TextureFormat, FormatDescriptor>;

/** The share of a dense tensor's bytes that it takes on a device: less than 1 for a texture of small channels. */
export const deviceShareOf = (format: TextureFormat | undefined): number =>
  format ? TEXTURE_FORMATS[format].channel.bytes / 4 : 1;

/** A tensor's shape without the axis of its channels. */
export function texelShapeOf<Extent>(format: TextureFormat, shape: Extent[]): Extent[] {
  return TEXTURE_FORMATS[format].channels > 1 ? shape.slice(0, -1) : shape;
}

/** The width, the height, and the depth or the layers. */
export function textureSizeOf<Extent>(format: TextureFormat, shape: Extent[]): (Extent | 1)[] {
  return [1, 2, 3].map((back) => texelShapeOf(format, shape).at(-back) ?? 1);
}

/** For each channel that the shader sees: where it lies in a texel, and how it is stored. Empty for 32 bits. */
export function lanesOf(format: TextureFormat): ({ at: number } & NonNullable<Channel['codec']>)[] {
  const { channels, channel, srgb, bgra } = TEXTURE_FORMATS[format];
  return Array.from({ length: channel.codec ? channels : 0 }, (_, lane) => ({
    at: bgra && lane < 3 ? 2 - lane : lane,
    ...(srgb && lane < 3 ? SRGB : channel.codec!),
  }));
}

/** In place. Those of a 32-bit format stay as they are. */
export function roundToFormat<Values extends Float64Array>(format: TextureFormat, values: Values): Values {
  lanesOf(format).forEach(({ toBits, fromBits }, lane, { length }) => {
    for (let i = lane; i < values.length; i += length) values[i] = fromBits(toBits(values[i]!));
  });
  return values;
}

const DENSE_ARRAYS = { F32: Float32Array, U32: Uint32Array, I32: Int32Array };

/** From the bytes of a dense tensor to those of its texels. */
export function packTexels(format: TextureFormat, dense: Uint8Array): Uint8Array {
  const { dtype, bytes, codec } = TEXTURE_FORMATS[format].channel;
  if (!codec) return dense;
  const { buffer, byteOffset, length } = dense.byteOffset % 4 === 0 ? dense : new Uint8Array(dense);
  const values = new DENSE_ARRAYS[dtype](buffer as ArrayBuffer, byteOffset, length / 4);
  const texels = new (bytes === 1 ? Uint8Array : Uint16Array)(values.length);
  lanesOf(format).forEach(({ at, toBits }, lane, { length: channels }) => {
    for (let i = 0; i < values.length; i += channels) texels[i + at] = toBits(values[i + lane]!);
  });
  return new Uint8Array(texels.buffer);
}

/** The inverse of `packTexels`. */
export function unpackTexels(format: TextureFormat, packed: ArrayBuffer): ArrayBuffer {
  const { dtype, bytes, codec } = TEXTURE_FORMATS[format].channel;
  if (!codec) return packed;
  const texels = new (bytes === 1 ? Uint8Array : Uint16Array)(packed);
  const values = new DENSE_ARRAYS[dtype](texels.length);
  lanesOf(format).forEach(({ at, fromBits }, lane, { length: channels }) => {
    for (let i = 0; i < values.length; i += channels) values[i + lane] = fromBits(texels[i + at]!);
  });
  return values.buffer;
}
