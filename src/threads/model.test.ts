import { expect, test } from 'vitest';
import { main } from '../engine/testing.ts';
import { linesOf } from './model.ts';
import { traced } from './testing.ts';

/** For each access as written: its requests, and for each of them the units and the fewest that would do. */
async function priced(head, body, { size = 32, threads = size, phase = null } = {}) {
  const { trace, costs } = await traced({
    wgsl: `${head}\n${main(body, size)}`,
    len: 2048,
    variant: { threads: [threads] },
  });
  const rows = linesOf(trace, costs, phase);
  return Object.fromEntries(
    rows.map(({ site, requests, units, fewest }) => [site.text, [requests, units / requests, fewest / requests]]),
  );
}

test('sectors: coalesced, shifted, strided and broadcast', async () => {
  const body = 'out[id.x] = x[lane + 1] + x[2 * lane] + x[32 * lane] + x[7] + x[31 - lane % 32];';
  expect(await priced('', body, { size: 64 })).toEqual({
    'out[id.x]': [2, 4, 4],
    'x[lane + 1]': [2, 5, 4],
    'x[2 * lane]': [2, 8, 4],
    'x[32 * lane]': [2, 32, 4],
    'x[7]': [2, 1, 1],
    'x[31 - lane % 32]': [2, 4, 4],
  });
});

test('a warp ends with its workgroup, and each round of a loop is a request', async () => {
  const body = 'for (var i = 0u; i < 1 + lane / 8; i++) { out[64 * i + id.x] = 1; }';
  // In each workgroup, 16 threads write two sectors, and then 8 write one.
  expect(await priced('', body, { size: 16, threads: 32 })).toEqual({ 'out[64 * i + id.x]': [4, 1.5, 1.5] });
});

test('a vector is wider, and one component of each wastes the rest', async () => {
  const head = '@group(0) @binding(0) var<storage> x: array<vec4f>;';
  expect(await priced(head, '_ = x[lane]; _ = x[id.x].y;')).toEqual({
    'x[lane]': [1, 16, 16],
    'x[id.x].y': [1, 16, 4],
  });
});

test('banks: a column conflicts 32 ways, and not in a padded tile', async () => {
  const head = `var<workgroup> tile: array<array<f32, 32>, 32>; var<workgroup> padded: array<array<f32, 33>, 32>;
    var<workgroup> wide: array<vec4f, 32>; var<workgroup> count: array<atomic<u32>, 32>;`;
  const body = `_ = tile[lane][0] + tile[0][lane] + padded[lane][0] + tile[3][5] + tile[lane % 2][lane / 2] + wide[lane].x;
    _ = wide[id.x]; atomicAdd(&count[lane / 4], 1); _ = atomicLoad(&count[lane / 4]);`;
  expect(await priced(head, body)).toEqual({
    'tile[lane][0]': [1, 32, 1],
    'tile[0][lane]': [1, 1, 1],
    'padded[lane][0]': [1, 1, 1],
    'tile[3][5]': [1, 1, 1],
    'tile[lane % 2][lane / 2]': [1, 2, 1],
    'wide[lane].x': [1, 4, 1],
    'wide[id.x]': [1, 4, 4],
    'atomicAdd(&count[lane / 4], 1)': [1, 4, 1],
    'atomicLoad(&count[lane / 4])': [1, 1, 1],
  });
});

test('banks: wide accesses conflict within a half or a quarter of the warp', async () => {
  const head = 'var<workgroup> fours: array<vec4f, 64>; var<workgroup> twos: array<vec2f, 64>;';
  // The first of each spreads over all the banks, but only when the whole warp is taken together.
  const body = `_ = fours[lane % 4 * 8 + lane / 4] + fours[lane / 8 * 8] + fours[lane % 8] + fours[3] + fours[2 * lane];
    _ = twos[lane % 2 * 16 + lane / 2] + twos[lane / 16 * 16] + twos[lane];`;
  expect(await priced(head, body)).toEqual({
    'fours[lane % 4 * 8 + lane / 4]': [1, 16, 4],
    'fours[lane / 8 * 8]': [1, 4, 4],
    'fours[lane % 8]': [1, 4, 4],
    'fours[3]': [1, 4, 4],
    'fours[2 * lane]': [1, 8, 4],
    'twos[lane % 2 * 16 + lane / 2]': [1, 4, 2],
    'twos[lane / 16 * 16]': [1, 2, 2],
    'twos[lane]': [1, 2, 2],
  });
});

test('the conflicts of an interleaved reduction double from phase to phase', async () => {
  const body = `for (var s = 1u; s < 256; s *= 2) {
      let i = 2 * s * lane;
      if (i < 256) { part[i] += 1; }
      workgroupBarrier();
    }`;
  const wgsl = `var<workgroup> part: array<f32, 256>;\n${main(body, 128)}`;
  const { trace, costs } = await traced({ wgsl, len: 128 });
  const worst = [0, 1, 2, 3, 4, 5, 6, 7].map((phase) => linesOf(trace, costs, phase)[0].worst);
  // From the fourth on, half as many threads are left each time.
  expect(worst).toEqual([2, 4, 8, 8, 8, 4, 2, 1]);
});
