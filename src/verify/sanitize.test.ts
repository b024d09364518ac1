import { describe, expect, test } from 'vitest';
import { examples, limits, main, project } from '../engine/testing.ts';
import { sanitize } from './sanitize.ts';
import { device, kernel, prepared, sanitized, TIMEOUT, verdicts } from './sanitizers/testing.ts';
import { problemsOf } from './select.ts';

const codes = ({ findings }) => findings.map(({ code, file, line }) => `${code} ${file}:${line}`).sort();

test.each(examples)('$name is clean', async ({ project: files }) => {
  const problems = problemsOf(files, {});
  for (const problem of problems.filter((one) => one === problems.find(({ kernel }) => kernel === one.kernel))) {
    for (const variant of problem.variants.filter((one) => problem.plan(one).ok)) {
      const { plan, contents } = prepared(files, problem, variant);
      const { findings, untested } = await sanitize(device, plan, contents, TIMEOUT);
      expect([variant.name, findings, untested]).toEqual([variant.name, [], {}]);
    }
  }
});

describe('bytes', () => {
  test.each([
    ['each byte once, and each access', '', 'out[id.x] = x[0] + x[lane];', 16 + 32, 3 * 32],
    ['an update twice, and nothing of workgroup memory', 'var<workgroup> w: f32;', 'out[id.x] += w;', 32, 64],
    [
      'a component alone',
      '@group(0) @binding(0) var<storage> x: array<vec4f>;',
      '_ = x[0].y + x[1][lane / 2];',
      4 + 8,
      64,
    ],
    [
      'neither the head of a struct nor padding',
      'struct In { len: u32, data: array<vec3f> } @group(0) @binding(0) var<storage> x: In;',
      '_ = x.len; _ = x.data[1];',
      12,
      8 * 12,
    ],
  ])('counts %s', async (_, head, body, distinct, accessed) => {
    expect((await sanitized(kernel(head, body))).bytes).toEqual({ distinct, accessed });
  });
});

describe('effort', () => {
  const SHARED = 'var<workgroup> w: array<f32, 4>; var<workgroup> sum: atomic<u32>;';
  const relay = 'for (var k = 1u; k < 4; k++) { if (lane == k) { w[k] = w[k - 1]; } workgroupBarrier(); }';
  test.each([
    ['threads side by side count once', 'out[id.x] = x[id.x] + x[0];', 12, 2],
    ['the busiest thread counts', 'if (id.x == 5) { for (var k = 0; k < 8; k++) { out[5] += x[k]; } }', 96, 16],
    ['phases add up, whichever thread is busy', relay, 0, 3],
    ['a copy of an array is all its numbers', 'let all = w; out[id.x] = all[lane];', 4, 4],
    ['updates of one atomic take turns', 'atomicAdd(&sum, 1); workgroupBarrier(); atomicAdd(&sum, 1);', 0, 8],
  ])('%s', async (_, body, threadBytes, serialReads) => {
    expect((await sanitized(kernel(SHARED, body))).effort).toEqual({ threadBytes, serialReads });
  });

  test('all workgroups take turns at an atomic in a buffer', async () => {
    const options = kernel('var<storage, read_write> out: array<atomic<u32>>;', 'atomicAdd(&out[0], 1);');
    expect((await sanitized(options)).effort).toEqual({ threadBytes: 8, serialReads: 8 });
  });
});

describe('steps', () => {
  const steps = (second) => ({
    len: 8,
    variants: [
      {
        variant: 'k',
        scratch: [{ name: 'half', shape: ['len'] }],
        steps: [{ entry_point: 'a.wgsl' }, { entry_point: 'b.wgsl', repeat: 2 }],
      },
    ],
    cases: [{ dims: { len: 8 }, inputs: { x: { strides: [2] } } }],
    files: { 'a.wgsl': main('half[id.x] = x[id.x];'), 'b.wgsl': main(second) },
  });

  test('dispatches do not race, and the dense copy is left alone', async () => {
    const { findings, untested, bytes, effort } = await sanitized(
      steps('out[id.x ^ (4 * iteration)] = half[7 - id.x];'),
    );
    expect([findings, untested, bytes]).toEqual([[], {}, { distinct: 3 * 32, accessed: 6 * 32 }]);
    expect(effort).toEqual({ threadBytes: 8, serialReads: 3 });
  });

  test('a fault of one round names its dispatch', async () => {
    const found = await sanitized(steps('out[id.x] = half[id.x + iteration];'));
    expect(codes(found)).toEqual(['out-of-bounds b.wgsl:3']);
    expect(found.findings[0].message).toContain('dispatch 3, of `b.wgsl`');
  });

  test('a step that is too large runs as it is, and the others are still checked', async () => {
    // The compiler drops these, so this is quick to build.
    const options = steps(`var a: array<u32, 4>; ${'_ = a[lane];'.repeat(4001)}`);
    const found = await sanitized({ ...options, files: { ...options.files, 'a.wgsl': main('half[0] = 1;') } });
    expect([codes(found), found.bytes]).toEqual([['race a.wgsl:3'], null]);
    expect(found.untested['out-of-bounds']).toMatch(/^b.wgsl:2: `main` is too large to instrument/);
  });

  test('a kernel that is called is checked too', async () => {
    const files = project({ len: 8, variants: [{ variant: 'k', steps: [{ kernel: 'inner' }] }] });
    const inner = project({ ...kernel('', 'debug_print(1);\nout[lane] = 1;'), kernel: 'inner' });
    files.set('inner.fkc.md', inner.get('contract.fkc.md')).set('k.wgsl', inner.get('k.wgsl'));
    const { plan, contents } = prepared(files, problemsOf(files, { kernel: 'k' })[0]);
    const found = await sanitize(device, plan, contents, TIMEOUT);
    expect([codes(found), found.prints.rows.length]).toEqual([['race k.wgsl:5'], 8]);
  });
});

test('threads are told apart in three dimensions, also where a struct holds their ids', async () => {
  const wgsl = `struct Ids { @builtin(global_invocation_id) id: vec3u }
    @compute @workgroup_size(2, 1, 2) fn main(ids: Ids) { out[dot(ids.id, vec3u(1, 4, 12))] = 1; }`;
  const run = (len) => sanitized({ wgsl, len, variant: { threads: [4, 3, 4] } });
  expect(await run(48)).toMatchObject({ findings: [], bytes: { distinct: 4 * 48 } });
  expect((await run(47)).findings[0].message).toContain('Thread (3, 2, 3) (local (1, 0, 1) of workgroup (1, 2, 1))');
});

test.each([0, 1])('a kernel with %i storage bindings to spare is checked through textures', async (spare) => {
  const names = Array.from({ length: limits.maxStorageBuffersPerShaderStage - 2 - spare }, (_, i) => `s${i}`);
  const body = `_ = ${names.map((name) => `${name}[0]`).join(' + ')};
    for (var k = 0u; k < 3; k++) { _ = x[id.x + k / 2]; } // out
    out[id.x / 2] = 1; // race 1`;
  const scratch = names.map((name) => ({ name, shape: [1] }));
  const { got, wanted } = await verdicts(kernel('', body, { len: 1000, variant: { scratch } }));
  expect(got).toEqual(wanted);
});

describe('limits', () => {
  const BOTH = ['out-of-bounds', 'race'];
  const busy = (access, last) =>
    kernel('', `for (var k = 0; k < 70000; k++) { _ = ${access}[id.x]; }\n${last}`, { len: 64 });

  test('one thread that does all the work gets all the room', async () => {
    const found = await sanitized(
      kernel('', 'if (id.x == 5) { for (var k = 0; k < 50000; k++) { _ = out[5]; } _ = out[6]; }\nout[id.x] = 1;'),
    );
    expect([codes(found), found.untested, found.bytes.accessed]).toEqual([['race k.wgsl:5'], {}, 4 * 50009]);
  });

  test('too many reads of an input cost only the count of bytes', async () => {
    const found = await sanitized(busy('x', 'out[lane] = 1;'));
    expect([codes(found), found.untested, found.bytes]).toEqual([['race k.wgsl:5'], {}, null]);
  });

  test('too many accesses that may race leave races untested, and what was seen still counts', async () => {
    const found = await sanitized(busy('out', 'if (id.x == 1) { out[0] = 1; }\n_ = x[id.x + 1];'));
    expect([codes(found), Object.keys(found.untested)]).toEqual([
      ['out-of-bounds k.wgsl:6', 'race k.wgsl:5'],
      ['race'],
    ]);
  });

  test.each([
    ['too large to instrument', kernel('', '@unroll for (var k = 0; k < 4001; k++) { _ = x[0]; }')],
    ['follow at most', kernel('', 'out[0] = 1;', { variant: { threads: [2 ** 11, 2 ** 11] } })],
    ['was stopped after', kernel('', 'while (lane < 9) { out[0] = 1; }', { loop_limit: 100 })],
    ['k.wgsl:5: .*cannot assign', kernel('', 'while (false) {}\nout[0] = lane;')],
    [
      '`main` is too large',
      kernel(
        'fn f(p: ptr<function, array<f32, 2>>) { var a: array<array<f32, 2>, 2>; f(&a[i32(p[0])]); }',
        'var a: array<f32, 2>; f(&a);',
      ),
    ],
  ])('is untested, and never clean: %s', async (reason, options) => {
    const { findings, untested, bytes } = await sanitized(options);
    expect([findings, Object.keys(untested), bytes]).toEqual([[], BOTH, null]);
    expect(untested.race).toMatch(new RegExp(reason));
  });
});
