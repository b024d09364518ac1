import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { print } from '../syntax/printer.ts';
import { nodesIn } from '../syntax/tree.ts';
import { preprocessedText } from './preprocess.ts';
import { entering, said, squeezed } from './testing.ts';

const { run, expanded, unitOf } = entering('main.wgsl');

describe('macros', () => {
  test.each([
    ['#define A B\n#define B 2\nA AB', '2 AB'],
    ['#define A A + B\n#define B A\nA', 'A + A'],
    ['#define F(a, b) b - a\nF((1, 2), F(3,\n4))', '4 - 3 - (1, 2)'],
    ['#define F(a) a\nF + F (1) F', 'F + 1 F'],
    ['#define F (a) a\nF(1)', '(a) a(1)'],
    ['#define F() 1\n#define G(a) [a]\nF() G()', '1 []'],
    ['#define G F\n#define F(a) a + 1\nG(2)', '2 + 1'],
    ['#define F(a) a\n#define S F(S)\nF(S)', 'S'],
    ['#define f(a) a * g\n#define g(a) f(a)\nf(2)(9)', '2 * 9 * g'],
    ['#define N 4\n#define CAT(a, b) a ## b\n#define X(a, b) CAT(a, b)\nCAT(vec, N) X(vec, N) X(N, u)', 'vecN vec4 4u'],
    ['#define C(a, b, c) a ## b ## c\n#define xz 7\nC(x,,z) C(,,) C(,y,) C(1 2, 3, 4 5)', '7 y 1 234 5'],
    ['#define T(n) texture_ ## n\nT(2d)', 'texture_2d'],
    ['#define V(f, ...) f(__VA_ARGS__)\nV(max, 1, 2) V(g)', 'max(1, 2) g()'],
    ['#define LONG a \\\n  b \\ \n c1\\\n2 /* \n */ d // e\nLONG', 'a b c12 d'],
    ['#define A 1\n#undef A\nA\n#define A 2\nA', 'A 2'],
    ['#define F(a, b) a b\nF(1,\n#ifdef F\n2\n#else\n3\n#endif\n)', '1 2'],
    ['/* /* */\n#define A 1\n*/ A // b \\\nc', 'A c'],
    ['  #  define A 1\n#\n#pragma once\nA #0', '1 #0'],
    ['#define N 3\n#{N}u + #N + #{TILE}', '3u + 3 + TILE'],
  ])('%j', (text, wanted) => {
    expect(expanded(text)).toBe(squeezed(wanted));
    expect(expanded(`\ufeff${text.replaceAll('\n', '\r\n')}`)).toBe(squeezed(wanted));
  });

  test('template lists are found after expansion, and tokens from macros stay apart', () => {
    const text = '#define V vec4<f32>\n#define M -1\n#define OP <\nfn f(a: array<V>) { g(-M, b OP c); }';
    expect(squeezed(print(unitOf(text).value.modules[0]).text)).toBe('fnf(a:array<vec4<f32>>){g(--1,b<c);}');
    expect(preprocessedText(run(text))).toContain('- - 1');
  });
});

describe('conditions', () => {
  const holds = (condition) => expanded(`#define TWO 1 + 1\n#if ${condition}\nyes\n#else\nno\n#endif`, { D: '3u' });

  test.each([
    'TWO * 2 == 3',
    'defined TWO && defined(D) && !defined(NONE) && NONE == 0',
    '-7 / 2 == -3 && -7 % 2 == -1 && 010 + 0x10 == 24',
    'D - 4 > 0 && 3 - 4 < 0',
    '1 << 40 > 1 << 39 && (6 & 3 | 8 ^ 1) == 11 && ~0 == -1',
    '0 ? 1 / 0 : 1 || 1 / 0',
    'len % TILE == 6 && defined(len) && defined(TILE) && defined(seq)',
    'small == true && !defined(small)',
    '!(0 && seq)',
  ])('%s', (condition) => {
    expect(holds(condition)).toBe('yes');
    expect(holds(`!(${condition})`)).toBe('no');
  });

  test('one branch is taken, and the others are not read', () => {
    const text = '#if 0\n#if ?\n#what\n#endif\n#elifdef A\na\n#else ifndef B\nb\n#elif 1 / 0\nc\n#else\nd\n#endif // x';
    expect([expanded(text, { A: '' }), expanded(text)]).toEqual(['a', 'b']);
    expect(run(text).notes.inactive.map(({ line, endLine }) => [line, endLine])).toEqual([
      [2, 4],
      [6, 6],
      [10, 10],
      [12, 12],
    ]);
  });

  test('a unit is kept for the values that its conditions read, and no others', () => {
    const text = '#if len > 9 && defined(TILE)\nconst a = 1;\n#endif';
    const at = (len, TILE) =>
      unitOf(text, {}, { len: { kind: 'dim', value: len }, TILE: { kind: 'tuned', value: TILE } }).value;
    expect(at(10, 1)).toBe(at(10, 2));
    expect([at(10, 1), at(9, 1)].map(({ modules }) => modules[0].declarations.length)).toEqual([1, 0]);
    expect(at(10, 1).constants).toEqual(['len']);
  });

  test('it tells what was tested and what is missing', () => {
    const { notes } = run('#include "a/b.inc"\n#import c\n#ifdef X\n#elif Y > D\n#endif', { D: '1' });
    expect(notes.missing.map(({ path }) => path)).toEqual(['a/b.inc', 'c.wgsl']);
    expect(Object.fromEntries(notes.tested)).toMatchObject({
      X: { defined: false, byValue: false },
      Y: { defined: false, byValue: true },
      D: { defined: true },
    });
  });
});

describe('includes', () => {
  test('are relative to their file, and come in once', () => {
    const files = {
      'main.wgsl': '#include "l/a.inc"\n#import b\nm',
      'l/a.inc': '#include <b.wgsl>\n#include "../main.wgsl"\na',
    };
    expect(expanded({ ...files, 'l/b.wgsl': 'b' })).toBe('bam');
    expect(expanded({ ...files, 'l/b.wgsl': 'b', 'b.wgsl': 'c' })).toBe('bacm');
    expect(expanded({ ...files, 'l/b.wgsl': 'b', 'k/b.wgsl': 'c' })).toMatch(/^main.wgsl:2 .*`l\/b.wgsl`, `k\/b.wgsl`/);
  });

  test("Bevy's paths find their modules by file name", () => {
    const main =
      '#import pkg::{\n  maths, // and\n  util::{one as uno, two},\n}\nfn f(a: i32) { let two = maths::PI + uno(a.uno) + util::two; case 1, uno: }';
    const files = {
      'main.wgsl': main,
      'x/maths.wgsl': '#define_import_path pkg::maths\nconst PI = 3;',
      'util.wgsl': 'fn one',
    };
    expect(expanded(files)).toBe(
      squeezed('const PI = 3; fn one fn f(a: i32) { let two = PI + one(a.uno) + two; case 1, one: }'),
    );
    expect(expanded({ ...files, 'main.wgsl': main.replace('a:', 'PI:') })).toMatch(/main.wgsl:5 .*hides/);
  });

  test('each node is at its own line, and what a macro writes is at its use', () => {
    const files = {
      'main.wgsl': '#include "a.inc"\nenable f16;\nfn f() {\n  SET(\n    y);\n#include "b.inc"\n}',
      'a.inc': '#define SET(v) \\\n  x = v\nconst c = 1;',
      'b.inc': '\nz = 1;',
    };
    const names = nodesIn(unitOf(files).value.modules[0], 'variable', 'name', 'assign');
    expect(names.map(({ kind, name, span }) => `${name ?? kind} ${span.file} ${span.line}-${span.endLine}`)).toEqual([
      'c a.inc 3-3',
      'assign main.wgsl 4-5',
      'x main.wgsl 4-5',
      'y main.wgsl 5-5',
      'assign b.inc 2-2',
      'z b.inc 2-2',
    ]);
  });
});

const chain = (count, link) => Array.from({ length: count }, (_, i) => link(i));

test.each([
  ['\n#error no  such /* */ type', /:2 no such type$/],
  ['#if 1\n\n#ifdef A\n#endif', /:1 This `#if` has no `#endif`/],
  ['#if 1\n#else\n#elif 1\n#endif', /:3 .* after the `#else` on line 2/],
  ['#endif', /no `#if` before it/],
  ['#fi', /not a directive/],
  ['#inclde "a"', /Did you mean `#include`/],
  ['#include a', /needs a path in quotes/],
  ['#include "../a"', /leaves the project/],
  ['#import a::b::{c}', /no file `b.wgsl` or `c.wgsl`/],
  ['#define F(a) a\nF(1, 2)', /:2 .* takes 1 argument, and gets 2/],
  ['#define F(a) a\nF(1', /:2 .* no closing/],
  ['#define F(a) #a', /no strings/],
  ['#define F(a) a ## +\nF(b)', /:2 .* no single token/],
  ['#define E\n#if E\n#endif', /:2 Expected a number or a name/],
  ['#if 0.5\n#endif', /whole numbers/],
  ['#if gain\n#endif', /`gain` is 0.5/],
  ['\n#if seq > 1\n#endif', /:2 `seq` is dynamic/],
  ['#if 1 % NONE\n#endif', /divides by zero/],
  ['const a = #{N};', /`N` is not defined/],
  ['#define B 1 +\n\nconst a = (B) + 1;', /:3 Expected an expression/],
  ['#define B 1 2\n\nconst a = B;', /:3 Expected `;`.*\nIn the macro `B`, defined at main.wgsl:1/],
  ['const a = 1;\n#define A\nenable f16;', /:3 `enable` must come before/],
  [`${chain(60, (i) => `#define A${i} A${i + 1} A${i + 1}`).join('\n')}\nA0`, /:61 .* over 500,000 tokens/],
  [`#define D(a) a ## a\n#define X(a) D(a)\n${'X('.repeat(40)}a${')'.repeat(40)}`, /over 1,024 characters/],
  [`#define F(a) a\n${'F('.repeat(300)}${')'.repeat(300)}`, /at most 200 deep/],
  [`#if ${'('.repeat(9999)}\n#endif`, /at most 200 deep/],
  [Object.fromEntries(chain(99, (i) => [i ? `${i}` : 'main.wgsl', `#include "${i + 1}"`])), /^64:1 .* at most 64 deep/],
])('mistake %#', (files, message) => {
  expect(said(unitOf(files).diagnostics)).toMatch(message);
});

test('a value of the contract that a `#define` replaces gets a warning', () => {
  expect(expanded('#define A 1\n#define B 2\n#define TILE 8', { A: '1', B: '3' }).split('\n')).toEqual([
    expect.stringMatching(/:2 This replaces `B 3`, from c.fkc.md:1/),
    expect.stringMatching(/:3 This hides the value that `tune` gives/),
  ]);
  expect(expanded('#ifndef TILE\n#define TILE 8\n#endif\nTILE')).toBe('TILE');
});

test('any text gives a tree or diagnostics, inside its files', () => {
  const directives = 'define A,define F(a),define G(a,undef,if,ifdef,elif,else,endif,error,include "b",import,import b';
  const words =
    'A F G a b ( ( ) ) , ... ## # #{ } { :: as defined 1 1.5 0x << >> < / % ? : - " /* */ // \\ \n fn ; = const len é \0';
  const piece = fc.constantFrom(...directives.split(',').map((one) => `\n#${one} `), ...words.split(' '), ' ', ' ');
  const text = fc.array(piece, { size: 'medium' }).map((pieces) => pieces.join(''));
  const property = fc.property(text, text, text, (main, b, value) => {
    const files = { 'main.wgsl': main, b, 'b.wgsl': b, 'c.fkc.md': '' };
    const unit = unitOf(files, value.length < 9 ? { G: value } : {});
    for (const { file, line, column, endLine, endColumn } of unit.diagnostics ?? []) {
      expect(endLine).toBeLessThanOrEqual(files[file].split('\n').length);
      expect(endLine - line || endColumn - column).toBeGreaterThanOrEqual(0);
    }
  });
  fc.assert(property, { seed: 17, numRuns: Number(process.env.FUZZ_RUNS ?? 2000) });
});
