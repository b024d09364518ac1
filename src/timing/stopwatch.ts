// The one clock of a run, a search or an exported page: timestamp queries, or the wall clock where the device has none
// or they make no sense.
import type { Batch, Benchmark, Clock, Reading } from './clock.ts';
import { passesOf } from './passes.ts';
import { median, type ClockKind } from './statistics.ts';
import { Timestamps } from './timestamps.ts';
import { WallClock, type WatchSubmit } from './wall-clock.ts';

const DISPATCHES_IN_A_BATCH = 2 ** 16;
const PASSES_IN_A_BATCH = 512;
/**
 * Timestamps are given up at this many strikes in a row. A read-back with an impossible reading is one, and one with no
 * other is three. On some drivers they are all zero (wgpu issue 9414).
 */
const STRIKES = { most: 8, some: 1, all: 3 };
/** A GPU takes about this much work to reach its full speed. */
const WARM_UP_NS = 2e8;
/** It slows down again while it is idle, and a pause takes this many times its length to make up for. */
const RECOVERY = 3;
/** A shorter warm-up is left out. */
const SHORTEST_WARM_UP_NS = 3e7;
const RECENT_WAITS = 5;

export class Stopwatch implements Clock {
  kind: ClockKind;
  /** It gave up timestamps after it had given readings by them. */
  mixed = false;
  private readonly timestamps: Timestamps;
  private readonly wall: WallClock;
  private stamped = false;
  private warmed = false;
  private strikes = 0;
  private waits: number[] = [];
  /** What was left of the warm-up, and when. */
  private owed = { ns: WARM_UP_NS, at: performance.now() };

  constructor(
    gpu: GPUDevice,
    private readonly software: boolean,
    private readonly watch: WatchSubmit = (work) => work(),
  ) {
    this.kind = gpu.features.has('timestamp-query') ? 'timestamp' : 'wall';
    this.timestamps = new Timestamps(gpu);
    this.wall = new WallClock(gpu, watch);
  }

  get resolutionNs(): number {
    return (this.kind === 'wall' ? this.wall : this.timestamps).resolutionNs;
  }

  /** The wall clock waits for each batch, so nothing is saved by giving it several. */
  get waitNs(): number {
    return this.kind === 'wall' || this.waits.length === 0 ? 0 : median(this.waits);
  }

  /** The wall clock's samples are long, and those that find their length warm the device. */
  get warmUpNs(): number {
    if (this.software || this.kind === 'wall' || this.owedNs < SHORTEST_WARM_UP_NS) return 0;
    // Work that was timed on a slow device is done sooner than expected.
    return this.warmed ? this.owedNs : 2 * this.owedNs;
  }

  maxBatch({ dispatches, perPass }: Benchmark): number {
    return Math.max(1, Math.floor(Math.min(DISPATCHES_IN_A_BATCH / dispatches, PASSES_IN_A_BATCH * perPass)));
  }

  async time(batches: Batch[]): Promise<(Reading | null)[]> {
    const passes = batches.map((batch) => passesOf(batch, this.software));
    if (this.kind === 'wall') {
      const readings: Reading[] = [];
      for (const [i, batch] of batches.entries()) readings.push(await this.wall.time(batch, passes[i]!));
      return readings;
    }
    const { owedNs } = this;
    const { readings, busyNs, wallNs } = await this.watch(() => this.timestamps.time(batches, passes));
    const idleNs = Math.max(0, wallNs - busyNs);
    this.owed = { ns: Math.max(0, owedNs - busyNs) + RECOVERY * idleNs, at: performance.now() };
    this.warmed ||= busyNs >= WARM_UP_NS / 2;
    this.waits = [...this.waits, idleNs].slice(-RECENT_WAITS);
    this.countStrikes(readings);
    return readings;
  }

  private get owedNs(): number {
    return Math.min(WARM_UP_NS, this.owed.ns + RECOVERY * (performance.now() - this.owed.at) * 1e6);
  }

  private countStrikes(readings: (Reading | null)[]): void {
    const some = readings.some(Boolean);
    this.stamped ||= some;
    this.strikes = readings.every(Boolean) ? 0 : this.strikes + STRIKES[some ? 'some' : 'all'];
    if (this.strikes < STRIKES.most) return;
    this.kind = 'wall';
    this.mixed = this.stamped;
  }
}
