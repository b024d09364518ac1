// What sampling adds to the default tolerance, and the poison that a format of under 32 bits can hold.
import type { Plan, PlanTensor } from '../plan/plan.ts';
import { decode } from '../tensor/dtype.ts';
import { TEXTURE_FORMATS } from '../tensor/texture.ts';
import type { Values } from '../tensor/values.ts';
import type { TextureBinding } from '../wgsl/texture-bindings.ts';
import type { Precision } from './tolerance.ts';

/** A GPU may filter with weights of 8 bits, and decode sRGB to within half a step of 8 bits. */
const WEIGHT = 2 ** -8;
/** It may filter a normalized format in 16-bit fixed point, and round at each step of that. */
const FIXED_POINT = 2 ** -13;

/** Values. A right kernel may well write any one of them, so only two executions tell that it wrote none. */
export function texelPoisonsOf({ texture }: Pick<PlanTensor, 'texture'>): number[] | undefined {
  const channel = texture && TEXTURE_FORMATS[texture].channel;
  if (!channel?.codec) return undefined;
  const { codec, normalized, dtype, least, most } = channel;
  if (normalized) return [codec.fromBits(0x5d), most, least];
  return dtype === 'F32' ? [codec.fromBits(0x7bad), codec.fromBits(0xfbad)] : [most - 4, least];
}

/** The span of the channel that varies most, and the largest magnitude in any. */
function spreadOf(values: Values, channels: number): { span: number; size: number } {
  const spread = { span: 0, size: 0 };
  for (let channel = 0; channel < channels; channel++) {
    let [low, high] = [Infinity, -Infinity];
    for (let i = channel; i < values.length; i += channels) {
      if (!Number.isFinite(values[i])) continue;
      low = Math.min(low, values[i]!);
      high = Math.max(high, values[i]!);
    }
    spread.span = Math.max(spread.span, high - low);
    spread.size = Math.max(spread.size, high, -low);
  }
  return spread;
}

/** How far a sample of a texture that holds such values may be off. */
function samplingErrorOf({ format, dimension, interpolated }: TextureBinding, values: () => Values[]): number {
  const { channels, channel, srgb } = TEXTURE_FORMATS[format];
  const decoding = srgb ? WEIGHT : 0;
  if (!interpolated) return decoding;
  const spreads = values().map((one) => spreadOf(one, channels));
  const span = Math.min(channel.most - channel.least, Math.max(0, ...spreads.map((one) => one.span)));
  const size = Math.max(0, ...spreads.map((one) => one.size));
  const rounding = channel.normalized ? FIXED_POINT : channel.step.relative * size;
  return parseInt(dimension) * WEIGHT * span + rounding + decoding;
}

function driftOf({ dispatches, shaders }: Plan): Precision['drift'] {
  const drift = { absolute: 0, relative: 0 };
  const stored = new Set<number>();
  for (const { shader, bound } of dispatches) {
    const textures = shaders[shader]!.bindings.flatMap((one, i) =>
      one.kind === 'storage' && one.texture ? { ...one, ...one.texture, buffer: bound[i]!.buffer } : [],
    );
    const steps = textures.flatMap(({ read, buffer, format }) =>
      read && stored.has(buffer) ? TEXTURE_FORMATS[format].channel.step : [],
    );
    drift.absolute += Math.max(0, ...steps.map(({ absolute }) => absolute));
    drift.relative += Math.max(0, ...steps.map(({ relative }) => relative));
    for (const { writable, buffer } of textures) if (writable) stored.add(buffer);
  }
  return drift;
}

/** `precision`, with the largest error of the Plan's samples on these dense inputs. */
export function withSampling(
  precision: Precision,
  plan: Plan,
  inputs: ReadonlyMap<string, Uint8Array>,
  expected: ReadonlyMap<string, Values>,
): Precision {
  const { buffers, dispatches, shaders } = plan;
  const inputOf = (tensor: PlanTensor | null): Values[] =>
    tensor?.start === 'input' && tensor.texture ? [decode(tensor.dtype, inputs.get(tensor.input!)!)] : [];
  // What the kernel has written is taken to be like its input textures, or with none of those, like its answers.
  const written = (): Values[] => {
    const given = buffers.flatMap(({ tensor }) => inputOf(tensor));
    return given.length > 0 ? given : [...expected.values()];
  };
  const errors = new Map<string, number>();
  for (const { shader, bound } of dispatches) {
    shaders[shader]!.bindings.forEach((binding, i) => {
      if (binding.kind !== 'storage' || !binding.texture || !binding.read) return;
      const { buffer } = bound[i]!;
      const { tensor } = buffers[buffer]!;
      const values = tensor!.start === 'input' ? (): Values[] => inputOf(tensor) : written;
      const key = `${shader} ${i} ${buffer}`;
      if (!errors.has(key)) errors.set(key, samplingErrorOf(binding.texture, values));
    });
  }
  return errors.size > 0 ? { ...precision, sampling: Math.max(...errors.values()), drift: driftOf(plan) } : precision;
}
