// What the planner asks of a texture, and Assay's own shader that copies or zeroes one.
import type { Span } from '../base/diagnostic.ts';
import { unwrap } from '../base/outcome.ts';
import type { Formula } from '../runtime/formula.ts';
import type { Launch } from '../runtime/program.ts';
import { TEXTURE_LIMITS, TEXTURE_USAGE, type Dimension, type ProgramTexture } from '../runtime/textures.ts';
import { texelShapeOf, TEXTURE_FORMATS, textureSizeOf, type TextureFormat } from '../tensor/texture.ts';
import type { Binding } from '../wgsl/bindings.ts';
import type { ProvidedBuffer } from '../wgsl/environment.ts';
import { lower, type Shader } from '../wgsl/lower.ts';
import type { Scalar } from '../wgsl/sema/types.ts';
import { parse } from '../wgsl/syntax/parser.ts';
import { textureTypeText, usualDimension } from '../wgsl/texture-bindings.ts';
import { ceilDivided } from './formulas.ts';
import type { Plan, PlanTensor } from './plan.ts';

export type TextureLimit = (typeof TEXTURE_LIMITS)[Dimension][number];

const WORKGROUP = 8;

export function dimensionOf({ texture, shape, dimension }: PlanTensor): Dimension {
  return dimension ?? usualDimension(texelShapeOf(texture!, shape).length);
}

/** What its text does not say of its textures and samplers. */
export function handlesOf({ bindings }: Shader): unknown[] {
  return bindings.map((one) => (one.kind === 'sampler' ? [one.filter, one.address] : 'texture' in one && one.texture));
}

export function textureUsageOf(binding: Binding): number {
  if (binding.kind !== 'storage' || !binding.texture) return 0;
  return binding.texture.access === 'sampled' ? TEXTURE_USAGE.TEXTURE_BINDING : TEXTURE_USAGE.STORAGE_BINDING;
}

/** One of a Plan's textures, with the usage that its dispatches need. */
export function plannedTexture(
  { buffers, dispatches, shaders }: Plan,
  index: number,
): ProgramTexture & { size: number[] } {
  const tensor = buffers[index]!.tensor!;
  let usage = 0;
  for (const { shader, bound } of dispatches)
    bound.forEach(({ buffer }, i) => (usage |= buffer === index ? textureUsageOf(shaders[shader]!.bindings[i]!) : 0));
  const format = tensor.texture!;
  return { format, dimension: dimensionOf(tensor), size: textureSizeOf(format, tensor.shape), usage };
}

/** How much each extent of each texture takes of a limit. */
export function textureNeedsOf({ buffers }: Plan): { needed: number; limit: TextureLimit; what: string; span: Span }[] {
  return buffers.flatMap(({ tensor, span }) => {
    if (!tensor?.texture) return [];
    const size = textureSizeOf(tensor.texture, tensor.shape);
    return TEXTURE_LIMITS[dimensionOf(tensor)].map((limit, axis) => {
      const what = limit === 'maxTextureArrayLayers' ? 'layers in' : `texels along ${'xyz'[axis]} in`;
      return { needed: size[axis]!, limit, what: `${what} \`${tensor.name}\``, span };
    });
  });
}

/** One of a Program's textures. */
export interface TextureEnd {
  buffer: number;
  bytes: Formula;
  dimension: Dimension;
}

export interface TextureMove {
  /** Null gives zeros. */
  from: TextureEnd | null;
  to: TextureEnd;
  format: TextureFormat;
  /** The formulas for the shape of both. */
  extents: Formula[];
}

const COORDINATES: Record<Dimension, string> = { '1d': 'id.x', '2d': 'id.xy', '2d-array': 'id.xy, id.z', '3d': 'id' };

function moverText({ from, to, format }: TextureMove, element: Scalar): string {
  const source = from ? `var source: ${textureTypeText(format, from.dimension, 'sampled')};` : '';
  const value = from ? `textureLoad(source, ${COORDINATES[from.dimension]}, 0)` : `vec4<${element}>()`;
  const size = to.dimension === '1d' ? 'vec2(textureDimensions(dense), 1)' : 'textureDimensions(dense).xy';
  return `${source} var dense: ${textureTypeText(format, to.dimension, 'write')};
    @compute @workgroup_size(${WORKGROUP}, ${WORKGROUP}) fn main(@builtin(global_invocation_id) id: vec3u) {
      if (all(id.xy < ${size})) { textureStore(dense, ${COORDINATES[to.dimension]}, ${value}); }
    }`;
}

/** Whatever is said of it is said `at` the place in the contract that needs it. */
export function textureMoveLaunch(move: TextureMove, at: Span): Omit<Launch, 'shader'> & { shader: Shader } {
  const { from, to, format, extents } = move;
  const element = TEXTURE_FORMATS[format].channel.dtype.toLowerCase() as Scalar;
  const texture = { format, axes: texelShapeOf(format, extents).length };
  const buffers = ['source', 'dense'].map((name): ProvidedBuffer => {
    return { names: [name], element, writable: name === 'dense', texture };
  });
  const environment = { buffers, values: new Map(), tuned: [], bound: new Map(), layouts: new Map(), element };
  const { shader } = unwrap(lower(unwrap(parse(moverText(move, element), at.file)), null, environment, at));
  const [width, height, depth] = textureSizeOf(format, extents) as [Formula, Formula, Formula];
  return {
    shader: {
      ...shader,
      span: at,
      map: [],
      hints: [],
      extensions: shader.extensions.map((one) => ({ ...one, span: at })),
      bindings: shader.bindings.map((binding) => ({ ...binding, span: at, store: null })),
    },
    workgroups: [ceilDivided(width, WORKGROUP), ceilDivided(height, WORKGROUP), depth],
    bind: shader.bindings.map(({ name }) => {
      const { buffer, bytes } = name === 'source' ? from! : to;
      return { buffer, bytes };
    }),
  };
}
