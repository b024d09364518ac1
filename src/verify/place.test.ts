import { describe, expect, it, vi } from 'vitest';
import { DOUBLE, engine, engineOn, main, outcome, project } from '../engine/testing.ts';
import { SimulatorBackend } from '../simulator/backend.ts';

const simulator = engineOn({ gpu: undefined, simulation: 'always' });

/** The first of `lines` is line 3. */
const kernel = (...lines) => main(`let i = id.x; if (i >= len) { return; } ${lines.join('\n')}`, 64);
const given = (values) => [{ dims: { len: values.length }, inputs: { x: { values } } }];

async function mismatch(options, on = simulator) {
  const { findings, said } = await outcome(options, on);
  expect(said).toMatch(/^fail\nmismatch/);
  return findings[0];
}

describe('a mismatch is placed at the store that last wrote its worst element', () => {
  const twoStores = kernel('if (i % 2 == 1) { out[i] = x[i] + 9; }', 'else { out[i] = 2 * x[i]; }');

  it.each([
    ['an adapter', engine],
    ['the simulator', simulator],
  ])('on %s, with that element and its thread as data', async (_, on) => {
    expect(await mismatch({ wgsl: twoStores, cases: given([1, 1, 1, -5]) }, on)).toMatchObject({
      line: 3,
      element: { output: 'out', index: 3 },
      threads: [{ dispatch: 0, thread: 3 }],
    });
  });

  it('under the poison that it failed with', async () => {
    const wgsl = kernel('if (out[i] > 1e30) { out[i] = 7; return; }', 'out[i] = 2 * x[i];');
    expect(await mismatch({ wgsl })).toMatchObject({ line: 3, cause: { message: expect.stringMatching(/gets junk/) } });
  });

  it.each(['F32', 'F16'])('in an %s view that is worked on in place, through its dense copy', async (dtype) => {
    const wgsl = kernel('if (i == 3) { out[i] *= 5; }', 'else { out[i] *= 2; }');
    const cases = [{ dims: { len: 5 }, inputs: { x: { constant: 1, strides: [3] } } }];
    const found = await mismatch({ wgsl, dtype, cases, output: { aliasing: 'in_place(x)' } });
    expect(found).toMatchObject({ line: 3, element: { index: 3 } });
  });

  it('in a kernel that is called', async () => {
    const files = project({ wgsl: twoStores });
    const inner = files.get('contract.fkc.md').replace('kernel: k', 'kernel: inner');
    const outer = project({ variants: [{ variant: 'calls', steps: [{ kernel: 'inner' }] }] }).get('contract.fkc.md');
    files.set('contract.fkc.md', outer).set('inner.fkc.md', inner);
    const { results } = await simulator.run(files, { selection: { kernel: 'k' } });
    expect(results[0].findings).toMatchObject([{ code: 'mismatch', file: 'k.wgsl', line: 3 }]);
  });

  const slowly = 'var v = x[i]; for (var k = 0; k < 40; k++) { v = v * 0.5 + x[i] * 0.5; }';

  it('of a smaller case that fails, past the budget', async () => {
    const wgsl = kernel(`${slowly} if (i % 2 == 1) { out[i] = v + 9; }`, 'else { out[i] = 2 * v; }');
    const found = await mismatch({ wgsl, len: 500_000 }, engine);
    expect(found).toMatchObject({
      line: 3,
      message: expect.stringMatching(/`len=\d+`, a smaller case that fails too/),
    });
    expect(found).not.toHaveProperty('threads');
  });

  it('and stays at the last store where only the large case fails', async () => {
    const wgsl = kernel(`${slowly} if (i == 499999) { out[i] = v + 9; }`, 'else { out[i] = 2 * v; }');
    const found = await mismatch({ wgsl, len: 500_000 }, engine);
    expect(found).toMatchObject({ line: 4, message: expect.not.stringMatching(/smaller/) });
  });

  it('after every verdict of the case has been given', async () => {
    const told = [];
    const onResult = ({ variant, findings }) => told.push(`${variant} ${findings[0]?.line ?? ''}`);
    await engine.run(project({ wgsl: { wrong: twoStores, right: DOUBLE } }), { timing: false, onResult });
    expect(told).toEqual(['wrong 4', 'right ', 'wrong 3']);
  });

  it('once for a verdict that is reused, and never for a candidate of a search', async () => {
    const spy = vi.spyOn(SimulatorBackend.prototype, 'simulate');
    const placings = () => spy.mock.calls.filter(([, , { dataflow }]) => dataflow).length;
    await engine.tune(project({ wgsl: twoStores, len: 11 }));
    expect(placings()).toBe(0);
    for (let run = 0; run < 2; run++)
      expect(await mismatch({ wgsl: twoStores, len: 12 }, engine)).toMatchObject({ line: 3 });
    expect(placings()).toBe(1);
    spy.mockRestore();
  });
});

describe('its cause', () => {
  const causeOf = async (options) => {
    const { cause } = await mismatch(options);
    return cause && `${cause.line}: ${cause.message}`;
  };

  it('is the first NaN or infinity, with its thread and operands', async () => {
    const wgsl = kernel('let big = exp(x[i]);', 'let one = big / big;', 'out[i] = 2 * x[i] * one;');
    expect(await causeOf({ wgsl, cases: given([1, 100]) })).toBe(
      '3: In thread 1 (local 1 of workgroup 0), `exp(x[i])` computes exp(100), which is Infinity in f32. out[1] depends on that.',
    );
  });

  it('is an infinity that ends as a wrong finite number', async () => {
    const wgsl = kernel('let square = x[i] * x[i];', 'out[i] = x[i] * inverseSqrt(square);');
    expect(await causeOf({ wgsl, js: 'out.fill(1)', cases: given([1, 1e30]) })).toMatch(/^3: .*Infinity in f32/);
  });

  it('is a wrapped index', async () => {
    const wgsl = kernel('let scaled = i * 0x40000000u;', 'out[i] = 2 * x[scaled >> 30];');
    expect(await causeOf({ wgsl, len: 5 })).toMatch(
      /^3: In thread 4 .* 4 \* 1073741824, which wraps to 0 in u32\. An index/,
    );
  });

  it('is an index that wraps out of bounds, whatever the adapter reads there', async () => {
    const wgsl = kernel('let before = i - 1u;', 'out[i] = x[i] + x[before];');
    const js = 'out.set(x.map((v, i) => v + (x[i - 1] ?? 0)))';
    const { cause } = await mismatch({ wgsl, js }, engine);
    expect(cause).toMatchObject({ line: 3, message: expect.stringMatching(/0 - 1, which wraps to 4294967295 in u32/) });
  });

  it('is a product with a large odd factor, if just the elements that it wraps for are wrong', async () => {
    const wgsl = kernel('let scaled = i * 1000000001u;', 'out[i] = 2 * x[scaled / 1000000001u];');
    expect(await causeOf({ wgsl })).toMatch(/^3: .* wraps to/);
  });

  it.each([
    ['a NaN', 'x[i] / x[i]', 0],
    ['an infinity', 'min(1, x[i]) * exp(x[i]) / exp(min(x[i], 9))', 100],
  ])('is %s that comes after a harmless infinity', async (_, one, last) => {
    const wgsl = kernel('let zero = 1 / exp(200 + x[i]);', `let one = ${one};`, 'out[i] = zero + 2 * x[i] * one;');
    expect(await causeOf({ wgsl, cases: given([1, 2, last]) })).toMatch(/^4: In thread 2/);
  });

  it('is the poison of an output, beside a harmless infinity', async () => {
    const wgsl = kernel('let zero = 1 / exp(200 + x[i]);', 'out[i] = out[i] / 2 + zero + 2 * x[i];');
    expect(await causeOf({ wgsl })).toMatch(/^4: .*gets junk/);
  });

  it('is a subtraction that wraps to a huge value', async () => {
    const wgsl = kernel('let less = i - 2u;', 'out[i] = f32(less);');
    expect(await causeOf({ wgsl, js: 'out.set(x.map((_, i) => i - 2))' })).toMatch(
      /^3: .* - 2, which wraps to 429496729/,
    );
  });

  it('is a read of scratch that nobody wrote, in a later step', async () => {
    const wgsl = `@compute @workgroup_size(64) fn fill(@builtin(global_invocation_id) id: vec3u) {
      if (id.x + 1 < len) { kept[id.x] = x[id.x]; } }\n${kernel('let v = kept[i];', 'out[i] = 2 * v;')}`;
    const variants = [
      {
        variant: 'k',
        scratch: [{ name: 'kept', shape: ['len'] }],
        steps: ['fill', 'main'].map((name) => ({ entry_point: `k.wgsl::${name}` })),
      },
    ];
    expect(await causeOf({ wgsl, variants })).toMatch(
      /^5: In thread 9 .* reads `kept\[9\]`, which no thread has written, and so gets 0\./,
    );
  });

  const shared = (declaration, ...lines) => `${declaration} ${main(lines.join('\n'))}`;

  it('is a read of workgroup memory that only an earlier workgroup wrote', async () => {
    const wgsl = shared(
      'var<workgroup> tile: array<f32, 4>;',
      'if (id.x != 6) { tile[lane] = x[id.x]; } workgroupBarrier();',
      'let v = tile[lane];',
      'out[id.x] = 2 * v;',
    );
    expect(await causeOf({ wgsl, len: 8 })).toMatch(/^4: In thread 6 .*`tile\[2\]`/);
  });

  it.each([
    ['a hash that wraps on purpose', kernel('let h = (i + 9) * 2654435761u;', 'out[i] = x[i] + f32(h >> 31);')],
    ['a hash that picks an element', kernel('let h = (i + 9) * 2654435761u;', 'out[i] = 9 + x[h % len];')],
    [
      'a negative offset that is added as a u32',
      kernel('let back = u32(-i32(len));', 'out[i] = 9 + x[i + len + back];'),
    ],
    [
      'a wrap that a bounds test catches',
      kernel('var v = 9.0; if (i - 1u < len) { v += x[i - 1u]; } else { v += 99; }', 'out[i] = v;'),
    ],
    [
      'a wrap that is undone',
      kernel('let before = (i - 1u + len) % len;', 'out[i] = 2 * x[i] + select(0, 9 + x[before], i == 0);'),
    ],
    ['a NaN that is not picked', kernel('let nan = x[i] / (x[i] - x[i]);', 'out[i] = select(x[i], nan, i > 99);')],
    [
      'an infinity that right elements have too',
      kernel('let zero = 1 / exp(200 + x[i]);', 'out[i] = 2 * x[i] + zero + f32(i == 3);'),
    ],
    [
      'zeros that do not reach the element',
      shared(
        'var<workgroup> tile: array<f32, 4>;',
        'if (lane == 0) { out[id.x] = 2 * x[id.x] + tile[0]; } else if (id.x < len) { out[id.x] = 9; }',
      ),
    ],
    [
      'zeros that pad the last tile, where the others are wrong too',
      shared(
        'var<workgroup> tile: array<f32, 4>;',
        'if (id.x < len) { tile[lane] = x[id.x]; } workgroupBarrier();',
        'if (id.x < len) { out[id.x] = f32(9 * id.x + 9) + tile[3]; }',
      ),
    ],
    [
      'the zero that a sum starts from',
      shared(
        'var<workgroup> count: atomic<u32>; var<workgroup> sums: array<f32, 4>;',
        'atomicAdd(&count, 1); sums[lane] += 1; workgroupBarrier();',
        'if (id.x < len) { out[id.x] = f32(atomicLoad(&count)) + sums[lane]; }',
      ),
    ],
  ])('is not %s', async (_, wgsl) => {
    expect(await causeOf({ wgsl })).toBeUndefined();
  });

  it('is not the negative stride of a view', async () => {
    const cases = [{ dims: { len: 5 }, inputs: { x: { strides: [-2] } } }];
    const variant = { layouts: { x: { strided: 'accepted', start_offset: 'accepted', reverse_strides: 'accepted' } } };
    expect(await causeOf({ wgsl: kernel('out[i] = 3 * x_load(i);'), cases, variant })).toBeUndefined();
  });
});
