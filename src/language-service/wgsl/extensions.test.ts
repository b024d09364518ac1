import { expect, test } from 'vitest';
import { outline } from '../service.ts';
import { contract, definition, hover, offers } from '../testing.ts';

const LIBRARY = `// A row of values.
struct Tile<E, N> { v: array<E, N>, rest: array<Tile<E, (N >> #0)>, 2>, last: E }
fn total<E, N>(t: Tile<E, N>) -> E { return t.v[0]; }
fn pure() {}
`;
const STEPS = `include: [lib.wgsl]
    scratch: [{ name: part, shape: [rows], dtype: U32, clamp: mirror }]
    tune: { TILE: [8, 16] }
    steps:
      - { entry_point: k.wgsl::main, bind: { src: x } }
      - repeat: 2
        steps: [{ entry_point: "k.wgsl::again" }]
`;
const stepped = contract(
  'entry_point: k.wgsl::main\n    tune: { TILE: [8, 16] }\n    bind: { src: x, size: [cols, rows] }\n    threads: [cols, rows]\n',
  STEPS,
);
const kernel = (body: string, name = 'main') => ({
  ...stepped,
  'lib.wgsl': LIBRARY,
  'k.wgsl': `@compute @workgroup_size(1)\nfn ${name}() {\n  var tile: Tile<f32, 4>;\n  ${body}`,
});
const library = (old: string, text: string) => ({ ...kernel('}'), 'lib.wgsl': LIBRARY.replace(old, text) });

test('layouts, accessors and included declarations are offered', () => {
  const names = offers(kernel('let a = ‸'));
  const wanted = 'create_layout strides clamp_mirror layout_slice x_load src_layout out_store part_store total Tile';
  expect(names).toEqual(expect.arrayContaining(wanted.split(' ')));
  expect(names.filter((name) => ['x_store', 'rows_load', 'iteration', 'E'].includes(name))).toEqual([]);
  expect(offers(kernel('‸', 'again'))).toContain('iteration');
  expect(offers(kernel('‸', 'again'))).not.toContain('src_load');
  expect(offers(kernel('@‸'))).toEqual(expect.arrayContaining(['unroll', 'static']));
  expect(offers(kernel('var l: ‸'))).toEqual(expect.arrayContaining(['Layout', 'Tile']));
  expect(offers(kernel('var l: array<Tile<f32, #‸'))).toEqual(['#0', '#1', '#2']);
  expect(offers(kernel('tile.‸'))).toEqual(['v', 'rest', 'last']);
});

test('accessors are offered while the contract does not resolve', () => {
  const broken = { 'c.fkc.md': stepped['c.fkc.md'].replace('[F32]', '[F32') };
  expect(offers({ ...kernel('‸'), ...broken })).toEqual(expect.arrayContaining(['x_load', 'part_layout']));
});

test.each([
  ['x_lo‸ad(', 'fn x_load(i: i32, j: i32) -> f32', 'shape is [2, 3] and its strides are [3, 1]'],
  ['part_st‸ore(', 'fn part_store(i: i32, value: u32)', 'dropped'],
  ['part_la‸yout', 'part_layout: Layout<1>', 'reflected'],
  ['pa‸rt', 'var<storage, read_write> part: array<u32>', 'U32, 2, 2 elements'],
  ['let v = x_load(0, 0); ‸v', 'let v: f32 = x_load(0, 0)', ''],
  ['clamp_to_e‸dge', 'clamp_to_edge', 'nearest'],
  ['@unr‸oll for', '@unroll for (var i = 0; i < N; i++) { }', 'constant in each copy'],
  ['tot‸al<f32, 4>(tile)', 'fn total<E, N>(t: Tile<E, N>) -> E', ''],
  [
    'var t: Ti‸le<f32, 2>;',
    'struct Tile<E, N> {',
    'rest: array<Tile<E, (N >> #0)>, 2>,\n  last: E,\n}\nA row of values.',
  ],
])('hover on %j', (body, code, help) => {
  expect(hover(kernel(body)).split('\n')[0]).toBe(code);
  expect(hover(kernel(body))).toContain(help);
});

test('a generic parameter is known in its own declaration alone', () => {
  expect(offers(library('t.v[0]', '‸'))).toEqual(expect.arrayContaining(['t', 'E', 'N', 'rows', 'x_load', 'main']));
  expect(offers(library('last: E', 'last: ‸'))).toContain('E');
  expect(offers(library('pure() {', 'pure() { ‸'))).not.toContain('N');
  expect(offers(library('total<E, N', 'total<E, ‸'))).toEqual([]);
  expect(hover(library('-> E', '-> ‸E'))).toContain('A generic parameter of `total`');
  expect(hover(library('#0', '#‸0'))).toContain('outermost');
});

test.each([
  [kernel('tot‸al<f32, 4>(tile)'), 'lib.wgsl total<E, N>(t'],
  [kernel('tile.la‸st'), 'lib.wgsl last: E }'],
  [kernel('part_lo‸ad(0)'), 'c.fkc.md part, shape'],
  [library('t: Tile<E, N>', 't: Tile<E, ‸N>'), 'lib.wgsl N>(t: Tile'],
])('definition %#', (files, found) => expect(definition(files)?.slice(0, found.length)).toBe(found));

test('the outline has generic declarations, and a variant has its scratch and steps', () => {
  const project = new Map(Object.entries(kernel('}')));
  const names = (items) => items.flatMap(({ name, children }) => [name, ...names(children)]);
  expect(names(outline(project, 'lib.wgsl'))).toEqual(['Tile', 'v', 'rest', 'last', 'total', 'pure']);
  expect(names(outline(project, 'c.fkc.md')).slice(-4)).toEqual(['tiled', 'part', 'k.wgsl::main', 'k.wgsl::again']);
});

test('debug_print is offered', () => {
  expect(offers(kernel('debug‸'))).toContain('debug_print');
});
