// The shaders that draw an operand where it lies on the device: as an image, or as points.
import type { PlanTensor } from '../plan/plan.ts';
import { DTYPES, type Dtype } from '../tensor/dtype.ts';
import { framesOf } from '../tensor/picture.ts';
import type { Picture } from './types.ts';

const POINTS_SIDE = 480;
/** In pixels. */
const POINT_RADIUS = 3.5;

/** What is drawn, and the values at the two ends of its scale. */
export interface Shown extends Pick<PlanTensor, 'dtype' | 'layout' | 'texture'> {
  range: [number, number] | undefined;
}

/** From the `word` that holds an element, and the element's first `bit` in that. */
const UNPACKED: Record<Dtype, string> = {
  F32: 'bitcast<f32>(word)',
  I32: 'f32(bitcast<i32>(word))',
  U32: 'f32(word)',
  F16: 'unpack2x16float(word >> bit).x',
  BF16: 'bitcast<f32>((word >> bit) << 16)',
  I8: 'f32(extractBits(bitcast<i32>(word), bit, 8))',
  U8: 'f32(extractBits(word, bit, 8))',
};

function elementCode({ dtype, layout }: Shown): string {
  const { bytes } = DTYPES[dtype];
  return `@group(0) @binding(0) var<storage> words: array<u32>;
fn element(at: i32) -> f32 {
  let byte = u32(${layout.offset} + at) * ${bytes};
  let word = words[byte / 4];
  let bit = byte % 4 * 8;
  return ${UNPACKED[dtype]};
}`;
}

function scaleCode(range: [number, number] | undefined, usual: [number, number]): string {
  const isUsable = range && range[0] < range[1] && Number.isFinite(Math.fround(range[1] - range[0]));
  const [low, high] = isUsable ? range : usual;
  return `const LOW = f32(${low.toExponential()});\nconst SPAN = f32(${(high - low).toExponential()});`;
}

/** One channel is grey, and two are red and green. Alpha is ignored. */
const SWIZZLES = ['texel.rrr', 'vec3f(texel.rg, LOW)', 'texel.rgb', 'texel.rgb'];

function texelCode(shown: Shown, channels: number): string {
  if (shown.texture)
    return `@group(0) @binding(0) var image: texture_2d<${DTYPES[shown.dtype].wgsl}>;
fn load(at: vec2i) -> vec3f { return vec3f(textureLoad(image, at, 0).rgb); }`;
  const [row, column, channel = 0] = shown.layout.strides;
  return `${elementCode(shown)}
fn load(at: vec2i) -> vec3f {
  let first = at.y * ${row} + at.x * ${column};
  return vec3f(${channels > 1 ? `element(first), element(first + ${channel}), element(first + ${2 * channel})` : 'element(first)'});
}`;
}

/** Unless its `range` is narrower than a word, a U32 that has a top byte is a pixel's RGBA. */
function packedCode({ dtype, layout, range, texture }: Shown, channels: number): string {
  if (dtype !== 'U32' || channels > 1 || (range && range[1] < 0xffffffff)) return '';
  const [row, column] = layout.strides;
  const word = texture
    ? 'textureLoad(image, vec2i(pixel.xy), 0).r'
    : `words[${layout.offset} + i32(pixel.y) * ${row} + i32(pixel.x) * ${column}]`;
  return `let word = ${word};\n  if (word > 0xffffff) { return vec4f(unpack4x8unorm(word).rgb, 1); }`;
}

export function imageOf(shown: Shown): Omit<Picture, 'port'> {
  const { dtype, layout, texture, range } = shown;
  const { width, height, channels } = framesOf(layout.shape, texture)!;
  const code = `${texelCode(shown, channels)}
${scaleCode(range, [0, DTYPES[dtype].float ? 1 : 255])}
@vertex fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(4 * vec2f(vec2(corner & 1, corner >> 1)) - 1, 0, 1);
}
@fragment fn paint(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
  ${packedCode(shown, channels)}
  let texel = load(vec2i(pixel.xy));
  return vec4f((${SWIZZLES[channels - 1]} - LOW) / SPAN, 1);
}`;
  return { code, width, height, points: null };
}

/**
 * Each is a soft disc in a triangle of its own, since SwiftShader is slow at instances. Their light adds up, and the hue
 * tells the first from the last.
 */
export function pointsOf(shown: Shown): Omit<Picture, 'port'> {
  const { layout, range } = shown;
  const points = layout.shape[0]!;
  const [point, axis] = layout.strides;
  const code = `${elementCode(shown)}
${scaleCode(range, [-1, 1])}
struct Corner { @builtin(position) at: vec4f, @location(0) offset: vec2f, @location(1) light: vec3f }
@vertex fn place(@builtin(vertex_index) vertex: u32) -> Corner {
  let index = vertex / 3;
  let first = i32(index) * ${point};
  let centre = 2 * (vec2f(element(first), element(first + ${axis})) - LOW) / SPAN - 1;
  let offset = array(vec2f(0, 2), vec2f(-1.74, -1), vec2f(1.74, -1))[vertex % 3];
  let light = mix(vec3f(1, 0.55, 0.2), vec3f(0.25, 0.55, 1), f32(index) / ${points});
  return Corner(vec4f(centre + offset * ${(2 * POINT_RADIUS) / POINTS_SIDE}, 0, 1), offset, light);
}
@fragment fn paint(corner: Corner) -> @location(0) vec4f {
  let glow = max(0, 1 - dot(corner.offset, corner.offset));
  return vec4f(corner.light * glow * glow, 1);
}`;
  return { code, width: POINTS_SIDE, height: POINTS_SIDE, points };
}
