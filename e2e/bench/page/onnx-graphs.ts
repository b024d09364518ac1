// The gallery's kernels as ONNX graphs.
import { cast, filled, inRows, permuted, reshaped, type Data, type Problem } from './data.ts';
import { bytesOf, int64, type Graph, type Node } from './onnx-model.ts';

/** A dispatch cannot be interrupted, and this many additions already take a CPU a minute. */
const MOST_STEPS = 2 ** 33;

const floats = (...shape: number[]): Graph['out'] => ({ type: 'float32', shape });

/** A graph of one node, which takes the inputs and then the weights. */
function single(
  op: string,
  inputs: Graph['inputs'],
  weights: Graph['inputs'],
  out: Graph['out'],
  attributes?: Node[3],
  note?: string,
): Graph {
  const name = op.split('.').at(-1)! + (note ? `, ${note}` : '');
  return { name, inputs, weights, out, nodes: [[op, Object.keys({ ...inputs, ...weights }), 'out', attributes]] };
}

function scans(x: Data): Graph[] {
  const [{ type, values }, rows] = [x, inRows(x, 256)];
  const steps = values.length ** 2 / 2;
  const whole = single('CumSum', { x }, { axis: int64([], [0]) }, x, {}, type);
  const weights = { down: int64([], [0]), along: int64([], [1]), last: int64([1], [rows.shape[1]! - 1]) };
  const nodes: Node[] = [
    ['CumSum', ['x', 'along'], 'scans'],
    ['Gather', ['scans', 'last'], 'totals', { axis: 1 }],
    ['CumSum', ['totals', 'down'], 'before', { exclusive: 1 }],
    ['Add', ['scans', 'before'], 'out'],
  ];
  const refusal = `not run: each thread adds up its whole prefix, ${steps.toExponential(0)} additions in all`;
  return [
    steps > MOST_STEPS ? { ...whole, refusal } : whole,
    { name: `CumSum of rows, ${type}`, inputs: { x: rows }, weights, nodes, out: rows },
  ];
}

export const GRAPHS: Record<string, (inputs: Problem['inputs'], dims: Problem['dims']) => Graph[]> = {
  matmul: ({ a, b }, { m, n }) => ['MatMul', 'Gemm'].map((op) => single(op, { a }, { b }, floats(m, n))),
  matvec: ({ w, x }, { rows, cols }) => [
    single('MatMul', { x: reshaped(x, 1, cols) }, { w: permuted(w, 1, 0) }, floats(1, rows), {}, 'w transposed'),
    single('MatMul', { w, x: reshaped(x, cols, 1) }, {}, floats(rows, 1), {}, 'by a column'),
    single('Gemm', { x: reshaped(x, 1, cols) }, { w }, floats(1, rows), { transB: 1 }),
  ],
  'matvec-q4': ({ q, scales, x }, { rows, cols }) => {
    const packed: Data = { type: 'uint8', shape: [rows, cols / 32, 16], values: bytesOf(q) };
    const attributes = { K: cols, N: rows, bits: 4, block_size: 32 };
    return [
      single(
        'com.microsoft.MatMulNBits',
        { x: reshaped(x, 1, 1, cols) },
        { packed, scales },
        floats(1, 1, rows),
        attributes,
      ),
    ];
  },
  transpose: ({ x }, { rows, cols }) => [single('Transpose', { x }, {}, floats(cols, rows), { perm: [1, 0] })],
  sum: ({ x }) => [
    single('ReduceSum', { x }, {}, floats(1)),
    {
      name: 'ReduceSum of rows, then ReduceSum',
      inputs: { x: inRows(x, 4096) },
      weights: { along: int64([1], [1]) },
      nodes: [
        ['ReduceSum', ['x', 'along'], 'sums', { keepdims: 0 }],
        ['ReduceSum', ['sums'], 'out'],
      ],
      out: floats(1),
    },
  ],
  'prefix-sum': ({ x }) => [...scans(cast(x, 'int32')), ...scans(cast(x, 'float32'))],
  histogram: ({ x }, { len, bins }) =>
    (['int32', 'float32'] as const).flatMap((type) =>
      Object.entries({ ScatterElements: cast(x, 'int32'), ScatterND: int64([len, 1], x.values) }).map(
        ([op, x]): Graph => ({
          name: `${op}, ${type}`,
          inputs: { x },
          weights: { zeros: filled(type, [bins], 0), ones: filled(type, [len], 1) },
          nodes: [[op, ['zeros', 'x', 'ones'], 'out', { reduction: 'add' }]],
          out: { type, shape: [bins] },
        }),
      ),
    ),
  softmax: ({ x }) => [single('Softmax', { x }, {}, x)],
  'layer-norm': ({ x, gamma, beta }, { eps }) => [
    single('LayerNormalization', { x }, { gamma, beta }, x, { epsilon: { float: eps } }),
  ],
  conv2d: ({ x, w }, { height, width, cin, cout, size }) => {
    const [weights, attributes] = [
      { w: permuted(w, 3, 2, 0, 1) },
      {
        pads: Array<number>(4).fill((size - 1) / 2),
        kernel_shape: [size, size],
        strides: [1, 1],
        dilations: [1, 1],
        group: 1,
      },
    ];
    const planar = { x: reshaped(permuted(x, 2, 0, 1), 1, cin, height, width) };
    // The runtime moves Conv to NHWC between two transposes, which these cancel.
    const nodes: Node[] = [
      ['Transpose', ['x'], 'planar', { perm: [0, 3, 1, 2] }],
      ['Conv', ['planar', 'w'], 'y', attributes],
      ['Transpose', ['y'], 'out', { perm: [0, 2, 3, 1] }],
    ];
    const inputs = { x: reshaped(x, 1, height, width, cin) };
    return [
      { name: 'Conv, NHWC', inputs, weights, nodes, out: floats(1, height, width, cout), layout: 'NHWC' },
      {
        ...single('Conv', planar, weights, floats(1, cout, height, width), attributes, 'NCHW'),
        layout: 'NCHW',
        axes: [2, 0, 1],
      },
    ];
  },
  'linear-gelu': ({ x, w, bias }, { m, n }) =>
    Object.entries({ MatMul: [[], ['bias']], Gemm: [['bias'], []] }).map(([op, [early, late]]) => ({
      name: `${op} and FastGelu`,
      inputs: { x },
      weights: { w, bias },
      nodes: [
        [op, ['x', 'w', ...early], 'y'],
        ['com.microsoft.FastGelu', ['y', ...late], 'out'],
      ],
      out: floats(m, n),
    })),
  attention: ({ q, k, v }, { heads, seq, dim }) => {
    const byToken = (one: Data): Data => reshaped(permuted(one, 1, 0, 2), 1, seq, heads * dim);
    const fused = (layout: (one: Data) => Data, note?: string): Graph => {
      const inputs = { q: byToken(q), k: layout(k), v: layout(v) };
      return {
        ...single('com.microsoft.MultiHeadAttention', inputs, {}, inputs.q, { num_heads: heads }, note),
        axes: [1, 0, 2],
      };
    };
    const nodes: Node[] = [
      ['Mul', ['q', 'scale'], 'scaled'],
      ['MatMul', ['scaled', 'k'], 'scores'],
      ['Softmax', ['scores'], 'shares'],
      ['MatMul', ['shares', 'v'], 'out'],
    ];
    const weights = { scale: filled('float32', [], dim ** -0.5) };
    return [
      fused(byToken),
      fused((one) => reshaped(one, 1, heads, seq, dim), 'k and v by head'),
      { name: 'MatMul and Softmax', inputs: { q, k: permuted(k, 0, 2, 1), v }, weights, nodes, out: q },
    ];
  },
};
