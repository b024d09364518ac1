// Times batches by timestamp queries: any number of them, with one read-back.
import type { Batch, Reading } from './clock.ts';
import { encodePass, finishPass, PASSES_IN_A_SUBMIT, reserveFor, submitsOf, type Pass } from './passes.ts';

/** How far the CPU's clock, which browsers blur, may be off. */
const WALL_SLACK_NS = 2e6;
/** No pass of this many dispatches ends within the step of a clock that works. */
const MANY_DISPATCHES = 2 ** 11;
/** Nor does any pass, where the step is less than this. */
const FINE_STEP_NS = 100n;
/** A pass's two timestamps. */
const PASS_BYTES = 16;

const gcd = (a: bigint, b: bigint): bigint => (b === 0n ? a : gcd(b, a % b));

export interface Stamped {
  readings: (Reading | null)[];
  /** From the first pass to the last. */
  busyNs: number;
  /** From the first submit to the read-back. */
  wallNs: number;
}

/** The beginning and the end of each pass. All is submitted before the first `await`. */
async function stampsOf(gpu: GPUDevice, passes: Pass[]): Promise<{ stamps: BigUint64Array; wallNs: number }> {
  const { QUERY_RESOLVE, COPY_SRC, MAP_READ, COPY_DST } = GPUBufferUsage;
  const room = Math.min(passes.length, PASSES_IN_A_SUBMIT);
  const querySet = gpu.createQuerySet({ type: 'timestamp', count: 2 * room });
  const resolved = gpu.createBuffer({ size: room * PASS_BYTES, usage: QUERY_RESOLVE | COPY_SRC });
  const staging = gpu.createBuffer({ size: passes.length * PASS_BYTES, usage: MAP_READ | COPY_DST });
  try {
    let started: number | undefined;
    let done = 0;
    for (const submit of submitsOf(passes)) {
      const encoder = gpu.createCommandEncoder();
      submit.forEach((pass, i) => {
        const indices = { beginningOfPassWriteIndex: 2 * i, endOfPassWriteIndex: 2 * i + 1 };
        encodePass(encoder, pass, { timestampWrites: { querySet, ...indices } });
        finishPass(encoder, pass);
      });
      encoder.resolveQuerySet(querySet, 0, 2 * submit.length, resolved, 0);
      encoder.copyBufferToBuffer(resolved, 0, staging, done * PASS_BYTES, submit.length * PASS_BYTES);
      done += submit.length;
      const commands = encoder.finish();
      started ??= performance.now();
      gpu.queue.submit([commands]);
    }
    await staging.mapAsync(GPUMapMode.READ);
    const wallNs = (performance.now() - started!) * 1e6;
    return { stamps: new BigUint64Array(staging.getMappedRange()).slice(), wallNs };
  } finally {
    for (const resource of [querySet, resolved, staging]) resource.destroy();
  }
}

export class Timestamps {
  /** Browsers round timestamps, often to 65,536 or 100,000 ns, and do not say so. Their common divisor does. */
  private step = 0n;
  private first: bigint | undefined;

  constructor(private readonly gpu: GPUDevice) {}

  get resolutionNs(): number {
    return Number(this.step);
  }

  /** `passes` has those of each batch. */
  async time(batches: Batch[], passes: Pass[][]): Promise<Stamped> {
    reserveFor(batches);
    const { stamps, wallNs } = await stampsOf(this.gpu, passes.flat());
    for (const stamp of stamps) this.learnStep(stamp);
    const between = (from: number, to: number): number | null => {
      const ns = Number(stamps[to]! - stamps[from]!);
      return stamps[from] === 0n || ns < 0 || ns > wallNs + WALL_SLACK_NS ? null : ns;
    };
    let next = 0;
    const readings = passes.map((own, index): Reading | null => {
      const start = next;
      next += 2 * own.length;
      const rangeNs = (batches[index]!.ranges ?? [null]).map(() => 0);
      for (const [i, pass] of own.entries()) {
        const ns = between(start + 2 * i, start + 2 * i + 1);
        if (ns === null || (ns === 0 && !this.mayReadZero(pass))) return null;
        rangeNs[pass.part]! += ns;
      }
      const ns = rangeNs.reduce((sum, one) => sum + one);
      // Up to the next batch, so that the last restoring counts too.
      const costNs = Math.max(ns, between(start, Math.min(next, stamps.length - 1)) ?? 0);
      return { ns, rangeNs, costNs };
    });
    return { readings, busyNs: between(0, stamps.length - 1) ?? 0, wallNs };
  }

  /** Timestamps that are all alike tell nothing of the step, but for a bound far too high. */
  private learnStep(stamp: bigint): void {
    if (stamp === 0n) return;
    this.first ??= stamp;
    if (stamp !== this.first) this.step = gcd(stamp, this.step || this.first);
  }

  /** With no step, the clock has not been seen to move at all. */
  private mayReadZero({ batch, executions, range }: Pass): boolean {
    const dispatches = range ? range.end - range.start : batch.benchmark.dispatches;
    return this.step >= FINE_STEP_NS && executions * dispatches < MANY_DISPATCHES;
  }
}
