// WGSL's texture types, and what its texture functions take and give.
import type { Expression, Name } from '../syntax/ast.ts';
import { withoutParens } from '../syntax/tree.ts';
import { converts, scalarType, UNKNOWN, type Scalar, type TextureType, type Type } from './types.ts';

const TEXTURE = /^texture_(?:(storage|depth|multisampled|depth_multisampled)_)?([123]d|2d_array|cube|cube_array)$/;
const DIMENSIONS: Record<TextureType['family'], RegExp> = {
  sampled: /./,
  storage: /^\d/,
  depth: /^(2d|cube)/,
  multisampled: /^2d$/,
  depth_multisampled: /^2d$/,
  external: /^2d$/,
};

const wordIn = (node: Expression | undefined): string => {
  const word = node && withoutParens(node);
  return word?.kind === 'name' ? word.name : '';
};

/** Undefined for any other name. `sampled` is the scalar in its angle brackets, if there is one. */
export function handleType(name: string, template: Name['template'] = [], sampled?: Scalar): Type | undefined {
  if (name === 'sampler' || name === 'sampler_comparison') return { kind: 'sampler', name };
  const [, prefix = 'sampled', written] =
    name === 'texture_external' ? [name, 'external', '2d'] : (TEXTURE.exec(name) ?? []);
  const family = prefix as TextureType['family'];
  if (!written || !DIMENSIONS[family].test(written)) return undefined;
  const common = { kind: 'texture', name, family, dimension: written.replace('_', '-') } as TextureType;
  if (family !== 'storage') return { ...common, texel: sampled ?? 'f32' };
  const format = wordIn(template[0]);
  const texel = format.endsWith('uint') ? 'u32' : format.endsWith('sint') ? 'i32' : 'f32';
  return { ...common, texel, format, access: wordIn(template[1]) };
}

/** How many coordinates find a texel in one layer. */
export const coordinatesIn = (dimension: GPUTextureViewDimension): number => parseInt(dimension) || 3;

/** By the names of the specification. */
export interface TextureParameter {
  name: string;
  /** A texture or a sampler has none. */
  scalars: Scalar[];
  size: number;
  /** It is the last, and may be left out. */
  optional?: true;
}

export interface TextureSignature {
  params: TextureParameter[];
  gives: Type;
}

const INDEX: Scalar[] = ['i32', 'u32'];
const param = (name: string, scalars: Scalar[], size = 1): TextureParameter => ({ name, scalars, size });
const vector = (scalar: Scalar, size: number): Type =>
  size > 1 ? { kind: 'vector', scalar, size } : scalarType(scalar);
const TEXTURE_PARAMETER = param('t', []);

/** What the signatures ask of a texture. */
interface Traits
  extends
    Pick<TextureType, 'family' | 'access' | 'texel'>,
    Record<'depth' | 'cube' | 'hasLevels' | 'floats' | 'flat', boolean>,
    Record<'layer' | 'sampling' | 'comparing' | 'offset', TextureParameter[]> {
  size: number;
  value: Type;
}

function traitsOf({ family, dimension, texel, access }: TextureType): Traits {
  const size = coordinatesIn(dimension);
  const depth = family.startsWith('depth');
  const cube = dimension.startsWith('cube');
  const layer = dimension.endsWith('array') ? [param('array_index', INDEX)] : [];
  const sampler = (name: string): TextureParameter[] => [param(name, []), param('coords', ['f32'], size), ...layer];
  return {
    family,
    access,
    texel,
    size,
    depth,
    cube,
    layer,
    hasLevels: family === 'sampled' || family === 'depth',
    floats: family === 'sampled' && texel === 'f32',
    flat: dimension.startsWith('2d') || cube,
    value: depth ? scalarType('f32') : vector(texel, 4),
    sampling: [TEXTURE_PARAMETER, ...sampler('s')],
    comparing: [TEXTURE_PARAMETER, ...sampler('s_comparison'), param('depth_ref', ['f32'])],
    offset: cube || size === 1 ? [] : [{ ...param('offset', ['i32'], size), optional: true as const }],
  };
}

type Rule = (t: Traits) => false | [params: TextureParameter[], gives: Type];

const U32 = scalarType('u32');
const compare: Rule = (t) => t.family === 'depth' && [[...t.comparing, ...t.offset], t.value];

const RULES = new Map<string, Rule>(
  Object.entries({
    textureDimensions: (t) => [
      [TEXTURE_PARAMETER, ...(t.hasLevels ? [{ ...param('level', INDEX), optional: true as const }] : [])],
      vector('u32', t.cube ? 2 : t.size),
    ],
    textureNumLayers: (t) => t.layer.length > 0 && [[TEXTURE_PARAMETER], U32],
    textureNumLevels: (t) => t.hasLevels && [[TEXTURE_PARAMETER], U32],
    textureNumSamples: (t) => t.family.endsWith('multisampled') && [[TEXTURE_PARAMETER], U32],
    textureLoad(t) {
      const last = t.hasLevels ? ['level'] : t.family.endsWith('multisampled') ? ['sample_index'] : [];
      const params = [TEXTURE_PARAMETER, param('coords', INDEX, t.size), ...t.layer];
      return !t.cube && t.access !== 'write' && [[...params, ...last.map((name) => param(name, INDEX))], t.value];
    },
    textureStore(t) {
      const params = [TEXTURE_PARAMETER, param('coords', INDEX, t.size), ...t.layer, param('value', [t.texel], 4)];
      return t.family === 'storage' && t.access !== 'read' && [params, UNKNOWN];
    },
    textureSampleLevel(t) {
      const level = param('level', t.depth ? INDEX : ['f32']);
      return (t.floats || t.family === 'depth') && [[...t.sampling, level, ...t.offset], t.value];
    },
    textureSampleGrad(t) {
      const slopes = ['ddx', 'ddy'].map((name) => param(name, ['f32'], t.size));
      return t.floats && t.size > 1 && [[...t.sampling, ...slopes, ...t.offset], t.value];
    },
    textureSampleBaseClampToEdge: (t) =>
      (t.floats || t.family === 'external') && t.size === 2 && t.layer.length === 0 && [t.sampling, t.value],
    textureGather(t) {
      const component = t.depth ? [] : [param('component', INDEX)];
      return t.hasLevels && t.flat && [[...component, ...t.sampling, ...t.offset], vector(t.texel, 4)];
    },
    textureGatherCompare: (t) => t.family === 'depth' && [[...t.comparing, ...t.offset], vector('f32', 4)],
    textureSampleCompareLevel: compare,
    textureSampleCompare: compare,
    textureSample: (t) => (t.floats || t.family === 'depth') && [[...t.sampling, ...t.offset], t.value],
    textureSampleBias: (t) => t.floats && t.size > 1 && [[...t.sampling, param('bias', ['f32']), ...t.offset], t.value],
  } satisfies Record<string, Rule>),
);

export const TEXTURE_FUNCTIONS = [...RULES.keys()];
export const isTextureFunction = (name: string): boolean => RULES.has(name);

/** Undefined where the function does not take such a texture. */
export function textureSignature(name: string, texture: TextureType): TextureSignature | undefined {
  const found = RULES.get(name)?.(traitsOf(texture));
  return found ? { params: found[0], gives: found[1] } : undefined;
}

/** The scalar that an argument is converted to, if it fits. That of a texture or a sampler means nothing. */
function scalarFor({ name, scalars, size }: TextureParameter, arg: Type): Scalar | undefined {
  if (name === 't') return arg.kind === 'texture' ? 'u32' : undefined;
  if (scalars.length === 0)
    return arg.kind === 'sampler' && arg.name === name.replace('s', 'sampler') ? 'u32' : undefined;
  const fits = size === 1 ? arg.kind === 'scalar' : arg.kind === 'vector' && arg.size === size;
  return fits && 'scalar' in arg ? scalars.find((to) => converts(arg.scalar, to)) : undefined;
}

/** The signature that takes these arguments, with the scalar that each is converted to. */
export function textureOverload(name: string, args: Type[]): (TextureSignature & { takes: Scalar[] }) | undefined {
  const texture = args.find((arg) => arg.kind === 'texture');
  const signature = texture && textureSignature(name, texture);
  if (!signature) return undefined;
  const params = signature.params.filter(({ optional }, i) => !optional || i < args.length);
  if (params.length !== args.length) return undefined;
  const takes = params.flatMap((one, i) => scalarFor(one, args[i]!) ?? []);
  return takes.length === args.length ? { params, gives: signature.gives, takes } : undefined;
}
