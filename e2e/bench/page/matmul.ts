// The matmul example beside two libraries. For each, the inputs are already on the device, and the clock runs from
// the call until the product is in a typed array: the one point that a lazy library cannot put off.
import * as jax from '@jax-js/jax';
import '@tensorflow/tfjs-backend-webgpu';
import * as tf from '@tensorflow/tfjs-core';
import reference from '../../../public/examples/matmul/reference.js';
import { need } from '../../../src/base/outcome.ts';
import { compile } from '../../../src/gpu/compile.ts';
import { Device } from '../../../src/gpu/device.ts';
import { Pool, Rig } from '../../../src/gpu/rig.ts';
import { inputRecipes } from '../../../src/plan/data.ts';
import type { Plan } from '../../../src/plan/plan.ts';
import { heatsOf } from '../../../src/run/select.ts';
import { encode } from '../../../src/tensor/dtype.ts';
import { startingContents } from '../../../src/verify/poison.ts';
import { toleranceFor } from '../../../src/verify/tolerance.ts';
import { inTurns } from '../turns.ts';

type Multiply = () => Promise<ArrayLike<number>>;
type Operand = { values: Float32Array<ArrayBuffer>; shape: [number, number] };

async function assay(device: Device, plan: Plan, inputs: Map<string, Uint8Array>): Promise<Multiply> {
  const pool = new Pool(device);
  const rig = new Rig(pool, plan, (await compile(device, plan)).programs, startingContents(plan, inputs, 0));
  const [output] = [...rig.written.values()] as [GPUBuffer];
  const staging = pool.buffer(output.size, GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST);
  return async () => {
    const encoder = device.gpu.createCommandEncoder();
    // So that the last round's product cannot stand in for this one's.
    encoder.clearBuffer(output);
    const pass = encoder.beginComputePass();
    rig.encode(pass);
    pass.end();
    encoder.copyBufferToBuffer(output, 0, staging, 0, output.size);
    device.gpu.queue.submit([encoder.finish()]);
    await staging.mapAsync(GPUMapMode.READ);
    const product = new Float32Array(staging.getMappedRange().slice(0));
    staging.unmap();
    return product;
  };
}

async function jaxJs(operands: Operand[]): Promise<Multiply> {
  await jax.init('webgpu');
  jax.defaultDevice('webgpu');
  const [a, b] = operands.map(({ values, shape }) => jax.numpy.array(values, { shape })) as [jax.Array, jax.Array];
  const matmul = jax.jit((left: jax.Array, right: jax.Array) => jax.numpy.matmul(left, right));
  return () => matmul(a.ref, b.ref).data();
}

async function tfjs(operands: Operand[]): Promise<Multiply> {
  if (!(await tf.setBackend('webgpu'))) throw new Error('TensorFlow.js has no WebGPU backend here.');
  const [a, b] = operands.map(({ values, shape }) => tf.tensor2d(values, shape)) as [tf.Tensor2D, tf.Tensor2D];
  return async () => {
    const product = tf.matMul(a, b);
    const values = await product.data();
    product.dispose();
    return values;
  };
}

/** Counts dispatches, to show that no entrant fell back to the CPU. */
let dispatches = 0;
const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
GPUComputePassEncoder.prototype.dispatchWorkgroups = function (...counts) {
  dispatches++;
  return dispatchWorkgroups.apply(this, counts);
};

async function race(files: [string, string][], rounds: number) {
  const project = new Map(files);
  const heat = heatsOf(project, { case: 'bench' })[0]!;
  const workload = need(heat.workload);
  const data = new Map([...inputRecipes(workload, project)].map(([name, recipe]) => [name, recipe.make()]));
  const [m, k, n] = ['m', 'k', 'n'].map((dim) => workload.values.get(dim)!) as [number, number, number];
  const want = new Float64Array(m * n);
  reference({ ...Object.fromEntries(data), c: want, m, k, n });
  const tolerance = toleranceFor('F32', heat.variants[0]!.precision, want);

  const device = (await Device.open(navigator.gpu))!;
  const encoded = new Map([...data].map(([name, values]) => [name, encode('F32', values)]));
  const operands = workload.inputs.map(({ name, shape }) => ({ values: new Float32Array(data.get(name)!), shape }));
  const entrants = new Map<string, Multiply>();
  for (const variant of heat.variants) {
    entrants.set(`Assay ${variant.name}`, await assay(device, need(heat.plan(variant)).plan, encoded));
  }
  entrants.set('jax-js', await jaxJs(operands as Operand[])).set('TensorFlow.js', await tfjs(operands as Operand[]));

  const timed = (name: string, multiply: Multiply) => async (): Promise<number> => {
    const [before, started] = [dispatches, performance.now()];
    const got = await multiply();
    const ms = performance.now() - started;
    if (dispatches === before) throw new Error(`${name} did not use WebGPU.`);
    if (!want.every((value, i) => tolerance.allows(got[i]!, value))) throw new Error(`${name} is wrong.`);
    return ms;
  };
  const samples = await inTurns(
    rounds,
    Object.fromEntries([...entrants].map(([name, run]) => [name, timed(name, run)])),
  );
  return { adapter: device.details, size: `${m}×${k}×${n}`, samples };
}

export type Race = typeof race;
Object.assign(window, { race });
