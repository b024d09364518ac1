// Shaders that other programs write at run time, as input that nobody wrote with Assay in mind.
import { expect, it, vi } from 'vitest';
import { unwrap } from '../base/outcome.ts';
import { gpu } from '../engine/testing.ts';
import { compiles } from '../gpu/testing.ts';
import { compareWithDawn, withBarriers } from './analysis/testing.ts';
import { guard } from './guard/guard.ts';
import { findEntry } from './passes/entry.ts';
import { parse } from './syntax/parser.ts';
import { print } from './syntax/printer.ts';
import { compareOnMutants } from './validate/testing.ts';

const written = new Set();
const createShaderModule = GPUDevice.prototype.createShaderModule;
vi.stubGlobal('navigator', { gpu, userAgent: '' });

/** The shaders that `work` makes. */
async function shadersOf(work) {
  written.clear();
  const spy = vi.spyOn(GPUDevice.prototype, 'createShaderModule').mockImplementation(function (descriptor) {
    written.add(descriptor.code);
    return createShaderModule.call(this, descriptor);
  });
  await work().finally(() => spy.mockRestore());
  return [...written];
}

async function jaxJs() {
  const { init, defaultDevice, jit, nn, numpy: np, lax, random } = await import('@jax-js/jax');
  await init('webgpu');
  defaultDevice('webgpu');
  const x = (...shape) => np.array(new Float32Array(shape.reduce((a, b) => a * b)).map(Math.random), { shape });
  for (const result of [
    jit(np.matmul)(x(64, 64), x(64, 64)),
    np.matmul(x(7, 5), x(5, 3)),
    jit(nn.softmax)(x(9, 300)),
    jit(nn.gelu)(x(100)),
    np.sum(x(5000)),
    np.argmax(x(8, 40), 1),
    np.cumsum(x(50)),
    np.sort(x(300)),
    np.transpose(x(5, 6)).add(1),
    lax.conv(x(1, 2, 9, 9), x(3, 2, 3, 3), [1, 1], 'SAME'),
    random.normal(random.key(1), [40]),
  ]) {
    await result.data();
  }
}

async function tfjs() {
  const tf = await import('@tensorflow/tfjs-core');
  await import('@tensorflow/tfjs-backend-webgpu');
  tf.env().set('WEBGPU_CPU_FORWARD', false);
  expect(await tf.setBackend('webgpu')).toBe(true);
  const x = (...shape) => tf.randomUniform(shape);
  for (const result of [
    tf.matMul(x(64, 64), x(64, 64)),
    tf.matMul(x(1, 300), x(300, 5)),
    tf.softmax(x(9, 300)),
    tf.sum(x(5000)),
    tf.argMax(x(8, 400), 1),
    tf.cumsum(x(4)),
    tf.topk(x(300), 2).values,
    tf.transpose(x(20, 30)),
    tf.pow(x(40), x(40)),
    tf.conv2d(x(1, 9, 9, 2), x(3, 3, 2, 3), 1, 'same'),
    tf.maxPool(x(1, 9, 9, 2), 2, 2, 'same'),
    tf.scatterND(tf.tensor2d([[1]], [1, 1], 'int32'), x(1), [4]),
  ]) {
    await result.data();
  }
}

it.each([
  ['jax-js', jaxJs],
  ['TensorFlow.js', tfjs],
])(
  'the shaders of %s parse, print, get the same verdicts as from Dawn, pass through the guard, and still compile',
  async (_, work) => {
    const shaders = await shadersOf(work);
    const { differences, stricter, rejected } = compareWithDawn(
      shaders.flatMap((code) => [code, ...withBarriers(code, 8)]),
    );
    expect([differences, stricter]).toEqual([[], 0]);
    expect(rejected).toBeGreaterThan(10);
    let loops = 0;
    for (const code of shaders) {
      const module = unwrap(parse(code, 'peer.wgsl'));
      const { text, map } = print(module);
      expect(print(unwrap(parse(text, 'peer.wgsl'))).text).toBe(text);
      const { name, span } = findEntry(module, null, module.span);
      for (const quiet of [false, true]) {
        const shader = { wgsl: text, map, entryPoint: name, span, enables: [] };
        const guarded = guard(shader, { limit: 100, medium: 'buffer', roomForFlag: true, quiet });
        expect(await compiles(guarded.wgsl), code).toBe(true);
        loops += guarded.sites.length;
      }
    }
    expect(shaders.length).toBeGreaterThan(9);
    expect(loops).toBeGreaterThan(9);
    const validated = await compareOnMutants(shaders, 300);
    expect(validated.disagreements).toEqual([]);
    expect(validated.rejected).toBeGreaterThan(100);
  },
);
