// jax-js. Every way is under `jit`, which fuses what it can.
import { defaultDevice, getWebGPUDevice, grad, init, jit, lax, nn, numpy as np, type Array } from '@jax-js/jax';
import { cast, data, filled, inRows, permuted, reshaped, type Data, type Problem, type Type } from './data.ts';
import { NO_RECIPE, type Peer, type Way } from './entrant.ts';

function way(name: string, inputs: Data[], compute: (...arrays: Array[]) => Array, axes?: number[]): Way {
  const open: Way['open'] = async () => {
    const arrays = inputs.map(({ values, shape }) => np.array(values as Float32Array<ArrayBuffer>, { shape }));
    const compiled = jit(compute);
    let result: Array | undefined;
    return {
      device: getWebGPUDevice(),
      get type() {
        return result!.dtype as Type;
      },
      call() {
        result?.dispose();
        result = compiled(...arrays.map((array) => array.ref));
        // Unlike `blockUntilReady`, this makes a view dense.
        return result.ref.gpuBuffer();
      },
    };
  };
  return { name, axes, open };
}

const RECIPES: Record<string, (inputs: Problem['inputs'], dims: Problem['dims']) => Way[]> = {
  matmul: ({ a, b }) => [
    way('matmul', [a, b], (a, b) => np.matmul(a, b)),
    way('matmul, b transposed', [a, permuted(b, 1, 0)], (a, b) => np.matmul(a, b.transpose())),
  ],
  matvec: ({ w, x }) => [
    way('matvec', [w, x], (w, x) => np.matvec(w, x)),
    way('matmul, w transposed', [permuted(w, 1, 0), x], (w, x) => np.matmul(x, w)),
  ],
  // It has no quantized type, but `jit` can fuse the unpacking into the product.
  'matvec-q4': ({ q, scales, x }, { rows, cols }) => {
    const shifts = data('uint32', [8], [0, 4, 8, 12, 16, 20, 24, 28]);
    const inputs = [reshaped(q, rows, cols / 32, 4, 1), reshaped(scales, rows, cols / 32, 1, 1), x, shifts];
    return [
      way('shifts and matvec', inputs, (q, scales, x, shifts) => {
        const nibbles = np.bitwiseAnd(np.rightShift(q, shifts), 15).astype(np.float32);
        return np.matvec(nibbles.sub(8).mul(scales).reshape([rows, cols]), x);
      }),
    ];
  },
  transpose: ({ x }) => [way('transpose', [x], (x) => x.transpose())],
  sum: ({ x }) => [
    way('sum', [x], (x) => x.sum()),
    way('sum of rows, then sum', [inRows(x, 1024)], (x) => x.sum(1).sum()),
  ],
  'prefix-sum': ({ x }) => [way('cumsum', [x], (x) => np.cumsum(x))],
  // It has no `bincount`, and scatters only as the gradient of a gather.
  histogram: ({ x }, { bins }) => [
    way('scatter-add', [cast(x, 'int32'), filled('float32', x.shape, 1)], (x, ones) =>
      grad((counts: Array) => counts.slice(x).mul(ones).sum())(np.zeros([bins])),
    ),
    way('equal and sum', [cast(x, 'int32')], (x) =>
      np
        .equal(np.arange(bins).reshape([bins, 1]), x)
        .astype(np.int32)
        .sum(1),
    ),
  ],
  softmax: ({ x }) => [way('nn.softmax', [x], (x) => nn.softmax(x))],
  'layer-norm': ({ x, gamma, beta }, { eps }) => [
    way('nn.standardize', [x, gamma, beta], (x, gamma, beta) =>
      nn.standardize(x, -1, { epsilon: eps }).mul(gamma).add(beta),
    ),
  ],
  conv2d: ({ x, w }) => {
    const conv = (x: Array, w: Array): Array => lax.conv(np.expandDims(x, 0), w, [1, 1], 'SAME');
    return [
      way('lax.conv, NCHW', [permuted(x, 2, 0, 1), permuted(w, 3, 2, 0, 1)], conv, [2, 0, 1]),
      way('lax.conv, NHWC', [x, w], (x, w) =>
        conv(x.transpose([2, 0, 1]), w.transpose([3, 2, 0, 1])).transpose([0, 2, 3, 1]),
      ),
    ];
  },
  'linear-gelu': ({ x, w, bias }) => [
    way('matmul and nn.gelu', [x, w, bias], (x, w, bias) => nn.gelu(np.matmul(x, w).add(bias))),
    way('matmul and nn.gelu, w transposed', [x, permuted(w, 1, 0), bias], (x, w, bias) =>
      nn.gelu(np.matmul(x, w.transpose()).add(bias)),
    ),
  ],
  attention: ({ q, k, v }, { dim }) => [
    way(
      'nn.dotProductAttention',
      [q, k, v].map((one) => permuted(one, 1, 0, 2)),
      (q, k, v) => nn.dotProductAttention(q, k, v),
      [1, 0, 2],
    ),
    way('matmul and nn.softmax', [q, k, v], (q, k, v) =>
      np.matmul(nn.softmax(np.matmul(q, k.transpose([0, 2, 1])).mul(dim ** -0.5)), v),
    ),
  ],
};

export const peer: Peer = async (kernel, { inputs, dims }) => {
  if (!(await init('webgpu')).includes('webgpu')) throw new Error('it finds no WebGPU');
  defaultDevice('webgpu');
  return RECIPES[kernel]?.(inputs, dims) ?? NO_RECIPE;
};
