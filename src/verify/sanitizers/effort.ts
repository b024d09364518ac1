// How much an execution accesses, and how that falls on its threads. Totals cannot tell a tree from one thread's loop.
import { getOrInsert } from '../../base/maps.ts';
import type { Launch, Listener, OnAccess, Workgroup } from '../../simulator/listener.ts';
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
  for (let lane = 0; lane < byLane.length; lane++) {
    if (byLane[lane]! > most) most = byLane[lane]!;
    byLane[lane] = 0;
  }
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
  private launch!: Launch;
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
    this.launch = launch;
    this.tallies = [];
    this.turns.clear();
    this.groupSize = launch.groupSize;
    this.before = this.serialReads;
  }

  startWorkgroup({ slot }: Workgroup): void {
    const lanes = this.groupSize;
    this.tallies[slot] ??= {
      bytes: new Float64Array(lanes),
      reads: new Float64Array(lanes),
      turns: new Turns(),
      serial: 0,
    };
  }

  accessAt({ variable, mode, atomic, size }: AccessSite): OnAccess | null {
    const { launch, tallies } = this;
    const { space, binding, type } = variable;
    if (labelOf(launch) === null || (space !== 'storage' && space !== 'workgroup')) return null;
    const reads = mode === 'write' ? 0 : size / grainOf(type);
    const takesTurns = atomic && mode === 'update';
    if (space === 'workgroup') {
      if (reads === 0) return null;
      return (offset, { lane, group }) => {
        const tally = tallies[group.slot]!;
        tally.reads[lane]! += reads;
        if (takesTurns) tally.turns.take(variable, offset);
      };
    }
    const { buffer } = launch.plan.dispatches[launch.dispatch]!.bound[binding]!;
    const traffic = getOrInsert(this.traffic, buffer, () => new Traffic(launch.plan.buffers[buffer]!));
    // An update is a read and a write.
    const times = mode === 'update' ? 2 : 1;
    return (offset, { lane, group }) => {
      const tally = tallies[group.slot]!;
      tally.bytes[lane]! += times * traffic.touch(offset, size);
      tally.reads[lane]! += reads;
      if (takesTurns) this.turns.take(variable, offset);
    };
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
}
