// WGSL's built-in functions that a kernel can call. Derivatives, and sampling that needs them, are for fragments.
import { functionEntry, type SymbolInfo } from '../types.ts';

/** Each row is a signature and what it does. `about` says what its type parameters stand for. */
export function group(about: string, rows: string): SymbolInfo[] {
  return rows
    .trim()
    .split('\n')
    .map((row) => {
      const [signature, help] = row.trim().split(/ +\| /) as [string, string];
      return { ...functionEntry(signature, ...(about ? [help, about] : [help])), code: `fn ${signature}` };
    });
}

const ATOMIC = 'p: ptr<AS, atomic<T>, read_write>';
const SUBGROUPS = 'Needs `enable subgroups;`.';

export const FUNCTIONS = [
  ...group(
    '`T` is a number or a vector of numbers.',
    `
    abs(e: T) -> T | The size of e, without its sign.
    min(a: T, b: T) -> T | The lesser of the two.
    max(a: T, b: T) -> T | The greater of the two.
    clamp(e: T, low: T, high: T) -> T | Keeps e between low and high.
    sign(e: T) -> T | 1, 0 or -1, as e is above, at or below zero. Not for u32.`,
  ),
  ...group(
    '',
    `
    select(if_false: T, if_true: T, condition: bool) -> T | Picks one of two values; both are evaluated. A vector of conditions picks by component.
    all(e: vecN<bool>) -> bool | Whether every component is true.
    any(e: vecN<bool>) -> bool | Whether some component is true.
    arrayLength(p: ptr<storage, array<E>, AM>) -> u32 | How many elements a runtime-sized array has. Pass it as &x.
    bitcast<T>(e: S) -> T | The same bits, read as another type of the same size.
    dot(a: vecN<T>, b: vecN<T>) -> T | The sum of the components' products.
    workgroupBarrier() | Waits for the whole workgroup, and orders its accesses to workgroup memory. Every thread must reach it.
    storageBarrier() | Waits for the whole workgroup, and orders its accesses to storage. Other workgroups are not waited for.
    textureBarrier() | Waits for every thread of the workgroup, and orders their use of storage textures.
    workgroupUniformLoad(p: ptr<workgroup, T>) -> T | Reads a workgroup variable behind a barrier, so that every thread is known to get one value.`,
  ),
  ...group(
    '`T` is a float or a vector of floats.',
    `
    ceil(e: T) -> T | Rounds up.
    floor(e: T) -> T | Rounds down.
    round(e: T) -> T | Rounds to the nearest whole number; a tie goes to the even one.
    trunc(e: T) -> T | Rounds towards zero.
    fract(e: T) -> T | e - floor(e).
    saturate(e: T) -> T | Keeps e between 0 and 1.
    sqrt(e: T) -> T | The square root.
    inverseSqrt(e: T) -> T | 1 / sqrt(e).
    pow(base: T, exponent: T) -> T | A power. Do not rely on it for a negative base.
    exp(e: T) -> T | The natural exponential. In f32 it overflows a little above 88.
    exp2(e: T) -> T | 2 to the power e.
    log(e: T) -> T | The natural logarithm.
    log2(e: T) -> T | The logarithm to base 2.
    fma(a: T, b: T, c: T) -> T | a * b + c. It may or may not be rounded only once.
    mix(a: T, b: T, t: T) -> T | Blends from a at t = 0 to b at t = 1. For vectors, t may be a scalar.
    step(edge: T, x: T) -> T | 1 where x has reached edge, and 0 before it.
    smoothstep(edge0: T, edge1: T, x: T) -> T | Eases from 0 at edge0 to 1 at edge1.
    sin(e: T) -> T | The sine of an angle in radians.
    cos(e: T) -> T | The cosine of an angle in radians.
    tan(e: T) -> T | The tangent of an angle in radians.
    asin(e: T) -> T | The angle with this sine.
    acos(e: T) -> T | The angle with this cosine.
    atan(e: T) -> T | The angle with this tangent.
    atan2(y: T, x: T) -> T | The angle of the point (x, y), from -π to π.
    sinh(e: T) -> T | The hyperbolic sine.
    cosh(e: T) -> T | The hyperbolic cosine.
    tanh(e: T) -> T | The hyperbolic tangent.
    asinh(e: T) -> T | Undoes sinh.
    acosh(e: T) -> T | Undoes cosh, for e of 1 or more.
    atanh(e: T) -> T | Undoes tanh, for e between -1 and 1.
    degrees(e: T) -> T | From radians to degrees.
    radians(e: T) -> T | From degrees to radians.
    ldexp(e: T, exponent: I) -> T | e times 2 to a power, which is an i32 for each component.
    frexp(e: T) -> __frexp_result | Splits e into .fract and .exp, where e is fract times 2 to the power exp.
    modf(e: T) -> __modf_result | Splits e into .fract and .whole, each with its sign.
    quantizeToF16(e: T) -> T | Rounds an f32 to a value that f16 can hold.
    length(e: T) -> S | The Euclidean length, as a scalar.
    distance(a: T, b: T) -> S | length(a - b).`,
  ),
  ...group(
    '`T` is a float.',
    `
    normalize(e: vecN<T>) -> vecN<T> | The vector of length 1 in the same direction.
    cross(a: vec3<T>, b: vec3<T>) -> vec3<T> | The cross product.
    faceForward(v: vecN<T>, a: vecN<T>, b: vecN<T>) -> vecN<T> | v if dot(a, b) is negative, and otherwise -v.
    reflect(ray: vecN<T>, normal: vecN<T>) -> vecN<T> | The direction of a ray after it bounces off a surface.
    refract(ray: vecN<T>, normal: vecN<T>, ratio: T) -> vecN<T> | The direction of a ray after it enters a surface.
    determinant(e: matCxC<T>) -> T | The determinant of a square matrix.
    transpose(e: matRxC<T>) -> matCxR<T> | Swaps rows and columns.`,
  ),
  ...group(
    '`T` is `i32`, `u32` or a vector of them.',
    `
    countOneBits(e: T) -> T | How many bits are set.
    countLeadingZeros(e: T) -> T | How many zeros stand above the highest set bit.
    countTrailingZeros(e: T) -> T | How many zeros stand below the lowest set bit.
    firstLeadingBit(e: T) -> T | The place of the highest set bit, or in an i32 the highest unlike the sign. All ones if there is none.
    firstTrailingBit(e: T) -> T | The place of the lowest set bit. All ones if there is none.
    extractBits(e: T, offset: u32, count: u32) -> T | count bits of e, from bit offset up. An i32 is sign-extended.
    insertBits(e: T, newbits: T, offset: u32, count: u32) -> T | e, with the low count bits of newbits put in at offset.
    reverseBits(e: T) -> T | The 32 bits in the opposite order.`,
  ),
  ...group(
    '`T` is `i32` or `u32`, in `storage` or `workgroup` memory.',
    `
    atomicLoad(${ATOMIC}) -> T | Reads an atomic.
    atomicStore(${ATOMIC}, v: T) | Writes an atomic.
    atomicAdd(${ATOMIC}, v: T) -> T | Adds v, and gives the old value.
    atomicSub(${ATOMIC}, v: T) -> T | Subtracts v, and gives the old value.
    atomicMax(${ATOMIC}, v: T) -> T | Keeps the greater, and gives the old value.
    atomicMin(${ATOMIC}, v: T) -> T | Keeps the lesser, and gives the old value.
    atomicAnd(${ATOMIC}, v: T) -> T | Clears the bits that v lacks, and gives the old value.
    atomicOr(${ATOMIC}, v: T) -> T | Sets the bits of v, and gives the old value.
    atomicXor(${ATOMIC}, v: T) -> T | Flips the bits of v, and gives the old value.
    atomicExchange(${ATOMIC}, v: T) -> T | Writes v, and gives the old value.
    atomicCompareExchangeWeak(${ATOMIC}, cmp: T, v: T) -> __atomic_compare_exchange_result<T> | Writes v if it holds cmp, and gives .old_value and .exchanged. It may fail for no reason, so loop.`,
  ),
  ...group(
    'The first component is in the lowest bits.',
    `
    pack2x16float(e: vec2<f32>) -> u32 | Two floats as f16.
    pack2x16snorm(e: vec2<f32>) -> u32 | Two values from -1 to 1, as signed 16-bit fractions.
    pack2x16unorm(e: vec2<f32>) -> u32 | Two values from 0 to 1, as unsigned 16-bit fractions.
    pack4x8snorm(e: vec4<f32>) -> u32 | Four values from -1 to 1, as signed 8-bit fractions.
    pack4x8unorm(e: vec4<f32>) -> u32 | Four values from 0 to 1, as unsigned 8-bit fractions.
    pack4xI8(e: vec4<i32>) -> u32 | The low byte of each component.
    pack4xU8(e: vec4<u32>) -> u32 | The low byte of each component.
    pack4xI8Clamp(e: vec4<i32>) -> u32 | Each component as a byte, kept between -128 and 127.
    pack4xU8Clamp(e: vec4<u32>) -> u32 | Each component as a byte, kept at or below 255.
    unpack2x16float(e: u32) -> vec2<f32> | Reads two f16 values.
    unpack2x16snorm(e: u32) -> vec2<f32> | Reads two signed 16-bit fractions, from -1 to 1.
    unpack2x16unorm(e: u32) -> vec2<f32> | Reads two unsigned 16-bit fractions, from 0 to 1.
    unpack4x8snorm(e: u32) -> vec4<f32> | Reads four signed 8-bit fractions, from -1 to 1.
    unpack4x8unorm(e: u32) -> vec4<f32> | Reads four unsigned 8-bit fractions, from 0 to 1.
    unpack4xI8(e: u32) -> vec4<i32> | Reads four signed bytes.
    unpack4xU8(e: u32) -> vec4<u32> | Reads four unsigned bytes.
    dot4I8Packed(a: u32, b: u32) -> i32 | The dot product of two packs of four signed bytes.
    dot4U8Packed(a: u32, b: u32) -> u32 | The dot product of two packs of four unsigned bytes.`,
  ),
  ...group(
    `Over the active threads of a subgroup. ${SUBGROUPS}`,
    `
    subgroupAdd(e: T) -> T | The sum.
    subgroupInclusiveAdd(e: T) -> T | The sum up to and including this thread.
    subgroupExclusiveAdd(e: T) -> T | The sum over the threads before this one.
    subgroupMul(e: T) -> T | The product.
    subgroupInclusiveMul(e: T) -> T | The product up to and including this thread.
    subgroupExclusiveMul(e: T) -> T | The product over the threads before this one.
    subgroupMax(e: T) -> T | The greatest.
    subgroupMin(e: T) -> T | The least.
    subgroupAnd(e: T) -> T | The bits that are set in all.
    subgroupOr(e: T) -> T | The bits that are set in any.
    subgroupXor(e: T) -> T | The bits that are set in an odd number.
    subgroupAll(e: bool) -> bool | Whether it is true in all.
    subgroupAny(e: bool) -> bool | Whether it is true in any.
    subgroupBallot(pred: bool) -> vec4<u32> | A bit for each thread in which it is true.
    subgroupElect() -> bool | True in the first thread alone.
    subgroupBroadcast(e: T, id: I) -> T | The e of thread id, which is a constant.
    subgroupBroadcastFirst(e: T) -> T | The e of the first thread.
    subgroupShuffle(e: T, id: I) -> T | The e of thread id.
    subgroupShuffleDown(e: T, delta: u32) -> T | The e of the thread delta places after this one.
    subgroupShuffleUp(e: T, delta: u32) -> T | The e of the thread delta places before this one.
    subgroupShuffleXor(e: T, mask: u32) -> T | The e of the thread whose id is this one's ^ mask.`,
  ),
  ...group(
    'A 2-D array takes its `array_index` after `coords`. In Assay a texture has one level, which is 0.',
    `
    textureDimensions(t: T) -> vecN<u32> | The width, the height and the depth in texels, as far as it has them.
    textureNumLayers(t: T) -> u32 | How many layers a 2-D array has.
    textureNumLevels(t: T) -> u32 | How many mip levels it has.
    textureLoad(t: T, coords: vecN<C>, level: L) -> vec4<S> | One texel, by integer coordinates with x first. A storage texture takes no level.
    textureStore(t: T, coords: vecN<C>, value: vec4<S>) | Writes one texel of a storage texture, rounded to its format.
    textureSampleLevel(t: T, s: sampler, coords: vecN<f32>, level: f32) -> vec4<f32> | Samples at coordinates from 0 to 1. The centre of texel i is at (i + 0.5) / size.
    textureSampleGrad(t: T, s: sampler, coords: vecN<f32>, ddx: vecN<f32>, ddy: vecN<f32>) -> vec4<f32> | Samples at the level that these gradients choose.
    textureSampleBaseClampToEdge(t: T, s: sampler, coords: vec2<f32>) -> vec4<f32> | Samples level 0, and never past the centres of the outermost texels.
    textureGather(component: C, t: T, s: sampler, coords: vec2<f32>) -> vec4<S> | One component of each of the four texels that linear sampling would mix.`,
  ),
  ...group(
    `A quad is four threads of a subgroup, two by two. ${SUBGROUPS}`,
    `
    quadBroadcast(e: T, id: I) -> T | The e of the quad's thread id, which is a constant.
    quadSwapX(e: T) -> T | The e of the thread beside this one.
    quadSwapY(e: T) -> T | The e of the thread above or below this one.
    quadSwapDiagonal(e: T) -> T | The e of the thread in the opposite corner.`,
  ),
];
