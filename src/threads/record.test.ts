import { expect, test } from 'vitest';
import { serve } from '../engine/protocol.ts';
import { engine, main, project } from '../engine/testing.ts';
import { footprintOf } from './marks.ts';
import { marked, range, reported, traced } from './testing.ts';

const ofThread = (trace, thread) => marked(trace, footprintOf(trace, thread, thread + 1, null));
const refusal = async (options, request) => (await reported(options, request)).outcome.diagnostics[0];

test('vectors and structs map to elements, and workgroup variables have the shapes of their types', async () => {
  const head = `struct In { len: u32, data: array<vec4f> } @group(0) @binding(0) var<storage> x: In;
    struct Pair { a: f32, b: f32 } var<workgroup> pairs: array<Pair, 4>; var<workgroup> rows: array<vec3f, 4>;`;
  const body = 'pairs[lane].b = f32(x.len); rows[lane] = x.data[lane / 2].xyz; out[lane] = x.data[0].z;';
  const { trace } = await traced({ wgsl: `${head}\n${main(body)}`, len: 6, variant: { threads: [4] } });
  expect(ofThread(trace, 2)).toEqual({
    x: { read: [2, 4, 5] },
    out: { write: [2] },
    pairs: { write: [5] },
    rows: { write: [8, 9, 10] },
  });
  expect(trace.arrays.slice(2).map(({ layout }) => [layout.shape, layout.strides])).toEqual([
    [
      [4, 2],
      [2, 1],
    ],
    [
      [4, 3],
      [4, 1],
    ],
  ]);
});

test('a strided input keeps its layout, and a load through it is at the call', async () => {
  const { trace } = await traced({
    wgsl: main('out[id.x] = x_load(id.x);'),
    variant: { layouts: { x: { strided: 'accepted' } } },
    cases: [{ dims: { len: 4 }, inputs: { x: { strides: [3] } } }],
  });
  expect(trace.arrays.find(({ name }) => name === 'x').layout.strides).toEqual([3]);
  expect(ofThread(trace, 2)).toEqual({ x: { read: [6] }, out: { write: [2] } });
  expect(trace.sites.filter(({ mode }) => mode === 'read').map(({ span }) => span.line)).toEqual([3]);
});

test('a later dispatch is recorded on what the earlier ones left, and a dense copy is not offered', async () => {
  const options = {
    dtype: 'U32',
    variants: [
      { variant: 'k', scratch: [{ name: 'at', shape: ['len'] }], steps: [{ entry_point: 'k.wgsl', repeat: 3 }] },
    ],
    cases: [{ dims: { len: 4 }, inputs: { x: { strides: [2] } } }],
    wgsl: main('out[id.x] = x[at[id.x]]; at[id.x] += 1;'),
  };
  const { dispatches, dispatch, outcome } = await reported(options, { dispatch: 3 });
  expect([dispatches.map(({ index }) => index), dispatch]).toEqual([[1, 2, 3], 3]);
  const { trace } = outcome.value;
  expect(ofThread(trace, 1)).toEqual({ x: { read: [2] }, at: { read: [1], write: [1] }, out: { write: [1] } });
  expect(trace.arrays.map(({ role }) => role).sort()).toEqual(['dense copy of `x`', 'output', 'scratch']);
});

test('of too many threads or accesses, one workgroup is recorded', async () => {
  const wide = await traced({ wgsl: main('out[id.x] = x[id.x];', 64), len: 65_600 }, { workgroup: 7 });
  expect(wide.trace).toMatchObject({
    firstGroup: 7,
    excess: 'This dispatch has 65,600 threads, and the limit is 65,536.',
  });
  expect(ofThread(wide.trace, 1)).toEqual({ x: { read: [449] }, out: { write: [449] } });

  const wgsl = main('for (var i = 0u; i < 9000; i++) { _ = x[i % 4 + id.x / 4 * 4]; }');
  const { trace } = await traced({ wgsl, len: 256 }, { workgroup: 999 });
  expect(trace.excess).toMatch(/2,304,000 accesses.*2,097,152/);
  expect(trace.accesses.site.length).toBe(36_000);
  expect(ofThread(trace, 0)).toEqual({ x: { read: range(4, (i) => 252 + i) } });
});

test('a workgroup or a buffer that is too large is refused with the limit', async () => {
  const wgsl = main('for (var i = 0u; i < 40000; i++) { _ = x[lane]; }', 64);
  expect((await refusal({ wgsl, len: 64 })).message).toMatch(
    /one workgroup makes over 2,097,152 .* Use a smaller case/,
  );
  expect((await refusal({ len: 2 ** 22 + 1 })).message).toMatch(/4,194,304\. Use a smaller case/);
});

test('the loop guard stops an endless loop', async () => {
  const wgsl = main('while (x[0] < 9) { out[lane] += 1; }');
  expect(await refusal({ wgsl, len: 4, loop_limit: 1000 })).toMatchObject({ code: 'loop-limit', line: 3 });
});

test('races and faults are reported, and an access out of bounds has no cell', async () => {
  const { trace } = await traced({ wgsl: main('out[0] = 1;\n_ = x[lane + 1];'), len: 4 });
  expect(trace.findings.map(({ code }) => code).sort()).toEqual(['out-of-bounds', 'race']);
  expect(ofThread(trace, 3)).toEqual({ out: { write: [0] } });
});

test('a stranger’s project is recorded unasked only if it is light', async () => {
  const stranger = (options) => reported(options, { trusted: false, live: true });
  expect(await stranger({})).toMatchObject({ untrusted: null, outcome: { value: { trace: { phases: 1 } } } });
  expect(await stranger({ len: 70_000 })).toMatchObject({ outcome: { value: null } });
  expect((await stranger({ len: 70_000 })).untrusted).toContain('70,000 threads');
  const busy = await stranger({ wgsl: main('for (var i = 0u; i < 40000; i++) { _ = x[lane]; }'), len: 4 });
  expect(busy).toMatchObject({ untrusted: 'Its threads make 160,000 accesses.', outcome: { value: null } });
  const request = { kind: 'threads', selection: {}, trusted: false };
  expect((await serve(engine, project({ loop_limit: 10_000_000 }), request)).reason).toContain('loop_limit');
});
