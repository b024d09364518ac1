import { afterAll, expect, test } from 'vitest';
import { engine, engineOn, main, project } from '../engine/testing.ts';

const simulator = engineOn({ simulation: 'always' });
afterAll(() => simulator.dispose());

const HEAD = `requires buffer_view;
@group(0) @binding(0) var<storage> x: buffer;
@group(0) @binding(1) var<storage, read_write> out: buffer;
var<workgroup> pool: buffer<32>;
struct Tail { first: vec2f, rest: array<f32> }
fn bytes(p: ptr<workgroup, buffer>) -> u32 { return bufferLength(p); }
fn half(p: ptr<workgroup, buffer<16>>) -> u32 { return bytes(p); }
fn last(p: ptr<workgroup, array<f32>>) -> f32 { return p[arrayLength(p) - 1]; }
`;
const parts = (body, js) => project({ wgsl: HEAD + main(body, 8), len: 8, js, where: ['len == 8'] });
const STORE = '*bufferView<f32>(&out, 4 * id.x)';

test('views of storage and workgroup memory give what the adapter gives', async () => {
  const files = parts(
    `let all = bufferView<array<f32>>(&x, 0);
    *bufferView<u32>(&pool, 4 * id.x + 3) = bitcast<u32>(all[id.x]);
    workgroupBarrier();
    let tail = bufferView<Tail>(&pool, 8);
    let sizes = bufferLength(&x) + 2 * half(&pool) + 3 * bytes(&pool) + arrayLength(&tail.rest);
    ${STORE} = f32(sizes) + tail.first.y + tail.rest[id.x % 4] + last(bufferArrayView<array<f32>>(&pool, 4, 8));`,
    'out.set(x.map((_, i) => 32 + 32 + 96 + 4 + x[3] + x[4 + (i % 4)] + x[2]))',
  );
  for (const on of [engine, simulator]) {
    const [result] = (await on.check(files, { timing: false })).results;
    expect(result).toMatchObject({ verdict: 'pass' });
    expect(result.untested).toEqual({});
  }
});

test.each([
  ['out-of-bounds', `${STORE} = 2 * *bufferView<f32>(&x, 4 * id.x + 4);`],
  ['out-of-bounds', `${STORE} = 2 * bufferArrayView<array<f32>>(&x, 0, 28)[id.x];`],
  ['race', `*bufferView<f32>(&pool, 4 * id.x) = 1; ${STORE} = bufferView<vec4f>(&pool, 0).x;`],
])('check finds %s through a view', async (code, body) => {
  const [result] = (await engine.check(parts(body), { timing: false })).results;
  expect(result.findings.map((one) => one.code)).toContain(code);
});
