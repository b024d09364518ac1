// How much an execution accesses, and how that falls on its threads. Totals cannot tell a tree from one thread's loop.
import type { Launch, Listener, Thread, Workgroup } from '../../simulator/listener.ts';
import type { AccessSite } from '../../simulator/sites.ts';
import { labelOf } from './findings.ts';
import { grainOf } from './races.ts';
import { Traffic } from './traffic.ts';

/** Updates of one atomic take turns, whichever threads make them. */
class Turns {
  most = 0;
  private readonly counts = new Map<number, number>();

  take({ binding, start }: AccessSite['variable'], offset: number): void {
    const cell = (start + offset) * 64 + binding;
    const count = (this.counts.get(cell) ?? 0) + 1;
    this.counts.set(cell, count);
    this.most = Math.max(this.most, count);
  }

  clear(): void {
    if (this.most > 0) this.counts.clear();
    this.most = 0;
  }
}

/** Leaves zeros. */
function drainMost(byLane: Float64Array): number {
  let most = 0;
  for (let lane = 0; lane < byLane.length; lane++) most = Math.max(most, byLane[lane]!);
  byLane.fill(0);
  return most;
}

/** Of a running workgroup. */
interface Tally {
  /** By lane: in all, and in this phase. */
  bytes: Float64Array;
  reads: Float64Array;
  turns: Turns;
  /** The serial reads of the phases that have ended. */
  serial: number;
}

/** What one site's accesses count as. */
interface Counted {
  traffic: Traffic | null;
  /** An update is a read and a write. */
  times: number;
  reads: number;
  takesTurns: boolean;
}

export class Effort implements Listener {
  /** The bytes of operands and scratch buffers, with each access in full. */
  accessed = 0;
  /** The most of those that one thread accesses. */
  threadBytes = 0;
  /** Numbers read one after another: a phase takes as long as its busiest thread, and a dispatch as its longest workgroup. */
  serialReads = 0;
  /** By the Plan's buffer. */
  private readonly traffic = new Map<number, Traffic>();

  // Of this dispatch.
  private counted: (Counted | null)[] = [];
  /** By slot. */
  private tallies: Tally[] = [];
  private readonly turns = new Turns();
  private groupSize = 0;
  private before = 0;

  /** The same bytes, each once. */
  get distinct(): number {
    return [...this.traffic.values()].reduce((sum, { distinct }) => sum + distinct, 0);
  }

  startDispatch(launch: Launch): void {
    this.counted = launch.sites.accesses.map((site) => this.count(launch, site));
    this.tallies = [];
    this.turns.clear();
    this.groupSize = launch.groupSize;
    this.before = this.serialReads;
  }

  startWorkgroup({ slot }: Workgroup): void {
    const byLane = (): Float64Array => new Float64Array(this.groupSize);
    this.tallies[slot] ??= { bytes: byLane(), reads: byLane(), turns: new Turns(), serial: 0 };
  }

  access(site: AccessSite, offset: number, { lane, group }: Thread): void {
    const counted = this.counted[site.id];
    if (!counted) return;
    const { traffic, times, reads, takesTurns } = counted;
    const tally = this.tallies[group.slot]!;
    if (traffic) tally.bytes[lane]! += times * traffic.touch(offset, site.size);
    tally.reads[lane]! += reads;
    if (takesTurns) (traffic ? this.turns : tally.turns).take(site.variable, offset);
  }

  barrier({ slot }: Workgroup): void {
    const tally = this.tallies[slot]!;
    tally.serial += Math.max(drainMost(tally.reads), tally.turns.most);
    tally.turns.clear();
  }

  endWorkgroup(group: Workgroup): void {
    const tally = this.tallies[group.slot]!;
    this.barrier(group);
    for (let lane = 0; lane < this.groupSize; lane++) this.accessed += tally.bytes[lane]!;
    this.threadBytes = Math.max(this.threadBytes, drainMost(tally.bytes));
    this.serialReads = Math.max(this.serialReads, this.before + Math.max(tally.serial, this.turns.most));
    tally.serial = 0;
  }

  private count(launch: Launch, { variable, mode, atomic, size }: AccessSite): Counted | null {
    const { plan, dispatch } = launch;
    const { space, binding, type } = variable;
    if (labelOf(launch) === null || (space !== 'storage' && space !== 'workgroup')) return null;
    const buffer = space === 'storage' ? plan.dispatches[dispatch]!.bound[binding]!.buffer : null;
    if (buffer !== null && !this.traffic.has(buffer)) this.traffic.set(buffer, new Traffic(plan.buffers[buffer]!));
    return {
      traffic: buffer === null ? null : this.traffic.get(buffer)!,
      times: mode === 'update' ? 2 : 1,
      reads: mode === 'write' ? 0 : size / grainOf(type),
      takesTurns: atomic && mode === 'update',
    };
  }
}
