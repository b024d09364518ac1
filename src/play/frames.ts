// A Playback on a device: its state, and one frame at a time. An exported page ships this.
import type { Span } from '../base/diagnostic.ts';
import { copyTexels } from '../gpu/texels.ts';
import { limitsUsed, USAGE } from '../runtime/binder.ts';
import type { Bound, RuntimeKernel } from '../runtime/kernel.ts';
import { Rebinder } from './rebinder.ts';
import type { Surface } from './surface.ts';
import type { Playback } from './types.ts';

type Stored = GPUBuffer | GPUTexture;

/** The two timestamps of a frame, which the guards' words follow when they are read. */
const STAMP_BYTES = 16;
/** As `STATE` in wgsl/guard/runtime.ts lays a guard's words out. */
const GUARD_WORD = { overran: 1, iterations: 2 };

/** The guard has stopped a frame, in the loop at `site`. */
export class LoopStop extends Error {
  constructor(
    readonly site: Span,
    /** The `loop_limit` that a thread passed, or null where the frame as a whole took too long. */
    readonly limit: number | null,
  ) {
    super(`The loop guard stopped the loop at ${site.file}:${site.line}.`);
  }
}

/** A frame has left out the indirect launch at `site`. */
export class LaunchStop extends Error {
  constructor(readonly site: Span) {
    super('An indirect launch asked for more workgroups than a frame may have. Look at what its buffer holds by then.');
  }
}

function copyStored(encoder: GPUCommandEncoder, from: Stored, to: Stored): void {
  if ('format' in from) copyTexels(encoder, from, to as GPUTexture);
  else encoder.copyBufferToBuffer(from, 0, to as GPUBuffer, 0, Math.min(from.size, (to as GPUBuffer).size));
}

/**
 * An output becomes an input by trading places with it, just before the next execution. So between frames the inputs are
 * still those of the last execution, which can be run again with another kernel, or in the debugger.
 */
export class Frames {
  private readonly stored = new Map<string, Stored>();
  /** For each of the two ways round that the traded resources can be, under the values in `boundTo`. */
  private bounds: Bound[] = [];
  private readonly binders: Rebinder[];
  private boundTo = '';
  private side = 0;
  private readonly stamps: { querySet: GPUQuerySet; resolved: GPUBuffer } | undefined;
  /** Those that no frame is using. */
  private readonly stagings: GPUBuffer[] = [];

  constructor(
    readonly device: GPUDevice,
    private readonly kernel: RuntimeKernel<string>,
    readonly playback: Playback,
    readonly software: boolean,
  ) {
    this.binders = [0, 1].map(() => new Rebinder(device, limitsUsed(device)));
    const usage = USAGE.STORAGE | USAGE.COPY_SRC | USAGE.COPY_DST;
    for (const [name, size] of Object.entries(playback.resources))
      this.stored.set(
        name,
        typeof size === 'number' ? device.createBuffer({ size, usage }) : device.createTexture(size),
      );
    if (!device.features.has('timestamp-query')) return;
    this.stamps = {
      querySet: device.createQuerySet({ type: 'timestamp', count: 2 }),
      resolved: device.createBuffer({ size: STAMP_BYTES, usage: GPUBufferUsage.QUERY_RESOLVE | USAGE.COPY_SRC }),
    };
  }

  /** Where an input is, to be written or read between frames. */
  input(name: string): Stored {
    return this.stored.get(this.playback.inputs[name]!.holder)!;
  }

  /** Copies the inputs that both feed, if they are all of one kind. Returns whether they were. */
  takeOver(other: Frames): boolean {
    const theirs = new Map(Object.entries(other.playback.inputs));
    const fed = Object.entries(this.playback.inputs).filter(([name, { fedFrom }]) => fedFrom && theirs.has(name));
    if (other.device !== this.device || fed.some(([name, { kind }]) => theirs.get(name)!.kind !== kind)) return false;
    const encoder = this.device.createCommandEncoder();
    for (const [name] of fed) copyStored(encoder, other.input(name), this.input(name));
    this.device.queue.submit([encoder.finish()]);
    return true;
  }

  /**
   * Submits the next frame, or with `again` the last execution once more. It resolves to the milliseconds that the
   * executions took, and rejects with a LoopStop or a LaunchStop. Only the timestamps and the guards' few words come back from the device.
   */
  async run(values: Record<string, number>, again: boolean, surface?: Surface): Promise<number> {
    const { device, playback, stamps } = this;
    const steps = again ? 1 : playback.stepsPerFrame;
    const started = performance.now();
    const encoder = device.createCommandEncoder();
    this.rebindFor(values);
    for (let step = 0; step < steps; step++) {
      if (!again) this.feed();
      for (const [name, { holder }] of Object.entries(playback.inputs))
        if (holder !== name) copyStored(encoder, this.stored.get(holder)!, this.stored.get(name)!);
      const first = step === 0 && { beginningOfPassWriteIndex: 0 };
      const last = step === steps - 1 && { endOfPassWriteIndex: 1 };
      const timed = stamps && (first || last) && { timestampWrites: { querySet: stamps.querySet, ...first, ...last } };
      const { bounds, binders, side } = this;
      bounds[side] ??= this.kernel.bind(Object.fromEntries(this.stored), values, binders[side]!.rewind());
      bounds[side].encode(encoder, timed || undefined);
    }
    const present = surface?.draw(encoder, playback.picture, this.stored.get(playback.picture.port)!);
    const staging = this.report(encoder);
    device.queue.submit([encoder.finish()]);
    await Promise.all([staging.mapAsync(GPUMapMode.READ), present?.()]);
    const report = staging.getMappedRange().slice(0);
    staging.unmap();
    this.stagings.push(staging);
    this.checkGuards(report);
    const [begin, end] = new BigUint64Array(report, 0, 2);
    return stamps && end! > 0n ? Math.max(0, Number(end! - begin!)) / 1e6 : performance.now() - started;
  }

  destroy(): void {
    const { querySet, resolved } = this.stamps ?? {};
    for (const one of [...this.stored.values(), ...this.binders, ...this.stagings, querySet, resolved]) one?.destroy();
  }

  private rebindFor(values: Record<string, number>): void {
    const text = JSON.stringify(values);
    if (text === this.boundTo) return;
    this.bounds = [];
    this.boundTo = text;
  }

  private feed(): void {
    const { stored } = this;
    for (const { holder, fedFrom } of Object.values(this.playback.inputs)) {
      if (fedFrom === null) continue;
      const latest = stored.get(fedFrom)!;
      stored.set(fedFrom, stored.get(holder)!).set(holder, latest);
    }
    this.side ^= 1;
  }

  /** Gives the guards their charges, and has `encoder` end by copying what they and the timestamps say. */
  private report(encoder: GPUCommandEncoder): GPUBuffer {
    const { device, stamps } = this;
    const { guards, resources } = this.playback;
    const size = guards.reduce((sum, { port }) => sum + (resources[port] as number), STAMP_BYTES);
    const staging =
      this.stagings.pop() ?? device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | USAGE.COPY_DST });
    if (stamps) {
      encoder.resolveQuerySet(stamps.querySet, 0, 2, stamps.resolved, 0);
      encoder.copyBufferToBuffer(stamps.resolved, 0, staging, 0, STAMP_BYTES);
    } else {
      // Mapping waits only for work that uses the buffer.
      encoder.clearBuffer(staging, 0, STAMP_BYTES);
    }
    let offset = STAMP_BYTES;
    for (const { port, charges, sites } of guards) {
      const state = this.stored.get(port) as GPUBuffer;
      const words = new Int32Array(GUARD_WORD.iterations + sites.length);
      words[0] = charges[this.software ? 'software' : 'hardware'];
      device.queue.writeBuffer(state, 0, words);
      encoder.copyBufferToBuffer(state, 0, staging, offset, words.byteLength);
      offset += words.byteLength;
    }
    return staging;
  }

  private checkGuards(report: ArrayBuffer): void {
    let offset = STAMP_BYTES;
    for (const { limit, sites, launches } of this.playback.guards) {
      const words = new Int32Array(report, offset, GUARD_WORD.iterations + sites.length);
      const iterations = words.subarray(GUARD_WORD.iterations);
      const most = Math.max(...iterations);
      if (most > 0 && launches) throw new LaunchStop(sites[iterations.indexOf(most)]!);
      if (most > 0) throw new LoopStop(sites[iterations.indexOf(most)]!, words[GUARD_WORD.overran] ? limit : null);
      offset += words.byteLength;
    }
  }
}
