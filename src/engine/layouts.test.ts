import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { runBare } from '../gpu/testing.ts';
import { lowerProject } from './lower.ts';
import { main, outcome, project } from './testing.ts';

/** Where a read at `c` goes along an axis, found by walking there a step at a time. Null for outside. */
function walkTo(c, extent, mode) {
  if (c >= 0 && c < extent) return c;
  if (mode === 'constant') return null;
  let [at, heading] = [0, Math.sign(c)];
  for (let left = Math.abs(c); left > 0 && extent > 1; left--) {
    const past = at + heading < 0 || at + heading === extent;
    if (past && mode === 'mirror') heading = -heading;
    if (!past || mode === 'mirror') at += heading;
    else if (mode === 'repeat') at = extent - 1 - at;
  }
  return at;
}

const SIZE = 2500;
const FILL = -77;

const scenario = fc.integer({ min: 1, max: 5 }).chain((rank) => {
  const each = (min, max) => fc.array(fc.integer({ min, max }), { minLength: rank, maxLength: rank });
  const order = fc.shuffledSubarray([...Array(rank).keys()], { minLength: rank });
  return fc.record({
    shape: each(1, 4),
    strides: fc.option(each(-40, 40), { freq: 3 }),
    mode: fc.constantFrom('constant', 'to_edge', 'repeat', 'mirror', 'undefined'),
    moves: fc.array(fc.oneof(fc.record({ slice: each(-3, 3) }), fc.record({ permute: order })), { maxLength: 3 }),
    // Points of the whole tensor: near it, and inside it.
    far: fc.array(each(-9, 12), { minLength: 2, maxLength: 2 }),
    near: fc.array(each(0, 3), { minLength: 2, maxLength: 2 }),
    // For each number in turn: a literal, an i32 at run time, or a u32 at run time.
    spellings: fc.array(fc.constantFrom(0, 0, 1, 2), { minLength: 1, maxLength: 7 }),
    route: fc.constantFrom('direct', 'parameter', 'result', 'var'),
  });
});

/** A scenario's WGSL, and the addresses that its reads and writes should reach. */
function play({ shape, strides, mode, moves, far, near, spellings, route }) {
  let spelled = 0;
  const number = (n) => [`${n}`, `zero + ${n}`, `u32(zero + ${n})`][spellings[spelled++ % spellings.length]];
  const numbers = (list) => list.map(number).join(', ');
  const clamp = mode === 'constant' ? `clamp_constant(${spellings[0] ? `zero + ${FILL}` : FILL})` : `clamp_${mode}`;
  const placed = strides ? `strides(${numbers(strides)}), offset(${number(SIZE / 2)}), ` : '';
  let view = `create_layout(shape(${numbers(shape)}), ${placed}${clamp})`;
  let axes = shape.map((_, axis) => ({ axis, origin: 0 }));
  for (const { slice, permute } of moves) {
    view = slice ? `layout_slice(${view}, ${numbers(slice)})` : `layout_permute(${view}, ${permute})`;
    axes = slice ? axes.map((one, k) => ({ ...one, origin: one.origin + slice[k] })) : permute.map((k) => axes[k]);
  }
  const inside = near.map((point) => point.map((c, axis) => c % shape[axis]));
  const points = mode === 'undefined' ? inside : [...far, ...inside];
  const addressOf = (point, how) => {
    const cell = point.map((c, axis) => walkTo(c, shape[axis], how));
    if (cell.includes(null)) return null;
    if (!strides) return cell.reduce((index, c, axis) => index * shape[axis] + c);
    return cell.reduce((sum, c, axis) => sum + c * strides[axis], SIZE / 2);
  };
  const work = points.map((point, p) => {
    const at = () => numbers(axes.map(({ axis, origin }) => point[axis] - origin));
    return `out[${SIZE - 1 - p}] = layout_load(x, l, ${at()}); layout_store(out, l, ${at()}, ${p + 1});`;
  });
  const type = `Layout<${shape.length}>`;
  const body = {
    direct: `let l = ${view}; ${work.join('\n')}`,
    parameter: `work(${view}, zero);`,
    result: `let l = made(zero); ${work.join('\n')}`,
    var: `var l: ${type}; l = ${view}; work(l, zero);`,
  }[route];
  const wgsl = `fn work(l: ${type}, zero: i32) { ${work.join('\n')} }
    fn made(zero: i32) -> ${type} { return ${view}; }
    @compute @workgroup_size(1) fn main() { let zero = x[0]; ${body} }`;
  return {
    wgsl,
    reads: points.map((point) => addressOf(point, mode)),
    writes: points.map((point) => addressOf(point, 'constant')),
  };
}

it('loads and stores where a model on the CPU does, for any layout', async () => {
  await fc.assert(
    fc.asyncProperty(scenario, async (chosen) => {
      const { wgsl, reads, writes } = play(chosen);
      const values = Array(SIZE).fill(0);
      reads.forEach((address, p) => (values[SIZE - 1 - p] = address ?? FILL));
      writes.forEach((address, p) => address !== null && (values[address] = p + 1));
      const [lowered] = lowerProject(project({ wgsl, dtype: 'I32', len: SIZE })).modules;
      const [, out] = await runBare(lowered.wgsl, [Int32Array.from(values.keys()), new Int32Array(SIZE)]);
      expect(out, wgsl).toEqual(values);
    }),
    { seed: 4, numRuns: 120 },
  );
});

const each = (declarations, body) => `${declarations}\n${main(`if (id.x >= len) { return; }\n${body}`)}`;
const doubles = (declarations, body, rest = {}) => outcome({ wgsl: each(declarations, body), ...rest });

describe('a layout', () => {
  it.each([
    [
      'is reached through a local of its own name',
      '',
      'let x = id.x; let x_layout = 2.0; out_store(x, x_layout * x_load(x));',
    ],
    [
      'is made among locals called as its parts',
      '',
      'let shape = len; let offset = 0; out[id.x] = 2 * layout_load(x, create_layout(shape(shape), offset(offset)), id.x);',
    ],
    [
      'works beside a function called as a built-in',
      'fn clamp(v: f32) -> f32 { return 2 * v; }',
      'out[id.x] = clamp(layout_load(x, create_layout(shape(len), clamp_to_edge), id.x));',
    ],
    [
      'may be a module constant',
      'const again = back; const back = create_layout(shape(len), strides(-1), offset(len - 1));',
      'out[id.x] = 2 * layout_load(x, again, len - 1 - id.x);',
    ],
    [
      'bounds an unrolled loop and sizes an array',
      '',
      'var v: array<f32, layout_dim(x_layout, 0)>; @unroll for (var i = 0; i < layout_dim(x_layout, 0); i++) { v[i] = x[i]; } out[id.x] = 2 * layout_load(v, x_layout, id.x);',
    ],
    [
      'tells its extents at run time',
      '',
      'let l = create_layout(shape(id.x, 3)); out[id.x] = x[layout_dim(l, id.y)] * f32(layout_stride(l, 0) - layout_stride(l, id.y + 1));',
    ],
    [
      'goes to a generic function',
      'fn at<R>(l: Layout<R>, i: u32) -> f32 { return layout_load(x, l, i); }',
      'out[id.x] = at<1>(x_layout, id.x) + at<1>(layout_slice(x_layout, id.x), 0);',
    ],
    [
      'lies in a struct',
      'struct Held<L> { l: L }',
      'var h = Held<Layout<1>>(x_layout); h.l = layout_slice(h.l, 1); out[id.x] = 2 * layout_load(x, h.l, id.x - 1);',
    ],
    [
      'goes over part of a variable',
      'struct S { rows: array<array<f32, 3>, 4> } var<workgroup> w: S;',
      'let l = create_layout(shape(3)); layout_store(w.rows[lane], l, 2, x[id.x]); let p = &w; out[id.x] = 2 * layout_load((*p).rows[lane], l, 2);',
    ],
    [
      'goes over a pointer',
      'fn put(p: ptr<function, array<f32, 2>>, v: f32) { layout_store(p, create_layout(shape(2)), 1, v); }',
      'var v: array<f32, 2>; put(&v, x[id.x]); out[id.x] = 2 * layout_load(&v, create_layout(shape(2)), 1);',
    ],
    [
      'goes over atomics and an override-sized array',
      'override N = 4u; var<workgroup> w: array<atomic<u32>, N>;',
      'let l = create_layout(shape(N)); layout_store(w, l, lane, 2); out[id.x] = f32(layout_load(w, l, lane)) * x[id.x];',
    ],
    [
      'evaluates each coordinate once',
      'var<private> k = -1; fn next() -> i32 { k++; return k; }',
      'let unused = layout_slice(x_layout, next()); out[id.x] = f32(k + 2) * x_load(i32(id.x) + next() - 1) * f32(k);',
    ],
    [
      'may be empty',
      '',
      'out[id.x] = x[id.x] * (2 + layout_load(x, create_layout(shape(len - 10), clamp_repeat), 0));',
    ],
  ])('%s', async (_, declarations, body) => expect((await doubles(declarations, body)).said).toBe('pass'));

  it('does not take `iteration` for a constant', async () => {
    const body = 'out[id.x] += layout_load(x, layout_slice(x_layout, iteration), id.x - iteration);';
    const variants = [{ variant: 'k', steps: [{ entry_point: 'k.wgsl', repeat: 2 }] }];
    expect((await doubles('', body, { variants, output: { aliasing: 'accumulate(out)' } })).said).toBe('pass');
  });

  it('fills with an integer that no f32 holds', async () => {
    const body =
      'var l = x_layout; l = create_layout(shape(1), clamp_constant(4000000001u + id.y));\nout[id.x] = layout_load(x, l, 1) + layout_load(x, create_layout(shape(1), clamp_constant(4294967295u)), -1);';
    expect((await doubles('', body, { dtype: 'U32', js: 'out.fill(4000000000)' })).said).toBe('pass');
  });

  it("takes its operand's clamp, even an infinite one, under `bind`'s name too", async () => {
    const accept = { inputs: [{ name: 'x', dtypes: ['F32'], shape: ['len'], clamp: 'constant(-inf)' }] };
    const js = 'out.set(x.slice(1)); out[len - 1] = -Infinity';
    const body = 'out[id.x] = layout_load(x, src_layout, id.x + 1);';
    expect((await doubles('', body, { accept, js, variant: { bind: { src: 'x' } } })).said).toBe('pass');
  });

  it.each([
    ['x_load(1, 2)', /rank 1, so it takes 1 coordinate, but gets 2/],
    ['x_load(0.5)', /i32 or a u32, and this is of type f32/],
    ['x_load(id.xy)', /of type vec2<u32>/],
    ['layout_load(x, y_layout, 0)', /`y_layout` is not one. Did you mean `x_layout`/],
    ['layout_load(id, x_layout, 0)', /array of scalars/],
    ['layout_load(y, x_layout, 0)', /`y` is not declared/],
    ['layout_slice(x_layout)', /takes 1 offset, but gets 0/],
    ['layout_permute(create_layout(shape(1, 2)), 0, 0)', /each axis from 0 to 1 once/],
    ['layout_dim(x_layout, 1)', /no such axis/],
    ['create_layout(shape(1, 1, 1, 1, 1, 1))', /1 to 5 extents, and gets 6/],
    ['create_layout(shape(1), clamp_edge)', /Did you mean `clamp_to_edge`/],
    ['create_layout(shape(1), clamp_repeat, clamp_mirror)', /its clamp mode already/],
    ['takes_two(x_layout)', /takes a `Layout<2>` as `l`, and gets one of rank 1/],
  ])('is refused at the call in %s', async (call, message) => {
    const { findings } = await doubles('fn takes_two(l: Layout<2>) -> f32 { return 0; }', `_ = ${call};`);
    expect(findings).toMatchObject([{ code: 'compile', line: 5, message: expect.stringMatching(message) }]);
  });

  const text = (body) => lowerProject(project({ wgsl: each('', body) })).modules[0].wgsl;

  it('that is unused leaves no code', () => {
    const store = 'out[id.x] = x[id.x];';
    const unused =
      'let a = create_layout(shape(id.x, 2), clamp_mirror); var b = layout_slice(a, 1, id.y); let c = x_layout;';
    expect(text(unused + store)).toBe(text(store));
  });

  it('that is known leaves only its arithmetic', () => {
    const view = 'layout_slice(layout_permute(create_layout(shape(2, len / 2), clamp_to_edge), 1, 0), 0, -1)';
    expect(text(`let l = ${view}; out[id.x] = layout_load(x, l, id.x, 1);`)).toMatchInlineSnapshot(`
      "const len = 10;

      @group(0) @binding(0) var<storage, read> x: array<f32>;
      @group(0) @binding(1) var<storage, read_write> out: array<f32>;

      @compute @workgroup_size(4)
      fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
        if (id.x >= len) {
          return;
        }
        out[id.x] = load_x(i32(id.x), 1);
      }

      fn load_x(i0: i32, i1: i32) -> f32 {
        let at1 = i1 - 1;
        return x[clamp(i0, 0, 4) + clamp(at1, 0, 1) * 5];
      }
      "
    `);
  });
});
