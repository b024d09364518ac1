// Runs a job or a Plan on both Dawn and the simulator, and says where they differ.
import type { Contents } from '../../gpu/bound-plan.ts';
import type { Plan } from '../../plan/plan.ts';
import { DTYPES } from '../../tensor/dtype.ts';
import { outputsOf, valuesOf } from '../../verify/outputs.ts';
import { stepsBetween } from '../../verify/tolerance.ts';
import { simulate, type SimulateOptions } from '../simulate.ts';
import { differences, withinRounding, type Tolerance } from './compare.ts';
import { onDawn, subgroupSizeOf } from './dawn.ts';
import { onSimulator, shaderOf, type Job } from './job.ts';
import { randomProgram } from './programs/program.ts';

/** The simulator compiles another build for listeners, for steps and for dataflow, and each must compute the same. */
export const BUILDS: Record<string, Partial<SimulateOptions>> = {
  plain: {},
  'listened to': {
    schedule: { order: 'reversed', interleaved: true },
    listeners: [{ access() {}, outside() {}, undefinedValue() {}, barrier() {} }],
  },
  stepped: { schedule: { order: 'shuffled', interleaved: true }, listeners: [{ watches: () => true, step() {} }] },
  tagged: { dataflow: { join: Math.max, load: (site) => site.id + 1, store: () => 1, fault: () => 1 } },
};

export async function disagreements(device: GPUDevice, job: Job, near?: Tolerance, builds = BUILDS): Promise<string[]> {
  const shader = shaderOf(job);
  const dawn = await onDawn(device, job, shader);
  const subgroupSize = subgroupSizeOf(device) ?? undefined;
  for (const [name, options] of Object.entries(builds)) {
    const found = differences(shader, dawn, await onSimulator(job, shader, { ...options, subgroupSize }), near);
    if (found.length > 0) return found.map((line) => `${line} (${name})`);
  }
  return [];
}

/** A random program for this device. Its workgroups hold whole subgroups only where those have at most 8 threads. */
export function programFor(device: GPUDevice, seed: number): Job {
  const subgroups = (subgroupSizeOf(device) ?? Infinity) <= 8;
  return randomProgram(seed, { f16: device.features.has('shader-f16'), subgroups });
}

/** The first difference in each output. `dawn` is what Dawn made of `contents`. */
export async function outputDisagreements(
  plan: Plan,
  contents: Contents,
  dawn: Contents,
  options: Partial<SimulateOptions>,
): Promise<string[]> {
  const simulated = await simulate(plan, contents, { budget: { left: 2 ** 34 }, ...options });
  // Each member of a struct is compared as its own type.
  return outputsOf(plan).flatMap((tensor) => {
    const { wgsl: scalar, float } = DTYPES[tensor.dtype];
    const theirs = valuesOf(tensor, dawn);
    const ours = valuesOf(tensor, simulated);
    const largest = theirs.reduce((most, one) => (Number.isFinite(one) ? Math.max(most, Math.abs(one)) : most), 0);
    const at = theirs.findIndex((value, i) => {
      if (value === ours[i] || Object.is(value, ours[i])) return false;
      // A store may round a value that lies between two steps of its format to either.
      if (float && tensor.texture && stepsBetween(tensor.dtype, tensor.texture, value, ours[i]!) <= 1) return false;
      return !(float && withinRounding({ name: '', scalar, dawn: value, simulator: ours[i]! }, largest));
    });
    return at < 0 ? [] : `${tensor.output}[${at}]: Dawn has ${theirs[at]}, the simulator ${ours[at]}`;
  });
}
