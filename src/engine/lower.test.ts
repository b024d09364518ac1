import fc from 'fast-check';
import { expect, it } from 'vitest';
import { problemsOf, selectionMistake } from '../verify/select.ts';
import { lowerProject } from './lower.ts';
import { DOUBLE, examples, main, project } from './testing.ts';
import { untrustedReason } from './trust.ts';

const lowered = (options, selection) => lowerProject(project(options), selection).modules[0].wgsl;

it('generates what is used and not declared, and nothing else', () => {
  const wgsl = '@compute @workgroup_size(W) fn main() { out[len - 1] = T(gain) * x[0]; }';
  const params = [
    ['gain', 'f32', 2],
    ['unused', 'u32', 1],
  ];
  expect(lowered({ wgsl, params, dtype: 'F16', variant: { tune: { W: [8, 4] } } })).toMatchInlineSnapshot(`
    "enable f16;

    const len = 10;
    const gain: f32 = 2.0;
    const W = 8;

    alias T = f16;

    @group(0) @binding(0) var<storage, read> x: array<f16>;
    @group(0) @binding(1) var<storage, read_write> out: array<f16>;

    @compute @workgroup_size(W)
    fn main() {
      out[len - 1] = T(gain) * x[0];
    }
    "
  `);
});

it.each([
  ['enable f16;', 'quantizeToF16(x[0])', []],
  ['enable f16, subgroups;', 'x[0]', ['enable subgroups;']],
  ['enable f16;', 'f32(1h)', ['enable f16;']],
  ['enable f16; struct S { v: vec2h }', 'f32(S().v.x)', ['enable f16;']],
  ['enable f16; alias H = array<f16, 2>;', 'f32(H()[0])', ['enable f16;']],
  ['enable f16; @compute @workgroup_size(1) fn other() { _ = 1h; }', 'x[0]', []],
])('keeps `enable f16` only where f16 is used: %s %s', (head, value, expected) => {
  const wgsl = `${head}\n${main(`out[0] = ${value};`)}`;
  expect(lowered({ wgsl, variant: { entry_point: 'k.wgsl::main' } }).match(/^enable.*/gm) ?? []).toEqual(expected);
});

it('keeps the numbers of plain WGSL, sets its overrides, and drops other entry points', () => {
  const wgsl = `override LEN: u32; override spare = 3;
    @group(1) @binding(4) var<storage, read_write> dst: array<f32>;
    @group(0) @binding(0) var<storage> src: array<f32>;
    fn helper() -> f32 { return of_another_kernel; }
    @compute @workgroup_size(1) fn other() { dst[0] = helper(); }
    @compute @workgroup_size(spare) fn main() { dst[LEN - 1] = src[0]; }`;
  expect(lowered({ wgsl, variant: { entry_point: 'k.wgsl::main' } })).toMatchInlineSnapshot(`
    "override LEN: u32 = 10;
    override spare = 3;

    @group(1) @binding(4) var<storage, read_write> dst: array<f32>;
    @group(0) @binding(0) var<storage> src: array<f32>;

    @compute @workgroup_size(spare)
    fn main() {
      dst[LEN - 1] = src[0];
    }
    "
  `);
});

it('works out at run time only what would fail as a constant', () => {
  const wgsl = main('if (len > 1) { out[len - 2] = x[id.x % (len - 1)] / f32(len); }');
  expect(lowered({ wgsl, len: 5 })).not.toContain('at_run_time');
  expect(lowered({ wgsl, len: 1 })).toMatchInlineSnapshot(`
    "fn at_run_time_i32(value: i32) -> i32 {
      return value;
    }

    fn at_run_time_u32(value: u32) -> u32 {
      return value;
    }

    const len = 1;

    @group(0) @binding(0) var<storage, read> x: array<f32>;
    @group(0) @binding(1) var<storage, read_write> out: array<f32>;

    @compute @workgroup_size(4)
    fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
      if (len > 1) {
        out[at_run_time_i32(len - 2)] = x[id.x % at_run_time_u32((len - 1))] / f32(len);
      }
    }
    "
  `);
});

it('takes the first tune values that meet `where`, or those that are set', () => {
  const options = {
    wgsl: main('out[A] = B;'),
    variant: { tune: { A: [1, 2, 3], B: [4, 5] }, where: ['A > 1', 'len % B == 0'] },
  };
  const config = (set) => lowerProject(project(options), { set }).modules[0]?.config;
  expect([config(), config({ A: 7 }), config({ B: 3 })]).toEqual([{ A: 2, B: 5 }, { A: 7, B: 5 }, undefined]);
});

it('lowers the other variants when one is broken', () => {
  const { modules, diagnostics } = lowerProject(project({ wgsl: { broken: 'fn (', right: DOUBLE } }));
  expect(modules.map(({ variant }) => variant)).toEqual(['right']);
  expect(diagnostics).toMatchObject([{ file: 'broken.wgsl', line: 1, column: 4, code: 'compile' }]);
});

it("leaves out a missing file's error along with its variant", () => {
  const files = project({ wgsl: { gone: '', right: DOUBLE } });
  files.delete('gone.wgsl');
  expect(lowerProject(files).diagnostics).toMatchObject([{ file: 'contract.fkc.md', code: 'binding' }]);
  expect(lowerProject(files, { variant: 'right' }).diagnostics).toEqual([]);
});

it('says what a selection names that is not there', () => {
  const files = project({ wgsl: { simple: DOUBLE } });
  expect(selectionMistake(files, { variant: 'simple', case: 'len=10' })).toBeUndefined();
  expect(selectionMistake(files, { variant: 'simpel' })).toContain('Did you mean `simple`?');
  expect(selectionMistake(files, { set: { TILE: 4 } })).toContain('no tune value `TILE`');
});

it('holds a link back only if it asks for much', () => {
  for (const { name, project } of examples) {
    for (const problem of problemsOf(project, {}))
      expect(
        untrustedReason(project, { ...problem.subject(problem.variants[0]), variant: undefined }),
        name,
      ).toBeUndefined();
  }
  expect(untrustedReason(project({ cases: [{ dims: { len: [3e6, 4e6] } }] }))).toContain('elements in all');
  expect(untrustedReason(project({ loop_limit: 10 }))).toBeUndefined();
  expect(untrustedReason(project({ loop_limit: 1e9 }))).toContain('loop_limit');
  expect(untrustedReason(project({ len: 1e8 }))).toContain('200,000,000 elements');
  expect(untrustedReason(project({ variant: { workgroups: [60000, 60000] } }))).toContain('threads');
});

it.each([
  [
    'calls that double',
    Array.from({ length: 60 }, (_, i) => `fn f${i}() { f${i + 1}(); f${i + 1}(); }`),
    'f0();',
    'too large',
  ],
  ['a chain of calls', Array.from({ length: 2e4 }, (_, i) => `fn f${i}() { f${i + 1}(); }`), 'f0();', 'nest more than'],
  [
    'a chain of constants',
    Array.from({ length: 2e4 }, (_, i) => `const c${i} = c${i + 1} + len;`).concat('const c20000 = 1;'),
    '_ = c0;',
    'too many',
  ],
  ['a vast local', [], 'var a: array<array<f32, 9000>, 9000>;', 'too large'],
])('refuses %s', (_, declarations, body, words) => {
  const { diagnostics } = lowerProject(project({ wgsl: declarations.join('\n') + main(body) }));
  expect(diagnostics).toMatchObject([{ code: 'compile', message: expect.stringContaining(words) }]);
});

it('gives a damaged example either modules or errors in its own files', () => {
  const sources = examples.flatMap(({ project }) =>
    [...project]
      .filter(([path]) => /\.(wgsl|md)$/.test(path))
      .map(([path, text]) => ({ project, path, tokens: text.split(/\b/) })),
  );
  const damaged = fc.constantFrom(...sources).chain(({ project, path, tokens }) => {
    const edit = fc.tuple(
      fc.nat(tokens.length - 1),
      fc.constantFrom('', '0', '-1', '1e99', '0.5', 'constructor', ...tokens),
    );
    return fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) => {
      return new Map(project).set(path, edits.reduce((all, [at, token]) => all.with(at, token), tokens).join(''));
    });
  });
  fc.assert(
    fc.property(damaged, (files) => {
      for (const { file, line, message } of lowerProject(files).diagnostics) {
        expect(line, message).toBeLessThanOrEqual(files.get(file).split('\n').length);
      }
    }),
    { seed: 3, numRuns: 600 },
  );
}, 600_000);
