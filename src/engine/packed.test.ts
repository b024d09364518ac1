import { afterAll, expect, test } from 'vitest';
import { engine, engineOn, main, outcome, project } from './testing.ts';

const widened = { dtype_rule: 'fixed(F32)' };
const LOAD = main('if (id.x < len) { out[id.x] = 2 * f32(x_load(id.x)); }');
const simulator = engineOn({ simulation: 'always' });
afterAll(() => simulator.dispose());

test.each(['BF16', 'I8', 'U8'])('%s is unpacked by a load, from a view and from its dense copy', async (dtype) => {
  const cases = [{ dims: { len: 11 }, inputs: { x: { strides: [-3], offset: 31 } } }];
  const layouts = { x: { strided: 'accepted', start_offset: 'accepted', reverse_strides: 'accepted' } };
  const options = { dtype, wgsl: LOAD, output: widened, cases };
  expect((await outcome(options)).said).toBe('pass');
  expect((await outcome({ ...options, variant: { layouts } })).said).toBe('pass');
  expect(await outcome(options, simulator)).toMatchObject({ said: 'pass', simulated: true });
});

test('a packed output is judged by element, and the rest of its last word is free', async () => {
  const inverting = (words) => ({
    dtype: 'U8',
    js: 'out.set(x.map((v) => 255 - v))',
    wgsl: main(`if (id.x < ${words}) { out[id.x] = ~x[id.x]; }`),
  });
  expect((await outcome(inverting(3))).said).toBe('pass');
  expect((await outcome(inverting(2))).said).toMatch(/^fail\nunwritten .*2 of 10 elements.*out\[8\]/);
});

test('BF16 allows its own rounding, and no more', async () => {
  const scaling = (gain) => ({
    dtype: 'BF16',
    js: 'out.set(x.map((v) => 1.1 * v))',
    wgsl: `fn half(i: u32) -> u32 { return bitcast<u32>(${gain} * x_load(i)) >> 16u; }
      ${main('if (2 * id.x < len) { out[id.x] = half(2 * id.x) | (half(2 * id.x + 1) << 16u); }')}`,
  });
  expect((await outcome(scaling(1.1))).said).toBe('pass');
  expect((await outcome(scaling(1.15))).said).toMatch(/^fail\nmismatch/);
});

test('a store of part of a word is refused', async () => {
  const { said } = await outcome({ dtype: 'U8', wgsl: main('out_store(id.x, x_load(id.x));') });
  expect(said).toMatch(/^error\ncompile k.wgsl:3 `out` is U8.*write whole words/);
});

test('code that also serves F32 is skipped on BF16, unless it only loads', async () => {
  const accept = { inputs: [{ name: 'x', dtypes: ['BF16', 'F32'], shape: ['len'] }] };
  expect((await outcome({ accept })).said).toMatch(/^skipped\nmissing-feature k.wgsl:3 As BF16, `out` lies packed/);
  expect((await outcome({ accept, wgsl: LOAD, output: widened })).said).toBe('pass');
});

test('a value that the dtype cannot hold is refused', async () => {
  const cases = [{ dims: { len: 2 }, inputs: { x: { values: [1, 128] } } }];
  expect((await outcome({ dtype: 'I8', wgsl: LOAD, output: widened, cases })).said).toMatch(/I8.*cannot hold 128/);
});

test('a sum of BF16 that cancels gets slack from a reference variant too', async () => {
  const summing = (index) =>
    main(
      `var sum = 0.0; for (var i = 0u; i < len; i++) { let v = x_load(${index}); sum += v * abs(v) / 3; }
      out[0] = sum;`,
      1,
    );
  const half = Array.from({ length: 100 }, (_, i) => 1000 + 37 * i);
  const files = project({
    dtype: 'BF16',
    wgsl: { forwards: summing('i'), backwards: summing('(7 * i) % len'), short: summing('i + 1') },
    reference: 'forwards',
    output: { ...widened, shape: [1] },
    cases: [{ dims: { len: 200 }, inputs: { x: { values: [...half, ...half.map((v) => -v)] } } }],
  });
  const { results } = await engine.run(files, { timing: false });
  expect(results.map(({ verdict }) => verdict)).toEqual(['unverified', 'pass', 'fail']);
});
