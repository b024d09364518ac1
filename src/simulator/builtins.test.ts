// Each operator and built-in function on every combination of edge values, against Dawn. Floats may differ by the error
// that section 15.7.4 of the WGSL specification allows. F16 needs lavapipe.
import { describe, expect, it } from 'vitest';
import { gpu } from '../engine/testing.ts';
import { encode } from '../tensor/dtype.ts';
import { BUILDS, disagreements } from './testing/agree.ts';
import { oracleOn, subgroupSizeOf } from './testing/dawn.ts';
import { inOrder } from './testing/job.ts';

const device = await oracleOn(gpu);
const hasF16 = device.features.has('shader-f16');
const { abs, max, PI } = Math;
const signed = (...values) => [...values, ...values.map((value) => -value)];
const list = (words) => words.split(' ');

/**
 * Evaluates `expression` for each combination of `args`, which are [scalar, values] and are called a, b, c and d. With
 * a `width`, they are vectors of as many combinations. `error` gives the bound from the result and the arguments.
 */
async function agree(expression, result, args, { width = 1, error } = {}) {
  let rows = args.reduce((all, [, values]) => all.flatMap((row) => values.map((value) => [...row, value])), [[]]);
  rows = [...rows, ...Array(8 - (rows.length % 8)).fill(rows[0])];
  const shaped = (scalar) => (width === 1 ? scalar : `vec${width}<${scalar}>`);
  const single = result.startsWith('vec') || width === 1;
  const code = `${/f16\b/.test([expression, result, ...args.map(([scalar]) => scalar)].join()) ? 'enable f16;' : ''}
    @group(0) @binding(0) var<storage, read_write> out: array<${single ? result : shaped(result)}>;
    ${args.map(([scalar], i) => `@group(0) @binding(${i + 1}) var<storage> in${i}: array<${shaped(scalar)}>;`).join('\n')}
    @compute @workgroup_size(2) fn main(@builtin(global_invocation_id) id: vec3u) {
      ${args.map((_, i) => `let ${'abcd'[i]} = in${i}[id.x];`).join(' ')}
      out[id.x] = ${expression.replace(/\$(\w+)/g, (_, scalar) => shaped(scalar))};
    }`;
  const columns = args.map(([scalar], i) =>
    encode(
      scalar.toUpperCase(),
      rows.map((row) => row[i]),
    ),
  );
  const buffers = inOrder(new Uint8Array(16 * rows.length), ...columns);
  const near = ({ name, dawn, simulator }) => {
    const [thread, component = 0] = name.match(/\d+/g).map(Number);
    return abs(dawn - simulator) <= error(simulator, ...rows[thread * width + (single ? 0 : component)]);
  };
  const job = { code, workgroups: [rows.length / width / 2, 1, 1], buffers };
  const found = await disagreements(device, job, error && near, { plain: {}, tagged: BUILDS.tagged });
  const explained = (line) => {
    const [thread, component = 0] = line.match(/(?<=\[)\d+/g).map(Number);
    return `${line} for ${rows[thread * width + (single ? 0 : component)]}`;
  };
  expect.soft(found.slice(0, 4).map(explained), `${expression} on ${shaped(args[0][0])}`).toEqual([]);
}

/** As a scalar, and as a vector. */
async function componentwise(expression, result, args, error) {
  for (const width of [1, 2]) await agree(expression, result, args, { width, error });
}

const WORDS = [0, 1, 2, 3, 7, 127, 128, 255, 256, 0xffff, 0x10000, 46341, 0x12345678, 0x80808080, 0x1000001];
const INTEGERS = {
  u32: [...WORDS, 0x7fffffff, 0x80000000, 0x80000001, 0xfffffffe, 0xffffffff],
  i32: [...signed(...WORDS.slice(0, -2)), 0x7fffffff, -0x7fffffff, -0x80000000],
};
const COUNTS = ['u32', [0, 1, 5, 16, 31, 32, 33, 64, 0xffffffff]];
const COMPARISONS = list('< <= > >= == !=').map((op) => `a ${op} b`);

describe.each(['u32', 'i32'])('%s', (scalar) => {
  const edges = [scalar, INTEGERS[scalar]];
  const unary = 'abs countLeadingZeros countOneBits countTrailingZeros firstLeadingBit firstTrailingBit reverseBits';
  const table = [
    ...list(unary).map((name) => [`${name}(a)`, [edges]]),
    ...['~a', ...(scalar === 'i32' ? ['-a', 'sign(a)'] : [])].map((text) => [text, [edges]]),
    ...list('+ - * / % & | ^').map((op) => [`a ${op} b`, [edges, edges]]),
    ...list('min max').map((name) => [`${name}(a, b)`, [edges, edges]]),
    ...COMPARISONS.map((test) => [`$${scalar}(${test})`, [edges, edges]]),
    ...['a << b', 'a >> b'].map((text) => [text, [edges, COUNTS]]),
    ['clamp(a, b, c)', [edges, edges, edges]],
    ['select(a, b, $bool(c))', [edges, edges, ['u32', [0, 1, 2]]]],
  ];
  it.each(table)('%s', (expression, args) => componentwise(expression, scalar, args));

  it('extracts and inserts bits', async () => {
    // Dawn adds the offset to the count in 32 bits, so they stay small here.
    const counts = ['u32', COUNTS[1].slice(0, -1)];
    await agree('extractBits(a, b, c)', scalar, [edges, counts, counts]);
    await agree('insertBits(a, b, c, d)', scalar, [edges, edges, counts, counts]);
  });

  it('converts', async () => {
    const other = scalar === 'u32' ? 'i32' : 'u32';
    await componentwise(`$${other}(a)`, other, [edges]);
    await componentwise(`bitcast<$${other}>(a)`, other, [edges]);
    await componentwise('$f32(a)', 'f32', [edges], (got) => abs(got) * 2 ** -23);
  });

  it('has dot products, and packs bytes', async () => {
    const letter = scalar[0].toUpperCase();
    const words = ['u32', INTEGERS.u32];
    await agree('dot(vec3(a, b, a), vec3(b, b, a))', scalar, [edges, edges]);
    await agree(`dot4${letter}8Packed(a, b)`, scalar, [words, words]);
    await agree(`unpack4x${letter}8(a)`, `vec4<${scalar}>`, [words]);
    for (const clamp of ['', 'Clamp'])
      await agree(`pack4x${letter}8${clamp}(vec4(a, b, ~a, b))`, 'u32', [edges, edges]);
  });
});

const FLOATS = {
  f32: {
    ulp: 2 ** -23,
    wave: 2 ** -11,
    log: 2 ** -21,
    atan: 4096,
    huge: [8388607.5, 16777216, 3e9, 1e18],
    tiny: 1e-18,
  },
  f16: { ulp: 2 ** -10, wave: 2 ** -7, log: 2 ** -7, atan: 5, huge: [100.5, 255], tiny: 2 ** -6 },
};

describe.each(Object.keys(FLOATS))('%s', (scalar) => {
  const run = it.skipIf(scalar === 'f16' && !hasF16);
  const { ulp, wave, log, atan, huge, tiny } = FLOATS[scalar];
  // These are exact in f16, so that the bounds see the arguments that the shader does.
  const middling = [0.125, 0.375, 0.5, 0.875, 1, 1.5, 2, 2.5, 3.5, 7.25];
  const of = (values) => [scalar, values];
  const all = of([0, ...signed(tiny, 0.1, 0.49999997, ...middling, ...huge)]);
  const nonzero = of(all[1].slice(1));
  const positive = of([tiny, ...middling, ...huge]);
  const small = of([0, ...signed(...middling)]);
  const few = of([-2.5, -1, 0, 0.375, 1, 3.5]);
  const angles = of([0, ...signed(0.125, 0.5, 1, 1.25, 2, 3, 3.140625)]);
  const ulps = (count) => (got) => count * ulp * abs(got);
  const terms =
    (count, power) =>
    (_, ...args) =>
      count * ulp * max(1, ...args.map(abs)) ** power;
  const ofExp = (got, x) => (6 + 2 * abs(x)) * ulp * max(1, abs(got));
  const ofLog = (got) => max(log, 3 * ulp * abs(got));
  const ofArc = () => max(4e-3, PI * atan * ulp);

  const exact = [
    ...list('abs ceil floor round saturate sign trunc').map((name) => [`${name}(a)`, [all]]),
    ...['-a', 'modf(a).fract', 'modf(a).whole', 'frexp(a).fract', `$${scalar}(frexp(a).exp)`].map((text) => [
      text,
      [all],
    ]),
    ...['a + b', 'a - b', 'a * b', 'min(a, b)', 'max(a, b)', 'step(a, b)'].map((text) => [text, [all, all]]),
    ...COMPARISONS.map((test) => [`$${scalar}(${test})`, [all, all]]),
    [`$${scalar}($bool(a))`, [all]],
    ['clamp(a, min(b, c), max(b, c))', [all, few, few]],
    ['ldexp(a, b)', [small, ['i32', [-10, -1, 0, 1, 12]]]],
    ['a % b', [small, of(signed(0.25, 1, 2))]],
  ];
  run.each(exact)('%s', (expression, args) => componentwise(expression, scalar, args));

  const inexact = [
    ['a / b', [all, nonzero], ulps(3)],
    ['a % b', [of(signed(0.125, 2.5, 7.25)), of(signed(0.875, 1.5, 3))], terms(2, 1)],
    ['fract(a)', [all], () => ulp],
    ['sqrt(a)', [of([0, ...positive[1]])], ulps(5)],
    ['inverseSqrt(a)', [positive], ulps(3)],
    ...list('exp exp2 sinh cosh').map((name) => [`${name}(a)`, [small], ofExp]),
    ['tanh(a)', [small], (got, x) => max(1e-5, 2 * ofExp(got, x))],
    ...list('log log2').map((name) => [`${name}(a)`, [positive], ofLog]),
    ['pow(a, b)', [of(middling), few], (got) => abs(got) * (4 * log + 64 * ulp)],
    ...list('sin cos').map((name) => [`${name}(a)`, [angles], () => wave]),
    ['tan(a)', [angles], (got) => 2 * wave * (1 + got * got)],
    ...list('asin acos').map((name) => [`${name}(a)`, [of([0, ...signed(0.125, 0.5, 0.875, 1)])], ofArc]),
    ['atan(a)', [all], ulps(atan)],
    ['atan2(a, b)', [of(signed(...middling)), of(signed(...middling))], ulps(atan)],
    ['asinh(a)', [small], (got, x) => ofLog(got) + 16 * ulp * (1 + x * x)],
    ['acosh(a)', [of([1, 1.5, 2, 7.25])], (got) => ofLog(got) + 16 * ulp],
    ['atanh(a)', [of([0, ...signed(0.125, 0.5, 0.875)])], (got) => ofLog(got) + 8 * ulp],
    ...list('degrees radians').map((name) => [`${name}(a)`, [all], ulps(2)]),
    ['fma(a, b, c)', [small, small, few], terms(2, 2)],
    ['mix(a, b, c)', [small, few, few], terms(4, 2)],
    ['smoothstep(a, b, c)', [of([-1, 0.375, 3.5]), of([-2.5, 1, 7.25]), small], () => 24 * ulp],
  ];
  run.each(inexact)('%s', async (expression, args, error) => {
    await componentwise(expression, scalar, args, error);
    // Constants are folded by other code.
    const values = args.map(([, list]) => list.at(-3));
    const folded = expression.replace(/\b[abc]\b/g, (name) => `${scalar}(${values['abc'.indexOf(name)]})`);
    await agree(
      folded,
      scalar,
      values.map((value) => of([value])),
      { error },
    );
  });

  const [u, v] = ['vec3(a, b, 1)', 'vec3(c, 0.5, a)'];
  const vector = `vec3<${scalar}>`;
  const geometry = [
    [`dot(${u}, ${v})`, scalar, terms(6, 2)],
    ...['length(a)', `length(${u})`, 'distance(a, b)', `distance(${u}, ${v})`].map((text) => [text, scalar, ulps(8)]),
    [`normalize(${u})`, vector, ulps(10)],
    [`cross(${u}, ${v})`, vector, terms(4, 2)],
    [`faceForward(${u}, ${v}, ${u}.zxy)`, vector, () => 0],
    [`reflect(${u}, ${v})`, vector, terms(16, 3)],
    [`refract(vec3(0.5, -0.75, a / 8), vec3(0, 1, 0), abs(b))`, vector, terms(16, 2)],
    [`mix(${u}, ${v}, b)`, vector, terms(4, 2)],
    ['determinant(mat2x2(a, b, c, 1))', scalar, terms(4, 2)],
    [`determinant(mat3x3(${u}, ${v}, ${u}.yzx))`, scalar, terms(24, 3)],
    [`determinant(mat4x4(vec4(${u}, 1), vec4(0, ${v}), vec4(c, 1, b, 0), vec4(2, 0, 1, a)))`, scalar, terms(96, 4)],
    [`transpose(mat3x2(a, b, c, 1, 2, a)) * vec2(b, c)`, vector, terms(4, 2)],
  ];
  run.each(geometry)('%s', (expression, result, error) => agree(expression, result, [few, few, few], { error }));

  run('converts to integers, with saturation', async () => {
    const beyond = scalar === 'f32' ? signed(2147483520, 2147483648, 4294967040, 4294967296, 3e38) : signed(65504);
    for (const to of ['i32', 'u32']) await componentwise(`$${to}(a)`, to, [of([...all[1], ...beyond])]);
  });
});

it('packs and unpacks floats', async () => {
  const floats = ['f32', [0, ...signed(0.001, 0.1, 0.25, 0.4, 0.75, 0.999, 1, 1.5, 300)]];
  const halves = ['f32', [0, ...signed(2 ** -14, 0.375, 1, 1000.5, 65504)]];
  for (const norm of ['snorm', 'unorm']) {
    const words = [['u32', INTEGERS.u32]];
    const error = (got) => 4 * 2 ** -23 * abs(got);
    await agree(`pack4x8${norm}(vec4(a, b, -a, b / 4))`, 'u32', [floats, floats]);
    await agree(`pack2x16${norm}(vec2(a, b))`, 'u32', [floats, floats]);
    await agree(`unpack4x8${norm}(a)`, 'vec4f', words, { error });
    await agree(`unpack2x16${norm}(a)`, 'vec2f', words, { error });
  }
  await agree('pack2x16float(vec2(a, b))', 'u32', [halves, halves]);
  await agree('unpack2x16float(a)', 'vec2f', [['u32', [0, 0x3c00bc00, 0x7bff0400, 0xfbff3555]]]);
  await componentwise('quantizeToF16(a)', 'f32', [floats], (got) => abs(got) * 2 ** -10);
  await componentwise('bitcast<$u32>(a)', 'u32', [floats]);
  await componentwise('bitcast<$f32>(a)', 'f32', [['i32', [0, 0x800000, 0x3f800001, 0x7f7fffff, -0x40000000]]]);
});

it.skipIf(!hasF16)('converts to and from f16', async () => {
  const halves = ['f16', signed(2 ** -14, 0.1, 1, 1000.5, 65504)];
  const error = (got) => abs(got) * 2 ** -10;
  await componentwise('$f32(a)', 'f32', [halves]);
  await componentwise('$f16(a)', 'f16', [['f32', signed(0.1, 1 / 3, 2049, 2051, 65504)]], error);
  await componentwise('$f16(a)', 'f16', [['i32', signed(0, 1, 2048, 2049, 65504)]], error);
  await agree('bitcast<u32>(vec2(a, b))', 'u32', [halves, halves]);
  await agree('bitcast<vec2i>(vec4(a, b, b, a))', 'vec2i', [halves, halves]);
  await agree('bitcast<vec4<f16>>(vec2(a, a + 1))', 'vec4<f16>', [['u32', [0x3c00bc00, 0x7bff0400]]]);
});

/** Each thread's `x` is one of the edge values, and `lanes` need not be a whole number of subgroups. */
async function agreeInWorkgroup(scalar, lanes, declarations, body) {
  const values = scalar === 'f32' ? signed(0.5, 1, 2, 0.25, 4, 1.5) : INTEGERS[scalar];
  const code = `${declarations}
    @group(0) @binding(0) var<storage, read_write> out: array<vec2<${scalar}>>;
    @group(0) @binding(1) var<storage> values: array<${scalar}>;
    @compute @workgroup_size(${lanes}) fn main(@builtin(local_invocation_index) lane: u32) {
      let x = values[lane * 7 % ${values.length}];
      ${body}
    }`;
  const buffers = inOrder(new Uint8Array(8 * lanes), encode(scalar.toUpperCase(), values), new Uint32Array(lanes));
  expect.soft(await disagreements(device, { code, workgroups: [1, 1, 1], buffers }), body).toEqual([]);
}

describe.each(['u32', 'i32'])('atomic<%s>', (scalar) => {
  const places = [
    `var<workgroup> cells: array<atomic<${scalar}>, 20>;`,
    `@group(0) @binding(2) var<storage, read_write> cells: array<atomic<${scalar}>>;`,
  ];
  const calls = [
    ...list('Add Sub Min Max And Or Xor Exchange').map((name) => `atomic${name}(cell, x)`),
    'atomicCompareExchangeWeak(cell, values[lane & 14], x).old_value',
    `${scalar}(atomicCompareExchangeWeak(cell, values[lane & 14], x).exchanged)`,
  ];
  it.each(calls)('%s', async (call) => {
    const body = `let cell = &cells[lane]; atomicStore(cell, values[lane]); out[lane] = vec2(${call}, atomicLoad(cell));`;
    for (const place of places) await agreeInWorkgroup(scalar, 20, place, body);
  });
});

describe.skipIf(!subgroupSizeOf(device))('subgroups', () => {
  const head = 'enable subgroups; diagnostic(off, subgroup_uniformity);';
  const scans = list('Add ExclusiveAdd InclusiveAdd Mul ExclusiveMul InclusiveMul Min Max BroadcastFirst');
  const calls = [
    ...['u32', 'i32', 'f32'].flatMap((scalar) => scans.map((name) => [`subgroup${name}(vec2(x, 1 - x))`, scalar])),
    ...['u32', 'i32'].flatMap((scalar) => list('And Or Xor').map((name) => [`subgroup${name}(vec2(x, ~x))`, scalar])),
    ['subgroupBallot(x > 7).xy', 'u32'],
    ['vec2u(vec2(subgroupAll(x > 1), subgroupAny(x > 0xffffff)))', 'u32'],
    ['vec2(u32(subgroupElect()))', 'u32'],
  ];
  it.each(calls)('%s of %s, whole, in part and with some threads inactive', async (call, scalar) => {
    await agreeInWorkgroup(scalar, 19, head, `out[lane] = ${call};`);
    await agreeInWorkgroup(
      scalar,
      16,
      head,
      `if (lane % 3 == 0) { out[lane] = ${call}; } else { out[lane] = ${call}; }`,
    );
  });

  const moves = [
    ...list('subgroupBroadcast subgroupShuffleXor quadBroadcast').map((name) => `${name}(vec2(x, -x), 3)`),
    ...list('X Y Diagonal').map((name) => `quadSwap${name}(vec2(x, -x))`),
    'subgroupShuffle(vec2(x, -x), (lane * 3 + 1) % 4)',
    'select(vec2(x), subgroupShuffleUp(vec2(x, -x), 2), lane % 4 >= 2)',
    'select(vec2(x), subgroupShuffleDown(vec2(x, -x), 2), lane % 4 < 2)',
  ];
  it.each(moves)('%s', (call) => agreeInWorkgroup('i32', 16, head, `out[lane] = ${call};`));
});
