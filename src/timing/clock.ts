// Three ways to time a compute pass.
import type { Pool } from '../gpu/bound-plan.ts';
import { median, type ClockKind } from './statistics.ts';

export interface Clock {
  kind: ClockKind;
  /** The least time that it has been seen to tell apart. */
  resolutionNs: number;
  /** Null for a reading that cannot be true. */
  time(encode: (pass: GPUComputePassEncoder) => void): Promise<number | null>;
}

/** How far the CPU's clock, which browsers blur, may be off. */
const WALL_SLACK_NS = 2e6;
/** Its step in Chrome. */
const WALL_STEP_NS = 1e5;
const OVERHEAD_PROBES = 5;

const gcd = (a: bigint, b: bigint): bigint => (b === 0n ? a : gcd(b, a % b));

function commands(
  encoder: GPUCommandEncoder,
  encode: Parameters<Clock['time']>[0],
  options?: GPUComputePassDescriptor,
): void {
  const pass = encoder.beginComputePass(options);
  encode(pass);
  pass.end();
}

/** Browsers round timestamps, often to 65,536 or 100,000 ns, and do not say so. Their common divisor does. */
export function timestampClock(pool: Pool): Clock {
  const { gpu } = pool.device;
  const querySet = pool.own(gpu.createQuerySet({ type: 'timestamp', count: 2 }));
  const resolved = pool.buffer(16, GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC);
  const staging = pool.buffer(16, GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST);
  let step = 0n;
  return {
    kind: 'timestamp',
    get resolutionNs(): number {
      return Number(step);
    },
    async time(encode) {
      const encoder = gpu.createCommandEncoder();
      commands(encoder, encode, {
        timestampWrites: { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 },
      });
      encoder.resolveQuerySet(querySet, 0, 2, resolved, 0);
      encoder.copyBufferToBuffer(resolved, 0, staging, 0, 16);
      const started = performance.now();
      gpu.queue.submit([encoder.finish()]);
      await staging.mapAsync(GPUMapMode.READ);
      const wallNs = (performance.now() - started) * 1e6;
      const [begin = 0n, end = 0n] = new BigUint64Array(staging.getMappedRange());
      staging.unmap();
      if (begin === 0n || end < begin || Number(end - begin) > wallNs + WALL_SLACK_NS) return null;
      // Two readings alike tell nothing of the step, but for a bound far too high.
      if (end > begin || step > 0n) step = gcd(gcd(step, end - begin), begin);
      return Number(end - begin);
    },
  };
}

/** Awaiting the queue takes time of its own, up to 100 ms. That is measured, taken off, and counted as the resolution. */
export async function wallClock(pool: Pool): Promise<Clock> {
  const { gpu } = pool.device;
  const elapsed: (encode: Parameters<Clock['time']>[0]) => Promise<number> = async (encode) => {
    const encoder = gpu.createCommandEncoder();
    commands(encoder, encode);
    const buffer = encoder.finish();
    const started = performance.now();
    gpu.queue.submit([buffer]);
    await gpu.queue.onSubmittedWorkDone();
    return (performance.now() - started) * 1e6;
  };
  const idle: number[] = [];
  while (idle.length < OVERHEAD_PROBES) idle.push(await elapsed(() => undefined));
  const overhead = median(idle);
  return {
    kind: 'wall',
    resolutionNs: Math.max(overhead, WALL_SLACK_NS / 2),
    time: async (encode) => Math.max(0, (await elapsed(encode)) - overhead),
  };
}

/** From the first call that encodes the work until the queue says that it is done, with nothing taken off. */
export function endToEndClock({ device: { gpu } }: Pool): Clock {
  return {
    kind: 'wall',
    resolutionNs: WALL_STEP_NS,
    async time(encode) {
      const started = performance.now();
      const encoder = gpu.createCommandEncoder();
      commands(encoder, encode);
      gpu.queue.submit([encoder.finish()]);
      await gpu.queue.onSubmittedWorkDone();
      return (performance.now() - started) * 1e6;
    },
  };
}
