import { expect, test } from 'vitest';
import { outline } from '../service.ts';
import { contract, definition, hover, offers } from '../testing.ts';

const wgsl = (body: string) => ({
  'k.wgsl': `struct Pair { low: vec2f, @align(16) high: array<f32, 2> }
// Doubles it.
fn twice(value: f32) -> Pair { let inner = 1; }
const AREA = TILE * TILE;
@compute @workgroup_size(TILE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  for (var step = 0u; step < 4; step++) { let gone = 1; }
  let pair = twice(gain);
  ${body}`,
});

test('what is in scope is offered, in a function that is not closed', () => {
  const names = offers(wgsl('let mine = ‸'));
  expect(names.slice(0, 2)).toEqual(['pair', 'id']);
  expect(names).toEqual(expect.arrayContaining(['AREA', 'twice', 'src', 'size', 'has_bias', 'T', 'n', 'fma', 'vec4f']));
  expect(names.filter((name) => ['inner', 'gone', 'value', 'mine'].includes(name))).toEqual([]);
});

test.each([
  ['id.‸', ['x', 'y', 'z', 'xy']],
  ['if (pair.‸', ['low', 'high']],
  ['twice(max(1, 2)).low.‸', ['x', 'y']],
  ['size.‸', ['x', 'y']],
  ['let na‸', []],
  ['let a = 1.‸', []],
  ['// the pa‸', []],
  ['/* /* */ pa‸', []],
  ['}\nfn other(a: f32, na‸', []],
  ['}\nenable ‸', ['f16', 'subgroups']],
])('after %j', (body, names) => expect(offers(wgsl(body))).toEqual(names));

test.each([
  ['}\n@‸', 'workgroup_size'],
  ['}\nfn other(@builtin(‸', 'local_invocation_index'],
  ['}\nvar<‸', 'workgroup'],
  ['}\nfn other(a: ‸', 'Pair'],
])('%j offers %s and no values', (body, name) => {
  expect(offers(wgsl(body))).toContain(name);
  expect(offers(wgsl(body))).not.toContain('rows');
});

test.each([
  ['ou‸t', 'var<storage, read_write> out: array<f16>', 'F16, 20×300, 6,000 elements'],
  ['sr‸c', 'var<storage, read> src: array<f16>', 'Bound to `x`'],
  ['si‸ze', 'const size = vec2(300,20)', '`big`'],
  ['ga‸in', 'const gain: f32 = 2.0', 'A param'],
  ['TI‸LE', 'const TILE = 8', '`8, 16`'],
  ['‸T', 'alias T = f16', 'first input'],
  ['AR‸EA', 'const AREA: AbstractInt = TILE * TILE', 'Its value is 64.'],
  ['let i = id.x * cols; ?? ‸i', 'let i: u32 = id.x * cols', ''],
  ['let rows = 1.0; ro‸ws', 'let rows: f32 = 1.0', ''],
  ['twi‸ce(', 'fn twice(value: f32) -> Pair', 'Doubles it.'],
  ['cla‸mp(', 'fn clamp(e: T, low: T, high: T) -> T', 'between'],
  ['}\noverride CO‸LS: u32;', 'override COLS: u32', 'const cols = 300'],
])('hover on %j', (body, code, help) => {
  const shown = hover(wgsl(body), { case: 'big', dtypes: ['F16', 'F32', 'F16'] });
  expect(shown.split('\n')[0]).toBe(code);
  expect(shown).toContain(help);
});

test('a contract that does not resolve still gives its names', () => {
  expect(offers({ ...contract('[F32]', '[F32'), ...wgsl('‸') })).toEqual(expect.arrayContaining(['out', 'TILE']));
});

test.each([
  ['pa‸ir', 'k.wgsl pair = twice(gain);'],
  ['pair.hi‸gh', 'k.wgsl high: array<f32, 2> }'],
  ['TI‸LE', 'c.fkc.md TILE: [8, 16] }'],
  ['bi‸as[0]', 'c.fkc.md bias'],
  ['}\nvar<storage> bi‸as: array<f32>;', 'c.fkc.md bias'],
])('the definition of %j', (body, found) => expect(definition(wgsl(body))).toBe(found));

test('the outline has what is at module scope', () => {
  const items = outline(new Map(Object.entries(wgsl(''))), 'k.wgsl');
  expect(items.map(({ name, detail }) => `${detail} ${name}`)).toEqual([
    'struct Pair',
    'fn twice',
    'const AREA',
    'entry point main',
  ]);
});
