import { describe, expect, test } from 'vitest';
import { FILES, inputs, outputs, report, resolve, webGpu, X } from '../testing.ts';

function kernel(changes) {
  const { kernels, diagnostics } = resolve(webGpu(changes));
  expect(diagnostics).toEqual([]);
  return kernels[0];
}

const withParam = (kind) => `{ inputs: [{ ${X} }], op_params: { fields: { k: { kind: ${kind} } } } }`;
const texts = (exprs) => exprs.map(({ text }) => text);

describe('a section', () => {
  test('has defaults for what FKC asks', () => {
    expect(resolve(webGpu()).sections[0].records).toMatchObject([
      {
        kind: 'primitive',
        id: 'copy',
        backend: 'WebGpu',
        dtypes: ['F32', 'F32'],
        layouts: [{ contiguous: 'required', strided: 'rejected' }],
        cost: { kind: 'unknown' },
        variant: 'plain',
      },
    ]);
  });

  test('has a key for each dtype and each way with an optional input, and records for those a variant serves', () => {
    const changes = {
      accept: inputs('name: x, dtypes: [f32, f16], shape: [len]', 'name: b, dtypes: I32, shape: [], optional: true'),
      return: '{ bundle: [{ name: out, shape: [len] }, { name: count, shape: [], dtype_rule: fixed(u32) }] }',
      variants:
        '[{ variant: all, entry_point: a.wgsl, where: has_b }, { variant: half, entry_point: b.wgsl, dtypes: [f16] }]',
    };
    expect(kernel(changes).keys[3]).toEqual({
      dtypes: ['F16', 'F16'],
      operands: new Map(Object.entries({ x: 'F16', b: 'I32', out: 'F16', count: 'U32' })),
      absent: 'b',
    });
    expect(resolve(webGpu(changes)).sections[0].records.map(({ variant, dtypes }) => `${variant} ${dtypes}`)).toEqual([
      ...['all F32,I32,F32', 'all F32,F32', 'all F16,I32,F16', 'all F16,F16'],
      ...['half F16,I32,F16', 'half F16,F16'],
    ]);
  });

  test('says what each output starts as', () => {
    const result = outputs(
      'name: a, shape: [len]',
      'name: b, shape: [], aliasing: accumulate(b)',
      'name: c, aliasing: in_place(x)',
    );
    expect(kernel({ return: result }).outputs).toMatchObject([
      { start: { kind: 'poison' }, shapeRule: null },
      { start: { kind: 'zero' }, shape: [] },
      { start: { kind: 'input', input: 'x' }, shapeRule: { rule: 'same_as', of: ['x'] } },
    ]);
  });

  test("may hold its one variant's keys, `where` aside", () => {
    const { where, variants } = kernel({
      variants: null,
      entry_point: 'a.wgsl',
      threads: 'n',
      where: '[len > 1]',
      cost: '\n  flops: n',
    });
    expect(texts(where)).toEqual(['len > 1']);
    expect(variants).toMatchObject([{ name: 'copy', where: [], cost: { flops: { text: 'n' } } }]);
    expect(variants[0].steps[0].launch).toMatchObject({ unit: 'threads', counts: [{ text: 'n' }] });
  });

  test('warns of a cost that has no value', () => {
    expect(report(webGpu({ cost: '{ flops: lem }' }))).toEqual([expect.stringContaining('warning binding «lem»')]);
  });

  test.each([
    [{ accept: inputs('name: x, dtypes: [F32]') }, 'needs a `shape`'],
    [{ accept: inputs(X, X) }, '«x» `x` is already an input'],
    [{ accept: inputs(X, 'name: len, dtypes: [F32], shape: []') }, '«len» `len` cannot be both an input and a dim'],
    [{ accept: inputs(X, 'name: a-b, dtypes: [F32], shape: []') }, '«a-b» `a-b` cannot be the name'],
    [{ accept: inputs(`${X}, clamp: edge`) }, '«edge»'],
    [{ accept: inputs(`${X}, range: [0, top]`) }, '«top» `top` has no value'],
    [{ accept: inputs(`${X}, optional: yes`) }, 'must be `true` or `false`, not `yes`'],
    [{ accept: withParam('f64') }, '«f64» `k` needs a `kind`'],
    [{ return: outputs('name: out') }, 'needs a `shape` or a `shape_rule`'],
    [{ return: outputs('name: out, shape_rule: same_as(z)') }, 'No input is called `z`'],
    [{ return: outputs('name: out, shape_rule: from_params(x)') }, 'cannot be evaluated'],
    [{ return: outputs('name: out, shape_rule: matmul(x, x)') }, 'Quote it: "matmul(x, x)"'],
    [{ return: outputs('name: out, shape: [len], dtype_rule: cast(F16)') }, '«cast(F16)»'],
    [{ return: outputs('name: out, shape: [len], aliasing: inplace(x)') }, '«inplace(x)»'],
    [{ return: outputs('name: out, aliasing: in_place(x), dtype_rule: fixed(U32)') }, 'must have its dtype'],
    [{ where: '["len % 2 == z"]' }, '«z»'],
    [{ cost: '{ flops: 2 ** len }' }, 'CostExprParse «**»'],
    [{ precision: '{ max_ulp: -1 }' }, 'must be at least 0'],
    [{ precision: '\n  audited: no' }, 'NorwayToken «no»'],
    [{ loop_limit: '0' }, 'must be at least 1'],
    [{ cases: '{ dims: { len: 1 } }' }, 'must be a list'],
    [{ variants: null }, 'needs `variants`'],
    [{ threads: '[len]' }, '«threads» Beside `variants`'],
  ])('is rejected by %j', (changes, cause) => {
    expect(resolve(webGpu(changes))).toMatchObject({ kernels: [], sections: [{ outcome: 'rejected' }] });
    expect(report(webGpu(changes)).join('\n')).toContain(cause);
  });

  test.each([
    ['plian', 'Did you mean `plain`?'],
    ['../ref.js', 'leaves the project'],
  ])('cannot be judged by the reference %s', (reference, cause) => {
    const [{ variants }] = resolve(webGpu({ reference })).kernels;
    expect(variants[0].diagnostics).toMatchObject([{ code: 'reference', message: expect.stringContaining(cause) }]);
  });
});

describe('cases', () => {
  test('sweep with the first dim slowest, under distinct names', () => {
    const accept = inputs('name: x, dtypes: [F32], shape: [rows, cols]');
    const cases = `[{ name: s, dims: { cols: [1, 2], rows: [3, 4] } }, { name: 5, dims: { rows: 1, cols: [0] } },
      { dims: { cols: [7], rows: 8 } }, { dims: { cols: 7, rows: 8 }, seed: 2 }]`;
    const read = kernel({ accept, cases }).cases;
    expect(read.map(({ name }) => name)).toEqual([
      ...['s[cols=1,rows=3]', 's[cols=1,rows=4]', 's[cols=2,rows=3]', 's[cols=2,rows=4]'],
      ...['5[cols=0]', 'cols=7,rows=8', 'cols=7,rows=8 (2)'],
    ]);
    expect(read[1]).toMatchObject({
      dims: new Map([
        ['cols', 1],
        ['rows', 4],
      ]),
      seed: 1,
    });
    expect(read[6].seed).toBe(2);
  });

  test('may be left out only where nothing is free', () => {
    const fixed = inputs('name: x, dtypes: [F32], shape: [4]');
    expect(kernel({ accept: fixed, cases: null }).cases).toMatchObject([{ name: 'default', diagnostics: [] }]);
    expect(resolve(webGpu({ cases: null })).kernels[0].cases[0].diagnostics[0].message).toContain(
      'No case gives a value to `len`',
    );
  });

  test('carry params and data', () => {
    const cases = `[{ dims: { len: 4 }, params: { k: true }, inputs: { x: { normal: [-.inf, len] } },
      outputs: { out: { values: [[1, 2e3], [.nan, -Infinity]] } } }]`;
    const [read] = kernel({ accept: withParam('bool'), cases }).cases;
    expect(read.params.get('k')).toBe(1);
    expect(read.inputs.get('x')).toMatchObject({
      kind: 'normal',
      mean: { tree: { value: -Infinity } },
      sd: { text: 'len' },
    });
    expect(read.outputs.get('out').values).toEqual([1, 2000, NaN, -Infinity]);
  });

  const given = 'dims: { len: 1 }, params: { k: 1 }';
  test.each([
    ['params: { k: 1 }', 'needs a value under `dims` for `len`'],
    ['dims: { len: 2.5 }', '«2.5» `len` must be a whole number'],
    ['dims: { len: [1, -1] }', '«-1» An item of `len` must be at least 0'],
    ['dims: { len: [] }', 'must list at least one item'],
    ['dims: { len:5 }', 'Write `len: 5`'],
    ['dims: { len: 1, k: 1 }', '«k» `k` cannot be both a param and a dim'],
    ['dims: { len: 1 }', 'needs a value under `params` for `k`'],
    ['dims: { len: 1 }, params: { k: -1 }', '«-1» `k` is of kind u32'],
    ['dims: { len: 1 }, params: { k: 1, j: 1 }', '«j» No param'],
    [`${given}, name: good`, 'Another case is called `good`'],
    [`${given}, inputs: { out: { constant: 1 } }`, '«out» No input'],
    [`${given}, inputs: { x: { constant: 1, iota: 0 } }`, 'only one of'],
    [`${given}, inputs: { x: { uniform: [1] } }`, 'exactly 2 items, not 1'],
    [`${given}, inputs: { x: { iota: start } }`, '«start»'],
    [`${given}, inputs: { x: { values: [1, two] } }`, '«two»'],
    [`${given}, inputs: { x: { file: /x.npy } }`, 'leaves the project'],
    [`${given}, inputs: { x: { strides: [1, 1] } }`, '`strides` needs one for each axis of `x`: 1, not 2'],
    [`${given}, inputs: { x: { offset: lem } }`, '«lem»'],
    [`${given}, outputs: { out: {} }`, '`values` or a `file`'],
  ])('{ %s } stops that case alone', (written, cause) => {
    const text = webGpu({ accept: withParam('u32'), cases: `[{ name: good, ${given} }, { ${written} }]` });
    const { kernels, diagnostics } = resolve(text);
    const [good, bad] = kernels[0].cases;
    expect(good.diagnostics).toEqual([]);
    expect(bad.name).not.toBe('good');
    expect(report(text, bad.diagnostics)[0]).toContain(cause);
    expect(diagnostics).toContainEqual({ ...bad.diagnostics[0], code: 'binding' });
  });
});

describe('variants', () => {
  test("carry their launch, and claims that replace the section's", () => {
    const variants = `[{ variant: a, entry_point: a.wgsl }, { variant: b, entry_point: b.wgsl, workgroups: ["min(len, T)", 2],
      tune: { T: [8, 4], FAST: [true] }, bind: { src: x, size: [len] }, precision: { max_absolute: 0.5 }, cost: { bytes_moved: T } }]`;
    const [a, b] = kernel({ variants, precision: '{ max_ulp: 1 }', cost: '{ flops: len }' }).variants;
    expect(a).toMatchObject({
      precision: { maxUlp: 1 },
      cost: { flops: { text: 'len' } },
      steps: [{ launch: null, entry: null }],
    });
    expect(b).toMatchObject({ precision: { maxUlp: null, maxAbsolute: 0.5 }, cost: { flops: null } });
    expect(b.tune).toMatchObject([
      { name: 'T', values: [8, 4] },
      { name: 'FAST', values: [1] },
    ]);
    expect(texts(b.steps[0].launch.counts)).toEqual(['min(len, T)', '2']);
    expect(Object.fromEntries(b.steps[0].bind)).toMatchObject({
      src: { value: { text: 'x' } },
      size: { value: [{ text: 'len' }] },
    });
  });

  const bad = 'variant: bad, entry_point: a.wgsl';
  test.each([
    ['entry_point: a.wgsl', 'needs a name'],
    ['variant: good, entry_point: a.wgsl', 'Another variant is called `good`'],
    ['variant: bad', 'needs an `entry_point`'],
    ['variant: bad, entry_point: ../a.wgsl', '«../a.wgsl» `../a.wgsl` leaves the project'],
    ['variant: bad, entry_point: ref.js', 'path of a .wgsl file'],
    [`${bad}, threads: [1], workgroups: [1]`, 'not both'],
    [`${bad}, threads: [1, 1, 1, 1]`, 'at most 3 items'],
    [`${bad}, threads: ["2 * lem"]`, '«lem» `lem` has no value here. Did you mean `len`?'],
    [`${bad}, threads: [2 * min(len, 4) + 1, 1]`, '«2 * min(len, 4) + 1» Inside [ ] or { } YAML splits at commas'],
    [`${bad}, bind: { a: min(len, 4), b: max(len, 4) }`, 'Quote it: "min(len, 4)"'],
    [`${bad}, bind: { a: outt }`, 'Did you mean `out`?'],
    [`${bad}, bind: { a: x + 1 }`, '«x»'],
    [`${bad}, tune: { T: [] }`, 'at least one item'],
    [`${bad}, tune: { T: [big] }`, '«big» An item of `T` must be a number'],
    [`${bad}, tune: { len: [1] }`, 'cannot be both a dim and a tune value'],
    [`${bad}, dtypes: [F16]`, '«F16» `F16` is not a dtype of the first input'],
    [`${bad}, cost: { flops: "(" }`, 'ends where'],
    [`${bad}, determinism: nondeterministic, precision: { bit_stable_on_same_hardware: true }`, 'cannot claim'],
    [`${bad}, steps: [{ entry_point: a.wgsl }]`, 'Give `entry_point` or `steps`, not both'],
    [`${bad}, include: [ref.js]`, 'must be the path of a .wgsl file'],
    [`${bad}, scratch: [{ name: t }]`, 'needs a `shape`'],
    [`${bad}, scratch: [{ name: x, shape: [1] }]`, 'cannot be both an input and a scratch buffer'],
    [`${bad}, scratch: [{ name: t, shape: [1], dtype: F64 }]`, '`F64` is not a dtype that runs'],
    [`${bad}, layouts: { out: { contiguous: required } }`, 'No input is called `out`'],
    [`${bad}, layouts: { x: { contiguous: accepted, reverse_strides: accepted } }`, 'needs `strided: accepted`'],
    [`${bad}, threads: [iteration]`, '«iteration»'],
    ['variant: bad, steps: []', 'at least one item'],
    ['variant: bad, threads: [1], steps: [{ entry_point: a.wgsl }]', '«threads» `threads` does not go with `steps`'],
    ['variant: bad, steps: [{ repeat: 2 }]', 'exactly one of'],
    ['variant: bad, steps: [{ entry_point: a.wgsl, repeat: iteration }]', '«iteration»'],
    ['variant: bad, steps: [{ entry_point: a.wgsl, swap: [x, out] }]', '`swap` needs `repeat`'],
    ['variant: bad, steps: [{ entry_point: a.wgsl, repeat: 1, swap: [x, outt] }]', 'Did you mean `out`?'],
    ['variant: bad, steps: [{ kernel: copy, threads: [1] }]', 'does not go with `kernel`'],
    ['variant: bad, steps: [{ kernel: cpoy, repeat: 0 }]', '«cpoy» No kernel is called `cpoy`'],
    [
      'variant: bad, steps: [{ kernel: copy, variant: god }]',
      '«god» `copy` has no variant `god`. Did you mean `good`?',
    ],
  ])('{ %s } stops that variant alone', (written, cause) => {
    const text = webGpu({ variants: `[{ variant: good, entry_point: a.wgsl }, { ${written} }]` });
    const { kernels, diagnostics } = resolve(text);
    const [good, other] = kernels[0].variants;
    expect(good.diagnostics).toEqual([]);
    expect(other.name).not.toBe('good');
    expect(report(text, other.diagnostics)[0]).toContain(cause);
    expect(diagnostics).toContainEqual({ ...other.diagnostics[0], code: 'binding' });
  });
});

describe('revisions', () => {
  const pair = (second = '') => `[{ variant: a, entry_point: a.wgsl }, { variant: b, entry_point: b.wgsl, ${second} }]`;
  const revisions = (changes, files?) => {
    const { sections, kernels } = resolve(webGpu({ variants: pair(), ...changes }), files);
    expect(sections[0].records.map(({ revision }) => revision)).toEqual(
      kernels[0].variants.map(({ revision }) => revision),
    );
    return sections[0].records.map(({ revision }) => revision);
  };
  const changed = (before, after) => ['a', 'b'].filter((_, i) => before[i] !== after[i]).join('');

  test.each([
    ['its WGSL', {}, { 'b.wgsl': '' }, 'b'],
    ['its launch', { variants: pair('threads: [1]') }, {}, 'b'],
    ['its bind', { variants: pair('bind: { notes: x }') }, {}, 'b'],
    ['its tune lists', { variants: pair('tune: { T: [1] }') }, {}, 'b'],
    ['its claims', { variants: pair('precision: { max_ulp: 1 }') }, {}, 'b'],
    ["the section's claims", { precision: '{ max_ulp: 1 }' }, {}, 'ab'],
    ['a shape', { return: outputs('name: out, shape: [len + 1]') }, {}, 'ab'],
    ['the reference', {}, { 'ref.js': '' }, 'ab'],
    ["the reference's export", { reference: 'ref.js::other' }, {}, 'ab'],
    ['line ends and a BOM', {}, { 'a.wgsl': `\uFEFF${FILES['a.wgsl'].replace('\n', '\r\n')}` }, ''],
    ['cases and prose', { cases: '[{ dims: { len: 9 } }]', blurb: 'Copies.' }, {}, ''],
  ])('after an edit to %s', (_, changes, files, expected) => {
    expect(changed(revisions({}), revisions(changes, files))).toBe(expected);
  });

  test.each([{ reference: 'b' }, { reference: 'b', kernel_revision_hash: '"12"' }])(
    'follow a reference variant: %j',
    (changes) => {
      expect(changed(revisions(changes), revisions(changes, { 'b.wgsl': '' }))).toBe('ab');
    },
  );
});
