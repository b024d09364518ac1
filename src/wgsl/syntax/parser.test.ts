import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { unwrap } from '../../base/outcome.ts';
import { device } from '../../gpu/testing.ts';
import { EVERYTHING } from '../testing.ts';
import { PRECEDENCE } from './operators.ts';
import { parse, quote } from './parser.ts';
import { originOf, print } from './printer.ts';
import { rewrite } from './tree.ts';
import { RESERVED } from './words.ts';

const reprint = (text) => print(unwrap(parse(text, 'k.wgsl'))).text;
const problem = (text) =>
  parse(text, 'k.wgsl').diagnostics?.map(({ line, column, message }) => `${line}:${column} ${message}`)[0];
const shape = (node) =>
  JSON.stringify(
    rewrite(node, (one) => (one.kind === 'paren' ? one.inner : one)),
    (key, value) => (key === 'span' ? undefined : value),
  );

async function errorsIn(code) {
  device.pushErrorScope('validation');
  const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
  await device.popErrorScope();
  return messages.filter(({ type }) => type === 'error').map(({ message }) => message);
}

describe('the whole grammar', () => {
  it('prints as WGSL that still compiles, and that is stable', async () => {
    expect(await errorsIn(EVERYTHING)).toEqual([]);
    const printed = reprint(EVERYTHING);
    expect(await errorsIn(printed)).toEqual([]);
    expect(reprint(printed)).toBe(printed);
    expect(shape(unwrap(parse(printed, 'k.wgsl')))).toBe(shape(unwrap(parse(EVERYTHING, 'k.wgsl'))));
  });

  it('reads the same with a BOM and any line ends', () => {
    for (const end of ['\r\n', '\r']) {
      expect(parse(`\ufeff${EVERYTHING.replaceAll('\n', end)}`, 'k.wgsl')).toEqual(parse(EVERYTHING, 'k.wgsl'));
    }
  });

  it.each([
    ['a < b || c > d', 'binary'],
    ['(a < b) == (c > d)', 'binary'],
    ['a < b[c > d]', 'binary'],
    ['a << b > c', 'binary'],
    ['a<b, c>(d)', 'call'],
    ['a<b<c>>(d)', 'call'],
    ['a<(b > c)>(d)', 'call'],
    ['a<b == c>(d)', 'call'],
  ])('finds the template lists of %s', (text, kind) => {
    expect(unwrap(parse(`const k = ${text};`, 'k.wgsl')).declarations[0].init.kind).toBe(kind);
  });

  it('lists only words that the compiler reserves', async () => {
    for (const word of RESERVED) expect(await errorsIn(`const ${word} = 1;`), word).toHaveLength(1);
  });
});

describe('a mistake', () => {
  it.each([
    ['fn f() {\n  let a = 1\n  let b = 2;\n}', '2:11 Expected `;`, but found `let`.'],
    ['fn f() {\n  if true {\n}\nfn g() {}', '1:8 This `{` has no closing `}`.'],
    ['\n/* open /* */', '2:1 This comment has no closing `*/`.'],
    ['const a = 1 & 2 | 3;', '1:17 WGSL needs parentheses to mix `&` and `|`.'],
    ['const a = 1.0u;', '1:11 `1.0u` is not a WGSL number.'],
    ['const\u00a0a = 1;', '1:6 An invisible character (U+00A0) is not WGSL. Retype it as a space.'],
    ['const a = b ? 1 : 2;', '1:13 WGSL has no `?:`. Write `select(if_false, if_true, condition)`.'],
    ['let a = 1;', '1:1 Outside a function, write `const` in place of `let`.'],
    ['const a = 1;\nenable f16;', '2:1 `enable` must come before every declaration.'],
    ['fn f() { a = ', '1:12 Expected an expression, but found the end of the file.'],
  ])('in %j is placed and named', (text, said) => expect(problem(text)).toBe(said));

  it.each([
    `const a = ${'('.repeat(1e5)}`,
    `const a = ${'-'.repeat(1e5)}1;`,
    `const a = 1${' + 1'.repeat(1e5)};`,
    `const a = b${'.x'.repeat(1e5)};`,
    `alias a = ${'array<'.repeat(1e4)}f32${'>'.repeat(1e4)};`,
    `fn f() ${'{'.repeat(1e5)}`,
    `fn f() { ${'if a {} else '.repeat(1e4)} {} }`,
  ])('of nesting without end is refused (%#)', (text) => expect(problem(text)).toContain('nests too deeply'));
});

describe('properties', () => {
  const span = { file: 'k.wgsl', line: 1, column: 1, endLine: 1, endColumn: 1 };

  it('any tree of operators prints as text that parses back to it', () => {
    const { tree } = fc.letrec((self) => ({
      tree: fc.oneof(
        { maxDepth: 5 },
        fc.constantFrom('a', '1', '2.5f', 'true', 'vec2<u32>(b)').map((text) => quote.expression(text, span)),
        fc
          .tuple(fc.constantFrom(...PRECEDENCE.keys()), self('tree'), self('tree'))
          .map(([op, left, right]) => ({ kind: 'binary', op, left, right, span })),
        fc
          .tuple(fc.constantFrom(...'-!~*&'), self('tree'))
          .map(([op, operand]) => ({ kind: 'unary', op, operand, span })),
        fc.tuple(self('tree'), self('tree')).map(([object, index]) => ({ kind: 'index', object, index, span })),
        self('tree').map((object) => ({ kind: 'member', object, member: 'e1', span })),
      ),
    }));
    fc.assert(
      fc.property(tree, (built) => {
        expect(shape(unwrap(parse(`const k = ${print(built).text};`, 'k.wgsl')).declarations[0].init)).toBe(
          shape(built),
        );
      }),
      { seed: 1, numRuns: 1500 },
    );
  });

  it('a damaged file is never refused where the compiler takes it, nor mended by printing', async () => {
    const tokens = EVERYTHING.split(/\b/);
    const edit = fc.tuple(fc.nat(tokens.length - 1), fc.constantFrom('', ' ', ...'<>(){};,=-&@', ...tokens));
    await fc.assert(
      fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 2 }), async (edits) => {
        const text = edits.reduce((all, [at, token]) => all.with(at, token), tokens).join('');
        const parsed = parse(text, 'k.wgsl');
        const accepted = parsed.ok && (await errorsIn(print(parsed.value).text)).length === 0;
        expect(accepted).toBe((await errorsIn(text)).length === 0);
      }),
      { seed: 2, numRuns: 1500 },
    );
  });
});

it('maps printed text back to where it was written', () => {
  const { text, map } = print(unwrap(parse('// why\n\nfn f(){let a=\n     1+b;}', 'k.wgsl')));
  const at = text.indexOf('1 + b');
  expect(originOf(map, at, at + 5)).toMatchObject({ line: 4, column: 6, endColumn: 9 });
  expect(originOf(map, at + 4, at + 5)).toMatchObject({ line: 4, column: 8 });
});
