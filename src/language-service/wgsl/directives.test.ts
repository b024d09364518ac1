import { expect, test } from 'vitest';
import { loadWesl } from '../../wgsl/preprocess/wesl/load.ts';
import { outline } from '../service.ts';
import { contract, definition, hover, offers, queryOf } from '../testing.ts';
import { inactiveLines } from './preprocessed.ts';

const VARIANTS = `    defines: { MODE: FAST }
  - { variant: other, entry_point: k.wgsl, defines: { SLOW: true } }
\`\`\``;
const CONTRACT = contract('[cols, rows]\n```', `[cols, rows]\n${VARIANTS}`)['c.fkc.md'];
const INCLUDE = '#define FAST 1\n#define TWICE(v) (2 * v)\nfn helper() -> f32 { return gain; }\n';
const MAIN = `#include "lib/h.inc"
@compute @workgroup_size(64)
#if MODE == FAST && TILE < 16
fn main() { let fast = 1;
#elif defined(SLOW) && rows > 2
fn main(slow: u32) {
#else
fn main() {
#endif
  out[0] = TWICE(helper());
}
`;
const FILES = { 'c.fkc.md': CONTRACT, 'k.wgsl': MAIN, 'lib/h.inc': INCLUDE };
const at = (file, old, text, files = FILES) => ({ ...files, [file]: files[file].replace(old, text) });

test('the lines that are left out follow the variant, its tune values and the case', () => {
  const left = (chosen) => inactiveLines(queryOf(at('k.wgsl', '#', '‸#'), chosen)).lines.map(({ line }) => line);
  expect(left({})).toEqual([6, 8]);
  expect(left({ configs: { tiled: { TILE: 16 } } })).toEqual([4, 6]);
  expect(left({ variant: 'other' })).toEqual([4, 6]);
  expect(left({ variant: 'other', case: 'big' })).toEqual([4, 8]);
  expect(inactiveLines(queryOf({ 'unused.wgsl': '‸#if 0\na\n#endif' }))).toBeNull();
});

test('macros, includes and defines have help and definitions', () => {
  expect(hover(at('k.wgsl', 'TWICE', 'TW‸ICE'))).toMatch(/^#define TWICE\(v\) \(2 \* v\)/);
  expect(definition(at('k.wgsl', 'TWICE', 'TW‸ICE'))).toBe('lib/h.inc TWICE(v) (2 * v)');
  expect(definition(at('k.wgsl', 'MODE', 'MO‸DE'))).toBe('c.fkc.md MODE: FAST }');
  expect(hover(at('k.wgsl', 'SLOW', 'SL‸OW'), { variant: 'other' })).toMatch(/^#define SLOW 1/);
  expect(hover(at('k.wgsl', 'SLOW', 'SL‸OW'))).toMatch(/not defined for `tiled`/);
  expect(definition(at('k.wgsl', 'h.inc', 'h.i‸nc'))).toBe('lib/h.inc #define FAST 1');
  expect(definition(at('k.wgsl', 'helper', 'hel‸per'))).toMatch(/^lib\/h.inc helper\(\)/);
  expect(hover(at('lib/h.inc', 'gain', 'ga‸in'))).toMatch(/const gain: f32 = 0.5/);
  expect(definition(at('c.fkc.md', 'MODE', 'MO‸DE'))).toMatch(/^k.wgsl MODE == FAST/);
  expect(definition(at('c.fkc.md', 'FAST', 'FA‸ST'))).toBe('lib/h.inc FAST 1');
});

test('completion knows directives, paths, conditions and the branch at hand', () => {
  expect(offers(at('k.wgsl', '#else', '#‸'))).toContain('endif');
  expect(offers(at('k.wgsl', 'lib/h.inc', '‸'))).toEqual(['lib/h.inc']);
  expect(offers(at('lib/h.inc', '#', '#import ‸\n#'))).toEqual(['k']);
  const inCondition = offers(at('k.wgsl', 'rows', '‸'));
  expect(inCondition).toEqual(expect.arrayContaining(['MODE', 'FAST', 'TILE', 'rows', 'defined']));
  expect(inCondition).not.toContain('helper');
  const inBody = offers(at('k.wgsl', 'TWICE', '‸'));
  expect(inBody).toEqual(expect.arrayContaining(['TWICE', 'helper', 'fast', 'out']));
  expect(inBody).not.toContain('slow');
  expect(offers(at('c.fkc.md', 'SLOW: true', '‸'))).toEqual(expect.arrayContaining(['MODE', 'SLOW']));
  expect(outline(queryOf(at('lib/h.inc', '#', '‸#')).project, 'lib/h.inc').map(({ name }) => name)).toEqual(['helper']);
});

test('WESL paths lead to their own modules', async () => {
  const files = {
    ...contract('k.wgsl', 'k.wesl'),
    'k.wesl':
      'import package::lib::{a::{K as first}, b};\n@if(ON)\nfn f() {}\n@compute fn main() { _ = first + b::K; }',
    'lib/a.wesl': 'const K = 1;',
    'lib/b.wesl': 'const K = 2;\n@if(TILE) fn g() {}',
  };
  await loadWesl(new Map(Object.entries(files)));
  expect(definition(at('k.wesl', '= first', '= fi‸rst', files))).toBe('lib/a.wesl K = 1;');
  expect(definition(at('k.wesl', 'b::K', 'b::‸K', files))).toBe('lib/b.wesl K = 2;');
  expect(offers(at('k.wesl', ', b}', ', ‸}', files))).toEqual(['a', 'b']);
  expect(offers(at('k.wesl', 'b::K', 'b::‸', files))).toEqual(['K', 'g']);
  expect(offers(at('c.fkc.md', '    tune', '    defines: { ‸ }\n    tune', files))).toContain('ON');
  expect(inactiveLines(queryOf(at('k.wesl', 'import', '‸import', files))).lines).toMatchObject([
    { line: 3, endLine: 3 },
  ]);
});
