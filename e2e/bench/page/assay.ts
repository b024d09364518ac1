// A Plan as an entrant. A call does all that a user of the kernel would have to: buffers that must start as zeros,
// or as an input, are put back on the clock.
import { BoundPlan, Pool } from '../../../src/gpu/bound-plan.ts';
import { compile } from '../../../src/gpu/compile.ts';
import type { Device } from '../../../src/gpu/device.ts';
import type { Plan } from '../../../src/plan/plan.ts';
import type { Workload } from '../../../src/plan/workload.ts';
import { decode } from '../../../src/tensor/dtype.ts';
import { startingContents } from '../../../src/verify/poison.ts';
import type { TestData } from '../../../src/verify/test-data.ts';
import { data, type Problem, type Type } from './data.ts';
import type { Entrant } from './entrant.ts';

const TYPES: Record<string, Type> = { F32: 'float32', I32: 'int32', U32: 'uint32' };

/** What a peer is given. */
export function taskOf(workload: Workload, testData: TestData): Problem {
  const inputs = workload.inputs.map(({ name, dtype, shape }) => [
    name,
    data(TYPES[dtype]!, shape, decode(dtype, testData.inputs().get(name)!)),
  ]);
  return { inputs: Object.fromEntries(inputs), dims: Object.fromEntries(workload.values) };
}

export async function planEntrant(
  device: Device,
  plan: Plan,
  inputs: ReadonlyMap<string, Uint8Array>,
): Promise<Entrant> {
  const pool = new Pool(device);
  const contents = startingContents(plan, inputs, 0);
  const boundPlan = new BoundPlan(pool, plan, (await compile(device, plan)).programs, contents);
  const resets = [...boundPlan.written].flatMap(([index, buffer]): ((encoder: GPUCommandEncoder) => void)[] => {
    const planned = plan.buffers[index]!;
    if (planned.tensor!.start === 'poison') return [];
    if (planned.tensor!.start === 'zero') return [(encoder) => encoder.clearBuffer(buffer, planned.head.length)];
    const original = pool.filled(planned, contents[index]!);
    return [(encoder) => encoder.copyBufferToBuffer(original, 0, buffer, 0, buffer.size)];
  });
  const output = plan.buffers.findIndex(({ tensor }) => tensor?.output);
  const { head, tensor } = plan.buffers[output]!;
  return {
    device: device.gpu,
    type: TYPES[tensor!.dtype]!,
    offset: head.length,
    call() {
      const encoder = device.gpu.createCommandEncoder();
      for (const reset of resets) reset(encoder);
      const pass = encoder.beginComputePass();
      boundPlan.encode(pass);
      pass.end();
      device.gpu.queue.submit([encoder.finish()]);
      return boundPlan.written.get(output)!;
    },
  };
}
