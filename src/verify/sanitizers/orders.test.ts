import { describe, expect, test } from 'vitest';
import { codes, kernel, sanitized } from './testing.ts';

const OUT = '@group(0) @binding(1) var<storage, read_write> out: array<atomic<u32>>;';
const SUM = 'var<workgroup> sum: atomic<u32>;';
const TICKET = 'let ticket = atomicAdd(&sum, 1);\nout[id.x - lane + ticket] = FIX;';
const integers = (head, body, js, more = {}) =>
  kernel(head, body, { dtype: 'U32', js, output: { aliasing: 'accumulate(out)' }, ...more });

describe('the order of atomics', () => {
  // Each is right with the first text in place of FIX. With the second it is wrong at one of these lines.
  describe.each([
    [
      'a clear and an update',
      integers(
        SUM,
        `if (lane == 0) { atomicStore(&sum, 0); }
        FIX
        atomicAdd(&sum, 1);
        workgroupBarrier();
        out[id.x] = atomicLoad(&sum);`,
        'out.fill(4)',
      ),
      ['workgroupBarrier();', ''],
      [4, 6],
    ],
    [
      'a load and a store in place of an update',
      integers(OUT, 'FIX', 'out[0] = 8'),
      ['atomicAdd(&out[0], 1);', 'atomicStore(&out[0], atomicLoad(&out[0]) + 1);'],
      [4],
    ],
    [
      'the last workgroup to store',
      integers(OUT, 'if (lane == 0) { FIX(&out[0], id.x); }', 'out[0] = 4'),
      ['atomicMax', 'atomicStore'],
      [4],
    ],
    [
      'a partial sum and the count of those that are done',
      integers(
        OUT,
        `if (lane != 0) { return; }
        let early = FIX;
        if (early) { atomicStore(&out[2 + id.x / 4], 1); } let last = atomicAdd(&out[1], 1) == 3;
        if (!early) { atomicStore(&out[2 + id.x / 4], 1); }
        if (last) { for (var i = 2; i < 6; i++) { atomicAdd(&out[0], atomicLoad(&out[i])); } }`,
        'out.set([4, 4, 1, 1, 1, 1])',
        { len: 16 },
      ),
      ['true', 'false'],
      [7, 8],
    ],
    [
      'a bound on the tries of an exchange',
      integers(
        OUT,
        `for (var i = 0; FIX; i++) { let seen = atomicLoad(&out[0]);
        if (atomicCompareExchangeWeak(&out[0], seen, seen + 1).exchanged) { break; } }`,
        'out[0] = 64',
        { len: 64 },
      ),
      ['true', 'i < 50'],
      [5],
    ],
    [
      'a weak exchange',
      integers(
        OUT,
        'loop {\nif (atomicCompareExchangeWeak(&out[id.x], 0, 1).exchanged || FIX) { break; } }',
        'out.fill(1)',
      ),
      ['false', 'true'],
      [5],
    ],
    ['a ticket, in the reference variant', integers(SUM, TICKET, '', { reference: 'k' }), ['ticket', 'lane'], [4]],
  ])('%s', (_, options, [right, wrong], lines) => {
    const run = (text) => sanitized({ ...options, wgsl: options.wgsl.replace('FIX', text) });
    test('is silent when right', async () => {
      const found = await run(right);
      expect(found).toMatchObject({ findings: [], portability: [] });
      expect([found.untested, found.schedules >= 7]).toEqual([{}, true]);
    });
    test('is caught when wrong', async () => {
      const { findings } = await run(wrong);
      expect(findings.map(({ code }) => code)).toEqual(['order-dependent']);
      const places = [findings[0], ...(findings[0].related ?? [])];
      expect([...new Set(places.map(({ line }) => line))].sort()).toEqual(lines);
    });
  });

  test('a kernel that is wrong in every order is not blamed on one', async () => {
    expect((await sanitized(integers(OUT, 'atomicExchange(&out[0], id.x);', 'out[0] = 9'))).findings).toEqual([]);
  });

  test('with no reference, outputs that differ are neither a fault nor clean', async () => {
    const found = await sanitized(integers(SUM, TICKET.replace('FIX', 'lane'), '', { reference: undefined }));
    expect([found.findings, found.untested]).toEqual([[], { 'order-dependent': expect.stringContaining('different') }]);
  });

  test('a float sum may round in another way', async () => {
    const body = `loop { let seen = atomicLoad(&out[0]);
      if (atomicCompareExchangeWeak(&out[0], seen, bitcast<u32>(bitcast<f32>(seen) + x[id.x])).exchanged) { break; } }`;
    const output = { aliasing: 'accumulate(out)' };
    const found = await sanitized(kernel(OUT, body, { len: 64, output, js: 'out[0] = x.reduce((a, b) => a + b)' }));
    expect([found.findings, found.untested, found.portability]).toEqual([[], {}, []]);
  });

  test('a race that only another order has is found, and says which', async () => {
    const body = 'if (atomicAdd(&sum, 1) != lane) { out[0] = 0; }';
    const { findings } = await sanitized(integers(SUM, body, 'out.fill(0)'));
    expect(findings).toMatchObject([{ code: 'race', message: expect.stringContaining('in reverse order') }]);
  });

  test.each([
    [
      'the one before',
      `if (lane != 0) { return; }
      while (id.x > 0 && atomicLoad(&out[id.x - 4]) == 0) {}
      atomicStore(&out[id.x], 1);`,
      'out[0] = out[4] = 1',
    ],
    [
      'the one that started before',
      `if (lane != 0) { return; } let ticket = atomicAdd(&out[7], 1);
      while (ticket > 0 && atomicLoad(&out[ticket - 1]) == 0) {}
      atomicStore(&out[ticket], 1);`,
      'out[0] = out[1] = 1; out[7] = 2',
    ],
    [
      'the holder of a lock',
      `if (lane != 0) { return; }
      while (atomicExchange(&out[0], 1) == 1) {}
      atomicStore(&out[0], 0);`,
      'out.fill(0)',
    ],
    [
      'the one before, between barriers',
      `loop {
        if (lane == 0) { seen = atomicLoad(&out[0]) | u32(id.x == 0); }
        if (workgroupUniformLoad(&seen) == 1) { break; }
      }
      atomicStore(&out[0], 1);`,
      'out[0] = 1',
    ],
  ])('a wait for another workgroup is a warning: %s', async (_, body, js) => {
    const found = await sanitized(integers(`${OUT} var<workgroup> seen: u32;`, body, js));
    expect([found.findings, found.untested]).toEqual([[], {}]);
    expect(found.portability).toMatchObject([{ code: 'portability', severity: 'warning', line: 5 }]);
  });
});

describe('subgroup sizes', () => {
  const counting = (test, more = {}) => ({
    wgsl: `enable subgroups; ${SUM} var<workgroup> parts: array<u32, 8>;
      @compute @workgroup_size(128)
      fn main(@builtin(local_invocation_index) lane: u32, @builtin(subgroup_size) size: u32) {
        let part = subgroupAdd(1u);
        ${test} { atomicAdd(&sum, part); }
        workgroupBarrier();
        out[lane] = atomicLoad(&sum);
      }`,
    len: 128,
    dtype: 'U32',
    js: 'out.fill(128)',
    ...more,
  });

  test('each is tried', async () => {
    const found = await sanitized(counting('if (subgroupElect())'));
    expect([found.findings, found.untested, found.subgroupSizes]).toEqual([[], {}, [4, 8, 16, 32, 64, 128]]);
  });

  test('one that is assumed is named, unless the variant declares it', async () => {
    expect((await sanitized(counting('if (lane % 16 == 0)'))).findings).toMatchObject([
      {
        code: 'subgroup-size',
        line: 4,
        message: expect.stringContaining('of 16 threads, and wrong with 4, 8, 32, 64 or 128'),
      },
    ]);
    const declared = await sanitized(counting('if (lane % 16 == 0)', { variant: { subgroup_sizes: [16] } }));
    expect([declared.findings, declared.subgroupSizes]).toEqual([[], [16]]);
  });

  test('a kernel that is wrong at every size is not blamed on one', async () => {
    expect((await sanitized(counting('if (lane % 2 == 0)'))).findings).toEqual([]);
  });

  test.each([
    ['out-of-bounds', 'if (subgroupElect()) { parts[lane / size] = part; }'],
    ['race', 'if (subgroupElect()) { parts[lane / 16] = part; }'],
  ])('an access that is %s at some sizes counts', async (code, statement) => {
    const found = await sanitized(counting(`${statement} if (subgroupElect())`));
    expect(codes(found)).toEqual([`${code} k.wgsl:5`, 'subgroup-size k.wgsl:4']);
    expect(found.findings[0].message).toContain('This is with subgroups of 4.');
  });
});
