import { expect, it } from 'vitest';
import { unwrap } from '../../base/outcome.ts';
import { lower } from '../lower.ts';
import { parse } from '../syntax/parser.ts';
import { AT, ENVIRONMENT } from '../testing.ts';

/** `before` is on line 1, and `body` starts on line 3. */
function errorsOf(body, before = '') {
  const main = '@compute @workgroup_size(8) fn main(@builtin(local_invocation_index) lane: u32) {';
  return lower(unwrap(parse(`${before}\n${main}\n${body}\n}`, AT.file)), null, ENVIRONMENT, AT).diagnostics ?? [];
}
const said = (...parts) =>
  errorsOf(...parts)
    .map(({ code, line, message }) => `${code} ${line}: ${message}`)
    .join();

it('stands at the barrier, and points to the jump, the condition and the value', () => {
  const [error] = errorsOf('let i = lane + 1;\nif (i >= cols) {\nreturn; }\n  workgroupBarrier();');
  expect(error).toMatchObject({ code: 'compile', severity: 'error', line: 6, column: 3 });
  expect(error.message).toMatchInlineSnapshot(
    `"\`workgroupBarrier\` must be in uniform control flow, where every thread of the workgroup reaches it. Some threads may take the \`return\` on line 5, because the condition \`i >= cols\` on line 4 depends on \`lane\` on line 2, which holds \`local_invocation_index\` and so is not uniform."`,
  );
  expect(error.related.map(({ line }) => line)).toEqual([4, 5, 2]);
});

it('explains each kind of cause', () => {
  const SYNC = 'fn sync(n: u32) { if (n > 0) { storageBarrier(); } }';
  const TILE = 'var<workgroup> tile: array<u32, 8>;';
  expect([
    said('for (var i = lane; i < 9; i += 8) {\nworkgroupBarrier(); }'),
    said('for (var i = 0u; i < 9; i++) {\nworkgroupBarrier();\nif (i == lane) {\nbreak; } }'),
    said('if (tile[0] > 0) {\nworkgroupBarrier(); }', TILE),
    said('if (out[0] > 0) {\nworkgroupBarrier(); }'),
    said('if (own > 0) {\nworkgroupBarrier(); }', 'var<private> own: u32;'),
    said('while (atomicAdd(&n, 1u) < 9) {\nworkgroupBarrier(); }', 'var<workgroup> n: atomic<u32>;'),
    said('var n = 1;\nif (lane == 0) { n = 2; }\nif (n > 1) {\nworkgroupBarrier(); }'),
    said('sync(1);\nsync(lane);', SYNC),
    said('if (lane > 0) {\nsync(1); }', SYNC),
    said('_ = workgroupUniformLoad(&tile[lane]);', TILE),
    said('if (lane > 0) {\n_ = subgroupAdd(1); }', 'enable subgroups;'),
    said('_ = subgroupShuffleXor(1, lane);', 'enable subgroups;'),
  ]).toMatchInlineSnapshot(`
    [
      "compile 4: \`workgroupBarrier\` must be in uniform control flow, where every thread of the workgroup reaches it. Whether a thread does so is decided by the condition \`i < 9\` on line 3, which depends on \`lane\` on line 2, which holds \`local_invocation_index\` and so is not uniform.",
      "compile 4: \`workgroupBarrier\` must be in uniform control flow, where every thread of the workgroup reaches it. Some threads may take the \`break\` on line 6, because the condition \`i == lane\` on line 5 depends on \`lane\` on line 2, which holds \`local_invocation_index\` and so is not uniform.",
      "compile 4: \`workgroupBarrier\` must be in uniform control flow, where every thread of the workgroup reaches it. Whether a thread does so is decided by the condition \`tile[0] > 0\` on line 3, which depends on \`tile\`, read on line 3, which is writable memory and so may differ between threads. \`workgroupUniformLoad\` gives a uniform value.",
      "compile 4: \`workgroupBarrier\` must be in uniform control flow, where every thread of the workgroup reaches it. Whether a thread does so is decided by the condition \`out[0] > 0\` on line 3, which depends on \`out\`, read on line 3, which is writable memory and so may differ between threads.",
      "compile 4: \`workgroupBarrier\` must be in uniform control flow, where every thread of the workgroup reaches it. Whether a thread does so is decided by the condition \`own > 0\` on line 3, which depends on \`own\`, read on line 3, of which each thread has its own copy.",
      "compile 4: \`workgroupBarrier\` must be in uniform control flow, where every thread of the workgroup reaches it. Whether a thread does so is decided by the condition \`atomicAdd(&n, 1u) < 9\` on line 3, which depends on the result of \`atomicAdd\` on line 3, which may differ between threads.",
      "compile 6: \`workgroupBarrier\` must be in uniform control flow, where every thread of the workgroup reaches it. Whether a thread does so is decided by the condition \`n > 1\` on line 5, which depends, through the condition \`lane == 0\` on line 4, on \`lane\` on line 2, which holds \`local_invocation_index\` and so is not uniform.",
      "compile 1: \`storageBarrier\` must be in uniform control flow, where every thread of the workgroup reaches it. It is reached through the call on line 4. Whether a thread does so is decided by the condition \`n > 0\` on line 1, which depends on \`lane\` on line 2, which holds \`local_invocation_index\` and so is not uniform.",
      "compile 1: \`storageBarrier\` must be in uniform control flow, where every thread of the workgroup reaches it. It is reached through the call on line 4. Whether a thread does so is decided by the condition \`lane > 0\` on line 3, which depends on \`lane\` on line 2, which holds \`local_invocation_index\` and so is not uniform.",
      "compile 3: \`workgroupUniformLoad\` needs the argument \`&tile[lane]\` to be uniform: the same in every thread of the workgroup. That argument depends on \`lane\` on line 2, which holds \`local_invocation_index\` and so is not uniform.",
      "compile 4: \`subgroupAdd\` must be in uniform control flow, where every thread of the subgroup reaches it. Whether a thread does so is decided by the condition \`lane > 0\` on line 3, which depends on \`lane\` on line 2, which holds \`local_invocation_index\` and so is not uniform. If that is intended, add \`diagnostic(off, subgroup_uniformity);\`.",
      "compile 3: \`subgroupShuffleXor\` needs the argument \`lane\` to be uniform: the same in every thread of the subgroup. That argument depends on \`lane\` on line 2, which holds \`local_invocation_index\` and so is not uniform. If that is intended, add \`diagnostic(off, subgroup_uniformity);\`.",
    ]
  `);
});

it('speaks of the lines that were written, through generics and unrolling', () => {
  const wait = 'fn wait<N>(i: u32) { @unroll for (var k = 0u; k < N; k++) { if (i > k) { workgroupBarrier(); } } }';
  expect(said('wait<2>(1);', wait)).toBe('');
  expect(said('wait<2>(1);\nwait<2>(lane);', wait)).toMatch(
    /^compile 1: .* call on line 4\. .*`i > 0u` on line 1.*`k` is 0.*`wait<2>`/s,
  );
});

it.each([
  'if (lane > 0) { out[lane] = 1; } workgroupBarrier();',
  'if (x[0] > 0) { return; } workgroupBarrier();',
  'for (var i = lane; i < 9; i++) { if (i == 3) { break; } } workgroupBarrier();',
  'var n = lane; n = 2; if (n > 1) { workgroupBarrier(); }',
  'if (workgroupUniformLoad(&flag)) { workgroupBarrier(); }',
  'if (arrayLength(&out) > 4) { workgroupBarrier(); }',
  'if (lane > 0) { let workgroupBarrier = 1; out[0] = f32(workgroupBarrier); }',
])('accepts %s', (body) => expect(said(body, 'var<workgroup> flag: bool;')).toBe(''));

it('lets a filter lift the rule for subgroup functions within its range, and never for a barrier', () => {
  const OFF = 'diagnostic(off, subgroup_uniformity)';
  const ADD = 'if (lane > 0) { _ = subgroupAdd(1); }';
  expect(said(ADD, `enable subgroups; ${OFF};`)).toBe('');
  expect(said(ADD, 'enable subgroups; diagnostic(warning, subgroup_uniformity);')).toBe('');
  expect(said(ADD, 'enable subgroups; diagnostic(off, derivative_uniformity);')).toMatch(/^compile 3/);
  expect(said(`@${OFF} ${ADD}\n${ADD}`, 'enable subgroups;')).toMatch(/^compile 4/);
  expect(said(`@diagnostic(error, subgroup_uniformity) ${ADD}`, `enable subgroups; ${OFF};`)).toMatch(/^compile 3/);
  expect(said('if (lane > 0) { workgroupBarrier(); }', `enable subgroups; ${OFF};`)).toMatch(/^compile 3/);
});

it('takes a reduction of a uniform value as uniform in its subgroup, and not in its workgroup', () => {
  expect(said('if (subgroupAny(x[0] > 0)) { _ = subgroupAdd(1); }', 'enable subgroups;')).toBe('');
  expect(said('if (subgroupAny(x[0] > 0)) { workgroupBarrier(); }', 'enable subgroups;')).toMatch(/`subgroupAny`/);
});

it('follows a value through thousands of statements, and hundreds of calls', () => {
  const steps = Array.from({ length: 5000 }, (_, i) => `var v${i + 1} = 0u; if (v${i} > 0) { v${i + 1} = 1; }`);
  expect(said(`let v0 = lane; ${steps.join(' ')} if (v5000 > 0) { workgroupBarrier(); }`)).toMatch(/`lane` on line 2/);
  const calls = Array.from({ length: 300 }, (_, i) => `fn f${i + 1}(n: u32) { f${i}(n); }`);
  const first = 'fn f0(n: u32) { if (n > 0) { workgroupBarrier(); } }';
  expect(said('f300(lane);', first + calls.join(' '))).toMatch(/call on line 3/);
});
