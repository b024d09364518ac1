// Holds each texture and sampler that a shader declares against what the contract says of it.
import { fail } from '../base/outcome.ts';
import { TEXTURE_LIMITS, type Dimension, type Sampling } from '../runtime/textures.ts';
import { TEXTURE_FORMATS, type Support, type TextureFormat } from '../tensor/texture.ts';
import { describeMatches, type Environment, type ProvidedBuffer } from './environment.ts';
import { textureUsesOf, type TextureUse } from './sema/handles.ts';
import { variablesIn } from './sema/resources.ts';
import type { Semantics } from './sema/semantics.ts';
import { scalarType, sizeOf, typeText, type TextureType, type Type } from './sema/types.ts';
import type { Declaration, Fn, Module, Variable } from './syntax/ast.ts';

export interface TextureBinding {
  format: TextureFormat;
  dimension: Dimension;
  access: 'sampled' | 'read' | 'write' | 'read_write';
  /** It is used with a linear sampler. */
  filtered: boolean;
  /** That sampler mixes its texels, as it does not in `textureGather`. */
  interpolated: boolean;
}

const AXES: Record<Dimension, number> = { '1d': 1, '2d': 2, '2d-array': 3, '3d': 3 };
const isDimension = (word: string): word is Dimension => Object.hasOwn(TEXTURE_LIMITS, word);

/** For a texture of three axes that no shader declares, either would do. */
export const usualDimension = (axes: number): Dimension => `${axes}d` as Dimension;

/** The WGSL type for such a use of a texture. */
export function textureTypeText(format: TextureFormat, dimension: Dimension, access: TextureBinding['access']): string {
  const name = dimension.replace('-', '_');
  if (access !== 'sampled') return `texture_storage_${name}<${format}, ${access}>`;
  return `texture_${name}<${TEXTURE_FORMATS[format].channel.dtype.toLowerCase()}>`;
}

/** `formats` are those of the textures that it is used with. */
function samplingOf({ name }: Variable, formats: TextureFormat[], environment: Environment): Sampling {
  const bound = environment.bound.get(name);
  if (bound)
    fail('binding', `\`${name}\` is a sampler, so bind it as \`{ filter: linear, address: clamp }\`.`, bound.span);
  const written = environment.samplers?.get(name);
  const filters = (format: TextureFormat): Support => TEXTURE_FORMATS[format].supports.filtered;
  const odd = formats.find((format) => !filters(format));
  if (written?.filter === 'linear' && odd)
    fail(
      'binding',
      `\`${name}\` samples a texture of \`${odd}\`, which cannot be filtered. Use \`nearest\`.`,
      written.span,
    );
  const usual = formats.every((format) => filters(format) === true) ? 'linear' : 'nearest';
  return { filter: written?.filter ?? usual, address: written?.address ?? 'clamp-to-edge' };
}

function checkBindable({ name, span }: Variable, type: Type): void {
  if (type.kind === 'sampler' && type.name === 'sampler') return;
  if (type.kind === 'texture' && /^(sampled|storage)$/.test(type.family) && isDimension(type.dimension)) return;
  const bindable =
    'Assay binds only a plain `sampler`, and sampled and storage textures of 1-D, 2-D, 2-D array and 3-D';
  fail('binding', `\`${name}\` is a \`${typeText(type)}\`, and ${bindable}.`, span);
}

/** `isLinear` tells of a sampler. */
function textureBindingOf(
  { name, span }: Variable,
  type: TextureType,
  { names, texture }: ProvidedBuffer,
  samplers: TextureUse['samplers'],
  isLinear: (sampler: Variable) => boolean,
): TextureBinding {
  const taken = names.includes(name) ? `the operand \`${name}\`` : `\`${names[0]}\`, which it takes,`;
  const misfit = (why: string): never => fail('binding', `\`${name}\` is a \`${typeText(type)}\`, but ${why}`, span);
  if (!texture) return misfit(`${taken} is a buffer. Give that a \`texture\` format in the contract.`);
  const { format, axes } = texture;
  const dimension = type.dimension as Dimension;
  const access = (type.access ?? 'sampled') as TextureBinding['access'];
  const { supports, channels, channel } = TEXTURE_FORMATS[format];
  if (AXES[dimension] !== axes) {
    const shape = `[${['d', 'h', 'w'].slice(-AXES[dimension]).join(', ')}${channels > 1 ? `, ${channels}` : ''}]`;
    misfit(
      `${taken} has ${axes === 1 ? 'one axis' : `${axes} axes`} of texels. For this type its shape must be \`${shape}\`.`,
    );
  }
  if (supports[access] === false)
    misfit(`WebGPU has no storage texture of \`${format}\` with the access \`${access}\`.`);
  if (type.family === 'storage' ? type.format !== format : type.texel !== channel.dtype.toLowerCase())
    misfit(
      `${taken} is of \`${format}\`. Change that, or declare a \`${textureTypeText(format, dimension, access)}\`.`,
    );
  const linear = [...samplers].filter(([sampler]) => isLinear(sampler as Variable));
  return { format, dimension, access, filtered: linear.length > 0, interpolated: linear.some(([, mixes]) => mixes) };
}

/** A texture is bound as storage is. */
type BoundTexture = {
  kind: 'storage';
  buffer: number;
  writable: boolean;
  stride: number;
  leastBytes: number;
  elements: Type;
  texture: TextureBinding;
} & Pick<TextureUse, 'read' | 'store'>;

/** `used` starts with the entry point, and `buffers` tells which operand each texture takes. */
export function handleBindingsOf(
  module: Module,
  used: Set<Declaration>,
  semantics: Semantics,
  buffers: ReadonlyMap<string, number>,
  environment: Environment,
): Map<Variable, BoundTexture | ({ kind: 'sampler' } & Sampling)> {
  const handles = variablesIn(used, 'handle');
  if (handles.length === 0) return new Map();
  for (const handle of handles) checkBindable(handle, semantics.type(handle));
  const uses = textureUsesOf(module, [...used][0] as Fn, semantics);
  const textures = handles.filter((one) => semantics.type(one).kind === 'texture');
  const indexOf = ({ name, span }: Variable): number => {
    if (buffers.has(name)) return buffers.get(name)!;
    const others = buffers.size > 0 ? `: ${describeMatches(buffers, environment)}` : '';
    return fail('binding', `No operand with a \`texture\` format is left for \`${name}\`${others}.`, span);
  };
  const samplingFor = (sampler: Variable): Sampling => {
    const own = textures.filter((one) => uses.get(one)?.samplers.has(sampler));
    const formats = own.flatMap((one) => environment.buffers[indexOf(one)]!.texture?.format ?? []);
    return samplingOf(sampler, formats, environment);
  };
  const isLinear = (sampler: Variable): boolean => samplingFor(sampler).filter === 'linear';
  const writers = new Map<number, Variable>();
  const bound = (variable: Variable, type: TextureType): BoundTexture => {
    const { read = false, store = null, samplers = new Map() } = uses.get(variable) ?? {};
    const buffer = indexOf(variable);
    const texture = textureBindingOf(variable, type, environment.buffers[buffer]!, samplers, isLinear);
    const writable = texture.access.endsWith('write');
    const other = writable && writers.get(buffer);
    if (other)
      fail(
        'binding',
        `\`${other.name}\` and \`${variable.name}\` are one texture, so only one can write.`,
        variable.span,
      );
    if (writable) writers.set(buffer, variable);
    const { channels: size } = TEXTURE_FORMATS[texture.format];
    const element: Type = size > 1 ? { kind: 'vector', scalar: type.texel, size } : scalarType(type.texel);
    const elements: Type = { kind: 'array', element, count: null };
    return {
      kind: 'storage',
      buffer,
      writable,
      read,
      store,
      stride: sizeOf(element),
      leastBytes: 0,
      elements,
      texture,
    };
  };
  return new Map(
    handles.map((variable) => {
      const type = semantics.type(variable);
      return [
        variable,
        type.kind === 'texture' ? bound(variable, type) : { kind: 'sampler' as const, ...samplingFor(variable) },
      ];
    }),
  );
}

/** The optional features of WebGPU that it needs. */
export function textureFeaturesOf({ format, access, filtered }: TextureBinding): string[] {
  const { supports } = TEXTURE_FORMATS[format];
  return [supports[access], filtered && supports.filtered].filter((one) => typeof one === 'string');
}

const ACCESS_MODES = { read: 'read-only', write: 'write-only', read_write: 'read-write' } as const;

export function textureLayoutOf(binding: TextureBinding): Pick<GPUBindGroupLayoutEntry, 'texture' | 'storageTexture'> {
  const { format, dimension: viewDimension, access, filtered } = binding;
  if (access !== 'sampled') return { storageTexture: { format, viewDimension, access: ACCESS_MODES[access] } };
  const sampleTypes = { F32: filtered ? 'float' : 'unfilterable-float', U32: 'uint', I32: 'sint' } as const;
  return { texture: { viewDimension, sampleType: sampleTypes[TEXTURE_FORMATS[format].channel.dtype] } };
}
