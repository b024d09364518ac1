// Times whole calls: from the first command that is encoded until the queue says that it is done, with nothing taken off.
import type { Batch, Clock, Reading } from './clock.ts';
import { encodePass, finishPass, passesOf, reserveFor, submitsOf } from './passes.ts';
import type { WatchSubmit } from './wall-clock.ts';

const MOST_CALLS = 64;

export class EndToEndClock implements Clock {
  readonly kind = 'wall';
  /** The step of Chrome's clock. */
  readonly resolutionNs = 1e5;
  readonly waitNs = 0;
  /** A caller's device is idle between its calls too. */
  readonly warmUpNs = 0;

  constructor(
    private readonly gpu: GPUDevice,
    private readonly software: boolean,
    private readonly watch: WatchSubmit,
  ) {}

  maxBatch(): number {
    return MOST_CALLS;
  }

  async time(batches: Batch[]): Promise<Reading[]> {
    const readings: Reading[] = [];
    for (const batch of batches) {
      let ns = 0;
      for (let call = 0; call < batch.size; call++) ns += await this.timeCall({ ...batch, size: 1 });
      readings.push({ ns, rangeNs: [ns], costNs: ns });
    }
    return readings;
  }

  private async timeCall(batch: Batch): Promise<number> {
    const { gpu } = this;
    const passes = passesOf(batch, this.software);
    const ns = await this.watch(async () => {
      reserveFor([batch]);
      const started = performance.now();
      for (const submit of submitsOf(passes)) {
        const encoder = gpu.createCommandEncoder();
        for (const pass of submit) encodePass(encoder, pass);
        gpu.queue.submit([encoder.finish()]);
      }
      await gpu.queue.onSubmittedWorkDone();
      return (performance.now() - started) * 1e6;
    });
    await this.watch(async () => {
      const encoder = gpu.createCommandEncoder();
      finishPass(encoder, passes.at(-1)!);
      if (batch.benchmark.perPass === Infinity) return;
      gpu.queue.submit([encoder.finish()]);
      await gpu.queue.onSubmittedWorkDone();
    });
    return ns;
  }
}
