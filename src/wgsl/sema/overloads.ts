// What WGSL's operators and built-in functions take and give. Those for textures are in textures.ts.
import type { Scalar, Type } from './types.ts';
import { converts, isAbstract, pointee, resultOf, scalarOf, scalarType, UNKNOWN } from './types.ts';

// Each list is in the order in which an abstract argument tries them.
const NUMBER: Scalar[] = ['int', 'i32', 'u32', 'float', 'f32', 'f16'];
const SIGNED: Scalar[] = ['int', 'i32', 'float', 'f32', 'f16'];
const FLOAT: Scalar[] = ['float', 'f32', 'f16'];
const INTEGER: Scalar[] = ['int', 'i32', 'u32'];
const WORD: Scalar[] = ['i32', 'u32'];
const CONCRETE: Scalar[] = ['i32', 'u32', 'f32', 'f16'];
const ANY: Scalar[] = [...NUMBER, 'bool'];
/** What `E`, an exponent, and `I`, a thread of a subgroup, may stand for. */
const OTHERS: Record<string, Scalar[]> = { E: ['int', 'i32'], I: ['u32', 'i32'] };

const ONE = '[T] -> [T]';
const TWO = '[T], [T] -> [T]';
const THREE = '[T], [T], [T] -> [T]';
const ATOMIC = 'ptr<atomic<T>>';

/**
 * Names, what `T` may stand for, and signatures. A signature with brackets is two: in one each `[T]` is `T`, and in the
 * other `vecN<T>`. A unary operator is written with its operand, as `-e`.
 */
const TABLE: [string, Scalar[], ...string[]][] = [
  ['-e sign', SIGNED, ONE],
  ['~e', INTEGER, ONE],
  ['!e', ['bool'], ONE],
  ['+ - * / %', NUMBER, TWO, 'vecN<T>, T -> vecN<T>', 'T, vecN<T> -> vecN<T>'],
  ['+ -', FLOAT, 'matCxR<T>, matCxR<T> -> matCxR<T>'],
  ['*', FLOAT, 'matCxR<T>, T -> matCxR<T>', 'T, matCxR<T> -> matCxR<T>', 'matKxR<T>, matCxK<T> -> matCxR<T>'],
  ['*', FLOAT, 'matCxR<T>, vecC<T> -> vecR<T>', 'vecR<T>, matCxR<T> -> vecC<T>'],
  ['== !=', ANY, '[T], [T] -> [bool]'],
  ['< > <= >=', NUMBER, '[T], [T] -> [bool]'],
  ['& |', [...INTEGER, 'bool'], TWO],
  ['^', INTEGER, TWO],
  ['<< >>', INTEGER, '[T], [u32] -> [T]'],
  ['&& ||', [], 'bool, bool -> bool'],

  ['all any', [], '[bool] -> bool'],
  ['select', ANY, '[T], [T], bool -> [T]', 'vecN<T>, vecN<T>, vecN<bool> -> vecN<T>'],
  ['abs', NUMBER, ONE],
  ['min max', NUMBER, TWO],
  ['clamp', NUMBER, THREE],
  ['dot', NUMBER, 'vecN<T>, vecN<T> -> T'],
  ['acos acosh asin asinh atan atanh cos cosh sin sinh tan tanh degrees radians', FLOAT, ONE],
  ['ceil floor fract round saturate trunc exp exp2 log log2 sqrt inverseSqrt', FLOAT, ONE],
  ['atan2 pow step', FLOAT, TWO],
  ['fma mix smoothstep', FLOAT, THREE],
  ['mix', FLOAT, 'vecN<T>, vecN<T>, T -> vecN<T>'],
  ['ldexp', FLOAT, '[T], [E] -> [T]'],
  ['frexp modf', FLOAT, ONE],
  ['length', FLOAT, '[T] -> T'],
  ['distance', FLOAT, '[T], [T] -> T'],
  ['normalize', FLOAT, 'vecN<T> -> vecN<T>'],
  ['cross', FLOAT, 'vec3<T>, vec3<T> -> vec3<T>'],
  ['reflect', FLOAT, 'vecN<T>, vecN<T> -> vecN<T>'],
  ['refract', FLOAT, 'vecN<T>, vecN<T>, T -> vecN<T>'],
  ['faceForward', FLOAT, 'vecN<T>, vecN<T>, vecN<T> -> vecN<T>'],
  ['determinant', FLOAT, 'matCxC<T> -> T'],
  ['transpose', FLOAT, 'matCxR<T> -> matRxC<T>'],
  ['quantizeToF16 dpdx dpdy fwidth', ['f32'], ONE],
  ['dpdxCoarse dpdxFine dpdyCoarse dpdyFine fwidthCoarse fwidthFine', ['f32'], ONE],

  ['countOneBits countLeadingZeros countTrailingZeros firstLeadingBit firstTrailingBit reverseBits', WORD, ONE],
  ['extractBits', WORD, '[T], u32, u32 -> [T]'],
  ['insertBits', WORD, '[T], [T], u32, u32 -> [T]'],
  ['pack4x8snorm pack4x8unorm', [], 'vec4<f32> -> u32'],
  ['pack2x16snorm pack2x16unorm pack2x16float', [], 'vec2<f32> -> u32'],
  ['pack4xI8 pack4xI8Clamp', [], 'vec4<i32> -> u32'],
  ['pack4xU8 pack4xU8Clamp', [], 'vec4<u32> -> u32'],
  ['unpack4x8snorm unpack4x8unorm', [], 'u32 -> vec4<f32>'],
  ['unpack2x16snorm unpack2x16unorm unpack2x16float', [], 'u32 -> vec2<f32>'],
  ['unpack4xI8', [], 'u32 -> vec4<i32>'],
  ['unpack4xU8', [], 'u32 -> vec4<u32>'],
  ['dot4I8Packed', [], 'u32, u32 -> i32'],
  ['dot4U8Packed', [], 'u32, u32 -> u32'],

  ['arrayLength', [], 'ptr -> u32'],
  ['workgroupUniformLoad', [], 'ptr -> pointee'],
  ['workgroupBarrier storageBarrier textureBarrier', [], ''],
  ['atomicLoad', WORD, `${ATOMIC} -> T`],
  ['atomicStore', WORD, `${ATOMIC}, T`],
  ['atomicAdd atomicSub atomicMax atomicMin atomicAnd atomicOr atomicXor atomicExchange', WORD, `${ATOMIC}, T -> T`],
  ['atomicCompareExchangeWeak', WORD, `${ATOMIC}, T, T -> T`],

  ['subgroupAdd subgroupExclusiveAdd subgroupInclusiveAdd subgroupMax subgroupMin', CONCRETE, ONE],
  ['subgroupMul subgroupExclusiveMul subgroupInclusiveMul subgroupBroadcastFirst', CONCRETE, ONE],
  ['quadSwapX quadSwapY quadSwapDiagonal', CONCRETE, ONE],
  ['subgroupAnd subgroupOr subgroupXor', WORD, ONE],
  ['subgroupBroadcast subgroupShuffle quadBroadcast', CONCRETE, '[T], I -> [T]'],
  ['subgroupShuffleDown subgroupShuffleUp subgroupShuffleXor', CONCRETE, '[T], u32 -> [T]'],
  ['subgroupAll subgroupAny', [], 'bool -> bool'],
  ['subgroupBallot', [], 'bool -> vec4<u32>'],
  ['subgroupElect', [], ' -> bool'],
];

/** A type in a signature. Its sizes and its scalar are each either written out or a letter. */
interface Pattern {
  text: string;
  kind: Type['kind'];
  sizes: string[];
  scalar: string;
}

export interface Signature {
  params: Pattern[];
  result: Pattern | undefined;
  /** What `T` may stand for. */
  scalars: Scalar[];
}

function patternOf(text: string): Pattern {
  const [, size, columns, rows, scalar] = /^(?:vec(\w)|mat(\w)x(\w)|ptr<atomic)<(\w+)/.exec(text) ?? [];
  const kind = size ? 'vector' : columns ? 'matrix' : text.startsWith('ptr') ? 'pointer' : 'scalar';
  return { text, kind, sizes: size ? [size] : columns ? [columns, rows!] : [], scalar: scalar ?? text };
}

function signaturesOf(text: string, scalars: Scalar[]): Signature[] {
  const forms = new Set(['$1', 'vecN<$1>'].map((form) => text.replace(/\[(\w+)\]/g, form)));
  return [...forms].map((form) => {
    const [params, result] = form.split(' -> ');
    return {
      params: params ? params.split(', ').map(patternOf) : [],
      result: result ? patternOf(result) : undefined,
      scalars,
    };
  });
}

export const SIGNATURES = new Map<string, Signature[]>();
for (const [names, scalars, ...texts] of TABLE) {
  const signatures = texts.flatMap((text) => signaturesOf(text, scalars));
  for (const name of names.split(' ')) SIGNATURES.set(name, [...(SIGNATURES.get(name) ?? []), ...signatures]);
}

export interface Overload {
  /** The scalar that each argument is converted to. */
  takes: Scalar[];
  /** Unknown where it gives no value. */
  gives: Type;
}

const sizesOf = (type: Type): number[] =>
  type.kind === 'vector' ? [type.size] : type.kind === 'matrix' ? [type.columns, type.rows] : [];
const scalarIn = (type: Type): Scalar | undefined => scalarOf(pointee(type));

function match({ params, result, scalars }: Signature, args: Type[], constant: boolean): Overload | undefined {
  if (params.length !== args.length || params.some(({ kind }, i) => kind !== args[i]!.kind)) return undefined;
  const sizes = new Map<string, number>([2, 3, 4].map((size) => [String(size), size]));
  const chosen = new Map<string, Scalar>();
  for (const [i, { sizes: letters, scalar: letter }] of params.entries()) {
    const arg = args[i]!;
    for (const [axis, size] of sizesOf(arg).entries()) {
      if ((sizes.get(letters[axis]!) ?? size) !== size) return undefined;
      sizes.set(letters[axis]!, size);
    }
    if (letter === 'ptr') {
      chosen.set(letter, scalarIn(arg) ?? 'u32');
      continue;
    }
    if (arg.kind === 'pointer' && arg.to.kind !== 'atomic') return undefined;
    const sharing = args.filter((_, j) => params[j]!.scalar === letter).map((one) => scalarIn(one)!);
    const options = letter === 'T' ? scalars : (OTHERS[letter] ?? [letter as Scalar]);
    const scalar = options.find((to) => (constant || !isAbstract(to)) && sharing.every((from) => converts(from, to)));
    if (!scalar) return undefined;
    chosen.set(letter, scalar);
  }
  const takes = params.map(({ scalar }) => chosen.get(scalar)!);
  if (!result) return { takes, gives: UNKNOWN };
  if (result.text === 'pointee') {
    const to = pointee(args[0]!);
    return { takes, gives: to.kind === 'atomic' ? scalarType(to.scalar) : to };
  }
  const scalar = chosen.get(result.scalar) ?? (result.scalar as Scalar);
  const [size, rows] = result.sizes.map((letter) => sizes.get(letter)!);
  if (!size) return { takes, gives: scalarType(scalar) };
  return { takes, gives: rows ? { kind: 'matrix', scalar, columns: size, rows } : { kind: 'vector', scalar, size } };
}

/** The overload that takes these arguments, if one does. Only where they are all `constant` may it be abstract. */
export function findOverload(name: string, args: Type[], constant: boolean): Overload | undefined {
  for (const signature of SIGNATURES.get(name) ?? []) {
    const found = match(signature, args, constant);
    if (found) return { ...found, gives: resultOf(name, found.gives) };
  }
  return undefined;
}
