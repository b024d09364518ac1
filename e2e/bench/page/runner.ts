// The one clock, and the checks around each sample.
import { ARRAYS } from './data.ts';
import type { Entrant } from './entrant.ts';

/** A sample repeats the call until it lasts about this long, so that the wait for the queue does not decide. */
const SAMPLE_MS = 50;
const MOST_CALLS = 2000;
/** Past this, one sample says enough about a way. */
const SLOW_MS = 500;

const counts = { dispatches: 0, reads: 0 };

/** Call it once, when WebGPU's globals are there. */
export function startCounting(): void {
  const count = (prototype: object, method: string, what: keyof typeof counts): void => {
    const original = Reflect.get(prototype, method) as (...args: unknown[]) => unknown;
    Reflect.set(prototype, method, function (this: unknown, ...args: unknown[]) {
      if (method !== 'mapAsync' || args[0] === GPUMapMode.READ) counts[what]++;
      return original.apply(this, args);
    });
  };
  count(GPUComputePassEncoder.prototype, 'dispatchWorkgroups', 'dispatches');
  count(GPUComputePassEncoder.prototype, 'dispatchWorkgroupsIndirect', 'dispatches');
  count(GPUBuffer.prototype, 'mapAsync', 'reads');
}

export class Runner {
  /** In one sample. */
  calls = 1;
  /** In one call. */
  dispatches = 0;
  /** A first estimate of one call. */
  probeMs = Infinity;

  constructor(
    private readonly entrant: Entrant,
    private readonly elements: number,
    /** Says what is wrong with a result, if anything is. */
    private readonly fault: (got: Float64Array) => Promise<string | undefined>,
  ) {}

  /** Lets it compile, and finds how many calls fill a sample. */
  async warm(): Promise<void> {
    await this.sample();
    for (let steady = 0; steady < 2;) {
      const ms = await this.sample();
      this.probeMs = Math.min(this.probeMs, ms);
      if (ms > SLOW_MS) return;
      if (ms * this.calls > SAMPLE_MS * 0.7 || this.calls === MOST_CALLS) steady++;
      else this.calls = Math.min(MOST_CALLS, Math.ceil(SAMPLE_MS / Math.max(ms, 0.1 / this.calls)));
    }
  }

  /** Milliseconds for one call. Throws unless the work was done on the device, now, and is right. */
  async sample(): Promise<number> {
    const { entrant, calls } = this;
    const { device } = entrant;
    const results = new Set<GPUBuffer>();
    let last: GPUBuffer | undefined;
    let ms: number;
    await device.queue.onSubmittedWorkDone();
    Object.assign(counts, { dispatches: 0, reads: 0 });
    device.pushErrorScope('validation');
    let invalid: GPUError | null;
    try {
      const started = performance.now();
      for (let call = 0; call < calls; call++) results.add((last = await entrant.call()));
      entrant.flush?.();
      await device.queue.onSubmittedWorkDone();
      ms = (performance.now() - started) / calls;
    } finally {
      invalid = await device.popErrorScope();
    }
    if (invalid) throw new Error(`WebGPU refused it: ${invalid.message}`);
    if (counts.dispatches < calls || counts.reads > 0) throw new Error('it falls back to the CPU');
    this.dispatches = counts.dispatches / calls;
    await this.verify(last!);
    await this.spoil(results);
    return ms;
  }

  private async verify(result: GPUBuffer): Promise<void> {
    const { device, type, offset = 0 } = this.entrant;
    const staging = device.createBuffer({
      size: 4 * this.elements,
      usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
    });
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(result, offset, staging, 0, staging.size);
    device.queue.submit([encoder.finish()]);
    await staging.mapAsync(GPUMapMode.READ);
    // A signed sum wraps to the same bits as an unsigned one.
    const got = Float64Array.from(new ARRAYS[type === 'int32' ? 'uint32' : type](staging.getMappedRange()));
    staging.destroy();
    const fault = await this.fault(got);
    if (fault) throw new Error(`wrong: ${fault}`);
  }

  /** Libraries recycle buffers, so every one that held a result is overwritten: with NaNs, or huge integers. */
  private async spoil(results: Set<GPUBuffer>): Promise<void> {
    const { device, offset = 0 } = this.entrant;
    const poison = new Uint8Array(4 * this.elements).fill(0xff);
    // One that has been destroyed is refused, and needs none.
    device.pushErrorScope('validation');
    for (const buffer of results) device.queue.writeBuffer(buffer, offset, poison);
    await device.popErrorScope();
    await device.queue.onSubmittedWorkDone();
  }
}
