import { expect, test } from 'vitest';
import { outcome, project } from '../../engine/testing.ts';
import { MAX_PRINTS } from './prints.ts';
import { kernel, sanitized, simulated } from './testing.ts';

const shown = ({ rows }) => rows.map(({ values }) => values.map(({ text, value }) => `${text} = ${value}`).join('; '));

test('shows each argument as it is written, with its value', async () => {
  const { prints } = await sanitized(
    kernel(
      'struct Pair { a: i32, b: array<bool, 2> }',
      `if (id.x != 6) { return; }
      debug_print(lane, -i32(lane), f32(lane) / 20, lane > 1, id, len - 9, x_load(-1));
      debug_print(Pair(1, array(true, false)), mat2x2f(1, 2, 3, 4), bitcast<f32>(0x7f800000u + lane - 2));
      debug_print();`,
    ),
  );
  expect(shown(prints)).toEqual([
    'lane = 2; -i32(lane) = -2; f32(lane) / 20 = 0.1; lane > 1 = true; id = (6, 0, 0); len - 9 = -1; x_load(-1) = 0',
    'Pair(1, array(true, false)) = {a: 1, b: [true, false]}; mat2x2f(1, 2, 3, 4) = [(1, 2), (3, 4)]; bitcast<f32>(0x7f800000u + lane - 2) = Infinity',
    '',
  ]);
  const thread = { workgroup: [1, 0, 0], local: [2, 0, 0], global: [6, 0, 0] };
  expect(prints.rows[0]).toMatchObject({ site: { file: 'k.wgsl', line: 5 }, dispatch: 0, thread });
});

test('works in generic and unrolled code, in a loop header, and in its own arguments', async () => {
  const { prints } = await sanitized(
    kernel(
      'fn twice<E, N>(v: E) -> E { debug_print(N, v); return v + v; }',
      `if (id.x > 0) { return; }
      @unroll for (var i = 0; i < 2; i++) { debug_print(i, twice<f32, i + 5>(0.5)); }
      var k = 0;
      for (debug_print(k); k < 1; debug_print(k, 7)) { k++; }`,
    ),
  );
  expect(shown(prints)).toEqual([
    'N = 5; v = 0.5',
    'i = 0; twice<f32, i + 5>(0.5) = 1',
    'N = 6; v = 0.5',
    'i = 1; twice<f32, i + 5>(0.5) = 1',
    'k = 0',
    'k = 1; 7 = 7',
  ]);
});

test('keeps the first calls in order of thread, counts the rest, and still checks all', async () => {
  const { prints, untested } = await sanitized(kernel('', 'for (var k = 0; k < 9000; k++) { debug_print(id.x, k); }'));
  expect([prints.rows.length, prints.dropped, untested]).toEqual([MAX_PRINTS, 8 * 9000 - MAX_PRINTS, {}]);
  expect(shown(prints).slice(8999, 9001)).toEqual(['id.x = 0; k = 8999', 'id.x = 1; k = 0']);
});

test('keeps that order where threads take turns at barriers', async () => {
  const { prints } = await sanitized(
    kernel('', 'for (var k = 0; k < 6000; k++) { debug_print(id.x, k); workgroupBarrier(); }'),
  );
  expect([shown(prints).slice(5999, 6001), shown(prints).at(-1)]).toEqual([
    ['id.x = 0; k = 5999', 'id.x = 1; k = 0'],
    'id.x = 1; k = 3999',
  ]);
});

test('a timed build leaves it out, and keeps the effects of its arguments', async () => {
  const options = kernel(
    'var<private> factor = 0.0; fn bump() -> f32 { factor += 1; return factor; }',
    `debug_print(bump(), 12345);
    for (var k = 0; k < 1; debug_print(bump(), bump() > 0)) { k++; factor -= 1; }
    for (debug_print(lane); false; debug_print()) {}
    out[id.x] = factor * x[id.x];`,
  );
  expect((await outcome(options)).said).toBe('pass');
  const problem = simulated(project(options));
  const [shader] = problem.plan(problem.variants[0]).value.plan.shaders;
  expect(shader.wgsl).not.toMatch(/debug_print|12345/);
  expect(shader.marked).toBeUndefined();
});

test("a function of the user's with that name is just a function", async () => {
  const options = kernel('fn debug_print(i: u32) { out[i] = 2 * x[i]; }', 'debug_print(id.x);');
  expect((await outcome(options)).said).toBe('pass');
  expect((await sanitized(options)).prints.rows).toEqual([]);
});

test.each([
  ['let v = debug_print(1);', 'gives no value'],
  ['debug_print(x);', 'cannot show this array'],
  ['debug_print(&out[0]);', 'cannot show this pointer'],
  ['debug_print(array<f32, 65>());', 'at most 64 numbers'],
  ['debug_print(lanes);', 'is not declared'],
  ['debug_print(id.q);', 'invalid vector swizzle'],
])('%s is an error at its line', async (body, said) => {
  expect((await outcome(kernel('', body))).said).toMatch(new RegExp(`^error\ncompile k.wgsl:4 .*${said}`));
});
