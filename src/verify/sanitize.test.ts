import { describe, expect, test } from 'vitest';
import { context, examples, main, project } from '../engine/testing.ts';
import { codes, kernel, sanitized, simulated } from './sanitizers/testing.ts';
import { WORK } from './sanitizers/trials.ts';
import { problemsOf } from './select.ts';

test.each(examples)('$name is clean', async ({ project: files }) => {
  const problems = problemsOf(files, {}, context);
  for (const problem of problems.filter((one) => one === problems.find(({ kernel }) => kernel === one.kernel))) {
    for (const variant of problem.variants.filter((one) => problem.plan(one).ok)) {
      const { findings, untested } = await problem.sanitize(problem.candidateOf(variant));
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

  test('a step that is much unrolled is checked like any other', async () => {
    const options = steps(`var a: array<u32, 3>; ${'_ = a[lane];'.repeat(4001)}`);
    const found = await sanitized({ ...options, files: { ...options.files, 'a.wgsl': main('half[0] = 1;') } });
    expect([codes(found), found.untested]).toEqual([['out-of-bounds b.wgsl:3', 'race a.wgsl:3'], {}]);
  });

  test('a kernel that is called is checked too', async () => {
    const files = project({ len: 8, variants: [{ variant: 'k', steps: [{ kernel: 'inner' }] }] });
    const inner = project({ ...kernel('', 'debug_print(1);\nout[lane] = 1;'), kernel: 'inner' });
    files.set('inner.fkc.md', inner.get('contract.fkc.md')).set('k.wgsl', inner.get('k.wgsl'));
    const problem = simulated(files, { kernel: 'k' });
    const found = await problem.sanitize(problem.candidateOf(problem.variants[0]));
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

describe('limits', () => {
  const ALL = ['out-of-bounds', 'race', 'undefined-value'];
  const busy = (rounds) => `for (var k = 0; k < ${rounds}; k++) { _ = out[id.x]; }`;
  const spent = () => ({ budget: { left: 0 } });

  test('one thread may do all the work', async () => {
    const found = await sanitized(
      kernel('', 'if (id.x == 5) { for (var k = 0; k < 50000; k++) { _ = out[5]; } _ = out[6]; }\nout[id.x] = 1;'),
    );
    expect([codes(found), found.untested, found.bytes.accessed]).toEqual([['race k.wgsl:5'], {}, 4 * 50009]);
  });

  test('a cheap kernel on 100,000 elements fits', async () => {
    const found = await sanitized({ len: 100_000 });
    expect([found.findings, found.untested, found.bytes.distinct]).toEqual([[], {}, 800_000]);
  });

  test('past the budget all is untested, and what was seen still counts', async () => {
    const found = await sanitized(kernel('', `out[0] = x[id.x + 7];\n${busy(50_000)}`, { len: 8 * 8 }), spent());
    // The store races with itself, and with the loop's read.
    const races = ['race k.wgsl:4', 'race k.wgsl:4'];
    expect([codes(found), Object.keys(found.untested), found.bytes]).toEqual([races, ALL, null]);
    expect(found.untested.race).toContain('budget');
  });

  test('cases share a budget, and a small one is tested when it is spent', async () => {
    const budget = { left: WORK.variant };
    await sanitized(kernel('', busy(1000)), { budget });
    expect(WORK.variant - budget.left).toBeGreaterThanOrEqual(8 * 1000);
    expect((await sanitized(kernel('', busy(1000)), spent())).untested).toEqual({});
  });

  test.each([
    ['follow at most', kernel('', 'out[0] = 1;', { variant: { threads: [2 ** 11, 2 ** 11] } })],
    ['k.wgsl:4: .*was stopped after', kernel('', 'while (lane < 9) { out[0] = 1; }', { loop_limit: 100 })],
    ['k.wgsl', kernel('fn f() { f(); }', 'f();')],
  ])('is untested, and never clean: %s', async (reason, options) => {
    const { findings, untested, bytes } = await sanitized(options);
    expect([findings, Object.keys(untested), bytes]).toEqual([[], ALL, null]);
    expect(untested.race).toMatch(new RegExp(reason));
  });
});

describe('a simulation that is wrong where the adapter is right', () => {
  /** As if the adapter had passed, with outputs that are expected to be `want`. */
  const against = (want, options) => {
    const views = [{ name: 'out', want: new Float64Array(8).fill(want) }];
    return sanitized(options, { verified: { verdict: 'pass', views, plan: null } });
  };

  test('is no fault, and is not clean', async () => {
    const { findings, untested } = await against(2, kernel('', 'out[id.x] = 1;'));
    expect([findings, Object.values(untested)]).toEqual([[], [expect.stringContaining('is 1, where 2 is expected')]]);
  });

  test("is blamed on the adapter's order only if order changes it", async () => {
    const run = (value) =>
      against(
        99,
        kernel('var<workgroup> next: atomic<u32>;', `let ticket = atomicAdd(&next, 1);\nout[id.x] = ${value};`),
      );
    expect((await run('1')).findings).toEqual([]);
    expect((await run('f32(ticket)')).findings).toMatchObject([
      { code: 'order-dependent', message: expect.stringContaining('right on this adapter') },
    ]);
  });
});
