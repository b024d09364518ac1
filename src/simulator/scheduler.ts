// Runs the threads of one dispatch. Each is a generator that yields at a barrier, at a subgroup operation, and, when it
// has had its turn, before an atomic. Threads that can go on wait in one queue.
import { error } from '../base/diagnostic.ts';
import { failWith } from '../base/outcome.ts';
import { loopLimitText } from '../plan/limits.ts';
import { skip } from '../plan/workload.ts';
import type { Launch, Listener } from './listener.ts';
import type { Machine } from './machine.ts';
import type { Memory } from './memory.ts';
import { SIGNAL, type Program } from './program.ts';
import type { Choices } from './schedule.ts';
import { rendezvous } from './subgroups.ts';
import { RunningGroup, RunningThread } from './threads.ts';

/** Clearing this many bytes of workgroup memory counts as one operation. */
const BYTES_PER_OPERATION = 64;

/** The room for the workgroups that can run at once, each in a slot. */
export interface Residence {
  slots: number;
  /** The workgroup memory of them all. */
  shared: Memory;
  /** Those that have been needed so far, to be used again. */
  groups: RunningGroup[];
}

export interface DispatchOptions {
  launch: Launch;
  program: Program;
  residence: Residence;
  listeners: Listener[];
  choices: Choices;
  /** The workgroups to run, where not all. */
  only: number[] | undefined;
  /** Brings the budget up to date with the Machine's fuel. */
  settle(): void;
}

export class Scheduler {
  private readonly program: Program;
  private readonly listeners: Listener[];
  private readonly choices: Choices;
  private readonly loopLimit: number;
  private readonly steppers: Listener[];
  private readonly atBarrier: Listener[];
  private readonly hasCollectives: boolean;
  /** Threads stop only at barriers, and one workgroup runs at a time, so each release makes up the whole queue. */
  private readonly inPhases: boolean;
  private readonly order: Iterator<number, undefined>;
  private unstarted: number;
  private resident = 0;
  /** A ring, with room for every thread. `mask` wraps an index. */
  private queue: RunningThread[];
  private readonly mask: number;
  private head = 0;
  private ready = 0;
  /** It counts as ready, and is not in the queue. */
  private paused: RunningThread | null = null;
  /** See `Schedule.delay`. */
  private delayed: RunningThread | null = null;

  constructor(
    private readonly machine: Machine,
    private readonly options: DispatchOptions,
  ) {
    const { plan, dispatch, workgroups, groupSize } = options.launch;
    this.program = options.program;
    this.listeners = options.listeners;
    this.choices = options.choices;
    this.steppers = this.listeners.filter(({ step }) => step);
    this.atBarrier = this.listeners.filter(({ barrier }) => barrier);
    this.hasCollectives = this.program.tables.collectives.length > 0;
    this.inPhases = !this.hasCollectives && this.program.tables.atomics.length === 0 && !this.choices.interleaved;
    this.loopLimit = plan.origins[plan.dispatches[dispatch]!.shader]!.loopLimit;
    this.unstarted = options.only?.length ?? workgroups.reduce((count, extent) => count * extent);
    machine.delayAt = this.choices.delayAt(this.program.tables.atomics);
    this.order = this.choices.order(this.unstarted);
    this.mask = (2 << (31 - Math.clz32(options.residence.slots * groupSize))) - 1;
    this.queue = Array<RunningThread>(this.mask + 1);
  }

  /** Runs until the Machine has no fuel, and tells whether the dispatch has ended. */
  run(): boolean {
    const { machine, program, choices } = this;
    program.bind(machine);
    while (machine.fuel >= 0) {
      while (!this.paused && (this.ready === 0 || choices.interleaved) && this.admit());
      if (this.ready === 0) this.endDelay();
      if (this.ready === 0) return true;
      if (this.inPhases && !this.paused) this.runPhase();
      else {
        const thread = this.dequeue();
        this.obey(thread, this.resume(thread));
      }
    }
    return false;
  }

  /** The most common case: each thread in turn comes to the barrier, and there is nothing to do but count it. */
  private runPhase(): void {
    const { queue, machine } = this;
    for (;;) {
      const thread = queue[this.head++]!;
      const signal = this.resume(thread);
      if (--this.ready === 0 || signal < 0 || machine.fuel < 0) return this.obey(thread, signal);
      thread.group.arrived++;
      thread.group.barrier = signal;
    }
  }

  private resume(thread: RunningThread): number {
    const { program } = this;
    if (!thread.started) {
      thread.started = true;
      thread.watched = this.steppers.length > 0 && this.isWatched(thread);
      thread.rest ??= program.main(thread, 0);
    }
    return program.yields ? thread.rest!.next().value : SIGNAL.end;
  }

  private obey(thread: RunningThread, signal: number): void {
    if (signal === SIGNAL.end) this.stop(thread, 'ended');
    else if (signal === SIGNAL.pause) this.pause(thread);
    else if (signal === SIGNAL.turn) this.endTurn(thread);
    else if (signal === SIGNAL.delay) this.delay(thread);
    else if (signal === SIGNAL.collective) this.stop(thread, 'collective');
    else {
      thread.group.barrier = signal;
      this.stop(thread, 'barrier');
    }
  }

  private isWatched(thread: RunningThread): boolean {
    return this.steppers.some((listener) => listener.watches?.(thread) ?? true);
  }

  private enqueue(thread: RunningThread): void {
    thread.turns = thread.spins ? 0 : this.choices.turns();
    this.queue[(this.head + this.ready++) & this.mask] = thread;
  }

  private dequeue(): RunningThread {
    const { queue, head } = this;
    let thread = this.paused;
    if (thread) this.paused = null;
    else {
      const at = (head + this.choices.pick(this.ready)) & this.mask;
      thread = queue[at]!;
      if (at !== head) queue[at] = queue[head]!;
      this.head = (head + 1) & this.mask;
    }
    this.ready--;
    return thread;
  }

  /** Starts the next workgroup, if there is one and there is room for it. */
  private admit(): boolean {
    const { residence, launch, only } = this.options;
    if (this.unstarted === 0 || this.resident === residence.slots) return false;
    const group = residence.groups.find(({ alive }) => alive === 0) ?? this.addSlot();
    const at = this.order.next().value!;
    const [width, height] = launch.workgroups as [number, number];
    this.unstarted--;
    this.resident++;
    group.index = only?.[at] ?? at;
    group.x = group.index % width;
    group.y = Math.floor(group.index / width) % height;
    group.z = Math.floor(group.index / (width * height));
    group.phase = group.epochs.storage = group.epochs.workgroup = group.epochs.texture = group.arrived = 0;
    group.alive = launch.groupSize;
    if (this.hasCollectives)
      group.ready = Array<number>(Math.ceil(launch.groupSize / this.machine.subgroupSize)).fill(0);
    residence.shared.clear(group.base, group.base + group.memory.length);
    this.machine.fuel -= Math.ceil(group.memory.length / BYTES_PER_OPERATION);
    for (const thread of group.threads) thread.start(this.loopLimit);
    for (const listener of this.listeners) listener.startWorkgroup?.(group);
    this.release(group.threads);
    return true;
  }

  private addSlot(): RunningGroup {
    const { residence, launch } = this.options;
    const { bytes, size, synchronizes } = this.program;
    const slot = residence.groups.length;
    const base = slot * bytes.workgroup;
    const group = new RunningGroup(slot, base, residence.shared.bytes.subarray(base, base + bytes.workgroup));
    for (let lane = 0; lane < launch.groupSize; lane++) {
      // Threads that never overlap use the same memory in turn.
      const own = synchronizes ? (slot * launch.groupSize + lane) * bytes.private : 0;
      group.threads.push(new RunningThread(group, lane, own, size));
    }
    residence.groups.push(group);
    return group;
  }

  private release(threads: RunningThread[]): void {
    const ordered = this.choices.ordered(threads);
    if (this.inPhases) {
      this.queue = ordered;
      this.head = 0;
      this.ready = ordered.length;
      return;
    }
    for (const thread of ordered) {
      thread.state = 'ready';
      if (this.hasCollectives) thread.group.ready[Math.floor(thread.lane / this.machine.subgroupSize)]!++;
      this.enqueue(thread);
    }
  }

  /** The thread goes on first, so that the order never depends on when the fuel runs out. */
  private pause(thread: RunningThread): void {
    this.paused = thread;
    this.ready++;
    if (thread.iterations >= 0) return;
    const loop = this.program.tables.loops[thread.loop]!;
    if (thread.spun && this.unstarted > 0) {
      const more = `more than the ${this.options.residence.slots} that the simulator can run at once`;
      skip('not-simulated', `This loop waits for other workgroups, and for ${more}.`, loop);
    }
    const stopped = error('loop-limit', loopLimitText(this.loopLimit), loop);
    failWith([{ ...stopped, threads: [{ dispatch: this.options.launch.dispatch, thread: thread.index }] }]);
  }

  private delay(thread: RunningThread): void {
    this.delayed = thread;
    this.machine.delayAt = -1;
  }

  private endDelay(): void {
    if (this.delayed) this.enqueue(this.delayed);
    this.delayed = null;
  }

  private endTurn(thread: RunningThread): void {
    if (thread.spins) {
      this.endDelay();
      this.admit();
    }
    thread.spun ||= thread.spins;
    thread.spins = false;
    this.enqueue(thread);
  }

  /** The thread cannot go on by itself, which may be what its subgroup or its workgroup was waiting for. */
  private stop(thread: RunningThread, state: RunningThread['state']): void {
    const { group } = thread;
    thread.state = state;
    if (state === 'ended') group.alive--;
    else if (state === 'barrier') group.arrived++;
    if (this.hasCollectives) this.stopInSubgroup(thread);
    if (group.alive === 0) this.endWorkgroup(group);
    else if (group.arrived === group.alive) this.passBarrier(group);
  }

  private stopInSubgroup({ group, lane }: RunningThread): void {
    const { machine } = this;
    const subgroup = Math.floor(lane / machine.subgroupSize);
    if (--group.ready[subgroup]! > 0) return;
    const first = subgroup * machine.subgroupSize;
    this.release(rendezvous(group.threads.slice(first, first + machine.subgroupSize), machine));
  }

  private endWorkgroup(group: RunningGroup): void {
    this.resident--;
    this.options.settle();
    for (const listener of this.listeners) listener.endWorkgroup?.(group);
  }

  private passBarrier(group: RunningGroup): void {
    const { span, space } = this.program.tables.barriers[group.barrier]!;
    for (const listener of this.atBarrier) listener.barrier!(group, span);
    group.arrived = 0;
    group.phase++;
    group.epochs[space]++;
    const { threads, alive } = group;
    this.release(alive === threads.length ? threads : threads.filter(({ state }) => state !== 'ended'));
  }
}
