import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { startOf } from '../base/diagnostic.ts';
import { DEFAULT_CLAMP } from '../base/layout.ts';
import { unwrap } from '../base/outcome.ts';
import type { Environment } from './environment.ts';
import type { Module } from './syntax/ast.ts';
import { parse } from './syntax/parser.ts';
import { print } from './syntax/printer.ts';

/** Valid WGSL that uses every part of the grammar. */
export const EVERYTHING = `
requires readonly_and_readwrite_storage_textures, pointer_composite_access;
diagnostic(off, derivative_uniformity);
/* nested /* comment */ still one */ ;
alias Pair = array<vec2<f32>, (4 >> 1),>;
const größe = 0x1.8p1f + .5 + 1e-3 + 2. + 0x.8p0 + 0X1P+2 + 3f;
const_assert 1 < 2 && 4 > 3;
@id(7) override depth: u32 = 0xFFu;
struct Item { @align(16) @size(32) at: vec3f, tag: atomic<u32>, }
struct Store { head: Item, rest: array<array<vec4<u32>, 2>> }
@group(0) @binding(0) var<storage, read_write> store: Store;
@group(0) @binding(1) var image: texture_storage_2d<r32uint, read_write>;
var<private> pair: Pair= Pair(vec2f(), vec2(1, 2));
@must_use fn pick(p: ptr<function, vec4<i32>>, a: i32,) -> i32 { (*p).x--; p[1] <<= 1u; return a--a - -1; }
@fragment fn shade(@location(0) @interpolate(flat, either) v: u32) -> @location(0) vec4f { if v == 0 { discard; } return vec4f(); }
@compute @workgroup_size(2, 1,) @diagnostic(warning, derivative_uniformity)
fn main(@builtin(local_invocation_index) i: u32) {
  var v: vec4<i32>=vec4(1i);
  let less = array<bool, 2>((i < depth), (depth > i))[0] || i >= 1 || !(i <= 2);
  const two = select(1, 2, 1 < 2);
  const_assert(two == 2);
  _ = pick(&v, ~v.y & 3 & 1) + bitcast<i32>(i >> 1u);
  *&v += 1;
  @diagnostic(off, derivative_uniformity) { ; }
  if less { v.w++; } else if (i == 1) { v.w %= 2; } else { }
  switch i { case 0, 1,: { break; } case 2, default { v.x ^= 1; } }
  switch (i) { default: { } }
  for (;;) { break; }
  for (var j = 0; j < 2; j++) { continue; }
  while v.x < 0 { v.x |= 1; break; }
  loop { let step = 1; continuing { v.y += step; break if v.y > 3; } }
  atomicAdd(&store.head.tag, store.rest[0][1].xy.y);
  textureStore(image, vec2(0), vec4(i));
  return;
}
`;

export const AT = startOf('kernel.wgsl');

/** What a contract with an input `x` and an output `out`, both 4×8, gives a shader. */
export const ENVIRONMENT: Environment = {
  buffers: [
    { names: ['x'], element: 'f32', writable: false },
    { names: ['out'], element: 'f32', writable: true },
  ],
  values: new Map([
    ['rows', { value: 4, scalar: 'int' }],
    ['cols', { value: 8, scalar: 'int' }],
    ['gain', { value: 0.5, scalar: 'f32' }],
  ]),
  tuned: [],
  bound: new Map(),
  layouts: new Map(
    ['x', 'out'].map((name) => [name, { shape: [4, 8], strides: [8, 1], offset: 0, clamp: DEFAULT_CLAMP }]),
  ),
  element: 'f32',
};

/** Pins a pass: `__snapshots__/NAME.before.wgsl` beside the test goes in, and `NAME.after.wgsl` must come out. */
export async function expectPass(name: string, pass: (module: Module) => Module | string | Promise<string>) {
  const path = join(dirname(expect.getState().testPath!), '__snapshots__', name);
  const before = unwrap(parse(readFileSync(`${path}.before.wgsl`, 'utf8'), AT.file));
  const result = await pass(before);
  const after = typeof result === 'string' ? result : print(result).text;
  expect(after).not.toBe(print(before).text);
  await expect(after).toMatchFileSnapshot(`${path}.after.wgsl`);
}
