// TensorFlow.js, in production mode, with its fused ops where it has them.
import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import '@tensorflow/tfjs-backend-webgpu';
import * as tf from '@tensorflow/tfjs-core';
import { cast, filled, inRows, permuted, reshaped, type Data, type Problem, type Type } from './data.ts';
import { NO_RECIPE, type Peer, type Way } from './entrant.ts';

/** Each op wants tensors of its own rank, which the recipes' shapes see to. */
type Ranked = tf.Tensor & tf.Tensor1D & tf.Tensor2D & tf.Tensor3D & tf.Tensor4D;

function way(name: string, inputs: Data[], compute: (...tensors: Ranked[]) => tf.Tensor): Way {
  const open: Way['open'] = async () => {
    const backend = tf.backend() as WebGPUBackend;
    const tensors = inputs.map(({ values, shape, type }) =>
      tf.tensor(values as Float32Array, shape, type as tf.DataType),
    );
    for (const { dataId, size } of tensors) if (size > 0) backend.uploadToGPU(dataId);
    let result: tf.Tensor | undefined;
    return {
      device: backend.device,
      get type() {
        return result!.dtype as Type;
      },
      call() {
        result?.dispose();
        result = tf.tidy(() => compute(...(tensors as Ranked[])));
        // `dataToGPU` would add a copy to its time.
        return backend.tensorMap.get(result.dataId).resource as GPUBuffer;
      },
      flush() {
        backend.ensureCommandEncoderReady();
        backend.endComputePassEncoder();
        backend.submitQueue();
      },
    };
  };
  return { name, open };
}

const scalar = (value: number): Data => filled('float32', [], value);

/** It has no GELU op. `x * sigmoid(2u)` equals `x * (1 + tanh(u)) / 2`, in fewer passes. */
function gelu(x: tf.Tensor, linear: tf.Tensor, cubic: tf.Tensor): tf.Tensor {
  return tf.mul(x, tf.sigmoid(tf.mul(x, tf.add(linear, tf.mul(cubic, tf.square(x))))));
}

const RECIPES: Record<string, (inputs: Problem['inputs'], dims: Problem['dims']) => Way[] | string> = {
  matmul: ({ a, b }) => [
    way('matMul', [a, b], (a, b) => tf.matMul(a, b)),
    way('matMul, b transposed', [a, permuted(b, 1, 0)], (a, b) => tf.matMul(a, b, false, true)),
  ],
  matvec: ({ w, x }, { cols }) => [
    way('matMul by a column', [w, reshaped(x, cols, 1)], (w, x) => tf.matMul(w, x)),
    way('matMul of a row', [w, reshaped(x, 1, cols)], (w, x) => tf.matMul(x, w, false, true)),
    way('matMul of a row, w transposed', [permuted(w, 1, 0), reshaped(x, 1, cols)], (w, x) => tf.matMul(x, w)),
  ],
  'matvec-q4': () => 'it has no quantized op, and its WebGPU backend no bitwise ones',
  transpose: ({ x }) => [way('transpose', [x], (x) => tf.transpose(x))],
  sum: ({ x }) => [
    way('sum', [x], (x) => tf.sum(x)),
    way('sum of rows, then sum', [inRows(x, 4096)], (x) => tf.sum(tf.sum(x, 1))),
  ],
  'prefix-sum': ({ x }) =>
    (['int32', 'float32'] as const).map((type) => way(`cumsum, ${type}`, [cast(x, type)], (x) => tf.cumsum(x))),
  histogram: ({ x }, { bins }) => [
    way('bincount', [cast(x, 'int32'), filled('float32', [0], 0)], (x, weights) => tf.bincount(x, weights, bins)),
    way('scatterND', [reshaped(cast(x, 'int32'), x.values.length, 1), filled('int32', x.shape, 1)], (x, ones) =>
      tf.scatterND(x, ones, [bins]),
    ),
  ],
  softmax: ({ x }) => [way('softmax', [x], (x) => tf.softmax(x))],
  'layer-norm': ({ x, gamma, beta }, { eps, cols }) => [
    way('moments and batchNorm', [x, reshaped(gamma, 1, cols), reshaped(beta, 1, cols)], (x, gamma, beta) => {
      const { mean, variance } = tf.moments(x, 1, true);
      return tf.batchNorm(x, mean as Ranked, variance as Ranked, beta, gamma, eps);
    }),
    way('means', [x, gamma, beta, scalar(eps)], (x, gamma, beta, eps) => {
      const centred = tf.sub(x, tf.mean(x, 1, true));
      const scale = tf.rsqrt(tf.add(tf.mean(tf.square(centred), 1, true), eps));
      return tf.add(tf.mul(tf.mul(centred, scale), gamma), beta);
    }),
  ],
  conv2d: ({ x, w }) => [way('conv2d', [x, w], (x, w) => tf.conv2d(x, w, 1, 'same'))],
  'linear-gelu': ({ x, w, bias }) => {
    const factors = [1, 0.044715].map((factor) => scalar(2 * Math.sqrt(2 / Math.PI) * factor));
    return [
      way('fused.matMul and sigmoid', [x, w, bias, ...factors], (a, b, bias, linear, cubic) =>
        gelu(tf.fused.matMul({ a, b, bias }), linear, cubic),
      ),
    ];
  },
  attention: ({ q, k, v }, { dim }) => {
    const attend = (transposed: boolean) => (q: Ranked, k: Ranked, v: Ranked, scale: Ranked) =>
      tf.matMul(tf.softmax(tf.matMul(tf.mul(q, scale), k, false, !transposed)), v);
    return [
      way('matMul and softmax', [q, k, v, scalar(dim ** -0.5)], attend(false)),
      way('matMul and softmax, k transposed', [q, permuted(k, 0, 2, 1), v, scalar(dim ** -0.5)], attend(true)),
    ];
  },
};

export const peer: Peer = async (kernel, { inputs, dims }) => {
  tf.enableProdMode();
  if (!(await tf.setBackend('webgpu'))) throw new Error('it finds no WebGPU');
  return RECIPES[kernel]?.(inputs, dims) ?? NO_RECIPE;
};
