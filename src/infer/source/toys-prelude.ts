// The names that compute.toys gives every shader, as plain WGSL.
import { withoutComments, wordsIn } from './pasted.ts';

const SCALARS = { int: 'i32', uint: 'u32', float: 'f32', bool: 'bool' };
const SIZES = [2, 3, 4];

const FILTERS = { nearest: 'nearest', bilinear: 'linear', trilinear: 'linear' };
export const SAMPLERS = new Map(
  Object.entries(FILTERS).flatMap(([name, filter]): [string, object][] => [
    [name, { filter, address: 'clamp' }],
    [`${name}_repeat`, { filter, address: 'repeat' }],
  ]),
);

/** Members are filled by name, so the pointer's `delta` has another. */
const STRUCTS = {
  Time: ['elapsed: f32', 'delta: f32', 'frame: u32'],
  Mouse: ['pos: vec2i', 'zoom: f32', 'click: i32', 'start: vec2i', 'delta_pos: vec2i'],
};

const DECLARATIONS = [
  ...Object.entries(SCALARS).flatMap(([name, scalar]) => [
    ...(name === scalar ? [] : [`alias ${name} = ${scalar};`]),
    ...SIZES.map((size) => `alias ${name}${size} = vec${size}<${scalar}>;`),
  ]),
  ...SIZES.flatMap((columns) => SIZES.map((rows) => `alias float${columns}x${rows} = mat${columns}x${rows}f;`)),
  'struct DispatchInfo { id: u32 }',
  'var<uniform> time: Time;',
  'var<uniform> mouse: Mouse;',
  'var<uniform> dispatch: DispatchInfo;',
  'var<uniform> custom: Custom;',
  'var<uniform> _keyboard: array<vec4u, 2>;',
  'var screen: texture_storage_2d<rgba16float, write>;',
  'var pass_in: texture_2d_array<f32>;',
  'var pass_out: texture_storage_2d_array<rgba16float, write>;',
  'var channel0: texture_2d<f32>;',
  'var channel1: texture_2d<f32>;',
  ...[...SAMPLERS.keys()].map((name) => `var ${name}: sampler;`),
  'fn keyDown(code: u32) -> bool { return extractBits(_keyboard[code / 128][code / 32 % 4], code % 32, 1) != 0; }',
  'fn assert(slot: i32, holds: bool) {}',
  'fn passStore(layer: i32, at: vec2i, texel: vec4f) { textureStore(pass_out, at, layer, texel); }',
  'fn passLoad(layer: i32, at: vec2i, level: i32) -> vec4f { return textureLoad(pass_in, at, layer, level); }',
  'fn passSampleLevelBilinearRepeat(layer: i32, uv: vec2f, level: f32) -> vec4f { return textureSampleLevel(pass_in, bilinear, fract(uv), layer, level); }',
];

/** After each dispatch, compute.toys copies what was written for the next one to read. */
export const COPY_PASSES = `// Makes what one step wrote with passStore the next one's passLoad.
var pass_out: texture_2d_array<f32>;
var pass_in: texture_storage_2d_array<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (all(id.xy < textureDimensions(pass_in))) {
    textureStore(pass_in, id.xy, id.z, textureLoad(pass_out, id.xy, id.z, 0));
  }
}
`;

const nameOf = (declaration: string): string => /^\S+ (\w+)/.exec(declaration)![1]!;

/** Those that `text` needs. The members of `custom` are the shader's sliders, and so whatever it reads. */
export function preludeFor(text: string): string[] {
  const code = withoutComments(text);
  const sliders = new Set(Array.from(code.matchAll(/\bcustom\s*\.\s*(\w+)/g), ([, name]) => `${name}: f32`));
  const isRead = (member: string): boolean => new RegExp(`\\.\\s*${member.split(':')[0]}\\b`).test(code);
  const structs = Object.entries({ ...STRUCTS, Custom: [...sliders] }).map(
    ([name, members]) => `struct ${name} { ${members.filter(isRead).join(', ') || '_none: f32'} }`,
  );
  const all = [...structs, ...DECLARATIONS];
  // Shaders are older than some of these names, and may have their own.
  const own = /\b(?:fn|struct|alias)\s+(\w+)|^(?:const|var(?:<[^>\n]*>)?)\s+(\w+)/gm;
  const declared = new Set(Array.from(code.matchAll(own), ([, one, other]) => one ?? other));
  const open = new Map(all.map((one) => [nameOf(one), one]));
  const needed = wordsIn(code.replace(/\.\s*[a-z_]\w*/gi, ''));
  for (const name of needed)
    if (open.has(name) && !declared.has(name)) for (const word of wordsIn(open.get(name)!)) needed.add(word);
  return all
    .filter((one) => needed.has(nameOf(one)) && !declared.has(nameOf(one)))
    .map((one) => one.replace(/^fn assert\b/, 'fn assert_'));
}
