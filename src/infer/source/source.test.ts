import { expect, test } from 'vitest';
import { resolveProject } from '../../contract/resolve.ts';
import { engine } from '../../engine/testing.ts';
import { draftProject } from '../draft.ts';
import { draft, entry, read, write } from '../testing.ts';

/** The files of a draft that runs, and has nothing to warn of. */
async function running(wgsl, options = {}) {
  const { project, diagnostics } = await draft(wgsl, options);
  expect(diagnostics).toEqual([]);
  const ran = await engine.run(project, { live: true });
  expect(ran.results.map(({ verdict, findings }) => findings[0]?.message ?? verdict)).toEqual(['unverified']);
  return { ...Object.fromEntries(project), contract: project.get('contract.fkc.md') };
}

const buffers = (type = 'f32') => `${read(0, 'x', `array<${type}>`)}\n${write(1, 'y', `array<${type}>`)}`;
const each = (value, size = '8') => `${entry(size)} { if (id.x < arrayLength(&y)) { y[id.x] = ${value}; } }`;

const OPERATIONS = `#ifdef TYPE_F16
#define Data f16
#endif
#ifdef TYPE_F32
#define Data f32
#endif
#ifdef IN_PLACE
#error "Not here."
#endif
fn apply(v: Data) -> Data {
#if OP == 2
  return -v;
#elif defined(SQUARE)
  return v * v;
#endif
}
${buffers('Data')}
${each('ACT(apply(x[id.x]))', 'WG')}`;

test('a branch is taken for a member that only it declares', async () => {
  const pair = 'struct Pair { a: f32,\n#ifdef BOTH\n b: f32,\n#endif\n}';
  const { contract } = await running(
    `${pair}\n${read(0, 'x', 'array<Pair>')}\n${write(1, 'y', 'array<f32>')}\n${each('x[id.x].b')}`,
  );
  expect(contract).toContain('defines: { BOTH: true }');
});

test('a branch is taken to use a buffer, unless macros are given', async () => {
  const body = 'var v = 1.0;\n#ifdef COPY\nv = x[id.x];\n#endif\ny[id.x] = v;';
  const wgsl = `${buffers()}\n${entry(8)} {\n${body}\n}`;
  expect((await running(wgsl)).contract).toContain('defines: { COPY: true }');
  const { project } = await draft(wgsl, { defines: { FILL: 'true' } });
  expect(project.get('contract.fkc.md')).toContain('defines: { FILL: true }');
});

test('a flat workgroup that is the product of two macros fits an adapter', async () => {
  const wgsl = `const ALL = GROUP_M * GROUP_N;\n${buffers()}\n${each('x[id.x]', 'ALL')}`;
  expect((await running(wgsl)).contract).toContain('tune: { GROUP_M: [8], GROUP_N: [8] }');
});

test('an early `type` is an alias, and a large struct before a runtime array is data', async () => {
  const all = 'type Real = f32;\nstruct All { table: array<Real, 20000>, rest: array<Real> }';
  const { contract } = await running(
    `${all}\n${read(0, 'x', 'All')}\n${write(1, 'y', 'array<f32>')}\n${each('x.rest[id.x] + x.table[7]')}`,
  );
  expect(contract).toContain('element: All');
});

test('macros get the values that the code needs, and are listed', async () => {
  const { contract } = await running(OPERATIONS);
  expect(contract).toContain('defines: { TYPE_F32: true, OP: 2, ACT: tanh }');
  expect(contract).toContain('left undefined: `TYPE_F16`, `IN_PLACE`');
  expect(contract).toContain('tune: { WG: [64] }');
  const given = await running(OPERATIONS, { defines: { SQUARE: 'true', WG: '16u', ACT: '' } });
  expect(given.contract).toContain('defines: { SQUARE: true, WG: 16u, ACT: "", TYPE_F32: true }');
});

test('an `#error` that the given macros reach is the reason for no draft', async () => {
  const { project, diagnostics } = await draft(OPERATIONS, { defines: { IN_PLACE: 'true' } });
  expect([project, diagnostics]).toMatchObject([null, [{ line: 8, message: expect.stringContaining('Not here.') }]]);
});

test('a missing include is named, and is found by its name among the files', async () => {
  const wgsl = `#include "../lib/twice.tmpl"\n#import config\n${buffers()}\n${each('twice(x[id.x])')}`;
  expect(await draft(wgsl)).toMatchObject({ project: null, missing: ['lib/twice.tmpl', 'config.wgsl'] });
  const files = {
    'twice.tmpl': '\uFEFFfn twice(v: f32) -> f32 {\r\n return GAIN * v; }',
    'shared/config.wgsl': 'const GAIN = 2;',
    'other.wgsl': '',
  };
  const { contract, ...project } = await running(wgsl, { files });
  expect(Object.keys(project).sort(), contract).toEqual([
    'contract.fkc.md',
    'kernel.wgsl',
    'lib/twice.tmpl',
    'shared/config.wgsl',
  ]);
});

test("each hole of a host's template becomes a macro, and the JavaScript round it a comment", async () => {
  const body = `const size = \${size}u;\n\${helpers}\n${buffers('${type}')}\n${each('x[id.x] * ${gain}.0 + vec${lanes}f().x', 'size')}`;
  const files = await running(`export const code = (size) => /* wgsl */ \`\n${body}\n\`;`, { defines: { size: '32' } });
  expect(files.contract).toMatch(/defines: \{ helpers: "", SIZE: 32, .*TYPE: f32/);
  expect(files['kernel.wgsl']).toMatch(
    /^\/\/ export .*\nconst size = u32\(SIZE\);[^]*f32\(gain\) \+ vec4f[^]*\/\/ `;\n$/,
  );
});

test.each([
  [
    'Tera',
    '{#\n A note.\n#}\n{%- include "lib.wgsl" -%}',
    '{% if op == "Neg" %} -1 {% else %} {{ n / 2 | int }} {% endif %}',
  ],
  ['Handlebars', '{{include "app/lib.wgsl"}}', '{{#if (eq op "Neg")}} -1 {{else}} {{n}} {{/if}}'],
  ["a host's own directives", '#use Flags\n#include lib.wgsl\n#dynamic var<private> gain = 2.0;', 'gain * {n}'],
  ["naga_oil's suffixes", '#define N 3\nENABLE_F16\n#include "lib.wgsl"', 'f32(#{N}u)'],
  ['holes between dollar signs', '#include "lib.wgsl"', 'f32($n$u + $m)'],
  ['`use`', 'use lib.wgsl;', '2'],
  ['holes between hashes', '#include "lib.wgsl"', 'f32(##N##)'],
  ['a file that the host joins to it', '', '2'],
])('a shader drafts with %s', async (_, head, factor) => {
  const files = { 'lib.wgsl': 'fn twice(v: f32) -> f32 { return 2 * v; }', 'other.wgsl': 'fn unrelated() {}' };
  const drafted = await running(`${head}\n${buffers()}\n${each(`twice(x[id.x]) * (${factor})`)}`, { files });
  expect(Object.keys(drafted).filter((name) => name.endsWith('.wgsl'))).toHaveLength(2);
});

test("a template's loop is the reason for no draft, and so is a misspelt directive", async () => {
  for (const [line, message] of [
    ['{% for i in range(end=4) %}', "template's `for`"],
    ['#inclde "lib.wgsl"', '#include'],
  ])
    expect((await draft(`${buffers()}\n${line}\n${each('x[id.x]')}`)).diagnostics).toMatchObject([
      { severity: 'error', line: 3, message: expect.stringContaining(message) },
    ]);
});

test.each([
  ['a buffer', read(2, 'cells', 'array<Cell>'), 'cells[0].mass'],
  ['a uniform', '@group(0) @binding(2) var<uniform> cell: Cell;', 'cell.mass'],
  ['a member', `struct Grid { first: array<Cell, 2> } ${read(2, 'grid', 'Grid')}`, 'grid.first[0].mass'],
])('a type that only the host declares is named, in %s', async (_, declaration, value) => {
  expect((await draft(`${buffers()}\n${declaration}\n${each(value)}`)).diagnostics).toMatchObject([
    { severity: 'error', line: 3, message: expect.stringContaining('The type `Cell` is not declared') },
  ]);
});

test('a texture that only the host declares is named', async () => {
  const wgsl = `${buffers()}\n${entry(8)} {\ntextureStore(picture, id.xy, vec4f(x[0])); }`;
  expect((await draft(wgsl)).diagnostics).toMatchObject([
    { severity: 'error', line: 5, message: expect.stringContaining('`picture`, which is not declared') },
  ]);
});

test.each([
  ['Rust', 'pub const SHADER: &str = r#"', '"#;'],
  ['C++', '#include "gpu.h"\nstatic const char *kShader = R"(', ')";'],
  ['Python', '"""Has `SHADER`."""\nSHADER = """', '"""\nprint(SHADER) # as `str`'],
])('a shader drafts from a string of %s', async (_, head, tail) => {
  const files = await running(`${head}\n${buffers()}\n${each('x[id.x]')}\n${tail}`);
  expect(files['kernel.wgsl']).toContain(`// ${head.split('\n').at(-1)}\n@group`);
});

test('holes whose guessed values do not go together become dims', async () => {
  const body = 'if (id.x < {{a}}u) { for (var k = 0u; k < {{count}}u; k++) { y[id.x * {{b}}u + k] = x[id.x]; } }';
  const { contract } = await running(`${buffers()}\n${entry(8)} { ${body} }`);
  expect(contract).toContain('now dims or params: `a`, `count`, `b`');
});

test('a file that is included under two paths comes in once', async () => {
  const files = { 'lib/one.wgsl': 'const ONE = 1;', 'lib/two.wgsl': '#include "lib/one.wgsl"\nconst TWO = 2 * ONE;' };
  await running(`#include "lib/one.wgsl"\n#include "lib/two.wgsl"\n${buffers()}\n${each('TWO * x[id.x]')}`, { files });
});

test('a load from a mip level reads the only level that there is', async () => {
  const load = 'textureLoad(src, vec2u(0), id.x % 3).x';
  const files = await running(`var src: texture_2d<f32>;\n${buffers()}\n${each(`x[id.x] + ${load}`)}`);
  expect(files['kernel.wgsl']).toContain('min(id.x % 3, 0)');
});

test('WESL is told by its imports, and its modules are put where it looks for them', async () => {
  const wesl = `import package::lib::curve::bend;\n${buffers()}\n${each('bend(x[id.x])')}`;
  const curve = '@if(SOFT) fn bend(v: f32) -> f32 { return v * v; }\n@else fn bend(v: f32) -> f32 { return abs(v); }';
  expect((await draft(wesl)).missing).toEqual(['lib/curve.wesl']);
  const files = await running(wesl, { files: { 'curve.wesl': curve } });
  expect(files['lib/curve.wesl']).toBe(curve);
  expect(files.contract).toContain('entry_point: kernel.wesl');
});

test('a subgroup call that only naga takes is allowed after the imports of WESL', async () => {
  const wesl = `import package::curve::{\n  bend,\n};\n${buffers()}\n${each('subgroupMax(bend(x[id.x]))')}`;
  const files = await running(wesl, { files: { 'curve.wesl': 'fn bend(v: f32) -> f32 { return v * v; }' } });
  expect(files['kernel.wesl']).toContain('};\ndiagnostic(off, subgroup_uniformity);\n');
});

test("naga_oil's modules are found by their paths and kept apart, and naga's atomics are spelled out", async () => {
  const module = (path, value) =>
    `#define_import_path ${path}\nstruct Pair { unit: f32 }\nfn unit() -> f32 { return Pair(${value}).unit; }`;
  const files = { 'a/one.wgsl': module('math::small', 1), 'b/two.wgsl': module('math::large', 100) };
  const wgsl = `#import math::small as Small\n#import math::large::{unit}\n#import absent\n${buffers()}
  var<workgroup> seen: atomic<u32>;
  ${entry(1)} { seen = 2u; _ = min(3.40282347E+38f, f32(id.x * 2 >> 1)); y[id.x] = x[id.x] * Small::unit() + unit() + f32(seen); }`;
  const drafted = await running(wgsl, { files });
  expect(drafted['kernel.wgsl']).toContain(
    'atomicStore(&seen, 2u); _ = min(0x1.fffffep127f, f32((id.x * 2) >> 1)); y[id.x] = x[id.x] * Small::small_unit() + large_unit() + f32(atomicLoad(&seen))',
  );
  expect(drafted['large.wgsl']).toContain('fn large_unit() -> f32 { return large_Pair(100).unit; }');
});

test("compute.toys' dialect becomes steps and plain WGSL", async () => {
  const files = await running(`#define N 2
#calcdefine CELLS N * 8
#define Gain custom.Gain
#storage cells array<float, CELLS>
#workgroup_count fill N 1 1
#dispatch_count fill 3
@compute @workgroup_size(8) fn fill(@builtin(global_invocation_id) id: uint3) { cells[id.x] += float(dispatch.id + id.x); }
@compute @workgroup_size(8, 8) fn paint(@builtin(global_invocation_id) id: uint3) {
  if (all(id.xy < textureDimensions(screen))) { passStore(1, int2(id.xy), float4(cells[id.x % CELLS])); }
}
@compute @workgroup_size(8, 8) fn main_image(@builtin(global_invocation_id) id: uint3) {
  if (any(id.xy >= textureDimensions(screen))) { return; }
  textureStore(screen, id.xy, float4(passLoad(1, int2(id.xy), 0).x, Gain, time.elapsed, float(mouse.delta.x)));
}`);
  expect(files['kernel.wgsl']).not.toMatch(/#(storage|workgroup_count|dispatch_count|calcdefine)/);
  const { results } = await engine.run(new Map(Object.entries(files).filter(([path]) => path !== 'contract')));
  const { got } = engine.outputs(results[0]).find(({ name }) => name === 'screen');
  // Three rounds add 0, 1 and 2 to the cell of the second pixel, and its index each time.
  expect(got[4]).toBe(6);
});

test('textures become operands, and a depth texture a float one', async () => {
  const files = await running(`var depth: texture_depth_2d; var colour: texture_2d<f32>; var smp: sampler;
  var<immediate> gain: f32; var result: texture_storage_2d<r32float, write>;
  ${entry('8, 8')} {
    let size = textureDimensions(result);
    if (any(id.xy >= size)) { return; }
    textureStore(result, id.xy, gain * textureLoad(depth, id.xy, 0) * textureSampleLevel(colour, smp, vec2f(id.xy) / vec2f(size), 0));
  }`);
  expect(files.contract).toContain(
    '{ name: result, dtype_rule: fixed(F32), shape: [height, width], texture: r32float }',
  );
  expect(files.contract).toContain('threads: [width, height]');
  expect(files['kernel.wgsl']).toContain('textureLoad(depth, id.xy, 0).x');
});

test('a member is renamed where another of its name has another type', async () => {
  const files = await running(`struct View { at: vec2f, y: vec2f } struct Light { @align(16) at : u32 }
  var<uniform> view: View; var<uniform> light: Light;
  ${buffers()} ${each('x[id.x] * view.at.y + view.y.y + f32(light.at)')}`);
  expect(files['kernel.wgsl']).toContain('view.at.y + view.y_of_View.y + f32(light.at_of_Light)');
});

test.each([
  ['blur.wgsl', 'main', 'blur'],
  ['3d noise.WGSL', 'cs_main', 'kernel_3d_noise'],
  ['blur.wgsl', 'blur_rows', 'blur_rows'],
  ['', 'main', 'main'],
])('a draft of `%s` with the entry point `%s` is called `%s`', async (file, name, kernel) => {
  const { project } = await draftProject(new Map([[file, `${write(0, 'y')} ${entry(1, name)} { y[id.x] *= 2; }`]]));
  expect(resolveProject(project).kernels[0].name).toBe(kernel);
});
