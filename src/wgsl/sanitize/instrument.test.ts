import fc from 'fast-check';
import { expect, test } from 'vitest';
import { captureAsync } from '../../base/outcome.ts';
import { project } from '../../engine/testing.ts';
import { compileInstrumented, compileOne } from '../../gpu/compile.ts';
import { execute } from '../../gpu/execute.ts';
import { Recording } from '../../gpu/recording.ts';
import { compiles } from '../../gpu/testing.ts';
import { attachTraces } from '../../gpu/trace.ts';
import { device, kernel, prepared, TIMEOUT } from '../../verify/sanitizers/testing.ts';
import { runtimeText } from './runtime.ts';

const form = (write, ...parts) => fc.tuple(...parts).map((texts) => write(...texts));

// `next` has an effect that shows the order and the number of its calls. No thread touches another's memory.
const HEAD = `struct Own { n: u32, v: vec2u }
  var<workgroup> rows: array<array<u32, 2>, 4>;
  var<workgroup> fixed: array<u32, 2>;
  var<private> own: Own;
  var<private> calls: u32;
  fn next(v: u32) -> u32 { calls = calls * 3 + v + 1; return calls; }
  fn waited(v: u32) -> u32 { workgroupBarrier(); return v; }
  fn poke(p: ptr<function, u32>, v: u32) -> u32 { *p += v; return *p; }
  fn peek(p: ptr<workgroup, array<u32, 2>>, i: u32) -> u32 { return p[i % 2]; }`;

/** `a`, `list` and `x` start uniform, and the other places do not. */
const { block } = fc.letrec((self) => ({
  place: fc.oneof(
    fc.constantFrom('a', 'own.n', '*mine', 'out[id.x]'),
    form((e) => `list[(${e}) % 2]`, self('value')),
    form((e) => `list[(${e}) % 2]`, self('value')),
    form((e) => `rows[lane][i32((${e}) % 2)]`, self('value')),
    form((e) => `own.v[(${e}) % 2]`, self('value')),
  ),
  value: fc.oneof(
    { maxDepth: 2 },
    { arbitrary: fc.constantFrom('a', 'a', 'x[1]', '1u', 'lane'), weight: 5 },
    self('place'),
    form((e) => `x[(${e}) % len]`, self('value')),
    form((name, e) => `${name}(${e})`, fc.constantFrom('next', 'next', 'x_load', 'x_load', 'waited'), self('value')),
    form((e) => `poke(&list[a % 2], ${e})`, self('value')),
    form((e) => `peek(&rows[lane], ${e})`, self('value')),
    form((e) => `workgroupUniformLoad(&fixed[${e} % 2])`, fc.constantFrom('a', 'x[x[0] % len]', 'list[a % 2]')),
    form((one, two) => `(${one} - ${two})`, self('value'), self('value')),
    form(
      (one, op, two) => `u32(${one} > 1 ${op} ${two} > 1)`,
      self('value'),
      fc.constantFrom('&&', '||'),
      self('value'),
    ),
  ),
  simple: fc.oneof(
    form((place, op, e) => `${place} ${op} ${e}`, self('place'), fc.constantFrom('=', '+='), self('value')),
    form((place) => `(${place})++`, self('place')),
    form((e) => `debug_print(${e})`, self('value')),
    fc.constant('workgroupBarrier()'),
  ),
  statement: fc.oneof(
    { maxDepth: 1 },
    { arbitrary: form((one) => `${one};`, self('simple')), weight: 3 },
    form((e, body) => `if (${e} > 1) { ${body} }`, self('value'), self('block')),
    form((e) => `if (${e} > 1) { workgroupBarrier(); }`, self('value')),
    form(
      (init, update, body) =>
        `{ var k = 0; for (${init}; k < 2; ${update}) { k++; if (a == 2) { continue; } ${body} } }`,
      self('simple'),
      self('simple'),
      self('block'),
    ),
  ),
  block: fc.array(self('statement'), { minLength: 1, maxLength: 3 }).map((all) => all.join('\n')),
}));

const programs = block.map((body) => {
  const text = `var a = 1u; var list = array(2u, 3u); let mine = &rows[lane][0]; out[id.x] = 0;
    ${body}
    out[id.x] = out[id.x] * 7 + a + 3 * list[0] + 5 * list[1] + own.n + 11 * own.v.x + own.v.y + *mine + 13 * rows[lane][1] + 17 * calls;`;
  return project(kernel(HEAD, text, { dtype: 'U32' }));
});
const timed = (files) => prepared(files, undefined, undefined, false);

test('never turns valid WGSL into an error', async () => {
  let valid = 0;
  const property = fc.asyncProperty(programs, async (files) => {
    const [shader] = prepared(files).plan.shaders;
    if (!(await compiles(shader.wgsl))) return;
    valid++;
    expect(
      await compiles(shader.instrumented.wgsl + runtimeText(shader.instrumented, 'buffer', shader.workgroupSize)),
    ).toBe(true);
  });
  await fc.assert(property, { seed: 6, numRuns: 100 });
  expect(valid).toBeGreaterThan(50);
});

test('computes what the timed build does', async () => {
  let compared = 0;
  const property = fc.asyncProperty(programs, async (files) => {
    const [plain, { plan, contents }] = [timed(files), prepared(files)];
    const program = await captureAsync(() => compileOne(device, plain.plan.shaders[0], 1000));
    if (!program.ok) return;
    compared++;
    const wanted = await execute(device, plain.plan, new Map([[0, program.value]]), plain.contents, TIMEOUT);
    const build = await compileInstrumented(device, plan.shaders[0], plan.shaders[0].instrumented, 1000);
    const blank = { ...new Recording(plan, 0).blank(), dispatch: 0, trace: build.trace };
    const attach = (pool) => attachTraces(pool, [blank], () => {});
    expect(await execute(device, plan, new Map([[0, build]]), contents, TIMEOUT, attach)).toEqual(wanted);
  });
  await fc.assert(property, { seed: 7, numRuns: 12 });
  expect(compared).toBeGreaterThan(6);
});

test("the user's names hide nothing that the probes need", async () => {
  const head = 'fn min(a: i32) -> i32 { return a; } const probe_at = 1; var<private> bitcast: f32;';
  const body =
    'let i = min(i32(lane)); let v = x[i]; let u32 = 1; let max = 2; debug_print(v); out[i + u32] = bitcast;';
  const [shader] = prepared(project(kernel(head, body))).plan.shaders;
  for (const medium of ['buffer', 'texture'])
    expect(
      await compiles(shader.instrumented.wgsl + runtimeText(shader.instrumented, medium, shader.workgroupSize)),
    ).toBe(true);
});
