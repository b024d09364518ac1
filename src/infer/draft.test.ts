import { expect, test } from 'vitest';
import { resolveProject } from '../contract/resolve.ts';
import { engine } from '../engine/testing.ts';
import { draft, entry, read, uniform, write } from './testing.ts';

const DOUBLE = `${write(0, 'data')}
${entry(1, 'double')} { data[id.x] = data[id.x] * 2.0; }`;

// Each shader, with its operands and launches as `summary` writes them.
const SHADERS = {
  'in place, unguarded': [DOUBLE, 'data[len] → data_out=data; threads len'],
  arrayLength: [
    `${read(0, 'a')} ${read(1, 'b')} ${write(2, 'sum')}
    ${entry(64)} { let i = id.x; if (i >= arrayLength(&sum)) { return; } sum[i] = a[i] + b[i]; }`,
    'a[len] b[len] → sum[len]; threads len',
  ],
  'a count, a scale and padding': [
    `struct Params { count: u32, alpha: f32, _pad: vec2f } ${uniform('p', 'Params')} ${read(0, 'x')} ${write(1, 'y')}
    ${entry(100)} { if (p.count > id.x) { y[id.x] += p.alpha * x[id.x]; } }`,
    'x[count] y[count] alpha → y_out=y; threads count',
  ],
  matmul: [
    `struct Dims { M: u32, K: u32, N: u32 } ${uniform('d', 'Dims')} ${write(0, 'C')} ${read(1, 'A')} ${read(2, 'B')}
    ${entry('8, 8')} {
      let row = id.y; let col = id.x;
      if (row >= d.M || col >= d.N) { return; }
      var sum = 0.0;
      for (var k = 0u; k < d.K; k = k + 1u) { sum = sum + A[row * d.K + k] * B[k * d.N + col]; }
      C[row * d.N + col] = sum;
    }`,
    'A[M,K] B[K,N] → C[M,N]; threads N,M',
  ],
  'tiled matmul': [
    `const TILE = 4u; ${uniform('dims', 'vec3u')} ${read(0, 'a')} ${read(1, 'b')} ${write(2, 'c')}
    var<workgroup> ta: array<array<f32, TILE>, TILE>; var<workgroup> tb: array<array<f32, TILE>, TILE>;
    ${entry('TILE, TILE')} {
      let m = dims.x; let n = dims.y; let k = dims.z;
      let row = wid.y * TILE + lid.y; let col = wid.x * TILE + lid.x;
      var acc = 0.0;
      for (var t = 0u; t < (k + TILE - 1u) / TILE; t++) {
        ta[lid.y][lid.x] = select(0.0, a[row * k + t * TILE + lid.x], row < m && t * TILE + lid.x < k);
        tb[lid.y][lid.x] = select(0.0, b[(t * TILE + lid.y) * n + col], col < n && t * TILE + lid.y < k);
        workgroupBarrier();
        for (var j = 0u; j < TILE; j++) { acc += ta[lid.y][j] * tb[j][lid.x]; }
        workgroupBarrier();
      }
      if (row < m && col < n) { c[row * n + col] = acc; }
    }`,
    'a[dims_x,dims_z] b[dims_z,dims_y] → c[dims_x,dims_y]; threads dims_y,dims_x',
  ],
  'structs round runtime arrays': [
    `struct Grid { size: vec2f, cells: array<f32> } ${read(0, 'source', 'Grid')} ${write(1, 'result', 'Grid')}
    ${entry('8, 8')} {
      if (id.x >= u32(source.size.x) || id.y >= u32(source.size.y)) { return; }
      result.size = source.size.yx;
      result.cells[id.x * u32(source.size.y) + id.y] = source.cells[id.y * u32(source.size.x) + id.x];
    }`,
    'source[height,width] → result[width,height]; threads width,height',
  ],
  'a blur that skips its border': [
    `struct U { width: u32, height: u32, radius: i32 } ${uniform('u', 'U')}
    ${read(0, 'src', 'array<vec4f>')} ${write(1, 'dst', 'array<vec4f>')}
    fn at(x: i32, y: i32) -> vec4f { return src[clamp(y, 0, i32(u.height) - 1) * i32(u.width) + clamp(x, 0, i32(u.width) - 1)]; }
    ${entry('16, 16')} {
      if (id.x < 1u || id.y < 1u || id.x >= u.width - 1u || id.y >= u.height - 1u) { return; }
      var sum = vec4f();
      for (var d = -u.radius; d <= u.radius; d++) { sum += at(i32(id.x) + d, i32(id.y)); }
      dst[id.y * u.width + id.x] = sum / f32(2 * u.radius + 1);
    }`,
    'src[height,width,4] radius → dst[height,width,4]=0; threads width,height',
  ],
  'life on a torus': [
    `${uniform('grid', 'vec2f')} ${read(0, 'now', 'array<u32>')} ${write(1, 'next', 'array<u32>')}
    fn place(c: vec2u) -> u32 { return (c.y % u32(grid.y)) * u32(grid.x) + c.x % u32(grid.x); }
    ${entry('8, 8')} {
      switch now[place(id.xy + vec2u(1, 0))] + now[place(id.xy - vec2u(1, 0))] {
        case 2: { next[place(id.xy)] = 1; }
        default: { next[place(id.xy)] = 0; }
      }
    }`,
    'now[height,width] → next[height,width]=0; threads width,height',
  ],
  'a fractal, with no input': [
    `override maxIterations: u32 = 20; override side = 8; ${uniform('resolution', 'vec2u')} ${write(0, 'pixels', 'array<u32>')}
    ${entry('side, side')} {
      if (any(id.xy >= resolution)) { return; }
      let c = vec2f(id.xy) / vec2f(resolution) * 3 - 2; var z = c; var i = 0u;
      while (i < maxIterations && dot(z, z) < 4) { z = vec2f(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c; i++; }
      pixels[id.x + id.y * resolution.x] = i;
    }`,
    'unused[] maxIterations → pixels[height,width]; threads width,height',
  ],
  'a histogram and a counter': [
    `${read(0, 'values', 'array<u32>')} ${write(1, 'bins', 'array<atomic<u32>, 16>')} ${write(2, 'seen', 'atomic<i32>')} ${write(3, 'wide', 'array<atomic<u32>>')}
    ${entry(64)} { atomicAdd(&bins[values[id.x] % 16u], 1u); atomicAdd(&seen, 1); atomicAdd(&wide[values[id.x]], 1u); }`,
    'values[len] → bins[16]=0 seen[]=0 wide[num_bins]=0; threads len',
  ],
  'particles, through a pointer': [
    `struct Particle { position: vec3f, mass: f32, velocity: vec3f } struct Sim { deltaTime: f32, gravity: vec3f, turn: mat3x3f }
    ${uniform('sim', 'Sim')} ${write(0, 'particles', 'array<Particle>')}
    ${entry(64)} { let p = &particles[id.x]; (*p).velocity += sim.turn * sim.gravity * sim.deltaTime; }`,
    'particles[len] deltaTime gravity_x gravity_y gravity_z → particles_out=particles; threads len',
  ],
  'a reduction in two passes': [
    `${read(0, 'in')} ${write(1, 'partial')} ${write(2, 'total', 'f32')} var<workgroup> tile: array<f32, 16>;
    ${entry(16, 'reduce')} {
      tile[lid.x] = in[id.x];
      for (var s = 8u; s > 0u; s >>= 1u) { workgroupBarrier(); if (lid.x < s) { tile[lid.x] += tile[lid.x + s]; } }
      if (lid.x == 0u) { partial[wid.x] = tile[0]; }
    }
    ${entry(1, 'finish')} { var sum = 0.0; for (var i = 0u; i < arrayLength(&partial); i++) { sum += partial[i]; } total = sum; }`,
    'in_data[len] → partial[ceil(len / 16)] total[]; threads len workgroups 1',
  ],
  'two ways to do one job': [
    `${read(0, 'x', 'array<i32, 256>')} ${write(1, 'y', 'array<i32, 256>')}
    ${entry(64, 'plain')} { y[id.x] = -x[id.x]; }
    ${entry(64, 'pairs')} { y[2 * id.x] = -x[2 * id.x]; y[2 * id.x + 1] = -x[2 * id.x + 1]; }`,
    'x[256] → y[256]; threads 256 | threads 128',
  ],
  'a workgroup for each row': [
    `struct Shape { rows: u32, cols: u32 } ${uniform('shape', 'Shape')} ${read(0, 'x')} ${write(1, 'y')}
    ${entry(32)} { for (var c = lid.x; c < shape.cols; c += 32u) { y[wid.x * shape.cols + c] = exp(x[wid.x * shape.cols + c]); } }`,
    'x[rows,cols] → y[rows,cols]=0; workgroups rows',
  ],
  'a stride over the launch, and builtins in a struct': [
    `struct Ids { @builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u }
    ${uniform('n', 'u32')} ${read(0, 'x')} ${write(1, 'y')}
    @compute @workgroup_size(64) fn main(ids: Ids) { for (var i = ids.id.x; i < n; i += ids.groups.x * 64) { y[i] = x[n - 1 - i]; } }`,
    'x[n] → y[n]; threads n',
  ],
  'a flat launch over a picture of constant size': [
    `const W = 32u; const H = 16u; ${read(0, 'rgb')} ${write(1, 'grey')}
    ${entry(64)} { if (id.x >= W * H) { return; } grey[id.x] = rgb[3 * id.x] + rgb[3 * id.x + 1] + rgb[3 * id.x + 2]; }`,
    'rgb[512,3] → grey[512]; threads 512',
  ],
  'undeclared names, one of them reserved': [
    `${entry('WG')} {
      if (id.x >= len) { return; }
      var sum = bias;
      for (var k = 0u; k < taps; k++) { sum += filter[k] * x[min(id.x + k * spread, len - 1)]; }
      out[id.x] = gain * sum;
    }`,
    'filter[taps] x[len] bias spread gain → out[len]; threads len',
  ],
  'undeclared integers': [
    `${entry(64)} { if (id.x < n) { sums[id.x] = counts[id.x] + 1u; } }`,
    'counts[n] → sums[n]; threads n',
  ],
  'vectors of `T`': [
    `${read(0, 'x', 'array<vec4<T>>')} ${entry(64)} { out_store(i32(id.x), dot(x[id.x], vec4<T>(1))); }`,
    'x[len,4] → out[len]; threads len',
  ],
  'names that YAML reads as other things': [
    `struct P { Null: u32, True: u32, on: f32 } ${uniform('p', 'P')} ${read(0, 'False')} ${write(1, 'yes')}
    ${entry('8, 8', 'no')} { if (id.x < p.Null && id.y < p.True) { yes[id.y * p.Null + id.x] = p.on * False[id.x]; } }`,
    'False[Null] on → yes[True,Null]; threads Null,True',
  ],
  accessors: [
    `${entry('8, 8')} { if (id.y < rows && id.x < cols) { out_store(id.x, id.y, x_load(id.y, id.x + 1)); } }`,
    'x[rows,cols] → out[cols,rows]; threads cols,rows',
  ],
};

function summary({ inputs, params, outputs, variants }) {
  const shaped = ({ name, shape }) => (shape ? `${name}[${shape.map(({ text }) => text)}]` : name);
  const starts = ({ start }) => ({ poison: '', zero: '=0', input: `=${start.input}` })[start.kind];
  const launches = variants.map(({ steps }) =>
    steps.map(({ launch }) => `${launch.unit} ${launch.counts.map(({ text }) => text)}`).join(' '),
  );
  return `${[...inputs, ...params].map(shaped).join(' ')} → ${outputs.map((one) => shaped(one) + starts(one)).join(' ')}; ${launches.join(' | ')}`;
}

test.each(Object.entries(SHADERS))('drafts and runs: %s', async (_, [wgsl, expected]) => {
  const { project, diagnostics: warnings } = await draft(wgsl);
  expect(warnings).toEqual([]);
  const { results, diagnostics } = await engine.run(project, { live: true });
  expect([...diagnostics, ...results.flatMap(({ findings }) => findings)], project.get('contract.fkc.md')).toEqual([]);
  expect(summary(resolveProject(project).kernels[0])).toBe(expected);
  expect(new Set(results.map(({ verdict }) => verdict))).toEqual(new Set(['unverified']));
});

/** The draft of `wgsl`, with `js` as the body of its reference. */
async function judged(wgsl, js) {
  const project = new Map((await draft(wgsl)).project);
  const contract = project.get('contract.fkc.md');
  const [head] = /export default.*/.exec(contract);
  project.set('reference.js', `${head} ${js} }`);
  return project.set('contract.fkc.md', contract.replace('cases:', 'reference: reference.js\ncases:'));
}

const settings = (members) => `struct P { ${members} } ${uniform('p', 'P')} ${read(0, 'x')} ${write(1, 'y')}`;
const PICTURE = 'if (id.x >= p.width || id.y >= p.height) { return; }';
const EACH_PIXEL = 'for (let r = 0; r < height; r++) for (let c = 0; c < width; c++)';
const MATMUL = `for (let r = 0; r < M; r++) for (let c = 0; c < N; c++)
  for (let k = 0; k < K; k++) y[r * N + c] += x[r * K + k] * b[k * N + c];`;
const EACH = 'for (let i = 0; i < n; i++)';

// A right shader, its reference, and the edits that each make it wrong.
const JUDGED = {
  'a picture': [
    `${settings('width: u32, height: u32, gain: f32, bias: f32')}
    ${entry('8, 8')} { ${PICTURE} let i = id.y * p.width + id.x; y[i] = p.gain * x[i] + p.bias; }`,
    `${EACH_PIXEL} y[r * width + c] = gain * x[r * width + c] + bias;`,
    ['id.y * p.width', 'id.y * p.height'],
    ['p.gain * ', ''],
    [' + p.bias', ''],
    ['+ p.bias', '+ p.gain'],
  ],
  'a transposition': [
    `${settings('width: u32, height: u32')}
    ${entry('8, 8')} { ${PICTURE} y[id.x * p.height + id.y] = x[id.y * p.width + id.x]; }`,
    `${EACH_PIXEL} y[c * height + r] = x[r * width + c];`,
    ['id.x * p.height', 'id.x * p.width'],
    ['id.y * p.width', 'id.y * p.height'],
  ],
  'rows with a pitch': [
    `${settings('pitch: u32, width: u32, height: u32, out_pitch: u32')}
    ${entry('8, 8')} { ${PICTURE} y[id.y * p.out_pitch + id.x] = x[id.y * p.pitch + id.x]; }`,
    `${EACH_PIXEL} y[r * out_pitch + c] = x[r * pitch + c];`,
    ['id.y * p.pitch', 'id.y * p.width'],
  ],
  'offsets and a stride': [
    `${settings('n: u32, src_offset: u32, dst_offset: u32, stride: u32')}
    ${entry(64)} { if (id.x < p.n) { y[p.dst_offset + id.x] = x[p.src_offset + id.x * p.stride]; } }`,
    `${EACH} y[dst_offset + i] = x[src_offset + i * stride];`,
    ['p.src_offset + ', ''],
    ['p.dst_offset', 'p.src_offset'],
    [' * p.stride', ''],
  ],
  'flags, a count and a default of 1': [
    `override scale = 1.0; ${settings('n: u32, negate: u32, use_abs: u32, steps: u32, eps: f32')}
    ${entry(64)} {
      if (id.x >= p.n) { return; }
      var v = scale * x[id.x] + p.eps;
      if (p.use_abs != 0u) { v = abs(v); }
      for (var k = 0u; k < p.steps; k++) { v += 0.5; }
      y[id.x] = select(v, -v, p.negate == 1u);
    }`,
    `${EACH} { const v = scale * x[i] + eps; y[i] = (negate ? -1 : 1) * ((use_abs ? Math.abs(v) : v) + steps / 2); }`,
    ['p.use_abs != 0u', 'true'],
    [' + p.eps', ''],
  ],
  'tiles, with no check of bounds': [
    `${settings('M: u32, N: u32, K: u32')} ${read(2, 'b')}
    var<workgroup> tx: array<f32, 64>; var<workgroup> tb: array<f32, 64>;
    ${entry('8, 8')} {
      var sum = 0.0;
      for (var t = 0u; t < p.K; t += 8u) {
        tx[lid.y * 8 + lid.x] = x[id.y * p.K + t + lid.x];
        tb[lid.y * 8 + lid.x] = b[(t + lid.y) * p.N + id.x];
        workgroupBarrier();
        for (var k = 0u; k < 8u; k++) { sum += tx[lid.y * 8 + k] * tb[k * 8 + lid.x]; }
        workgroupBarrier();
      }
      if (id.y < p.M && id.x < p.N) { y[id.y * p.N + id.x] = sum; }
    }`,
    MATMUL,
    ['(t + lid.y) * p.N', '(t + lid.y) * p.K'],
  ],
  'four terms to a round': [
    `${settings('M: u32, N: u32, K: u32')} ${read(2, 'b')}
    ${entry('8, 8')} {
      if (id.y >= p.M || id.x >= p.N) { return; }
      var sum = 0.0;
      for (var t = 0u; t < p.K / 4u; t++) {
        for (var j = 0u; j < 4u; j++) { sum += x[id.y * p.K + 4 * t + j] * b[(4 * t + j) * p.N + id.x]; }
      }
      y[id.y * p.N + id.x] = sum;
    }`,
    MATMUL,
  ],
  'two elements to a thread': [
    `${settings('n: u32')} ${entry(64)} { let i = 2 * id.x; if (i < p.n) { y[i] = x[i + 1]; y[i + 1] = x[i]; } }`,
    `${EACH} y[i] = x[i ^ 1];`,
  ],
  'vectors, counted in scalars': [
    `${uniform('n', 'u32')} ${read(0, 'x', 'array<vec4f>')} ${write(1, 'y', 'array<vec4f>')}
    ${entry(64)} { if (id.x < n / 4u) { y[id.x] = -x[id.x]; } }`,
    `if (y.length !== n) throw new Error('Not whole vectors.'); ${EACH} y[i] = -x[i];`,
  ],
  'a flat launch over rows': [
    `${settings('n: u32, width: u32')}
    ${entry(64)} { if (id.x < p.n) { y[id.x] = x[id.x / p.width * p.width + p.width - 1 - id.x % p.width]; } }`,
    `if (n % width) throw new Error('Not whole rows.'); ${EACH} y[i] = x[i - 2 * (i % width) + width - 1];`,
  ],
  'a row as wide as a workgroup': [
    `${settings('rows: u32, cols: u32')} ${entry(32)} { y[wid.x * p.cols + lid.x] = -x[wid.x * p.cols + lid.x]; }`,
    'for (let i = 0; i < x.length; i++) y[i] = -x[i];',
  ],
  'a row that fits in a workgroup': [
    `${settings('rows: u32, cols: u32')}
    ${entry(32)} { if (lid.x < p.cols) { y[wid.x * p.cols + lid.x] = -x[wid.x * p.cols + lid.x]; } }`,
    'for (let i = 0; i < x.length; i++) y[i] = -x[i];',
  ],
  'a butterfly': [
    `${settings('n: u32, j: u32')} ${entry(64)} { if (id.x < p.n) { y[id.x] = x[id.x] + x[id.x ^ p.j]; } }`,
    `${EACH} y[i] = x[i] + x[i ^ j];`,
  ],
  'a ring': [
    `${settings('n: u32')} ${entry(64)} { if (id.x < p.n) { y[id.x] = x[id.x] - x[(id.x + 1) & (p.n - 1)]; } }`,
    `${EACH} y[i] = x[i] - x[(i + 1) % n];`,
  ],
};

test.each(Object.entries(JUDGED))('a draft tells right from wrong: %s', async (_, [wgsl, js, ...edits]) => {
  const verdictsOf = async (project) =>
    (await engine.run(project, { live: true })).results.map(({ verdict }) => verdict);
  const project = await judged(wgsl, js);
  expect(new Set(await verdictsOf(project)), project.get('contract.fkc.md')).toEqual(new Set(['pass']));
  for (const [from, to] of edits) {
    // The fault is there when the shader is pasted, or is made afterwards.
    const wrong = wgsl.replace(from, to);
    expect(await verdictsOf(await judged(wrong, js)), wrong).toContain('fail');
    expect(await verdictsOf(new Map(project).set('kernel.wgsl', wrong)), wrong).toContain('fail');
  }
});

test.each([
  ['a picture', { width: 61, height: 59 }],
  ['tiles, with no check of bounds', { M: 61, N: 59, K: 64 }],
])('sizes are unequal, and ragged where the shader allows: %s', async (name, dims) => {
  const [first] = resolveProject((await draft(JUDGED[name][0])).project).kernels[0].cases;
  expect(Object.fromEntries(first.dims)).toEqual(dims);
});

const fenced = (code, language = 'wgsl') => `\`\`\`${language}\n${code}\n\`\`\``;

test('a BOM, CRLF, no-break spaces and a Markdown fence change nothing', async () => {
  const page = `\uFEFF\n${fenced(DOUBLE.replace(' ', '\u00A0'))}\n`;
  expect(await draft(page.replaceAll('\n', '\r\n'))).toEqual(await draft(DOUBLE));
  expect((await draft(DOUBLE)).project.get('kernel.wgsl')).toBe(`${DOUBLE}\n`);
});

test('of a page, the blocks that make the shader are code, and all else is kept as comments', async () => {
  const code = [
    'struct Params { gain: f32 }',
    `${uniform('p', 'Params')} ${write(0, 'data')}`,
    `${entry(1)} { data[id.x] *= p.gain; }`,
    `${entry(1, 'negate')} { data[id.x] *= -1; }`,
  ];
  const [prose, host] = ["Try it, it's short:", 'const code = `@compute …`;'];
  const others = [`${entry(64)} { data[id.x] += 1; }`, 'data[0] = 1;', 'fn spare() { missing(); }'];
  const page = [prose, fenced(host, 'js'), ...[...code, ...others].map((one) => fenced(one))].join('\n');
  const { project } = await draft(page);
  const comments = (texts) => texts.join('\n').replace(/^/gm, '// ');
  expect(project.get('kernel.wgsl').replace(/\n+/g, '\n')).toBe(
    [comments([prose, host]), ...code, comments(others), ''].join('\n'),
  );
  expect((await engine.run(project, { live: true })).results).toMatchObject([{ verdict: 'unverified' }]);
});

test('a counter in front of a runtime array starts at zero', async () => {
  const wgsl = `struct List { count: atomic<u32>, items: array<u32> } ${write(0, 'list', 'List')}
  ${entry(64)} { list.items[atomicAdd(&list.count, 1u)] = id.x; }`;
  expect((await draft(wgsl)).project.get('contract.fkc.md')).toContain('bind: { count: [0] }');
});

test('the reference that the prose shows fits the draft', async () => {
  const project = new Map((await draft(DOUBLE)).project);
  const contract = project.get('contract.fkc.md');
  expect(contract).toContain('in place: `data`');
  expect(contract).toContain('made-up sizes: `len`');
  project.set('reference.js', /```js\n([^`]*)/.exec(contract)[1].replace(/= 0;\n.*/, '= 2 * data[i];'));
  project.set('contract.fkc.md', contract.replace('cases:', 'reference: reference.js\ncases:'));
  expect((await engine.run(project, { live: true })).results).toMatchObject([{ verdict: 'pass' }]);
});

const doubling = Array.from({ length: 11 }, (_, i) => `fn f${i + 1}() { ${`f${i}();`.repeat(8)} }`).join('\n');

test.each([
  ['', 1, 'no `@compute` function'],
  ['@fragment fn main() -> @location(0) vec4f { return vec4f(); }', 1, 'no `@compute` function'],
  [
    `\n@group(0) @binding(0) var t: texture_multisampled_2d<f32>; ${entry(1)} { _ = textureLoad(t, id.xy, 0); }`,
    2,
    '`t` is a `texture_multisampled_2d`',
  ],
  [`${read(0, 'x')} ${entry(1)} { _ = x[0]; }`, 2, 'writes to no storage buffer'],
  [`Text\n\`\`\`\n${entry(1)} {\nlet = 1; }\n\`\`\``, 5, 'name'],
  [`fn f0() { out[0] = 1; } ${doubling} ${entry(1)} { f11(); }`, 1, 'too large'],
  [' '.repeat(2 ** 18 + 1), 1, 'at most 256 KiB'],
])('refusal %# says why, and where', async (wgsl, line, why) => {
  expect((await draft(wgsl)).diagnostics).toMatchObject([{ line, message: expect.stringContaining(why) }]);
});
