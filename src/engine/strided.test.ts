import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { lowerProject } from './lower.ts';
import { DOUBLE, main, outcome, project } from './testing.ts';

const ANY = Object.fromEntries(
  ['contiguous', 'strided', 'broadcast_stride0', 'start_offset', 'reverse_strides'].map((flag) => [flag, 'accepted']),
);
const FLAT = main('if (id.x < n) { out[id.x] = 2 * x[id.x]; }');
const ADDRESS = 'let at = start + i32(id.x / cols) * down + i32(id.x % cols) * across;';
const INDEXED = main(`${ADDRESS} if (id.x < n) { out[id.x] = 2 * x[at]; }`);
const BIND = { bind: { start: 'x.offset', down: 'x.stride[0]', across: 'x.stride[1]' } };

/** `x` and `out` are 3×4, unless `dims` says otherwise, and `x` lies as `laid` says. */
function matrix(laid, { layout, dims = { rows: 3, cols: 4 }, dtype = 'F32', output, ...rest } = {}) {
  const shape = Object.keys(dims);
  return {
    wgsl: INDEXED,
    variant: rest.wgsl && !rest.wgsl.includes(ADDRESS) ? {} : BIND,
    accept: { inputs: [{ name: 'x', dtypes: [dtype], shape, layout }] },
    output: { shape, ...output },
    cases: [{ dims, inputs: { x: laid } }],
    ...rest,
  };
}

describe('the five flags', () => {
  const STRIDED = { contiguous: 'accepted', strided: 'accepted' };
  const BAKED = { contiguous: 'required', broadcast_stride0: 'required', broadcast_axes: [0] };
  it.each([
    [{ strides: [1, 'rows'] }, undefined, 'copy'],
    [{ strides: [1, 'rows'] }, STRIDED, 'as is'],
    [{ strides: [1, 1] }, STRIDED, 'as is'],
    [{ strides: [1, 'rows'] }, { ...STRIDED, contiguous: 'required' }, 'copy'],
    [{}, { contiguous: 'rejected', strided: 'accepted' }, 'as is'],
    [{ strides: [0, 1] }, STRIDED, 'copy'],
    [{ strides: [0, 1] }, { ...STRIDED, broadcast_stride0: 'accepted' }, 'as is'],
    [{ offset: 5 }, STRIDED, 'copy'],
    [{ offset: 5 }, { contiguous: 'required', start_offset: 'accepted' }, 'as is'],
    [{ strides: ['-cols', -1] }, { ...ANY, reverse_strides: 'rejected' }, 'copy'],
    [{ strides: ['-cols', -1] }, { ...ANY, start_offset: 'rejected' }, 'copy'],
    [{ strides: ['-cols', -1] }, ANY, 'as is'],
    [{ strides: [0, 1] }, BAKED, 'as is'],
    [{}, BAKED, 'skipped'],
  ])('give %j under %j: %s', async (laid, layout, expected) => {
    const { verdict, contiguizeNs } = await outcome(matrix(laid, { layout }));
    expect(verdict !== 'pass' ? verdict : contiguizeNs === null ? 'as is' : contiguizeNs > 0 && 'copy').toBe(expected);
  });

  it.each([
    [{ rows: 1, cols: 4 }, [-9, 1]],
    [{ rows: 4, cols: 1 }, [1, 0]],
    [{ rows: 0, cols: 4 }, [9, -2]],
  ])('take %j with strides %j for dense', async (dims, strides) => {
    expect(await outcome(matrix({ strides }, { dims }))).toMatchObject({ said: 'pass', contiguizeNs: null });
  });
});

describe('the dense copy', () => {
  const BITS = `@group(0) @binding(0) var<storage> x: array<u32>; @group(0) @binding(1) var<storage, read_write> out: array<u32>;
    ${main('if (id.x < arrayLength(&out)) { out[id.x] = x[id.x]; }')}`;

  it('gives any layout of any dtype back as the reference sees it', async () => {
    const axes = fc.array(fc.tuple(fc.integer({ min: 1, max: 4 }), fc.integer({ min: -7, max: 7 })), {
      minLength: 1,
      maxLength: 5,
    });
    const copies = fc.asyncProperty(axes, fc.constantFrom('F32', 'F16', 'I32'), async (axes, dtype) => {
      const dims = Object.fromEntries(axes.map(([extent], axis) => [`d${axis}`, extent]));
      const laid = { strides: axes.map(([, stride]) => stride), iota: 1 };
      // Where elements coincide, the first of them in row-major order is the one in memory.
      const js = `const first = new Map(); const axes = ${JSON.stringify(axes)};
        out.forEach((_, i) => {
          let [at, rest] = [0, i];
          for (const [extent, stride] of axes.toReversed()) [at, rest] = [at + (rest % extent) * stride, Math.floor(rest / extent)];
          if (!first.has(at)) first.set(at, i + 1);
          if (x[i] !== (out[i] = first.get(at))) throw new Error('the reference sees other data');
        })`;
      expect((await outcome(matrix(laid, { dims, dtype, wgsl: BITS, js, precision: { max_ulp: 0 } }))).said).toBe(
        'pass',
      );
    });
    await fc.assert(copies, { seed: 4, numRuns: 10 });
  });

  it('goes past 65,535 workgroups', async () => {
    const len = 65_536 * 64 + 5;
    const { said } = await outcome({
      wgsl: main('out[id.x] = x[(len - 1) / 3 * id.x];'),
      js: 'out.set([0, 1, 2, 3].map((i) => x[Math.floor((len - 1) / 3) * i]))',
      output: { shape: [4] },
      cases: [{ dims: { len }, inputs: { x: { iota: 0, strides: [-1] } } }],
    });
    expect(said).toBe('pass');
  }, 60_000);

  it("leaves a struct's other members alone, and is not among the lowered modules", async () => {
    const wgsl = `struct M { n: u32, v: array<f32> } @group(0) @binding(0) var<storage> x: M;
      ${main('if (id.x < x.n) { out[id.x] = 2 * x.v[id.x]; }')}`;
    const options = matrix({ strides: [1, 5] }, { wgsl });
    expect((await outcome(options)).said).toBe('pass');
    expect(lowerProject(project(options)).modules.map(({ label }) => label)).toEqual(['k.wgsl']);
  });
});

it('poisons gaps so that not even `max` gets past them', async () => {
  const wgsl = main(
    'var most = -2.0; for (var i = 0u; i < arrayLength(&x); i++) { if (x[i] > most) { most = x[i]; } } out[0] = most;',
    1,
  );
  const options = { wgsl, layout: ANY, output: { shape: [] }, js: 'out[0] = Math.max(...x)' };
  expect((await outcome(matrix({ strides: [1, 3] }, options))).said).toBe('pass');
  expect((await outcome(matrix({ strides: [5, 1] }, options))).said).toMatch(/^fail\nmismatch/);
});

describe('what a kernel writes', () => {
  const output = { aliasing: 'in_place(x)' };
  const inPlace = main(`${ADDRESS} if (id.x < n) { x[at] *= 2; }`);

  it.each([
    [[1, 5], ANY, false],
    [[1, 5], undefined, true],
    [[0, 1], ANY, true],
  ])('may be in place on strides %j under %j', async (strides, layout, copied) => {
    const { said, contiguizeNs } = await outcome(matrix({ strides }, { wgsl: inPlace, output, layout }));
    expect([said, contiguizeNs !== null]).toEqual(['pass', copied]);
  });

  it('may not be a gap, even in place', async () => {
    const wgsl = main(`${ADDRESS} if (id.x < n) { x[at] *= 2; x[4] = 0; }`);
    const { said } = await outcome(matrix({ strides: [5, 1] }, { wgsl, output, layout: ANY }));
    expect(said).toMatch(/^fail\ninput-changed .* 1 gap .* index 4/);
  });

  it.each([ANY, undefined])('may not be an input, or its copy, under %j', async (layout) => {
    const wgsl = `@group(0) @binding(0) var<storage, read_write> x: array<f32>;
      ${main(`${ADDRESS} if (id.x < n) { out[id.x] = 2 * x[at]; if (id.x == 6) { x[at] = 9; } }`)}`;
    const { said } = await outcome(matrix({ strides: [1, 5] }, { wgsl, layout }));
    expect(said).toMatch(/^fail\ninput-changed .* 1 of 12 .* x\[1, 2\]/);
  });
});

it.each([
  [{ strides: [-4, 1], offset: 7 }, /binding .* at least 8/],
  [{ strides: ['cols / 3', 1] }, /binding .* whole elements/],
  [{ strides: [1e15, 1] }, /launch-limit .* an address can count/],
  [{ strides: [1e9, 1] }, /launch-limit .* `x`/],
])('refuses %j', async (laid, message) => {
  expect((await outcome(matrix(laid, { wgsl: FLAT }))).said).toMatch(message);
});

it('refuses a clamp value that the dtype cannot hold', async () => {
  const clamped = async (dtype, clamp) => (await outcome({ wgsl: DOUBLE, dtype, output: { clamp } })).said;
  expect(await clamped('U32', 'constant(-len)')).toMatch(/binding .* cannot hold -10/);
  expect(await clamped('F32', 'constant(-inf)')).toBe('pass');
});
