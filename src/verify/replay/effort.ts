// How the work of an execution falls on its threads. Totals cannot tell a tree from one thread's loop, and these can.
import type { Recording } from '../../gpu/recording.ts';
import type { Listener } from './replay.ts';
import type { Traffic } from './traffic.ts';

/** Updates of one atomic take turns, whichever threads make them. */
class Turns {
  most = 0;
  private readonly counts = new Map<number, number>();

  take(variable: number, start: number): void {
    const cell = variable * 2 ** 32 + start;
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
  const most = byLane.reduce((a, b) => Math.max(a, b));
  byLane.fill(0);
  return most;
}

export class Effort {
  /** The most bytes of buffers that one thread accesses. */
  threadBytes = 0;
  /** Numbers read one after another: a phase takes as long as its busiest thread, and a dispatch as its longest workgroup. */
  serialReads = 0;

  constructor(private readonly traffic: Traffic) {}

  /** For each dispatch in turn, once the one before has been heard. It tells `traffic` of each access too. */
  listenerFor({ plan, dispatch, groupSize }: Recording): Listener {
    const { bound } = plan.dispatches[dispatch]!;
    const [bytes, reads] = [new Float64Array(groupSize), new Float64Array(groupSize)];
    const turns = { storage: new Turns(), workgroup: new Turns() };
    const before = this.serialReads;
    let phases = 0;
    return {
      access: ({ thread }, { mode, atomic, place }, start, size) => {
        const { space, id, grain } = place.memory!;
        const lane = thread % groupSize;
        if (space === 'storage') bytes[lane]! += this.traffic.touch(bound[id]!.buffer, start, size, mode);
        if (mode !== 'write') reads[lane]! += size / grain;
        if (atomic && mode === 'update') turns[space].take(id, start);
      },
      meet: (barrier) => {
        phases += Math.max(drainMost(reads), turns.workgroup.most);
        turns.workgroup.clear();
        if (barrier) return;
        this.threadBytes = Math.max(this.threadBytes, drainMost(bytes));
        this.serialReads = Math.max(this.serialReads, before + phases, before + turns.storage.most);
        phases = 0;
      },
    };
  }
}
