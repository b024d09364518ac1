import fc from 'fast-check';
import { expect, it } from 'vitest';
import { capture, unwrap } from '../../base/outcome.ts';
import { main, project } from '../../engine/testing.ts';
import { compiles } from '../../gpu/testing.ts';
import { problemsOf } from '../../verify/select.ts';
import { randomPrograms, verdictsOfDawn } from '../analysis/testing.ts';
import { uniformityError } from '../analysis/uniformity.ts';
import { lower } from '../lower.ts';
import { parse } from '../syntax/parser.ts';
import { print } from '../syntax/printer.ts';
import { AT, ENVIRONMENT, expectPass } from '../testing.ts';
import { guard } from './guard.ts';

/** Statements over `a` and `b`, which start uniform, and `v`, which does not. */
function statements(calls, leave) {
  const test = fc.constantFrom('a < 3', 'a < 3', 'b < a', 'b < 5', 'v < 2');
  const simple = fc.constantFrom(
    'a++;',
    'b += a;',
    'v += a;',
    'a = 1;',
    'v = 1;',
    'b = v;',
    'workgroupBarrier();',
    'workgroupBarrier();',
    ...calls,
  );
  const form = (write, ...parts) => fc.tuple(...parts).map((texts) => write(...texts));
  return fc.letrec((self) => ({
    block: fc.array(self('statement'), { minLength: 1, maxLength: 3 }).map((all) => all.join(' ')),
    statement: fc.oneof(
      { maxDepth: 3 },
      simple,
      simple,
      form((c, body) => `if (${c}) { ${body} }`, test, self('block')),
      form((c, body) => `while (${c}) { ${body} }`, test, self('block')),
      form((c, body) => `for (var i = 0u; i < a; i++) { if (${c}) { continue; } ${body} }`, test, self('block')),
      form((c, one, two) => `loop { ${one} if (${c}) { break; } ${two} }`, test, self('block'), simple),
      form((c, one, two) => `loop { ${one} continuing { ${two} break if ${c}; } }`, test, self('block'), simple),
      form((c, body) => `while (a < 9) { ${body} if (${c}) { ${leave} } }`, test, self('block')),
    ),
  })).block;
}

it('never turns valid WGSL into an error', async () => {
  let valid = 0;
  const kernel = fc.tuple(
    statements([], 'return b;'),
    statements(['a = f(a, b);', 'v = f(v, v);', 'b = f(b, v);'], 'return;'),
  );
  await fc.assert(
    fc.asyncProperty(kernel, fc.boolean(), async ([helper, body], quiet) => {
      const wgsl = `fn f(p: u32, q: u32) -> u32 { var a = p; var b = p; var v = q; ${helper} return a; }
        ${main(`var a = 0u; var b = 1u; var v = lane; ${body} if (a > 0) { workgroupBarrier(); }`)}`;
      const [problem] = problemsOf(project({ wgsl }), {});
      const [shader] = problem.plan(problem.variants[0]).value?.plan.shaders ?? [];
      if (!shader?.loops || !(await compiles(shader.wgsl))) return;
      valid++;
      const guarded = capture(() => guard(shader, { limit: 100, medium: 'buffer', roomForFlag: true, quiet }));
      expect(guarded.diagnostics).toBeUndefined();
      expect(await compiles(guarded.value.wgsl)).toBe(true);
    }),
    { seed: 6, numRuns: 300 },
  );
  expect(valid).toBeGreaterThan(30);
});

/** Dawn's verdict on each text, guarded. */
function verdictsOnGuarded(texts) {
  const guarded = texts.map((wgsl, i) => {
    const module = unwrap(parse(wgsl, AT.file));
    const { text, map } = print(module);
    const enables = module.directives.flatMap(({ words }) => words);
    const shader = { wgsl: text, map, entryPoint: 'main', span: AT, enables };
    return guard(shader, { limit: 100, medium: 'buffer', roomForFlag: true, quiet: i % 2 === 0 }).wgsl;
  });
  return verdictsOfDawn(guarded);
}

it('guards random programs with pointers, switches and subgroups', () => {
  const texts = randomPrograms(150, 16).filter((text) => !uniformityError(unwrap(parse(text, AT.file))));
  expect(texts.length).toBeGreaterThan(40);
  expect(verdictsOnGuarded(texts)).toEqual(texts.map(() => 'uniform'));
});

it('guards loops whose uniformity its usual exits would break', () => {
  const before = 'enable subgroups; override n = 3u; fn reset(p: ptr<function, u32>) -> u32 { *p = 0; return n; }';
  const texts = [
    'var a = lane; while (reset(&a) > 9) {} if (a > 0) { workgroupBarrier(); }',
    'for (var i = 0u; i < n; i++) { workgroupBarrier(); if (i == 2) { i = lane; break; } }',
    '@diagnostic(error, subgroup_uniformity) for (var i = 0u; i < n; i++) { _ = subgroupAdd(i); }',
  ].map((body) => before + main(body));
  expect(verdictsOnGuarded(texts)).toEqual(texts.map(() => 'uniform'));
});

it.each(['alone', 'together'])('guards a loop that threads leave %s', (name) =>
  expectPass(name, (module) => {
    const { shader } = unwrap(lower(module, null, ENVIRONMENT, AT));
    return guard(shader, { limit: 100, medium: 'buffer', roomForFlag: true, quiet: false }).wgsl;
  }),
);

const SHARED = `
  @group(0) @binding(0) var<storage, read_write> flag: atomic<u32>;
  @group(0) @binding(1) var<storage, read_write> data: array<u32>;
  @group(0) @binding(2) var<storage> table: array<u32>;
  var<workgroup> done: bool;
  var<private> seen: u32;
  fn ready() -> bool { return atomicLoad(&flag) != 0; }
  fn look(into: ptr<function, u32>) { *into = atomicLoad(&flag); }
  fn note() { seen = atomicLoad(&flag); }`;

it.each([
  ['while (atomicLoad(&flag) == 0) {}', true],
  ['while (!atomicCompareExchangeWeak(&flag, 0, 1).exchanged) {}', true],
  ['while (data[0] == 0) {}', true],
  ['loop { if (ready()) { return; } }', true],
  ['var v = 0u; while (v == 0) { look(&v); }', true],
  ['while (seen == 0) { note(); }', true],
  ['loop { if (lane == 0) { done = ready(); } if (workgroupUniformLoad(&done)) { break; } }', true],
  ['for (var i = 0u; i < 9; i++) { data[i] += atomicLoad(&flag); }', false],
  ['let n = atomicLoad(&flag); for (var i = 0u; i < n; i++) { data[i]++; }', false],
  ['var i = 0u; while (table[i] != 0) { data[i]++; i++; }', false],
])('knows whether a loop polls: %s', async (body, polls) => {
  const { text, map } = print(unwrap(parse(SHARED + main(body), AT.file)));
  const shader = { wgsl: text, map, entryPoint: 'main', span: AT, enables: [] };
  const bounded = guard(shader, { limit: 100, medium: 'buffer', roomForFlag: true, quiet: true, onlyPolls: true });
  expect([bounded.polls, bounded.sites.length]).toEqual([polls, Number(polls)]);
  expect(await compiles(bounded.wgsl)).toBe(true);
});
