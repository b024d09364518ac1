import fc from 'fast-check';
import { expect, test } from 'vitest';
import { print } from '../../syntax/printer.ts';
import { nodesIn } from '../../syntax/tree.ts';
import { entering, said, squeezed } from '../testing.ts';
import { loadWesl } from './load.ts';

const { run, unitOf } = entering('main.wesl');
const unloaded = unitOf('const a = 1;');
await loadWesl(new Map([['main.wesl', '']]));

function linked(files, defines?) {
  const unit = unitOf(files, defines);
  return unit.ok ? squeezed(print(unit.value.modules[0]).text) : said(unit.diagnostics);
}

test('the linker says that it must be loaded, and then works on the same text', () => {
  expect(said(unloaded.diagnostics)).toMatch(/loadWesl/);
  expect(linked('const a = 1;')).toBe('consta=1;');
});

test('takes only what is used, and renames only what would clash', () => {
  const files = {
    'main.wesl':
      'import package::lib::{a::{f as g, buffer}, b};\nconst K = 0;\nfn main() { let h = 1; g(b::h() + h + len + K + buffer); }',
    'lib/a.wesl':
      'enable f16;\nconst K = 1;\nconst len = 2;\n@group(0) @binding(0) var<storage> buffer: u32;\nfn unused() {}\nfn f(v: i32) { _ = K + len + super::b::h(); }',
    'lib/b.wgsl': 'const_assert true;\nfn h() -> i32 { return other::N; }',
    'other/lib.wesl': 'const N = 3;',
  };
  expect(linked(files)).toBe(
    squeezed(`enable f16; const a_K = 1; const a_len = 2; @group(0) @binding(0) var<storage> buffer: u32;
      fn f(v: i32) { _ = a_K + a_len + b_h(); } const_assert true; fn b_h() -> i32 { return N; } const N = 3;
      const K = 0; fn main() { let h = 1; f(b_h() + h + len + K + buffer); }`),
  );
});

test('a local does not hide what its own initializer uses', () => {
  const lib = 'const size = 2;\nfn area() -> i32 { var size: i32 = size; return size; }\nfn f() { let area = area(); }';
  expect(linked({ 'main.wesl': 'fn main() { package::lib::f(); }', 'lib.wesl': lib })).toBe(
    squeezed(`${lib} fn main() { f(); }`),
  );
});

const CONDITIONAL = `@if(A) import package::absent::x;
struct S { @if(A) a: f32, @if(!A) b: f32, @if(A) c: f32 }
fn f(@if(A) a: f32, b: f32) {
  @if(A || false) let c = 1;
  @elif(TILE && !B) {
    let c = constants::N;
  }
  @else { let c = 3; }
  @unroll for (var i = 0; i < N; i++) { debug_print(c); }
}`;

test('conditions follow defines and tune values, and `constants` holds the defines', () => {
  const loop = '@unroll for (var i = 0; i < 2u; i++) { debug_print(c); } }';
  const cases = [
    [{ A: '1' }, 'struct S { a: f32, c: f32, } fn f(a: f32, b: f32) { let c = 1;'],
    [{ A: '0' }, 'struct S { b: f32, } fn f(b: f32) { let c = 2u;'],
    [{ B: 'yes' }, 'struct S { b: f32, } fn f(b: f32) { let c = 3;'],
  ];
  for (const [defines, head] of cases) expect(linked(CONDITIONAL, { ...defines, N: '2u' })).toBe(squeezed(head + loop));
  expect(unitOf(CONDITIONAL, { N: '1' }).value.constants).toEqual(['TILE']);
  expect(run(CONDITIONAL, { B: '1' }).notes.inactive).toContainEqual({ file: 'main.wesl', line: 6, endLine: 7 });
});

test('a block of declarations may be conditional', () => {
  const text =
    '@if(A) {\n@if(B) const a = 1;\n@else fn a() {}\n} @elif(B) {\nconst a = 3;\n}\n@else const a = 4;\nconst z = 0;';
  expect([{ A: '1', B: '1' }, { A: '1' }, { B: '1' }, {}].map((defines) => linked(text, defines))).toEqual(
    ['const a = 1;', 'fn a() {}', 'const a = 3;', 'const a = 4;'].map((head) => squeezed(`${head} const z = 0;`)),
  );
});

test('each statement is at its own line, in a file saved on Windows too', () => {
  const files = {
    'main.wesl': 'fn main() {\n  package::a::f();\n}',
    'a.wesl': '\ufeff// f\r\nfn f() {\r\n\r\n  let a = 1;\r\n\r\n  return;\r\n}',
  };
  const places = nodesIn(unitOf(files).value.modules[0], 'variable', 'return', 'invoke');
  expect(places.map(({ span }) => `${span.file}:${span.line}:${span.column}`)).toEqual([
    'a.wesl:4:3',
    'a.wesl:6:3',
    'main.wesl:2:3',
  ]);
});

const chain = (count, link) => Array.from({ length: count }, (_, i) => link(i));

test.each([
  ['import package::lib::b::f;\n\nconst c = f();', /^main.wesl:1 .* no file `lib\/b.wesl`/],
  ['const c = bevy::x::f();', /no file `bevy\/x.wesl`.* A package is a folder/],
  ['\nconst c = package::a::onee;', /^main.wesl:2 `a.wesl` has no `onee`. Did you mean `one`/],
  ['const c = package::a::never;', /An `@if` leaves it out/],
  ['const c = package::a::stray;', /^a.wesl:3 `c` is declared in the entry file/],
  ['const c = package::broken::b;', /^broken.wesl:2 Expected/],
  ['const c = constants::N;', /`N` is not defined/],
  ['\n@if(len > 1) const c = 1;', /^main.wesl:2 A condition of WESL/],
  ['@if(seq) const c = 1;', /`seq` is dynamic/],
  [chain(5001, (i) => `const c${i} = 1;`).join(''), /at most 5,000 names/],
  ['#define A', /WESL has no `#` directives/],
  ['const c = package::m0::c;', /at most 64 deep/],
])('mistake %#', (main, message) => {
  const deep = Object.fromEntries(chain(70, (i) => [`m${i}.wesl`, `const c = package::m${i + 1}::c;`]));
  const a = 'const one = 1;\n@if(false) const never = 1;\nconst stray = c;';
  expect(linked({ 'main.wesl': main, 'a.wesl': a, 'broken.wesl': '\nconst b = ;', ...deep })).toMatch(message);
});

test('any damage gives a tree or diagnostics', () => {
  const words =
    `${CONDITIONAL}\n@if(A) { const k = package::b::c; } @else { alias t = f32; }\nconst c = super::main::k;`.split(
      /\s+|(?=[(){};,])/,
    );
  const damage = fc.array(
    fc.tuple(fc.nat(words.length), fc.nat(2), fc.constantFrom('', '#', '"', '/*', '@', '::', ...words)),
    { maxLength: 3 },
  );
  const damaged = (edits) =>
    edits.reduce((list, [at, count, word]) => list.toSpliced(at, count, word), words).join(' ');
  const property = fc.property(damage, damage, fc.boolean(), (main, b, isOn) => {
    const unit = unitOf({ 'main.wesl': damaged(main), 'b.wesl': damaged(b) }, { N: '1', A: isOn ? '1' : '0' });
    for (const { line } of unit.diagnostics ?? []) expect(line).toBe(1);
  });
  fc.assert(property, { seed: 17, numRuns: Number(process.env.FUZZ_RUNS ?? 400) });
});
