// Finds the races among the accesses of an execution, by WGSL's memory model.
import type { Access, Memory, Recording } from '../../gpu/recording.ts';
import type { Findings, Touch } from './findings.ts';
import { Clock, PAGE_CELLS, Shadow, type Watcher } from './shadow.ts';

/** Cells that are followed, at 36 bytes each, and uses of them. A copy of a whole array is one event of many cells. */
const MAX_CELLS = 2 ** 22 + 2 ** 16;
const MAX_USES = 2 ** 26;

export class Races implements Watcher {
  readonly clocks = { storage: new Clock(), workgroup: new Clock() };
  /** Some accesses were not followed. */
  exhausted = false;
  private readonly shadows = new Map<string, Shadow>();
  private readonly known = new Map<Memory, Shadow>();
  private cells = 0;
  private uses = 0;
  /** Pairs of this dispatch's probes that have been reported. */
  private readonly reported = new Set<number>();
  private recording!: Recording;
  private touch!: Touch;

  constructor(private readonly findings: Findings) {}

  /** Each dispatch is in order with those before it. */
  startDispatch(recording: Recording): void {
    this.recording = recording;
    this.known.clear();
    this.reported.clear();
    this.clocks.storage.startGroup(true);
  }

  startGroup(): void {
    this.clocks.storage.startGroup(false);
    this.clocks.workgroup.startGroup(true);
  }

  /** A write to a component of a vector may touch all of it, so `start` is the vector's. */
  use(touch: Touch, { place, mode }: Access, start: number): void {
    const memory = place.memory!;
    const shadow = this.known.get(memory) ?? this.shadowOf(memory);
    const [first, count] = [start / memory.grain, place.size / memory.grain];
    if ((this.uses += count) > MAX_USES) return void (this.exhausted = true);
    this.touch = touch;
    for (let cell = first; cell < first + count; cell++) shadow.use(cell, touch.thread, touch.probe, mode !== 'read');
  }

  clash(probe: number, thread: number): void {
    const pair = probe * this.recording.instrumented.probes.length + this.touch.probe;
    if (this.reported.has(pair)) return;
    this.reported.add(pair);
    this.findings.race(this.recording, this.touch, { probe, thread });
  }

  grow(): boolean {
    this.exhausted ||= (this.cells += PAGE_CELLS) > MAX_CELLS;
    return this.cells <= MAX_CELLS;
  }

  /** Old marks count for nothing, so later dispatches use the same pages. */
  private shadowOf(memory: Memory): Shadow {
    const key = `${memory.space} ${memory.id}`;
    if (!this.shadows.has(key)) this.shadows.set(key, new Shadow(this.clocks[memory.space], this));
    return this.known.set(memory, this.shadows.get(key)!).get(memory)!;
  }
}
