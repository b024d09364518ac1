import { expect, it } from 'vitest';
import { unwrap } from '../base/outcome.ts';
import { problemsOf } from '../verify/select.ts';
import { engine, main, outcome, project } from './testing.ts';

const dynamic = ['len'];
const loweredOf = (options) =>
  problemsOf(project(options), {}).map((one) => unwrap(one.plan(one.variants[0])).plan.shaders[0].wgsl);

it('gives all the values of its dims, its params and what follows from them one shader', async () => {
  const options = {
    wgsl: main('if (id.x < n && on) { out[id.x] = gain * x[last - id.x] + f32(pair.y) + f32(by); }'),
    params: [
      ['gain', 'f32'],
      ['on', 'bool'],
      ['by', 'i32'],
    ],
    dynamic: ['len', 'gain', 'on', 'by'],
    variant: { bind: { last: 'len - 1', pair: [1, '2 * len'] } },
    cases: [137, 1009].map((len) => ({
      name: `c${len}`,
      dims: { len },
      params: { gain: len / 8, on: true, by: 500 - len },
    })),
    js: 'out.set(x.toReversed().map((v) => it.gain * v + 2 * len + it.by))',
  };
  const { results } = await engine.run(project(options), { live: true });
  expect(results.map(({ verdict }) => verdict)).toEqual(['pass', 'pass']);
  expect(new Set(loweredOf(options)).size).toBe(1);
});

it.each([{}, { strides: [-3] }])('serves accessors and their clamps, on the layout %j', async (placement) => {
  const layout = Object.fromEntries(
    ['contiguous', 'strided', 'start_offset', 'reverse_strides'].map((flag) => [flag, 'accepted']),
  );
  const options = {
    accept: { inputs: [{ name: 'x', dtypes: ['F32'], shape: ['len'], clamp: 'repeat', layout }] },
    wgsl: `fn at(view: Layout<1>, i: u32) -> f32 { return layout_load(x, view, i); }
      ${main('out_store(id.x, x_load(id.x + 3) + at(x_layout, id.x));')}`,
    dynamic,
    cases: [5, 38].map((len) => ({ name: `c${len}`, dims: { len }, inputs: { x: placement } })),
    js: 'out.set(x.map((v, i) => x[(i + 3) % len] + v))',
  };
  const { results } = await engine.run(project(options), { live: true });
  expect(results.map(({ verdict, findings }) => [verdict, ...findings].join())).toEqual(['pass', 'pass']);
  expect(new Set(loweredOf(options)).size).toBe(1);
});

it.each([
  ['', 'var row: array<f32, len>;', 'a type needs'],
  ['', 'const half = n / 2;', 'a `const` needs'],
  ['', '@unroll for (var i = 0u; i < len; i++) {}', 'before the kernel runs'],
  ['', '@static if (len > 4) {}', 'before the kernel runs'],
  ['', 'switch id.x { case len: {} default: {} }', 'a `case` needs'],
  ['fn f<N>() {}', 'f<len>();', 'a type needs'],
])('names a dynamic value where a constant is needed: %s %s', async (head, body, need) => {
  const { said } = await outcome({ wgsl: head + main(`${body}\nout[id.x] = 1;`), dynamic });
  expect(said).toMatch(/^error\ncompile k.wgsl:3 `(len|n)` is dynamic/);
  expect(said).toContain(need);
});

it('does so for an override too', async () => {
  const { said } = await outcome({
    wgsl: `override LEN: u32;\n${main('if (id.x < LEN) { out[id.x] = 1; }')}`,
    dynamic,
  });
  expect(said).toMatch(/^error\ncompile k.wgsl:1 `LEN` is dynamic/);
});

it.each([
  ['lne', 'Did you mean `len`?'],
  ['x', 'only a dim or a param'],
])('refuses to list %s', async (name, message) => {
  const { diagnostics } = await engine.run(project({ dynamic: [name] }), { live: true });
  expect(diagnostics[0].message).toContain(message);
});
