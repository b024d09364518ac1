// Random plain WGSL, run as it is and run through Assay, must compute the same.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { runBare } from '../gpu/testing.ts';
import { parse } from '../wgsl/syntax/parser.ts';
import { print } from '../wgsl/syntax/printer.ts';
import { lowerProject } from './lower.ts';
import { main, outcome, project } from './testing.ts';

const THREADS = 8;

const form = (write, ...parts) => fc.tuple(...parts).map((texts) => write(...texts));
const term = fc.constantFrom('a', 'b', 'i', 'K', 'v[a & 3]', '3', 'twist(a, i)', 'Pair(b, i).second');
const value = fc.oneof(
  term,
  form((x, op, y) => `(${x} ${op} ${y})`, term, fc.constantFrom(...'+-*^'), term),
);
const test = form((x, y) => `(${x} + a) % 3 == (${y} & 1)`, value, term);
const header = fc.constantFrom('var i = 0; i < 3; i++', 'var i = 4; i > 0; i /= 2', 'var i = -1; i <= K; i += 2');

/** `FOR` is a loop that can be unrolled. */
const { body } = fc.letrec((self) => ({
  body: fc.array(self('statement'), { minLength: 1, maxLength: 3 }).map((all) => all.join('\n')),
  statement: fc.oneof(
    { maxDepth: 3 },
    form((x) => `a = a * 3 + ${x};`, value),
    form((x) => `v[b & 3] += ${x}; b++;`, value),
    form((c, jump) => `if (${c}) { ${jump}; }`, test, fc.constantFrom('break', 'continue')),
    form((x, inner) => `{ var b = b + ${x}; let K = b; ${inner} }`, value, self('body')),
    form((c, yes, no) => `if (${c}) { ${yes} } else { ${no} }`, test, self('body'), self('body')),
    form(
      (x, one, other) => `switch (${x} + a) & 1 { case 0 { ${one} } default { ${other} } }`,
      value,
      self('body'),
      self('body'),
    ),
    form((head, inner) => `FOR (${head}) { ${inner} b += i; }`, header, self('body')),
    form((inner) => `{ var i = 0; loop { ${inner} continuing { i++; break if i > 1; } } }`, self('body')),
  ),
}));

const program = form(
  (head, inner) => `@group(0) @binding(0) var<storage, read_write> out: array<i32>;
    const K = 2; struct Pair { first: i32, second: i32 }
    fn twist(a: i32, K: i32) -> i32 { return (a >> 1) - K; }
    @compute @workgroup_size(${THREADS}) fn main(@builtin(local_invocation_index) lane: u32) {
      var a = i32(lane); var b = 1; var v = array(1, 2, 3, 4);
      FOR (${head}) { ${inner} a += i + 1; }
      out[lane] = a + 31 * b + v[0] + 3 * v[1] + 5 * v[2] + 7 * v[3];
    }`,
  header,
  body,
);

it('plain WGSL keeps its meaning through every pass, unrolled or not', async () => {
  await fc.assert(
    fc.asyncProperty(
      program.filter(({ length }) => length < 1100),
      async (text) => {
        const plain = text.replaceAll('FOR', 'for');
        const [values] = await runBare(plain, [new Int32Array(THREADS)]);
        const cases = [{ dims: { len: THREADS }, outputs: { out: { values } } }];
        // The unused layout sends the plain text through the passes that it would otherwise skip.
        const wgsl = `${plain} const unused = x_layout;`;
        expect((await outcome({ wgsl, dtype: 'I32', cases, reference: undefined })).said, wgsl).toBe('pass');
        const [unrolled] = lowerProject(project({ wgsl: text.replaceAll('FOR', '@unroll for'), dtype: 'I32' })).modules;
        expect(await runBare(unrolled.wgsl, [new Int32Array(THREADS)]), unrolled.wgsl).toEqual([values]);
      },
    ),
    { seed: 5, numRuns: 24 },
  );
});

it('parse, print, parse is stable, extensions included', () => {
  const generic =
    'struct S<E, N> { v: array<array<S<E, (N >> #0) + #1>, 2>, N> } fn f<A>(s: S<A, 1>) -> S<A, -1> { @static if (A) {} else @static if (true) {} }';
  const shape = (tree) => JSON.stringify(tree, (key, held) => (key === 'span' ? undefined : held));
  fc.assert(
    fc.property(program, (text) => {
      const first = parse(
        generic + text.replaceAll('FOR', '@unroll for').replaceAll('{ if (', '{ @static if ('),
        'k.wgsl',
      );
      expect(first.diagnostics).toBeUndefined();
      expect(shape(parse(print(first.value).text, 'k.wgsl').value)).toBe(shape(first.value));
    }),
    { seed: 6, numRuns: 200 },
  );
});

it.each([
  ['a scalar', 'var v: f32; v += 1; sum += v;'],
  ['an array', 'var v: array<f32, 2>; v[lane % 2] += 1; sum += v[0] + v[1];'],
  ['a struct', 'var v: Pair; v.a += 1; sum += v.a;'],
  ['the counter of an inner loop', 'for (var j: u32; j < 1; j++) { sum += 1; }'],
  ['a variable of a called function', 'sum += one(lane);'],
])('%s with no initializer is zero in every round of a loop', async (_, round) => {
  const wgsl = `struct Pair { a: f32, b: f32 }
fn one(i: u32) -> f32 { var v: array<f32, 2>; v[i % 2] += 1; return v[0] + v[1]; }
${main(`var sum = 0.0; for (var i = 0; i < 2; i++) { ${round} } if (id.x < len) { out[id.x] = sum * x[id.x]; }`)}`;
  expect((await outcome({ wgsl })).said).toBe('pass');
});
