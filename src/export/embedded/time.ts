// Times a kernel that has been found right, with Assay's own sampler. The clocks differ: a kernel opens its own passes.
import type { Operand, Program } from '../../runtime/choose.ts';
import { compute } from '../../runtime/formula.ts';
import { USAGE } from '../../runtime/binder.ts';
import { type Bound, type Kernel } from '../../runtime/kernel.ts';
import { instantiate } from '../../runtime/program.ts';
import { Sampler, type Resolution } from '../../timing/sampler.ts';
import { median, type Timing } from '../../timing/statistics.ts';
import type { Bits } from './data.ts';
import { copyResource, upload, type OperandResource } from './resources.ts';

interface Clock extends Resolution {
  /** Null for a reading that cannot be true. */
  time(batch: Bound[]): Promise<number | null>;
}

const SAMPLES = { least: 3, most: 21, ms: 2000 };
const BATCH = { dispatches: 2 ** 14, copies: 1024, bytes: 2 ** 26 };
const MOST_IMPOSSIBLE = 8;

const gcd = (a: bigint, b: bigint): bigint => (b === 0n ? a : gcd(b, a % b));

/** Browsers round timestamps and do not say so. Their common divisor does. */
function timestampClock(device: GPUDevice): Clock {
  const querySet = device.createQuerySet({ type: 'timestamp', count: 2 });
  const resolved = device.createBuffer({ size: 16, usage: GPUBufferUsage.QUERY_RESOLVE | USAGE.COPY_SRC });
  const staging = device.createBuffer({ size: 16, usage: GPUBufferUsage.MAP_READ | USAGE.COPY_DST });
  return {
    kind: 'timestamp',
    resolutionNs: 0,
    async time(batch) {
      const encoder = device.createCommandEncoder();
      batch.forEach((bound, i) => {
        const [first, last] = [i === 0, i === batch.length - 1];
        const writes = { ...(first && { beginningOfPassWriteIndex: 0 }), ...(last && { endOfPassWriteIndex: 1 }) };
        bound.encode(encoder, first || last ? { timestampWrites: { querySet, ...writes } } : {});
      });
      encoder.resolveQuerySet(querySet, 0, 2, resolved, 0);
      encoder.copyBufferToBuffer(resolved, 0, staging, 0, 16);
      const started = performance.now();
      device.queue.submit([encoder.finish()]);
      await staging.mapAsync(GPUMapMode.READ);
      const wallNs = (performance.now() - started + 2) * 1e6;
      const [begin = 0n, end = 0n] = new BigUint64Array(staging.getMappedRange());
      staging.unmap();
      if (begin === 0n || end < begin || Number(end - begin) > wallNs) return null;
      if (end > begin) this.resolutionNs = Number(gcd(gcd(BigInt(this.resolutionNs), end - begin), begin));
      return Number(end - begin);
    },
  };
}

/** Awaiting the queue takes time of its own. That is measured, taken off, and counted as the resolution. */
async function wallClock(device: GPUDevice): Promise<Clock> {
  const elapsed = async (batch: Bound[]): Promise<number> => {
    const encoder = device.createCommandEncoder();
    for (const bound of batch) bound.encode(encoder);
    const commands = encoder.finish();
    const started = performance.now();
    device.queue.submit([commands]);
    await device.queue.onSubmittedWorkDone();
    return (performance.now() - started) * 1e6;
  };
  const idle: number[] = [];
  while (idle.length < 5) idle.push(await elapsed([]));
  const overhead = median(idle);
  const time: Clock['time'] = async (batch) => Math.max(0, (await elapsed(batch)) - overhead);
  return { kind: 'wall', resolutionNs: Math.max(overhead, 1e6), time };
}

async function sample(
  device: GPUDevice,
  ready: (batch: number) => Promise<Bound[]>,
  maxBatch: number,
): Promise<Timing> {
  const clock = device.features.has('timestamp-query') ? timestampClock(device) : await wallClock(device);
  const samples: number[] = [];
  let impossible = 0;
  const timeBatch = async (batch: number): Promise<number | null> => {
    const ns = await clock.time(await ready(batch));
    impossible = ns === null ? impossible + 1 : 0;
    if (impossible >= MOST_IMPOSSIBLE) {
      Object.assign(clock, await wallClock(device));
      samples.length = 0;
    }
    return ns;
  };
  const sampler = new Sampler({ maxBatch, time: timeBatch }, clock, samples);
  await sampler.warm(1);
  const deadline = performance.now() + SAMPLES.ms;
  while (samples.length < (performance.now() < deadline ? SAMPLES.most : SAMPLES.least)) await sampler.sample();
  return sampler.timingOf(samples);
}

/** Null where it launches nothing. */
export async function time(
  device: GPUDevice,
  kernel: Kernel<string>,
  program: Program,
  operands: Record<string, Operand>,
  starts: Map<string, Bits>,
): Promise<Timing | null> {
  const values = new Map(Object.entries(program.values));
  const { length: dispatches } = instantiate(program.steps, values).calls;
  if (dispatches === 0) return null;
  const shared = Object.fromEntries([...starts].map(([name, words]) => [name, upload(device, operands[name]!, words)]));
  // A kernel that overwrites an input gets a copy for each execution, restored before the clock starts.
  const spent = Object.entries(operands).filter(([, { role }]) => role === 'in-place' || role === 'consumed');
  const copies: { bound: Bound; own: [string, OperandResource][] }[] = [];
  const ready = async (batch: number): Promise<Bound[]> => {
    while (copies.length < (spent.length > 0 ? batch : 1)) {
      const own = spent.map(([name, operand]): [string, OperandResource] => [
        name,
        upload(device, operand, starts.get(name)!),
      ]);
      copies.push({ bound: kernel.bind({ ...shared, ...Object.fromEntries(own) }), own });
    }
    const encoder = device.createCommandEncoder();
    for (const [name, buffer] of copies.flatMap(({ own }) => own)) copyResource(encoder, shared[name]!, buffer);
    device.queue.submit([encoder.finish()]);
    await device.queue.onSubmittedWorkDone();
    return Array.from({ length: batch }, (_, i) => copies[i % copies.length]!.bound);
  };
  const bytes = program.buffers.reduce((sum, one) => sum + compute(one.bytes, values), 0);
  const room = spent.length > 0 ? Math.min(BATCH.copies, BATCH.bytes / bytes) : Infinity;
  const most = Math.max(1, Math.floor(Math.min(BATCH.dispatches / dispatches, room)));
  return sample(device, ready, most);
}
