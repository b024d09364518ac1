import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DOUBLE, engineOn, gpuWith, main, outcome } from './testing.ts';

const IN = '@group(0) @binding(0) var<storage>';
const OUT = '@group(0) @binding(1) var<storage, read_write>';
const each = (statement) => main(`if (id.x < len) { ${statement} }`);

describe('passes', () => {
  it.each(
    Object.entries({
      'one variable by order beside generated ones': {
        wgsl: `${OUT} dst: array<f32>; ${each('dst[id.x] = 2 * x[id.x];')}`,
      },
      'groups past the limit, and none at all': {
        wgsl: `@group(9) @binding(5000) var<storage> p: array<f32>; var<storage, read_write> q: array<f32>; ${each('q[id.x] = 2 * p[id.x];')}`,
      },
      'an unused surplus variable': {
        wgsl: `${IN} p: array<f32>; ${OUT} q: array<f32>; @group(1) @binding(0) var<storage> r: array<f32>; ${each('q[id.x] = 2 * p[id.x];')}`,
      },
      'a struct with members before its array': {
        wgsl: `struct S { LEN: u32, size: vec3u, v: array<f32> } ${IN} p: S; ${OUT} q: S;
          ${main('if (id.x < p.LEN && arrayLength(&q.v) == 10) { q.v[id.x] = f32(q.size.y) * p.v[id.x]; }')}`,
        variant: { bind: { size: [1, 2, 3] } },
      },
      'values in a read-only storage array, which takes no operand': {
        wgsl: `${IN} size: array<u32, 2>; @group(0) @binding(2) var<storage> p: array<f32>; ${main('if (id.x < size[0]) { out[id.x] = f32(size[1]) * p[id.x]; }')}`,
        variant: { bind: { size: ['len', 2] } },
      },
      'a read-only storage struct that no operand is left for': {
        wgsl: `struct S { len: u32, pad: u32 } ${IN} s: S; @group(0) @binding(2) var<storage> p: array<f32>; ${main('if (id.x < s.len) { out[id.x] = 2 * p[id.x]; }')}`,
      },
      'a fixed array longer than the operand': { wgsl: `${IN} x: array<f32, 64>; ${each('out[id.x] = 2 * x[id.x];')}` },
      'vec3 elements, which take 16 bytes': {
        wgsl: `${IN} x: array<vec3f>; ${main('out[0] = x[1].x + f32(arrayLength(&x));', 1)}`,
        output: { shape: [] },
        js: 'out[0] = x[4] + 3',
      },
      'nested uniform structs with @align and @size': {
        wgsl: `struct In { @size(12) less: i32, gain: f32 } struct Gap { a: vec4f } struct U { pad: Gap, @align(32) inner: In, len: u32 }
          @group(3) @binding(0) var<uniform> u: U; ${main('if (id.x < u.len) { out[id.x] = (u.inner.gain + f32(u.inner.less)) * x[id.x]; }')}`,
        params: [
          ['gain', 'f32', 5],
          ['less', 'i32', -3],
        ],
      },
      'a generated vector and a float that happens to be whole': {
        wgsl: main('if (id.x < size.y) { out[id.x] = 8 * (1 / g) * x[id.x]; }'),
        params: [['gain', 'f32', 4]],
        variant: { bind: { size: [1, 'len'], g: 'gain' } },
      },
      'an infinite param, generated and in a uniform': {
        wgsl: `@group(0) @binding(0) var<uniform> hi: f32; ${each('out[id.x] = min(max(2 * x[id.x], lo), hi);')}`,
        params: [
          ['lo', 'f32', -Infinity],
          ['hi', 'f32', Infinity],
        ],
      },
      'names that are also built in': {
        wgsl: each('out[id.x] = max(x[id.x], -9) * max * f32(read);'),
        params: [
          ['max', 'f32', 2],
          ['read', 'bool', true],
        ],
      },
      'the accessors of buffers whose names WGSL reserves': {
        wgsl: each(
          'filter_store(id.x, x[id.x]); loop_store(id.x, 2); out[id.x] = filter_load(id.x) * loop_load(id.x);',
        ),
        variant: { scratch: ['filter', 'loop'].map((name) => ({ name, shape: ['len'] })) },
      },
      'both names of an in-place buffer, with a local that hides one': {
        wgsl: each('let v = x[id.x]; let x = v; out[id.x] += x;'),
        output: { aliasing: 'in_place(x)' },
      },
      'both names of an in-place buffer declared': {
        wgsl: `${IN} x: array<f32>; ${OUT} out: array<f32>; ${each('out[id.x] = 2 * x[id.x];')}`,
        output: { aliasing: 'in_place(x)' },
      },
      'a launch of no threads, whose values have none': {
        wgsl: `@group(0) @binding(0) var<uniform> last: u32; ${each('out[last] = share;')}`,
        variant: { bind: { last: 'len - 1', share: '1 / len' } },
        len: 0,
      },
      'a workgroup size from constant expressions': {
        wgsl: `const WG = vec2u(u32(sqrt(4.0)), 1) * 2; ${main('if (id.x < len) { out[id.x] = 2 * x[id.x]; }', 'min(WG.x, 9) - 1')}`,
      },
      'an odd count of packed halves, with no f16 feature': {
        wgsl: `${IN} x: array<u32>; ${OUT} out: array<u32>; ${main('if (id.x < arrayLength(&x)) { out[id.x] = pack2x16float(2 * unpack2x16float(x[id.x])); }')}`,
        dtype: 'F16',
        len: 7,
      },
    }),
  )('%s', async (_, options) => expect((await outcome(options)).said).toBe('pass'));
});

describe('says at the line', () => {
  it.each([
    [
      { wgsl: `\n\n${each('out[id.x] = xx[0];')}` },
      /compile k.wgsl:5 `xx` is not declared.*provides `x`, `out`, `len`, `n`/,
    ],
    [
      { wgsl: main('let c = len;\nif (id.x < c) { out[id.x] = 0; }') },
      /compile k.wgsl:4 .*`let c = len` \(line 3\) is an i32/s,
    ],
    [
      { wgsl: `// é\r\nconst 漢 = 1;\r\n${main('let é = 漢;\r\nlet v: u32 = x[é];')}` },
      /compile k.wgsl:6 cannot initialize/,
    ],
    [{ wgsl: main('if (lane > 0) {\nworkgroupBarrier(); }') }, /compile k.wgsl:4 .*uniform.*`lane > 0` on line 3/],
    [
      { wgsl: each('out[id.x] = filter;'), params: [['filter', 'f32', 1]] },
      /compile k.wgsl:3 `filter` is a reserved word.*bind/,
    ],
    [
      { wgsl: `override gain: u32;\n${each('out[gain] = 0;')}`, params: [['gain', 'f32', 0.5]] },
      /binding k.wgsl:1 .*cannot hold 0.5/,
    ],
    [
      { wgsl: `override size: u32;\n${each('out[size] = 0;')}` },
      /binding k.wgsl:1 `size` has no value. The contract provides `len`, `n`/,
    ],
    [
      { wgsl: `@group(0) @binding(0) var<uniform> padding: u32;\n${each('out[padding] = 0;')}` },
      /binding k.wgsl:1 `padding` has no value/,
    ],
    [{ wgsl: `${IN} p: array<f32>;\n${each('out[0] = p[0] + x[0];')}` }, /binding k.wgsl:1 No operand is left for `p`/],
    [
      { wgsl: `@group(0) @binding(0) var t: texture_2d<f32>;\n${each('_ = textureDimensions(t);')}` },
      /binding k.wgsl:1 No operand with a `texture` format is left for `t`/,
    ],
    [
      { wgsl: `${each('')}${each('').replace('main', 'other')}` },
      /binding contract.fkc.md:\d+ .*Name one: `k.wgsl::main`/,
    ],
    [{ wgsl: main('', 4096) }, /launch-limit k.wgsl:2 This needs 4,096 threads in a workgroup/],
    [
      { wgsl: main('', 1), variant: { threads: [70000] } },
      /launch-limit contract.fkc.md:\d+ .*70,000 workgroups along x.*larger `@workgroup_size`/,
    ],
    [
      { variant: { workgroups: [60000, 60000] } },
      /launch-limit contract.fkc.md:\d+ This launches 14,400,000,000 threads/,
    ],
    [{ len: 1e12 }, /launch-limit contract.fkc.md:\d+ `x` takes 4,000,000,000,000 bytes/],
    [{ output: { shape: ['len / 4'] } }, /binding contract.fkc.md:\d+ `len \/ 4` is 2.5 here/],
    [
      { cases: [{ dims: { len: 2 }, inputs: { x: { values: [1] } } }] },
      /binding contract.fkc.md:\d+ .*this list has 1/,
    ],
    [{ dtype: 'U32', cases: [{ dims: { len: 2 }, inputs: { x: { values: [1, -1] } } }] }, /binding .* cannot hold -1/],
  ])('why it cannot run (%#)', async (options, said) => {
    const result = await outcome(options);
    expect(result.said).toMatch(said);
    expect(result).toMatchObject({ verdict: 'error', medianNs: null });
  });

  it('that `bind` names nothing', async () => {
    expect((await outcome({ variant: { bind: { ot: 'out' } } })).said).toMatch(
      /^pass\nbinding .* nothing called `ot`. Did you mean `out`/,
    );
  });

  it('that a `const` hides a tune value', async () => {
    const { said } = await outcome({ wgsl: `const W = 4;\n${DOUBLE}`, variant: { tune: { W: [8] } } });
    expect(said).toMatch(/^pass\nbinding k.wgsl:1 This keeps its own value, whatever `tune` gives `W`/);
  });

  it('that `n` is not the dim `N`', async () => {
    const wgsl = `struct P { m: u32,\nn: u32 } @group(0) @binding(0) var<uniform> p: P; ${each('out[id.x] = f32(p.n - p.m) * x[id.x];')}`;
    const cases = [{ dims: { len: 10, M: 3, N: 5 } }];
    expect((await outcome({ wgsl, cases })).said).toMatch(/^fail\n.*binding k.wgsl:2 .*`bind: { n: N }`/s);
    expect((await outcome({ wgsl, cases, variant: { bind: { n: 'N' } } })).said).toBe('pass');
  });

  it('that the result was declared first', async () => {
    const wgsl = `${OUT} result: array<f32>;\n@group(0) @binding(2) var<storage> A: array<f32>; ${each('result[id.x] = 2 * A[id.x];')}`;
    expect((await outcome({ wgsl })).said).toContain(
      'k.wgsl:2 `A` is read-only, yet takes an output by its place: `result` takes `x`',
    );
  });

  it("the case's value, where WGSL needs a constant and it will not do", async () => {
    const { said } = await outcome({ wgsl: `const share = 64 / (len - 1);\n${DOUBLE}`, len: 1 });
    expect(said).toMatch(/compile k.wgsl:1 .*by zero.* Hint: in this case `len` is 1./);
  });

  it('why it is skipped', async () => {
    const engine = engineOn({ gpu: gpuWith({ without: ['shader-f16'] }) });
    expect(await outcome({ dtype: 'F16' }, engine)).toMatchObject({ verdict: 'pass', simulated: true });
    const large = { dtype: 'F16', len: 2 ** 24, wgsl: each('out[id.x] = 2 * x[id.x];'), variant: { workgroups: [1] } };
    expect((await outcome(large, engine)).said).toMatch(/^skipped\nnot-simulated .*shader-f16.*16,777,216 elements/);
    expect((await outcome({ dtype: 'F64' })).said).toMatch(/^skipped\nmissing-feature .*F64/);
    expect((await outcome({ where: ['len > 99'] })).said).toMatch(/^skipped\nnot-eligible .*`len > 99`/);
    await engine.dispose();
  });
});

describe('a constant does not reject a right kernel', () => {
  const untaken = (statements) => ({
    wgsl: `const last = len - 2; fn take(v: u32) -> u32 { return len - 2; }
      ${each(`out[id.x] = 2 * x[id.x]; var u = id.x; var f = x[0]; var fixed: array<f32, 4>; if (len > 1) { ${statements} }`)}`,
    params: [
      ['alpha', 'f32', 0],
      ['count', 'u32', 0],
    ],
    len: 1,
  });

  it.each([
    'f = x[len - 2] + fixed[len + 3]; if (u < len - 2) { u = last; }',
    'u %= len - 1; u = u / count + take(len - 2) + 4 / (len - 1); u <<= len * 32;',
    'f = 1.0 / f32(len - 1) + 1 / alpha + log(alpha) + sqrt(len - 2) + f * (4 / (len - 1));',
    'u = clamp(u, 1, len - 1) + min(u, len - 2) + select(u, len - 2, u > 0) + extractBits(u, len * 30, 4);',
    'let v = vec2u(len - 2, u) + vec2(0, len - 3) + vec2u(u) / vec2(len - 1); f = smoothstep(1.0, f32(len), f);',
    'u = len * 100000 * 100000; let i = len * 3000000000; for (var j = 0u; j < len - 2; j++) { u++; }',
    'if (4 / (len - 1) > 1) { u = u32(len - 2) + u32(ceil(log2(f32(len - 1)))); }',
    'switch (64 / (len - 1)) { default: { u = bitcast<u32>(64 / (len - 1)); f = 1 / bitcast<f32>(count); } }',
    'f = 1 / dot(vec2f(alpha), vec2(1, 2)) + 1 / length(vec2(len - 1, 0)) + normalize(vec2f(alpha)).x;',
    'f = ldexp(f, len * 300) + quantizeToF16(f32(len) * 1e6); u = pack2x16float(vec2f(0, f32(len) * 1e6));',
  ])('in `%s`', async (statements) => expect((await outcome(untaken(statements))).said).toBe('pass'));

  it('in a shuffle across more lanes than a subgroup has', async () => {
    const wgsl = `enable subgroups; ${main('if (len > 99) { _ = subgroupShuffleDown(1u, 200 - len); } if (id.x < len) { out[id.x] = 2 * x[id.x]; }')}`;
    expect((await outcome({ wgsl })).said).toBe('pass');
  });

  it('and what is taken has its run-time value', async () => {
    const wgsl = main('out[0] = id.x + (len - 3); out[1] = 7 / (len - 2);', 1);
    expect(
      (await outcome({ wgsl, dtype: 'U32', len: 2, variant: { threads: [1] }, js: 'out.set([2 ** 32 - 1, 7])' })).said,
    ).toBe('pass');
  });

  it("but the author's own constants are still checked", async () => {
    expect((await outcome(untaken('u = 1 - 2;'))).said).toMatch(/^error\ncompile/);
  });

  it('in any expression of dims', async () => {
    const { sum } = fc.letrec((self) => ({
      sum: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom('len', '(len - 1)', '(len - 2)', '(len * 70000)', '(len * 40)'),
        fc.tuple(self('sum'), fc.constantFrom(...'+-*/%'), self('sum')).map((parts) => `(${parts.join(' ')})`),
        fc.tuple(fc.constantFrom('min', 'max'), self('sum'), self('sum')).map(([name, a, b]) => `${name}(${a}, ${b})`),
      ),
    }));
    const uses = fc.constantFrom(
      'u = #;',
      'u = u / #;',
      'f = #;',
      'f = f32(#) / f32(#);',
      'f = x[#];',
      'f = fixed[#];',
      'u = u >> #;',
      '_ = #;',
      '_ = i32(u) < #;',
      '_ = # == len;',
      'f = 1.5 * #;',
    );
    const statement = fc.tuple(uses, sum).map(([use, text]) => use.replaceAll('#', text));
    await fc.assert(
      fc.asyncProperty(fc.array(statement, { minLength: 8, maxLength: 12 }), async (statements) => {
        expect((await outcome(untaken(statements.join('\n')))).said).toBe('pass');
      }),
      { seed: 4, numRuns: 40 },
    );
  });
});
