// Tests the timer on kernels whose ratios are known. Each launches the same dispatch some number of times, so its work and
// its launch overhead grow alike, and it reads almost no memory, so no cache favours any of them.
import type { Project } from '../base/project.ts';
import type { Instruments, RunOptions } from './instruments.ts';
import { rounded, type KnownRatio } from './report.ts';

/** By variant. The others are compared with the first. */
const LAUNCHES = { base: 5, copy: 5, fifth_more: 6, double: 10 };
/** Few threads, each with one long chain of dependent steps: that takes about as long on a phone as on a large card. */
const SIZE = { len: 64, rounds: 8192 };

const KERNEL = `@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var hash = x[id.x];
  for (var round = 0u; round < ${SIZE.rounds}u; round++) { hash = (hash ^ (hash >> 15u)) * 747796405u + round; }
  out[id.x] = hash;
}`;

const REFERENCE = `export default function ({ x, out }) {
  x.forEach((hash, i) => {
    for (let round = 0; round < ${SIZE.rounds}; round++) hash = (Math.imul(hash ^ (hash >>> 15), 747796405) + round) >>> 0;
    out[i] = hash;
  });
}`;

function knownKernels(): Project {
  const block = {
    kernel: 'known_ratios',
    accept: { inputs: [{ name: 'x', dtypes: ['U32'], shape: ['len'] }] },
    return: { outputs: [{ name: 'out', shape: ['len'] }] },
    reference: 'reference.js',
    cases: [{ dims: { len: SIZE.len } }],
    variants: Object.entries(LAUNCHES).map(([variant, repeat]) => ({
      variant,
      steps: [{ entry_point: `${variant}.wgsl`, threads: ['len'], repeat }],
    })),
  };
  return new Map([
    ['contract.fkc.md', `\`\`\`fkc\n${JSON.stringify(block)}\n\`\`\`\n`],
    ['reference.js', REFERENCE],
    ...Object.keys(LAUNCHES).map((variant) => [`${variant}.wgsl`, KERNEL] as const),
  ]);
}

/** Empty where the kernels did not run. */
export async function testTiming({ run }: Instruments, options: RunOptions): Promise<KnownRatio[]> {
  const [base, ...others] = (await run(knownKernels(), options)).results;
  const ratios = others.flatMap(({ variant, paired }) => {
    // The base's speed-up is the other's time over its own.
    const pair = base!.paired.find((one) => one.variant === variant);
    const verdict = paired.find((one) => one.variant === base!.variant)?.verdict;
    if (!pair || !verdict) return [];
    const [ratio, low, high] = [pair.speedup, pair.low, pair.high].map((value) => rounded(Math.min(value, 1e6)));
    const expected = LAUNCHES[variant as keyof typeof LAUNCHES] / LAUNCHES.base;
    return { expected, ratio: ratio!, low: low!, high: high!, verdict };
  });
  return ratios.length === others.length ? ratios : [];
}
