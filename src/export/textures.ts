// A shipped Program's textures: their descriptors, and the usage that each needs.
import { swapGroupsOf } from '../plan/builder.ts';
import { apply } from '../plan/formulas.ts';
import type { Planned } from '../plan/planner.ts';
import { dimensionOf, textureUsageOf } from '../plan/textures.ts';
import type { Port } from '../runtime/choose.ts';
import type { ProgramBuffer, Step } from '../runtime/program.ts';
import { TEXTURE_FORMATS, textureSizeOf } from '../tensor/texture.ts';
import type { Shader } from '../wgsl/lower.ts';
import { launchesOf, swapsOf } from './operands.ts';

/** Undefined for a buffer. Its usage is yet to be added. */
export function shippedTexture({ program, plan }: Planned, index: number): ProgramBuffer | undefined {
  const tensor = plan.buffers[index]!.tensor!;
  const { texture: format } = tensor;
  if (!format) return undefined;
  const { elements, extents } = program.buffers[index]!;
  const texture = { format, dimension: dimensionOf(tensor), size: textureSizeOf(format, extents!), usage: 0 };
  return { bytes: apply('*', elements, TEXTURE_FORMATS[format].channel.bytes), texture };
}

/** Textures that swaps or a port may put in each other's place need each other's usage. */
export function addUsage(buffers: ProgramBuffer[], steps: Step[], ports: Port[], shaders: Shader[]): void {
  for (const { shader, bind } of launchesOf(steps)) {
    bind.forEach((one, i) => {
      const texture = 'buffer' in one && buffers[one.buffer]!.texture;
      if (texture) texture.usage |= textureUsageOf(shaders[shader]!.bindings[i]!);
    });
  }
  const aliases = ports.map(({ buffer, starts, ends }): [number, number] => [buffer, starts ?? ends ?? buffer]);
  for (const group of swapGroupsOf([...swapsOf(steps), ...aliases])) {
    const textures = group.flatMap((index) => buffers[index]!.texture ?? []);
    const usage = textures.reduce((all, one) => all | one.usage, 0);
    for (const texture of textures) texture.usage = usage;
  }
}
