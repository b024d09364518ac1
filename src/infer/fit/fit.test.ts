import { afterAll, expect, test } from 'vitest';
import { resolveProject } from '../../contract/resolve.ts';
import { engineOn } from '../../engine/testing.ts';
import { draft, entry, read, uniform, write } from '../testing.ts';

const simulator = engineOn({ simulation: 'always' });
afterAll(() => simulator.dispose());

async function checked(wgsl) {
  const { project, diagnostics } = await draft(wgsl);
  const { results } = await simulator.check(project, { live: true });
  const codes = [...new Set(results.flatMap(({ findings }) => findings.map(({ code }) => code)))];
  return { contract: project.get('contract.fkc.md'), project, diagnostics, codes, results };
}

const params = (members) => `struct P { ${members} } ${uniform('p', 'P')} ${read(0, 'x')} ${write(1, 'y')}`;
const AXES = [0, 1, 2];
const GUARD = 'if (id.x >= p.n) { return; }';

// A right shader that the first guess does not suit, and what its draft must say.
test.each([
  ['whole workgroups', `${write(0, 'data')} ${entry(8)} { data[id.x] *= 2; }`, 'where: [len % 8 == 0]'],
  ['a domain', `${params('n: u32')} ${entry(8)} { ${GUARD} y[id.x] = log(x[id.x]); }`, 'range: [0.1, 1]'],
  [
    'a count that is passed as a float',
    `${params('n: u32, particleCount: f32')} ${entry(8)} { ${GUARD} y[id.x] = x[id.x] / p.particleCount; }`,
    'particleCount: 61',
  ],
  [
    'margins that must be small together',
    `${params(AXES.map((i) => `size${i}: u32, before${i}: u32, after${i}: u32, stride${i}: u32`).join())} ${entry(8)} {
      if (id.x >= p.size0 * p.size1 * p.size2) { return; }
      let at = vec3(id.x % p.size0, id.x / p.size0 % p.size1, id.x / p.size0 / p.size1);
      y[id.x] = 0;
      if (${AXES.map((i) => `at[${i}] >= p.before${i} && at[${i}] + p.after${i} < p.size${i}`).join(' && ')}) {
        y[id.x] = x[at.x * p.stride0 + at.y * p.stride1 + at.z * p.stride2];
      }
    }`,
    'Each of `before0`',
  ],
  [
    'a count of a short array, a few lines above its use',
    `${params('n: u32, num_lights: u32, lights: array<vec4f, 4>')} ${entry(8)} { ${GUARD}
      var sum = x[id.x];
      for (var i = 0u; i < p.num_lights; i++) {
        let light = &p.lights[i];

        sum += (*light).x;
      }
      y[id.x] = sum;
    }`,
    '`num_lights` is 4',
  ],
  [
    'a tile of noise',
    `${params('n: u32')} @group(2) @binding(0) var noise: texture_2d<f32>;
    ${entry(8)} { ${GUARD} y[id.x] = x[id.x] + textureLoad(noise, (vec2u(id.x) + 500) % 512, 0).x; }`,
    'shape: [512, 512, 4]',
  ],
  [
    "a counting sort's counters",
    `${read(0, 'keys', 'array<u32>')} ${write(1, 'next', 'array<atomic<u32>>')} ${write(2, 'sorted', 'array<u32>')}
    ${entry(64)} { if (id.x < arrayLength(&keys)) { sorted[atomicAdd(&next[keys[id.x]], 1)] = id.x; } }`,
    'aliasing: in_place(next)',
  ],
  [
    'indices',
    `${params('n: u32')} ${read(2, 'at', 'array<u32>')} ${entry(8)} { ${GUARD} y[id.x] = x[at[id.x]]; }`,
    'range: [0, n]',
  ],
  [
    'floats that are kept as words',
    `${params('n: u32')} ${read(2, 'words', 'array<u32>')} ${entry(8)} { ${GUARD} y[id.x] = sqrt(bitcast<f32>(words[id.x] & 0xfffffff0) - 0.001); }`,
    'range: [1006632960, 1073741824]',
  ],
  [
    'a scatter',
    `${params('n: u32')} ${read(2, 'to', 'array<u32>')} ${entry(8)} { ${GUARD} y[to[id.x]] = x[id.x]; }`,
    'generate: generate.js::fill_to',
  ],
  [
    'a scatter by a member',
    `struct Item { to: u32, weight: f32 } ${params('n: u32')} ${read(2, 'items', 'array<Item>')} ${entry(8)} { ${GUARD} y[items[id.x].to] = items[id.x].weight; }`,
    'generate: generate.js::fill_items',
  ],
  [
    'a scatter by a lane of a member that is updated',
    `struct Item { to: vec4u, age: f32 } ${write(0, 'items', 'array<Item>')} ${write(1, 'y')} ${entry(8)} {
      if (id.x < arrayLength(&items)) { y[items[id.x].to.x] = items[id.x].age; items[id.x].age += 1; } }`,
    'distinct, ascending values',
  ],
  [
    'a scatter by two inputs',
    `${params('n: u32')} ${read(2, 'last', 'array<u32>')} ${read(3, 'rank', 'array<u32>')} ${entry(8)} {
      if (id.x < 24u) { y[(last[id.x] * rank[id.x] + 1) % 128] = x[id.x]; } }`,
    'data that was found by trial',
  ],
  [
    'a scatter that a float param moves',
    `${params('cell: f32')} ${read(2, 'last', 'array<u32>')} ${read(3, 'rank', 'array<u32>')} ${entry(8)} {
      if (id.x < 24u) { y[u32(f32(last[id.x] * rank[id.x]) * p.cell) % 48] = x[id.x]; } }`,
    'pow(cell / ',
  ],
  [
    'members that go together',
    `struct Range { lo: f32, hi: f32 } ${params('n: u32')} ${read(2, 'ranges', 'array<Range>')} ${entry(8)} {
      ${GUARD} y[id.x] = x[id.x] * sqrt(ranges[id.x].hi * ranges[id.x].hi - 40 * abs(ranges[id.x].lo) * (ranges[id.x].hi - ranges[id.x].lo) - 1e-3); }`,
    'generate: generate.js::fill_ranges',
  ],
  [
    'a search that always finds something',
    `${params('n: u32')} ${entry(8)} { ${GUARD} var found = 0xffffffffu;
      for (var k = 0u; k < 4u; k++) { if (x[k] == f32(id.x) + 0.3) { found = k; } }
      y[id.x] = x[id.x] + x[found]; }`,
    '`assay-allow` comment',
  ],
  [
    'a table of indices in a uniform',
    `${params('turn: array<vec4i, 3>, n: u32')} ${entry(8)} { ${GUARD} y[id.x] = x[id.x] * f32(1 + p.turn[p.turn[2].x].y); }`,
    'turn: [0, 1, 2, 0',
  ],
  [
    'a window',
    `${params('n: u32, taps: u32')} ${entry(8)} { ${GUARD} var sum = 0.0; for (var k = 0u; k < p.taps; k++) { sum += x[id.x + k]; } y[id.x] = sum; }`,
    'shape: [1023]',
  ],
  [
    'a conditional store',
    `${params('n: u32')} ${entry(8)} { if (id.x < p.n && id.x < 100u) { y[id.x] = x[id.x]; } }`,
    'accumulate(y)',
  ],
  [
    'a divisor that is made of params',
    `${params('n: u32, k: u32, gap: u32')} ${entry(8)} { if (id.x < p.n / (p.gap / 8u + p.k / 128u)) { y[id.x] = x[id.x]; } }`,
    'threads: [',
  ],
  [
    'a launch that divides by zero',
    `${params('n: u32')} ${entry(8)} { let each = p.n / 1000000u; let i = wid.x * each * 8u + lid.x; if (wid.x * each < p.n && wid.x == 0u) { y[i] = x[i]; } }`,
    'variants:',
  ],
  [
    'two regions of one buffer',
    `${params('n: u32, sums_offset: u32')} ${entry(8)} { ${GUARD} y[id.x] = x[id.x]; y[p.sums_offset + id.x] = 2 * x[id.x]; }`,
    'sums_offset: 8192',
  ],
  [
    'texels that are left out',
    `var src: texture_2d<f32>; var dst: texture_storage_2d<rgba8unorm, write>; ${entry('4, 4')} {
      if (all(id.xy < textureDimensions(dst)) && id.x < 20u) { textureStore(dst, id.xy, textureLoad(src, id.xy, 0)); } }`,
    'accumulate(dst)',
  ],
  [
    'a loop over one workgroup',
    `${params('n: u32')} ${entry(8)} { for (var i = id.x; i < p.n; i += 8u) { y[i] = x[i]; } }`,
    'threads: [8]',
  ],
  [
    'lights in a uniform',
    `struct Light { power: f32, @size(12) reach: f32 } ${params('lights: array<Light, 2>, n: u32')} ${entry(8)} { ${GUARD} y[id.x] = x[id.x] * p.lights[1].power; }`,
    'power: { kind: f32 }',
  ],
])('a draft states what its shader needs: %s', async (_, wgsl, stated) => {
  const { contract, diagnostics, codes, results } = await checked(wgsl);
  expect([...diagnostics, ...codes], contract).toEqual([]);
  expect(contract).toContain(stated);
  expect(results.length).toBeGreaterThan(3);
});

test('strides that are passed one by one lay each tensor out densely', async () => {
  const { project, codes } =
    await checked(`${params('from0: u32, from1: u32, to0: u32, to1: u32, inner: u32, outer: u32')}
  ${entry(8)} {
    if (id.x >= p.inner * p.outer) { return; }
    let i = id.x % p.inner; let j = id.x / p.inner;
    y[i * p.to0 + j * p.to1] = x[i * p.from0 + j * p.from1];
  }`);
  const values = Object.fromEntries(resolveProject(project).kernels[0].cases[0].params);
  expect(values).toMatchObject({ from0: 1, from1: values.inner, to0: 1, to1: values.inner });
  expect(codes).toEqual([]);
});

test.each([
  [
    'a lost update',
    `${read(0, 'x', 'array<u32>')} ${write(1, 'bins', 'array<u32>')} ${entry(8)} { bins[x[id.x]] += 1; }`,
    'race',
  ],
  ['a shared sum', `${params('n: u32')} ${entry(8)} { ${GUARD} y[0] = y[0] + x[id.x]; }`, 'race'],
  [
    'a missing barrier',
    `${params('n: u32')} var<workgroup> t: array<f32, 8>; ${entry(8)} { t[lid.x] = x[id.x]; y[id.x] = t[7 - lid.x]; }`,
    'race',
  ],
  [
    'points that fall on one pixel',
    `${params('n: u32')} ${entry(8)} { ${GUARD} y[u32(8 * fract(x[id.x]))] = x[id.x]; }`,
    'race',
  ],
  [
    'a missing barrier after a scatter',
    `${params('n: u32')} ${read(2, 'to', 'array<u32>')} var<workgroup> t: array<f32, 8>;
    ${entry(8)} { t[(lid.x + to[wid.x]) % 8] = x[id.x]; y[id.x] = t[7 - lid.x]; }`,
    'race',
  ],
  [
    'a read past an array, beside indices from the data',
    `${params('n: u32')} ${read(2, 'at', 'array<u32>')} var<private> w: array<f32, 4>;
    ${entry(8)} { ${GUARD} for (var k = 0; k <= 4; k++) { y[id.x] += w[k] + x[at[id.x]]; } }`,
    'out-of-bounds',
  ],
  ['a read before the start', `${params('n: u32')} ${entry(8)} { ${GUARD} y[id.x] = x[id.x - 1]; }`, 'out-of-bounds'],
  [
    'a read past the last row',
    `${params('width: u32, height: u32')} ${entry('4, 4')} { if (id.x < p.width && id.y < p.height) { y[id.y * p.width + id.x] = x[(id.y + 1) * p.width + id.x]; } }`,
    'out-of-bounds',
  ],
])('a draft does not hide %s', async (_, wgsl, code) => {
  const { codes, contract } = await checked(wgsl);
  expect(codes, contract).toContain(code);
});

test('a draft whose output is all zero says so, at the entry point', async () => {
  const { project, diagnostics } = await draft(
    `${params('n: u32')}\n${entry(8)} { ${GUARD} y[id.x] = max(x[id.x], 1e9) - 1e9; }`,
  );
  expect(diagnostics).toMatchObject([
    { severity: 'warning', code: 'draft', line: 3, message: expect.stringContaining('all zero') },
  ]);
  expect(project.get('contract.fkc.md')).toContain('**In a trial run, every output was all zero.');
});

test('a fault that the data may have caused, and that no data removes, is owned up to', async () => {
  const { diagnostics, codes } = await checked(
    `${read(0, 'to', 'array<u32>')} ${write(1, 'y', 'array<u32, 2>')} ${entry(8)} { y[to[id.x] % 2] = to[id.x]; }`,
  );
  expect(codes).toEqual(['race']);
  expect(diagnostics).toMatchObject([{ code: 'draft', message: expect.stringContaining('guessed data of `to`') }]);
});

test('a mode is changed until the shader does something', async () => {
  const { project, diagnostics } = await draft(
    `${params('n: u32, mode: u32')} ${entry(8)} { ${GUARD} if (p.mode == 0u) { y[id.x] = x[id.x]; } }`,
  );
  expect(diagnostics).toEqual([]);
  expect(project.get('contract.fkc.md')).toContain('`mode` is 0. Before that, every output was all zero.');
});

test('names that YAML, expressions or JavaScript take for other things', async () => {
  const { contract, diagnostics, codes } =
    await checked(`struct P { null: u32, max: f32, off: f32, iteration: f32, new: f32 } ${uniform('p', 'P')}
  ${read(0, 'on')} ${write(1, 'class')} ${entry(8, 'yes')} { if (id.x < p.null) { class[id.x] = on[id.x] * p.max + p.off + p.iteration + p.new; } }`);
  expect([...diagnostics, ...codes], contract).toEqual([]);
});

test('a shader that is too heavy for a trial keeps to the whole workgroups that its code assumes', async () => {
  const body = 'var v = x[id.x]; for (var i = 0; i < 400000; i++) { v = sin(v) + x[id.x]; } y[id.x] = v;';
  const { project, diagnostics } = await draft(`${read(0, 'x')} ${write(1, 'y')} ${entry(64)} { ${body} }`);
  expect(diagnostics).toMatchObject([{ message: expect.stringContaining('too much work') }]);
  expect(project.get('contract.fkc.md')).toContain('where: [len % 64 == 0]');
});
