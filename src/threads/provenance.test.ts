import { describe, expect, test } from 'vitest';
import { main } from '../engine/testing.ts';
import { footprintOf, talliesOf } from './marks.ts';
import { provenanceOf } from './provenance.ts';
import { marked, range, traced } from './testing.ts';

function origin(trace, name, address, phase = null, group = 0) {
  const array = trace.arrays.findIndex((one) => one.name === name);
  return marked(trace, provenanceOf(trace, { array, address, group }, phase).footprint);
}

describe('a tree reduction of 8 numbers in each of two workgroups', () => {
  const body = `part[lane] = x[id.x];
    workgroupBarrier();
    for (var s = 4u; s > 0; s /= 2) {
      if (lane < s) { part[lane] += part[lane + s]; }
      workgroupBarrier();
    }
    if (lane == 0) { out[id.x / 8] = part[0]; }`;
  const made = traced({ wgsl: `var<workgroup> part: array<f32, 8>;\n${main(body, 8)}`, len: 16 });

  test('halves from phase to phase', async () => {
    const { trace } = await made;
    expect(trace.groups[1].barriers.map(({ line }) => line)).toEqual([5, 8, 8, 8]);
    expect(range(trace.phases, (phase) => marked(trace, footprintOf(trace, 8, 16, phase)))).toEqual([
      { x: { read: range(8, (i) => 8 + i) }, part: { write: range(8) } },
      { part: { read: range(8), write: range(4) } },
      { part: { read: range(4), write: range(2) } },
      { part: { read: range(2), write: [0] } },
      { part: { read: [0] }, out: { write: [1] } },
    ]);
  });

  test('counts the reads and writes of each thread', async () => {
    const { trace } = await made;
    const part = (phase) => talliesOf(trace, phase)[trace.arrays.findIndex(({ name }) => name === 'part')];
    expect([...part(null).read.slice(8)]).toEqual([7, 4, 2, 2, 0, 0, 0, 0]);
    expect([...part(null).write.slice(8)]).toEqual([4, 3, 2, 2, 1, 1, 1, 1]);
    expect([...part(2).write.slice(8)]).toEqual([1, 1, 0, 0, 0, 0, 0, 0]);
  });

  test('leads from the sum to all its numbers, and from a partial sum to its own', async () => {
    const { trace } = await made;
    const { x, threads } = origin(trace, 'out', 1);
    expect(x).toEqual({ read: [8], through: range(8, (i) => 8 + i) });
    expect(threads.write).toEqual([8]);
    expect(origin(trace, 'part', 1, null, 1).x).toEqual({ through: [9, 11, 13, 15] });
    expect(origin(trace, 'out', 2)).toEqual({});
    expect(origin(trace, 'x', 5)).toEqual({ threads: { read: [5] } });
  });
});

describe('an element of a tiled product comes from one row and one column', () => {
  const matrix = (name) => ({ name, dtypes: ['F32'], shape: ['len', 'len'] });
  const product = (fill, head = '') =>
    traced({
      len: 8,
      accept: { inputs: [matrix('a'), matrix('b')] },
      output: { shape: ['len', 'len'] },
      variant: { threads: ['len', 'len'] },
      wgsl: `var<workgroup> ta: array<array<f32, 4>, 4>; var<workgroup> tb: array<f32, 16>; ${head}
        @compute @workgroup_size(4, 4)
        fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) l: vec3u) {
          var sum = 0.0;
          for (var k = 0u; k < 8; k += 4) {
            let i = id.y * 8 + k + l.x; let j = (k + l.y) * 8 + id.x; let mine = l.y * 4 + l.x;
            ${fill}
            workgroupBarrier();
            for (var t = 0u; t < 4; t++) { sum += ta[l.y][t] * tb[t * 4 + l.x]; }
            workgroupBarrier();
          }
          out[id.y * 8 + id.x] = sum;
        }`,
    });

  test.each([
    ['stored at once', 'ta[l.y][l.x] = a[i]; tb[mine] = b[j];', ''],
    ['held first', 'let u = a[i]; var v = 0.0; if (j < 64) { v = b[j]; } ta[l.y][l.x] = u; tb[mine] = v;', ''],
    [
      'through functions and pointers',
      'var v: f32; get_b(j, &v); ta[l.y][l.x] = get_a(i); put(mine, v);',
      `fn get_a(i: u32) -> f32 { let u = a[i]; return u; } fn put(i: u32, v: f32) { tb[i] = v; }
       fn get_b(j: u32, to: ptr<function, f32>) { *to = b[j]; }`,
    ],
  ])('%s', async (_, fill, head) => {
    const { trace } = await product(fill, head);
    const { a, b, threads } = origin(trace, 'out', 5 * 8 + 2);
    expect(a).toEqual({ read: [42, 46], through: range(8, (k) => 40 + k) });
    expect(b).toEqual({ read: [10, 42], through: range(8, (k) => 8 * k + 2) });
    // Local (2, 1) of the third workgroup, with its row and its column.
    expect(threads).toEqual({ write: [38], through: [34, 36, 37, 38, 39, 42, 46] });
    expect(origin(trace, 'out', 42, 2).a).toEqual({ read: [46], through: [44, 45, 46, 47] });
    expect(origin(trace, 'out', 42, 3)).toMatchObject({ ta: { read: [4, 5, 6, 7] }, tb: { read: [2, 6, 10, 14] } });
  });
});

describe('a store to workgroup memory carries', () => {
  const carried = async (body, head = '') => {
    const wgsl = `var<workgroup> w: array<f32, 8>; ${head}\n${main(`${body} workgroupBarrier(); out[lane] = w[7];`, 2)}`;
    return origin((await traced({ wgsl, len: 8, variant: { threads: [2] } })).trace, 'out', 0).x.through;
  };
  const each = (body) => `for (var i = 4 * lane; i < 4 * lane + 4; i++) { ${body} }`;

  test.each([
    ['the read of its own round', each('w[i] = x[i];'), [7]],
    [
      'that of its own unrolled copy',
      '@unroll for (var i = 0u; i < 4; i++) { w[4 * lane + i] = x[4 * lane + i]; }',
      [7],
    ],
    ['all that a running sum holds', `var sum = 0.0; ${each('sum += x[i]; w[i] = sum;')}`, [4, 5, 6, 7]],
    ['what was read before the loop', `let first = x[lane]; ${each('w[i] = first * x[i];')}`, [1, 7]],
    ['its condition and its index', 'if (x[2] < 9) { w[6 + lane + u32(x[3] > 9)] = 1; } _ = x[4];', [2, 3]],
    ['nothing of what it replaced', 'w[6 + lane] = x[0]; w[6 + lane] = x[1];', [1]],
  ])('%s', async (_, body, through) => expect(await carried(body)).toEqual(through));
});

test('a bin of a staged histogram comes from the numbers that fell into it', async () => {
  const body = `atomicAdd(&bins[x[id.x] % 3], 1); workgroupBarrier();
    if (lane < 3) { atomicAdd(&out[lane], atomicLoad(&bins[lane])); }`;
  const head = `var<workgroup> bins: array<atomic<u32>, 3>;
    @group(0) @binding(1) var<storage, read_write> out: array<atomic<u32>>;`;
  const cases = [{ dims: { len: 8 }, inputs: { x: { iota: 0 } } }];
  const { trace } = await traced({ wgsl: `${head}\n${main(body)}`, dtype: 'U32', cases });
  const { x, threads } = origin(trace, 'out', 1);
  expect([x.through, threads.write]).toEqual([
    [1, 4, 7],
    [1, 5],
  ]);
});

test('`workgroupUniformLoad` reads in a phase of its own, after every store before it', async () => {
  const body = 'if (lane == 3) { w = x[3]; } out[lane] = workgroupUniformLoad(&w);';
  const { trace } = await traced({ wgsl: `var<workgroup> w: f32;\n${main(body)}`, len: 4 });
  expect(range(trace.phases, (phase) => marked(trace, footprintOf(trace, 0, 1, phase)))).toEqual([
    {},
    { w: { read: [0] } },
    { out: { write: [0] } },
  ]);
  expect(origin(trace, 'out', 0).x).toEqual({ through: [3] });
});
