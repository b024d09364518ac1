import { expect, test } from 'vitest';
import { unwrap } from '../base/outcome.ts';
import { engine, examples, main, project } from '../engine/testing.ts';
import { problemsOf } from './select.ts';

const each = (body) => main(`let i = id.x; if (i < len) { ${body} }`);
const FILES = {
  'load.wgsl': each('a[i] = x[i];'),
  'next.wgsl': each('for (var k = 0; k < 10; k++) { b[i] = a[i] + f32(k) + 1; }'),
  'store.wgsl': each('out[i] = a[i];'),
};
const pair = ['a', 'b'].map((name) => ({ name, shape: ['len'] }));

function reader(variant, { config = {}, x = {}, ...rest } = {}) {
  const cases = [{ name: 'one', dims: { len: 3 }, inputs: { x: { values: [1, 2, 3], ...x } } }];
  const files = project({ cases, variants: [{ variant: 'v', scratch: pair, ...variant }], files: FILES, ...rest });
  const subject = { kernel: 'k', variant: 'v', case: 'one', dtypes: ['F32', 'F32'] };
  return (scratch) => engine.scratch(files, { ...subject, config, scratch });
}
const values = async (outcome) => [...unwrap(await outcome)[0].got];

test.each([
  [0, [1, 2, 3], [0, 0, 0]],
  [1, [11, 12, 13], [1, 2, 3]],
  [2, [21, 22, 23], [11, 12, 13]],
])('after %i swaps, a scratch buffer is the one that has its name', async (repeat, a, b) => {
  const steps = ['load', 'next', 'store'].map((name) => ({ entry_point: `${name}.wgsl` }));
  const read = reader({ steps: steps.with(1, { ...steps[1], repeat, swap: ['a', 'b'] }) });
  expect([await values(read('a')), await values(read('b'))]).toEqual([a, b]);
});

test('a buffer that is bound by position has its own dtype, and the shape of the tune values that ran', async () => {
  const wgsl = `@group(0) @binding(0) var<storage> p: array<f32>;
    @group(0) @binding(1) var<storage, read_write> q: array<f32>;
    @group(0) @binding(2) var<storage, read_write> r: array<i32>;
    ${each('q[i] = p[i]; r[i] = -i32(p[i]);')}`;
  const variant = {
    entry_point: 'k.wgsl',
    tune: { ROWS: [1, 2] },
    scratch: [{ name: 'a', shape: ['ROWS', 'len'], dtype: 'I32' }],
  };
  const read = reader(variant, { wgsl, config: { ROWS: 2 }, x: { strides: [2] } });
  expect(unwrap(await read('a'))[0]).toMatchObject({
    dtype: 'I32',
    shape: [2, 3],
    got: Int32Array.of(-1, -2, -3, 0, 0, 0),
  });
  expect(unwrap(await read('out'))).toBeNull();
});

test('a buffer that is too large to show is refused', async () => {
  const read = reader({ entry_point: 'load.wgsl', scratch: [{ name: 'a', shape: [2 ** 26 + 1] }] });
  expect((await read('a')).diagnostics[0].message).toContain('cannot be shown');
});

test('keeping scratch changes no shader and no dispatch of any example', () => {
  const work = ({ shaders, dispatches }) => [shaders.map(({ wgsl }) => wgsl), dispatches];
  let compared = 0;
  for (const { project } of examples) {
    const [problem] = problemsOf(project, {});
    for (const variant of problem.variants.filter(({ scratch }) => scratch.length > 0)) {
      const usual = problem.plan(variant);
      if (!usual.ok) continue;
      expect(work(unwrap(problem.plan(variant, { keepScratch: true })).plan)).toEqual(work(usual.value.plan));
      compared++;
    }
  }
  expect(compared).toBeGreaterThan(5);
});
