import { describe, expect, test } from 'vitest';
import { kernel, verdicts } from './testing.ts';

const TILE = 'var<workgroup> tile: array<f32, 4>; var<workgroup> one: u32;';

// Each is right with the first text in place of FIX, and has the races that are marked with the second.
const KERNELS = {
  'a read after a write': [
    kernel(TILE, 'tile[lane] = 1; // race 1\nFIX\nout[id.x] = tile[3 - lane]; // race 1'),
    'workgroupBarrier();',
    'storageBarrier();',
  ],
  'a write after a read, in the next round': [
    kernel(
      TILE,
      `for (var k = 0; k < 200; k++) {
        tile[lane] = 1; // race 1
        workgroupBarrier();
        out[id.x] = tile[3 - lane]; // race 1
        FIX
      }`,
    ),
    'workgroupBarrier();',
    '',
  ],
  // The guard checks such a loop through a barrier of its own.
  'a loop that the guard must leave together': [
    kernel(
      TILE,
      `tile[lane] = 1; // race 1
      var k = 0;
      loop { k++; if (k > 2) { break; } FIX }
      out[id.x] = tile[3 - lane]; // race 1
      if (k > 0) { workgroupBarrier(); }`,
    ),
    'workgroupBarrier();',
    '',
  ],
  'writes of one value': [kernel(TILE, 'if (FIX) { one = 1; } // race 1'), 'lane == 2', 'true'],
  'updates, also in the header of a loop': [
    kernel(
      `${TILE} var<workgroup> two: u32; var<workgroup> three: u32;`,
      `if (FIX) {
        one++; // race 1
        for (two = 0; false;) {} // race 2
        var k = 0;
        for (; k < 2; three += 1) { k++; if (k > 0) { continue; } } // race 3
      }`,
    ),
    'lane == 0',
    'lane < 2',
  ],
  'storage within a workgroup': [
    kernel('', 'out[id.x] = 1; // race 1\nFIX\n_ = out[id.x ^ 1]; // race 1'),
    'storageBarrier();',
    'workgroupBarrier();',
  ],
  'storage across workgroups, whatever the barriers': [
    kernel('', '_ = out[id.x ^ FIX]; // race 1\nstorageBarrier(); workgroupBarrier();\nout[id.x] = 1; // race 1'),
    '1',
    '4',
  ],
  'an output in place of its input': [
    kernel('', 'let v = x[FIX]; // race 1\nout[id.x] = v; // race 1', { output: { aliasing: 'in_place(x)' } }),
    'id.x',
    '7 - id.x',
  ],
  'two variables on one buffer': [
    kernel(
      '@group(0) @binding(0) var<storage> before: array<f32>;',
      'let v = before[FIX]; // race 1\nout[id.x] = v; // race 1',
      { variant: { bind: { before: 'out' } } },
    ),
    'id.x',
    '0',
  ],
  'atomics beside plain memory': [
    kernel(
      `struct Both { count: atomic<u32>, plain: u32 } var<workgroup> both: Both;
      @group(0) @binding(1) var<storage, read_write> out: array<atomic<u32>>;`,
      `atomicStore(&out[0], atomicLoad(&both.count));
      let ticket = atomicAdd(&both.count, 1);
      if (FIX) { both.plain = atomicMax(&out[0], 1); } // race 1`,
      { dtype: 'U32' },
    ),
    'ticket == 0',
    'ticket < 2',
  ],
  workgroupUniformLoad: [
    kernel(
      TILE,
      `if (lane == 0) { one = 1; } // race 1
      tile[lane] = 1; // race 2
      let seen = FIX; // race 1
      out[id.x] = tile[3 - lane]; // race 2`,
    ),
    'workgroupUniformLoad(&one); if (lane == 1) { one = 2; }',
    'one',
  ],
  'a store that comes after the barrier in its value': [
    kernel(
      `${TILE} fn waited() -> f32 { workgroupBarrier(); return 1; }`,
      'out[id.x] = tile[3 - lane];\ntile[lane] += waited(); // race 1\nFIX\n_ = tile[3 - lane]; // race 1',
    ),
    'workgroupBarrier();',
    '',
  ],
  'copies of a whole struct and a whole array': [
    kernel(
      `${TILE} struct Pair { a: vec3f, b: f32 } var<workgroup> pairs: array<Pair, 4>;`,
      `tile[lane] = 1; // race 1
      if (lane == 0) { pairs[1].a = vec3f(); }
      if (lane == 1) { pairs[1].b = 1; }
      if (lane == 2) { pairs[2] = Pair(); } // race 2
      FIX
      let all = tile; // race 1
      out[id.x] = pairs[2].b + all[lane]; // race 2`,
    ),
    'workgroupBarrier();',
    '',
  ],
  'components of one vector, but not columns of one matrix': [
    kernel(
      'var<workgroup> m: mat4x4f; var<workgroup> v: array<vec2f, 2>;',
      `m[FIX][lane] = 1; // race 1
      if (lane == 0) { v[0].x = 1; } // race 2
      if (lane == 1) { _ = v[FIX].y; } // race 2`,
    ),
    'lane % 2 + (lane & 2)',
    '0',
  ],
  'through pointers': [
    kernel(
      `${TILE} var<workgroup> other: array<f32, 4>;
      fn put(p: ptr<workgroup, array<f32, 4>>, i: u32) { p[i] = 1; } // race 1`,
      `put(&tile, lane);
      put(&other, 3 - lane);
      let theirs = &tile[3 - lane];
      FIX
      out[id.x] = *theirs; // race 1`,
    ),
    'workgroupBarrier();',
    '',
  ],
  'through layouts, at the calls': [
    kernel('', 'out_store(id.x + 100, 1);\nout_store(FIX, 1); // race 1'),
    'id.x',
    'lane',
  ],
  'a subgroup operation, which orders nothing': [
    kernel(`enable subgroups; ${TILE}`, 'tile[lane] = 1; // race 1\nFIX\nout[id.x] = tile[3 - lane]; // race 1'),
    '_ = subgroupAdd(lane); workgroupBarrier();',
    '_ = subgroupAdd(lane);',
  ],
  'f16 neighbours in one word': [
    kernel('', 'if (id.x < len) { out[FIX] = x[id.x]; } // race 1', { dtype: 'F16', len: 7 }),
    'id.x',
    'id.x / 2',
  ],
};

describe.each(Object.entries(KERNELS))('%s', (_, [options, right, wrong]) => {
  test('is silent when right', async () => {
    expect((await verdicts({ ...options, wgsl: options.wgsl.replaceAll('FIX', right) })).got).toEqual([]);
  });
  test('is caught when wrong', async () => {
    const { got, wanted } = await verdicts({ ...options, wgsl: options.wgsl.replaceAll('FIX', wrong) });
    expect(got).toEqual(wanted);
  });
});

test('accesses that are out of bounds do not also race', async () => {
  const { got, wanted } = await verdicts(
    kernel(
      'var<workgroup> grid: array<array<f32, 2>, 2>;',
      `out[id.x * 2] = 1; // out
      grid[lane / 3][lane % 3] = 1; // out
      workgroupBarrier();
      storageBarrier();
      layout_store(out, create_layout(shape(1, 1), clamp_undefined), 0, 1, 1); // out`,
    ),
  );
  expect(got).toEqual(wanted);
});

test('a finding gives both threads and both lines', async () => {
  const { findings } = await verdicts(
    kernel('', 'if (id.x == 1) { out[5] = 1; }\nif (id.x == 6) { _ = out[id.x - 1]; }'),
  );
  expect(findings).toMatchObject([{ code: 'race', file: 'k.wgsl', line: 5, related: [{ file: 'k.wgsl', line: 4 }] }]);
  expect(findings[0].threads).toEqual([6, 1].map((thread) => ({ dispatch: 0, thread })));
  expect(findings[0].message).toContain(
    'Thread 6 (local 2 of workgroup 1) reads `out[5]` here, and thread 1 (local 1 of workgroup 0) writes it at line 4.',
  );
});

test('an update that races with itself is told to be atomic, and one that races with another to wait', async () => {
  const advice = async (body) => (await verdicts(kernel('', body, { dtype: 'U32' }))).findings[0].message;
  expect(await advice('out[lane / 2] += 1;')).toMatch(/^(?!.*Barrier).*use an atomic/);
  expect(await advice('out[id.x] += 1;\nout[id.x ^ 1] += 1;')).toContain('No `storageBarrier()`');
});
