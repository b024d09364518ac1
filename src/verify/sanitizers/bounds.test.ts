import { describe, expect, test } from 'vitest';
import { kernel, sanitized, verdicts } from './testing.ts';

const storage = (type) => `@group(0) @binding(0) var<storage> x: ${type};`;

// Each is right as it stands. With OVER as 1, the lines marked `out` are wrong.
const KERNELS = {
  'arrays of each address space': kernel(
    'var<workgroup> tile: array<f32, 4>; var<private> own: array<f32, 4>; const TABLE = array(1.0, 2, 3, 4);',
    `let i = lane + OVER;
    var local: array<f32, 4>;
    let value = array<f32, 4>();
    tile[i] = 1; // out
    own[i] = 1; // out
    local[i] = 1; // out
    var sum = value[i]; // out
    sum += TABLE[i]; // out
    sum += x[id.x + OVER]; // out
    out[id.x + OVER] = sum; // out`,
  ),
  'vectors, matrices and nested arrays': kernel(
    'struct Row { pad: f32, cells: array<vec4f, 4> } var<workgroup> rows: array<Row, 4>; fn made() -> vec4f { return vec4f(); }',
    `let i = lane + OVER;
    var m: mat4x4f;
    var nest: array<array<f32, 4>, 4>;
    m[i][0] = 1; // out
    m[0][i] = 1; // out
    nest[0][i] = 1; // out
    nest[i][lane] = 1; // out
    rows[lane].cells[0][i] = 1; // out
    rows[lane].cells[i].y = 1; // out
    rows[i].pad = 1; // out
    _ = rows[lane].cells[1].wzyx[i]; // out
    _ = frexp(m[0]).fract[i]; // out
    out[id.x] = made()[i]; // out`,
  ),
  'a runtime array in a struct, and an array in its head': kernel(
    `struct In { len: u32, pad: array<f32, 4>, data: array<f32> } ${storage('In')}`,
    `_ = x.pad[lane + OVER]; // out
    _ = x.data[7 + OVER]; // out
    out[id.x] = x.data[id.x + OVER] + f32(arrayLength(&x.data)); // out`,
  ),
  'a negative i32, and a u32 below zero': kernel(
    '',
    `_ = x[i32(id.x) - OVER]; // out
    out[id.x] = x[id.x - OVER]; // out`,
  ),
  'a constant that only the dims put outside': kernel(
    'var<workgroup> tile: array<f32, 8>;',
    `if (len > 8) { _ = tile[len]; }
    out[id.x] = tile[len - 1 + OVER]; // out`,
  ),
  'short circuits, and select': kernel(
    '',
    `let next = id.x + 1;
    _ = next < len + OVER && x[next] > 0; // out
    _ = next >= len + OVER || x[next] > 0; // out
    if (next >= len + OVER) {} else if (x[next] > 0) {} // out
    out[id.x] = select(0, x[id.x + OVER], next < len); // out`,
  ),
  'compound assignment, loops and switch': kernel(
    '',
    `var a: array<u32, 4>;
    let i = lane + OVER;
    a[i] += 1; // out
    a[i]--; // out
    for (a[i] = 0; false;) {} // out
    for (var k = 0u; k < 2; k += 1 + 0 * a[i]) {} // out
    for (var k = 0u; k < 2 + 0 * a[i]; k++) {} // out
    while (a[i] > 9) {} // out
    loop { continuing {
      a[i] = 0; // out
      break if a[i] == 0; // out
    } }
    switch a[i] { default {} } // out`,
    { loop_limit: 2000 },
  ),
  'pointers, where they are used and not where they are taken': kernel(
    `var<workgroup> tile: array<array<f32, 4>, 4>;
    fn own(p: ptr<function, array<f32, 4>>, i: u32) { (*p)[i] = 1; } // out
    fn row(p: ptr<workgroup, array<f32, 4>>) { p[0] = 1; } // out
    fn cell(p: ptr<storage, f32, read_write>) { *p = 1; } // out
    fn relay(p: ptr<storage, array<f32>, read_write>, i: u32) { cell(&p[i]); }
    fn unused(p: ptr<storage, f32>) {}`,
    `var a: array<f32, 4>;
    let never = &x[id.x + 100];
    unused(never);
    var at = id.x + 1;
    let next = &x[at];
    at = 0;
    let again = next;
    if (id.x + 1 < len + OVER) { _ = *again; } // out
    own(&a, lane + OVER);
    row(&tile[lane + OVER]);
    relay(&out, id.x + OVER);`,
  ),
  atomics: kernel(
    `@group(0) @binding(1) var<storage, read_write> out: array<atomic<u32>>;
    var<workgroup> counts: array<atomic<i32>, 4>; var<workgroup> plain: array<u32, 4>;`,
    `atomicAdd(&out[id.x + OVER], 1); // out
    let p = &counts[lane + OVER];
    atomicStore(p, 1); // out
    _ = atomicLoad(p); // out
    let tried = atomicCompareExchangeWeak(p, 9, 2); // out
    var past = 3 + OVER;
    _ = workgroupUniformLoad(&plain[past]); // out`,
    { dtype: 'U32' },
  ),
  'a fixed array that is longer than its operand': kernel(storage('array<f32, 64>'), 'out[id.x] = x[7 + OVER]; // out'),
  'a last vec4 that is partly padding': kernel(storage('array<vec4f>'), '_ = x[id.x / 4 + OVER].w; // out', { len: 5 }),
  'an empty operand': kernel('', 'if (id.x < OVER) { _ = x[0]; } // out', { len: 0, variant: { threads: [4] } }),
  'layouts, each at its own call': kernel(
    'var<workgroup> tile: array<f32, 4>;',
    `let wide = create_layout(shape(len + 1));
    _ = layout_load(x, wide, id.x);
    _ = layout_load(x, wide, id.x + OVER); // out
    layout_store(tile, wide, lane + OVER, 1); // out
    out_store(id.x + 100, x_load(id.x + 100));`,
  ),
  'clamp_undefined outside its shape, though inside its buffer': kernel(
    'fn whole(l: Layout<2>) -> Layout<2> { return l; }',
    `let grid = create_layout(shape(4, 2), clamp_undefined);
    let moving = create_layout(shape(4, 1 + lane / 4), clamp_undefined);
    _ = layout_load(x, grid, 0, 1 + OVER); // out
    _ = layout_load(x, layout_slice(grid, 1, 0), 0, -OVER); // out
    _ = layout_load(x, moving, 0, OVER); // out
    _ = layout_load(x, whole(grid), 0, 1 + OVER); // out
    layout_store(out, whole(create_layout(shape(4, 2))), 0, 2, 1);
    if (id.x < 4) { layout_store(out, whole(grid), id.x, 2 * OVER * i32(id.x == 0), 1); } // out`,
  ),
};

describe.each(Object.entries(KERNELS))('%s', (_, options) => {
  test.each([0, 1])('with OVER %i', async (over) => {
    const wgsl = options.wgsl.replaceAll('OVER', over).replaceAll('// out', over ? '// out' : '');
    const { got, wanted } = await verdicts({ ...options, wgsl });
    expect(got).toEqual(wanted);
  });
});

test('a finding gives the thread, the index and the length', async () => {
  const { findings } = await verdicts(
    kernel(
      'fn at<N>() -> f32 { return x[N]; }',
      `_ = x[i32(id.x) - 2];
      let p = &out[id.x + 1];
      *p = 1;
      _ = layout_load(x, create_layout(shape(2, 4), clamp_undefined), 0, 5 * lane);
      _ = at<0>() + at<9>();`,
    ),
  );
  const said = findings.toSorted((a, b) => a.line - b.line).map(({ message }) => message);
  expect(said).toEqual([
    expect.stringMatching(/`x\[N\]` at index 9, and the length is 8.*\nIn `at<9>`, used at k.wgsl:8/),
    expect.stringContaining(
      'Thread 0 (local 0 of workgroup 0) reads `x[i32(id.x) - 2]` at index -2, and the length is 8.',
    ),
    expect.stringContaining(
      'Thread 7 (local 3 of workgroup 1) writes `*p`, through a pointer to `out[id.x + 1]` from line 5, at index 8',
    ),
    expect.stringMatching(/^Thread 1 .* with index 5 on axis 1, whose length is 4\./),
  ]);
});

test('a read and a write on one line are both found, each with its thread', async () => {
  const { findings } = await sanitized(kernel('', 'out[id.x + 1] = x[id.x + 2];'));
  expect(findings).toMatchObject([
    { message: expect.stringContaining('reads `x[id.x + 2]`'), threads: [{ dispatch: 0, thread: 6 }] },
    { message: expect.stringContaining('writes `out[id.x + 1]`'), threads: [{ dispatch: 0, thread: 7 }] },
  ]);
});

test.each([
  ['its reads', '_ = x[id.x + 1]; // assay-allow: out-of-bounds', []],
  ['a read that ends on its line', '_ = x[\nid.x + 1]; // Padding. assay-allow: out-of-bounds', []],
  ['no write', 'out[id.x + 1] = x[id.x + 1]; // assay-allow: out-of-bounds', ['writes']],
  ['no update', 'out[id.x + 1] += 1; // assay-allow: out-of-bounds', ['updates']],
  ['no other line', '// assay-allow: out-of-bounds\n_ = x[id.x + 1];', ['reads']],
  ['nothing under another name', '_ = x[id.x + 1]; // assay-allow: out-of-bounds-ish', ['reads']],
  ['nothing from a block comment', '_ = x[id.x + 1]; /* // assay-allow: out-of-bounds\n*/', ['reads']],
])('`assay-allow` waives %s', async (_, body, verbs) => {
  const { findings } = await sanitized(kernel('', body));
  expect(findings.map(({ message }) => /reads|writes|updates/.exec(message)[0])).toEqual(verbs);
});

test.each([
  [3, 'id.x', /are 16 bytes apart, and the triples of `x` are 12\. Use a struct/],
  [3, 'id.x + 100', /Test the index first/],
  [4, 'id.x + 1', /Test the index first/],
])('`array<vec3f>` over rows of %i, at `%s`, gets its advice', async (width, index, advice) => {
  const accept = { inputs: [{ name: 'x', dtypes: ['F32'], shape: ['len', width] }] };
  const options = kernel(storage('array<vec3f>'), `out[id.x] = x[${index}].y;`, { accept, reference: undefined });
  expect((await sanitized(options)).findings).toMatchObject([{ message: expect.stringMatching(advice) }]);
});
