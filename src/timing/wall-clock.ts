// Times batches by the CPU's clock, each with a wait of its own.
import type { Batch, Reading } from './clock.ts';
import { encodePass, finishPass, reserveFor, submitsOf, type Pass } from './passes.ts';
import { median } from './statistics.ts';

/** Runs work that submits before its first `await`, and fails with what WebGPU reports of that. */
export type WatchSubmit = <T>(work: () => Promise<T>) => Promise<T>;

const OVERHEAD_PROBES = 5;
/** Browsers blur their clock by about this. */
const WALL_STEP_NS = 1e6;

export class WallClock {
  /** Awaiting the queue takes time of its own. In Firefox, a timer answers every 100 ms (bug 1870699). */
  overheadNs: number | undefined;

  constructor(
    private readonly gpu: GPUDevice,
    private readonly watch: WatchSubmit,
  ) {}

  get resolutionNs(): number {
    return Math.max(this.overheadNs ?? 0, WALL_STEP_NS);
  }

  async time(batch: Batch, passes: Pass[]): Promise<Reading> {
    this.overheadNs ??= await this.measureOverhead();
    // A wait that a timer ends adds anything up to the overhead, so taking off half of it errs least.
    const slackNs = this.overheadNs / 2;
    const elapsed = (some: Pass[], ...steps: (typeof finishPass)[]): Promise<number> =>
      this.elapsed([batch], submitsOf(some), steps);
    if (batch.ranges) {
      const rangeNs = batch.ranges.map(() => 0);
      for (const pass of passes) {
        rangeNs[pass.part]! += Math.max(0, (await elapsed([pass], encodePass)) - this.overheadNs);
        if (pass.last) await elapsed([pass], finishPass);
      }
      const ns = rangeNs.reduce((sum, one) => sum + one);
      return { ns, rangeNs, costNs: ns };
    }
    const whole = await elapsed(passes, encodePass, finishPass);
    // The restoring cannot be left out of the time, so it is timed again alone.
    const beside = batch.benchmark.perPass < Infinity ? await elapsed(passes, finishPass) : slackNs;
    const ns = Math.max(slackNs, whole - beside);
    return { ns, rangeNs: [ns], costNs: Math.max(ns, whole - slackNs) };
  }

  private async measureOverhead(): Promise<number> {
    const idle: number[] = [];
    while (idle.length < OVERHEAD_PROBES) idle.push(await this.elapsed([], [[]], []));
    return median(idle);
  }

  private elapsed(batches: Batch[], submits: Pass[][], steps: (typeof finishPass)[]): Promise<number> {
    const { gpu } = this;
    return this.watch(async () => {
      reserveFor(batches);
      const commands = submits.map((submit) => {
        const encoder = gpu.createCommandEncoder();
        for (const pass of submit) for (const step of steps) step(encoder, pass);
        return encoder.finish();
      });
      const started = performance.now();
      for (const one of commands) gpu.queue.submit([one]);
      await gpu.queue.onSubmittedWorkDone();
      return (performance.now() - started) * 1e6;
    });
  }
}
