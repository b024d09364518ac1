// How long a run of a case will take here, which decides the cases that a benchmark can afford. It starts from a laptop's
// processor and the adapter's own peaks, and is corrected by each run that ends.
import type { Peaks } from '../tune/types.ts';
import type { Size } from './gallery.ts';

/** Compiling a variant with and without its guard, and timing it briefly. */
const VARIANT_SECONDS = 0.3;
/** On the processor: making an element, uploading and comparing it for one variant, and a flop of the reference. */
const NS = { make: 30, verify: 12, reference: 0.6 };
/** Of each variant, to verify and time it. */
const EXECUTIONS = 8;
/** Times the roofline's time: of a kernel's best variant, and of the average one. */
const SLOWDOWN = { one: 8, several: 50 };
/** How much of an estimate's error is put down to the machine, and not to that one kernel. */
const LEARNING = 0.6;
/**
 * WebGPU does not tell an adapter's memory, but that grows with its bandwidth. So a case may have the bytes that the
 * adapter moves in this time, which keeps a phone's browser from running out.
 */
const MEMORY = { ns: 1.5e6, leastBytes: 2 ** 26 };
/** Where the probes failed. */
const SLOW: Peaks = { gflops: 20, gbps: 2 };

/** Seconds that any case takes, and seconds that grow with it. A slow compiler adds only to the first. */
type Parts = [fixed: number, growing: number];

export class Estimator {
  private readonly peaks: Peaks;
  private readonly corrections: Parts = [1, 1];

  constructor(peaks: Peaks | null) {
    this.peaks = peaks ?? SLOW;
  }

  fitsMemory({ bytes }: Size): boolean {
    return bytes <= Math.max(MEMORY.leastBytes, this.peaks.gbps * MEMORY.ns);
  }

  /** To verify and time this many variants. `made` says that the case's data and expected outputs are at hand. */
  seconds(size: Size, variants: number, made = false): number {
    const [fixed, growing] = this.parts(size, variants, made);
    return fixed + growing;
  }

  /** Each part takes the error in proportion to its share of the estimate. */
  learn(size: Size, variants: number, made: boolean, seconds: number): void {
    const parts = this.parts(size, variants, made);
    const expected = parts[0] + parts[1];
    const error = Math.max(seconds / expected, 0.25);
    for (const i of [0, 1] as const) this.corrections[i] *= error ** ((LEARNING * parts[i]) / expected);
  }

  private parts({ elements, flops, bytes }: Size, variants: number, made: boolean): Parts {
    const roofNs = Math.max(flops / this.peaks.gflops, bytes / this.peaks.gbps);
    const onceNs = made ? 0 : NS.make * elements + NS.reference * flops;
    const eachNs = NS.verify * elements + EXECUTIONS * SLOWDOWN[variants > 1 ? 'several' : 'one'] * roofNs;
    const [fixed, growing] = this.corrections;
    return [fixed * VARIANT_SECONDS * variants, (growing * (onceNs + variants * eachNs)) / 1e9];
  }
}
