// The peaks of a roofline, from probes that are planned and timed like any kernel. They have no loops, so no guard.
import { unwrap } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { Device } from '../gpu/device.ts';
import { costOf } from '../plan/cost.ts';
import { elementBytes } from '../plan/plan.ts';
import { cachesFor } from '../timing/copies.ts';
import { timeTogether } from '../timing/timing.ts';
import { problemsOf } from '../verify/select.ts';
import type { Peaks } from './types.ts';

/**
 * The floats that are copied, and the threads that multiply. A probe starts at a size that fits a phone, and is made larger
 * where it takes less than `enoughNs`, which hides the launch. Its copies, not its size, keep it out of the cache.
 */
const SIZES = {
  copy: { software: [2 ** 23, 2 ** 23], hardware: [2 ** 21, 2 ** 25], enoughNs: 2.5e5 },
  arithmetic: { software: [2 ** 14, 2 ** 14], hardware: [2 ** 17, 2 ** 22], enoughNs: 2e6 },
} as const;
type Probe = keyof typeof SIZES;
/** Independent chains of `vec4` multiply-adds in a thread: a CPU has registers for few, and a GPU hides latency with many. */
const CHAINS = [2, 3, 8];
const MULTIPLY_ADDS = 384;
/** `vec4`s that a thread copies. */
const STRETCHES = [1, 4, 16];
const BUDGET = { samples: 15, ms: 250, decidingMs: 0 };

const times = (count: number, line: (i: number) => string): string =>
  Array.from({ length: count }, (_, i) => line(i)).join('\n');

const kernel = (body: string): string => `var<storage, read> x: array<vec4f>;
var<storage, read_write> out: array<vec4f>;
@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {\n${body}\n}`;

/** Its operands come from memory and its sum decides a store, so that the compiler can drop none of it. */
const arithmetic = (chains: number): string =>
  kernel(`let scale = x[id.x & 15].x;
let shift = x[16 + (id.x & 15)].x;
${times(chains, (chain) => `var sum${chain} = x[(id.x + ${chain}) & 31];`)}
${times(MULTIPLY_ADDS, (i) => `sum${i % chains} = fma(sum${i % chains}, vec4f(scale), vec4f(shift));`)}
let total = ${times(chains, (chain) => `sum${chain} +`)} vec4f();
if (dot(total, total) < 0) { out[0] = total; }`);

const copy = (stretch: number): string =>
  kernel(times(stretch, (i) => `out[${stretch} * id.x + ${i}] = x[${stretch} * id.x + ${i}];`));

function projectOf(probe: Probe, size: number): Project {
  const isCopy = probe === 'copy';
  const ways = isCopy ? STRETCHES : CHAINS;
  const block = {
    kernel: probe,
    accept: { inputs: [{ name: 'x', dtypes: ['F32'], shape: ['len'] }] },
    return: { outputs: [{ name: 'out', shape: ['len'] }] },
    cost: isCopy ? { bytes_moved: 8 * size } : { flops: size * MULTIPLY_ADDS * 8 },
    cases: [{ dims: { len: isCopy ? size : 128 } }],
    variants: ways.map((n) => ({
      variant: `by${n}`,
      entry_point: `${n}.wgsl`,
      threads: [isCopy ? size / 4 / n : size],
    })),
  };
  return new Map([
    ['probe.fkc.md', `\`\`\`fkc\n${JSON.stringify(block)}\n\`\`\`\n`],
    ...ways.map((n) => [`${n}.wgsl`, (isCopy ? copy : arithmetic)(n)] as const),
  ]);
}

/** The least time of a probe's variants, and their rate in flops or bytes a nanosecond. */
async function timeProbe(
  device: Device,
  probe: Probe,
  size: number,
  signal?: AbortSignal,
): Promise<{ ns: number; rate: number }> {
  const problem = problemsOf(projectOf(probe, size), {})[0]!;
  const plans = problem.variants.map((variant) => unwrap(problem.plan(variant)).plan);
  // Not zeros, which some GPUs compress; and below 1, so that the sums stay finite.
  const floats = new Float32Array(elementBytes(plans[0]!.buffers[0]!.tensor!) / 4);
  for (let i = 0; i < floats.length; i++) floats[i] = 0.25 + ((i * 0.618034) % 0.5);
  const input = new Uint8Array(floats.buffer);
  const runnables = plans.map((plan) => ({
    plan,
    contents: plan.buffers.map(({ tensor }) => (tensor?.input ? input : null)),
    caches: cachesFor(undefined, device.details.software, input.length),
  }));
  const timings = await device.watchLoss(
    problem.case.span,
    () => timeTogether(device, runnables, BUDGET, () => signal?.throwIfAborted()),
    signal,
  );
  // A peak is what the adapter can do, so the machine's busy moments are left out.
  const ns = Math.min(...timings.map(({ lowNs, medianNs }) => lowNs || medianNs));
  const { flops, bytes } = costOf(problem.variants[0]!, unwrap(problem.workload), {});
  return { ns, rate: (flops ?? bytes!) / ns };
}

async function rateOf(device: Device, probe: Probe, signal?: AbortSignal): Promise<number> {
  const [least, most] = SIZES[probe][device.details.software ? 'software' : 'hardware'];
  const { ns, rate } = await timeProbe(device, probe, least, signal);
  const bindable = 2 ** Math.floor(Math.log2(device.gpu.limits.maxStorageBufferBindingSize / 4));
  const size = Math.min(most, bindable, least * 2 ** Math.ceil(Math.log2(SIZES[probe].enoughNs / ns)));
  return size > least ? (await timeProbe(device, probe, size, signal)).rate : rate;
}

export async function measurePeaks(device: Device, signal?: AbortSignal): Promise<Peaks> {
  return { gflops: await rateOf(device, 'arithmetic', signal), gbps: await rateOf(device, 'copy', signal) };
}
