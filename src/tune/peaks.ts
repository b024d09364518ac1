// The peaks of a roofline, from probes that are planned and timed like any kernel. They have no loops, so no guard.
import { unwrap } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { Device } from '../gpu/device.ts';
import { costOf } from '../plan/cost.ts';
import { elementBytes } from '../plan/plan.ts';
import { timeTogether } from '../timing/timing.ts';
import type { Problem } from '../verify/problem.ts';
import { problemsOf } from '../verify/select.ts';
import type { Peaks } from './types.ts';

/** The copy is larger than any cache. */
const SIZES = { software: { floats: 2 ** 23, threads: 2 ** 14 }, hardware: { floats: 2 ** 25, threads: 2 ** 21 } };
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

function probes({ details, gpu }: Device): Project {
  const { floats, threads } = SIZES[details.software ? 'software' : 'hardware'];
  const section = (name: string, len: number, cost: object, variants: [number, number | string][]): string => {
    const operand = { dtypes: ['F32'], shape: ['len'] };
    const block = {
      ...{ kernel: name, cost, cases: [{ dims: { len } }] },
      accept: { inputs: [{ name: 'x', ...operand }] },
      return: { outputs: [{ name: 'out', shape: ['len'] }] },
      variants: variants.map(([n, count]) => ({
        variant: `by${n}`,
        entry_point: `${name}${n}.wgsl`,
        threads: [count],
      })),
    };
    return `\`\`\`fkc\n${JSON.stringify(block)}\n\`\`\`\n`;
  };
  const len = Math.min(floats, 2 ** Math.floor(Math.log2(gpu.limits.maxStorageBufferBindingSize / 4)));
  return new Map([
    [
      'arithmetic.fkc.md',
      section(
        'arithmetic',
        128,
        { flops: threads * MULTIPLY_ADDS * 8 },
        CHAINS.map((n) => [n, threads]),
      ),
    ],
    [
      'copy.fkc.md',
      section(
        'copy',
        len,
        { bytes_moved: 8 * len },
        STRETCHES.map((n) => [n, len / 4 / n]),
      ),
    ],
    ...CHAINS.map((n) => [`arithmetic${n}.wgsl`, arithmetic(n)] as const),
    ...STRETCHES.map((n) => [`copy${n}.wgsl`, copy(n)] as const),
  ]);
}

/** The best rate of a problem's variants, in its cost's units a nanosecond. */
async function rateOf(
  device: Device,
  problem: Problem,
  unit: 'flops' | 'bytes',
  signal?: AbortSignal,
): Promise<number> {
  const plans = problem.variants.map((variant) => unwrap(problem.plan(variant)).plan);
  // Not zeros, which some GPUs compress; and below 1, so that the sums stay finite.
  const floats = new Float32Array(elementBytes(plans[0]!.buffers[0]!.tensor!) / 4);
  for (let i = 0; i < floats.length; i++) floats[i] = 0.25 + ((i * 0.618034) % 0.5);
  const input = new Uint8Array(floats.buffer);
  const runnables = plans.map((plan) => ({
    plan,
    contents: plan.buffers.map(({ tensor }) => (tensor?.input ? input : null)),
  }));
  const timings = await device.watch(
    problem.case.span,
    () => timeTogether(device, runnables, BUDGET, () => signal?.throwIfAborted()),
    signal,
  );
  // A peak is what the adapter can do, so the machine's busy moments are left out.
  const least = Math.min(...timings.map(({ lowNs, medianNs }) => lowNs || medianNs));
  return costOf(problem.variants[0]!, unwrap(problem.workload), {})[unit]! / least;
}

export async function measurePeaks(device: Device, signal?: AbortSignal): Promise<Peaks> {
  const [sums, copies] = problemsOf(probes(device), {});
  return { gflops: await rateOf(device, sums!, 'flops', signal), gbps: await rateOf(device, copies!, 'bytes', signal) };
}
