import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fnv1a } from './revision.ts';
import { cpu, FRONT, inputs, outputs, report, resolve } from './testing.ts';

const records = (changes) => resolve(FRONT + cpu(changes)).sections[0].records;
const x = (rest) => ({ accept: inputs(`name: x, dtypes: [F32], ${rest}`) });
const quant = (rest) => x(`fdx: { quant: { ${rest} } }`);

describe('records', () => {
  test('a section gives every field', () => {
    expect(records({ variant: 'fast', ...x('layout: { contiguous: na, strided: accepted }') })).toEqual([
      {
        kind: 'primitive',
        id: 'Neg',
        dtypes: ['F32', 'F32'],
        backend: 'Cpu',
        caps: { stridedInput: false, requiresBroadcast: false },
        layouts: [
          {
            contiguous: 'n/a',
            strided: 'accepted',
            broadcastStride0: 'rejected',
            startOffset: 'rejected',
            reverseStrides: 'rejected',
          },
        ],
        precision: { bitStable: false, maxUlp: 0, maxRelative: null, maxAbsolute: null },
        cost: { kind: 'flops', text: 'n', tree: { kind: 'name', name: 'n', start: 0, end: 1 } },
        kernel: 'demo::neg',
        kernelSource: 'portable',
        revision: expect.stringMatching(/^[\da-f]{16}$/),
        variant: 'fast',
        bundleSlotNames: [],
        planning: {
          inputs: [{ name: 'x', strategy: 'requires_contiguous', broadcastAxes: [], elements: null }],
          flops: 'n',
          bytesMoved: null,
          overheadNs: null,
          deviceBytes: null,
        },
      },
    ]);
  });

  test('inputs vary together, and an optional one doubles each pass', () => {
    const accept = inputs(
      'name: i, dtypes: [I64]',
      'name: x, dtype_class: uint',
      'name: b, dtypes: [U8, U32], optional: true',
    );
    const result = outputs('dtype_rule: passthrough(x)', 'dtype_rule: cast(F16)', 'dtype_rule: passthrough(nobody)');
    expect(records({ accept, return: result }).map(({ kernel, dtypes }) => `${kernel} ${dtypes}`)).toEqual([
      'demo::neg_u8 I64,U8,U8,U8,I64',
      'demo::neg_u8 I64,U8,U8,I64',
      'demo::neg_u32 I64,U32,U32,U32,I64',
      'demo::neg_u32 I64,U32,U32,I64',
    ]);
  });

  test('a bundle has one slot in the key, and names only when fused', () => {
    const bundle = { return: '{ bundle: [{ name: y, dtype_rule: fixed(F16) }, { dtype_rule: fixed(U8) }] }' };
    expect(records(bundle)).toMatchObject([{ dtypes: ['F32', 'F16'], bundleSlotNames: [] }]);
    expect(records({ ...bundle, op_kind: '~', fused_op: 'SCAN' })).toMatchObject([
      { kind: 'fused', id: 'SCAN', bundleSlotNames: ['y', 'slot1'] },
    ]);
  });

  test('`stridedInput` needs every input to accept strides and broadcasts', () => {
    const any = 'dtypes: [F32], layout: { strided: accepted, broadcast_stride0: accepted }';
    expect(records({ accept: inputs(any, any) })[0].caps.stridedInput).toBe(true);
    expect(records({ accept: inputs(any, 'dtypes: [F32]') })[0].caps.stridedInput).toBe(false);
  });

  test.each([
    ['max_ulp: 2.9, audited: false, bit_stable_on_same_hardware: true', { bitStable: true, maxUlp: 2 }],
    ['audited: false, bit_stable_on_same_hardware: true', { bitStable: false, maxUlp: null }],
    ['max_ulp: ~, bit_stable_on_same_hardware: true', { bitStable: true, maxUlp: null }],
    ['notes: no bound applies', { bitStable: false, maxAbsolute: null }],
  ])('precision { %s }', (written, expected) => {
    expect(records({ precision: `{ ${written} }` })[0].precision).toMatchObject(expected);
  });

  test.each([
    ['flops: 0, bytes_moved: "n"', 'flops'],
    ['flops: " ", bytes_moved: "n"', 'bytes_moved'],
    ['cost_fn: native', 'unknown'],
    ['class: free', 'unknown'],
  ])('cost { %s } is %s', (written, kind) => {
    expect(records({ cost: `{ provenance: declared, ${written} }` })[0].cost.kind).toBe(kind);
  });
});

describe('revision', () => {
  test('FNV-1a agrees with its published vector, and with BigInt', () => {
    expect(fnv1a('foobar')).toBe('85944171f73967e8');
    const slow = (text) =>
      new TextEncoder()
        .encode(text)
        .reduce((hash, byte) => BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n), 0xcbf29ce484222325n);
    fc.assert(
      fc.property(fc.string({ unit: 'grapheme' }), (text) => BigInt(`0x${fnv1a(text)}`) === slow(text)),
      { seed: 1 },
    );
  });

  test('hashes values as the section writes them', () => {
    const accept =
      '{ op_params: {}, inputs: [{ name: x, dtype_class: int, layout: { contiguous: na, strided: accepted }, fdx: { quant: { family: none } } }] }';
    const fields = `op_kind=Neg fused_op= backend= kernel_source= entry_point=demo::neg determinism=bitwise
      in0.name=x in0.dtypes= in0.dtype_class=int in0.layout=na|accepted||| in0.quant=none|||| op_params.variant=
      cost.flops=1.0 cost.bytes_moved= cost.class= cost.provenance=declared `;
    expect(records({ accept, cost: '{ provenance: declared, flops: 1.0 }' })[0].revision).toBe(
      fnv1a(`demo::neg\x1fgit:abc\x1f${fields.replace(/\s+/g, '\x1e')}`),
    );
  });

  test.each([
    ['"0xAB"', '00000000000000ab'],
    ['1234567890123e56', '1234567890123e56'],
  ])('%s is used as it stands', (written, revision) => {
    expect(records({ kernel_revision_hash: written })[0].revision).toBe(revision);
  });
});

const ALWAYS = [
  ['Yaml', 'maybe', { registrable: 'maybe' }],
  ['Yaml', 'F32', { accept: inputs('name: x, dtypes: F32') }],
  ['Yaml', 'xyz', { kernel_revision_hash: 'xyz' }],
  ['Yaml', 'blurb', { blurb: 'a\nblurb: b' }],
  ['Yaml', '!', { blurb: '!important' }],
  ['TabIndentation', '\t', { cost: '\n\tflops: 1' }],
  ['AnchorDisallowed', '&a', { blurb: '&a text' }],
  ['AliasDisallowed', '*a', { blurb: '*a' }],
  ['MergeKeyDisallowed', '<<', { caps: '{ <<: { in_place: true } }' }],
  ['NorwayToken', 'n', { cost: '\n  provenance: declared\n  flops: n' }],
  ['MissingBlurb', ' ', { blurb: '" "' }],
  ...['kernel', 'entry_point', 'return', 'cost', 'precision', 'determinism'].map((key) => [
    'MissingRequiredField',
    '```fkc',
    { [key]: null },
  ]),
  ['FdxTokenNotInTable', 'f32', { accept: inputs('name: x, dtypes: [f32]') }],
  ['FdxTokenNotInTable', 'F33', { return: outputs('dtype_rule: fixed(F33)') }],
  ['FdxTokenNotInTable', 'GGML', quant('family: GGML')],
  ['BadLayoutFlag', 'true', x('layout: { contiguous: true }')],
  ['LayoutIncoherent', '{ strided: rejected }', x('layout: { strided: rejected }')],
  ['LayoutIncoherent', 'accepted', x('layout: { contiguous: required, reverse_strides: accepted }')],
  ['LayoutIncoherent', 'required', x('layout: { strided: accepted, broadcast_stride0: required }')],
  ['LayoutIncoherent', '[0]', x('layout: { strided: accepted, broadcast_axes: [0] }')],
  [
    'AwkwardStrategyIncoherent',
    'handles_strided',
    x('layout: { contiguous: required, awkward_layout_strategy: handles_strided }'),
  ],
  ['QuantIncoherent', 'GGML_BLOCK', quant('family: GGML_BLOCK')],
  ['QuantIncoherent', 'Q9', quant('family: GGML_BLOCK, ggml_dtype: Q9')],
  ['QuantIncoherent', 'AFFINE_INT', quant('family: AFFINE_INT, granularity: PerBlock')],
  ['QuantIncoherent', 'F4', { accept: inputs('name: x, dtypes: [F4], fdx: { requires_ext: true }') }],
  ['QuantIncoherent', 'nondeterministic', { determinism: 'nondeterministic' }],
  ['ScaleDoubleDeclared', 's', quant('family: AFFINE_INT, granularity: PerTensor, scale_operand: s')],
  ['ScaleDoubleDeclared', 'x', quant('family: GGML_BLOCK, ggml_dtype: Q4K, scale_operand: x')],
  ['GatherIncoherent', 'paged_blocks', x('fdx: { gather: { kind: paged_blocks } }')],
  ['UnknownAdmissibilityEnum', 'range', x('fdx: { extent_kind: range }')],
  ['BundleSlotRankExceeded', '[1,1,1,1,1,1,1]', { return: '{ bundle: [{ shape: [1,1,1,1,1,1,1] }] }' }],
  ['CostProvenanceMissing', '{ flops: 1 }', { cost: '{ flops: 1 }' }],
  ['CostExprParse', '^', { cost: '{ provenance: judge_measured, memory: { host_bytes: "n ^ 2" } }' }],
  ['PlaceholderCost', '{ provenance: declared }', { cost: '{ provenance: declared }' }],
];

const WHEN_REGISTRABLE = [
  ['MissingRequiredField', '{ inputs: [] }', { accept: inputs(), return: outputs('name: out') }],
  ['OpTargetAmbiguous', 'ALSO', { fused_op: 'ALSO' }],
  ['OpTargetAmbiguous', '```fkc', { op_kind: null }],
  ['MxNotYetRegistrable', 'MX', quant('family: MX, granularity: PerBlock')],
  ['BadScalarType', 'any', { accept: inputs('name: x, dtype_class: any') }],
  ['BadScalarType', 'F33', { return: '{ bundle: [{ dtype_rule: fixed(F33) }] }' }],
  ['OptionalOperandNotLast', 'true', { accept: inputs('dtypes: [F32], optional: true', 'name: x, dtypes: [F32]') }],
  ['FanoutDtypeMismatch', '[F16, F32]', { accept: inputs('name: x, dtypes: [F32, F16]', 'dtypes: [F16, F32]') }],
  ['PassthroughNamesOptionalOperand', 'x', x('optional: true')],
  ['PlaceholderPrecision', '{ notes: "" }', { precision: '{ notes: "" }' }],
];

describe('errors', () => {
  test.each([...ALWAYS, ...WHEN_REGISTRABLE])('%s at %s rejects its section alone', (code, marked, changes) => {
    const text = FRONT + cpu(changes) + cpu();
    expect(resolve(text).sections.map(({ outcome }) => outcome)).toEqual(['rejected', 'resolved']);
    expect(report(text)).toEqual([expect.stringContaining(`${code} «${marked}»`)]);
  });

  test('a describe-only section is spared only the rules of lowering', () => {
    const outcomes = (rows) =>
      rows.map(([, , changes]) => resolve(FRONT + cpu({ registrable: 'false', ...changes })).sections[0].outcome);
    expect(new Set(outcomes(ALWAYS))).toEqual(new Set(['rejected']));
    expect(new Set(outcomes(WHEN_REGISTRABLE))).toEqual(new Set(['describe-only']));
  });

  test("what Fuel ignores is accepted, Assay's keys too", () => {
    const accept = '\n  inputs:\n    - name: y\n      dtypes: [F4]\n      variadic: true\n      rank: 2..=4';
    const changes = {
      accept,
      return: outputs('shape_rule: who(knows)'),
      caps: '{ awkward_layout_strategy: strided }',
      cases: '5',
    };
    expect(report(FRONT + cpu(changes)).filter((line) => !line.startsWith('warning'))).toEqual([]);
  });
});
