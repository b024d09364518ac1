// The state of the threads and workgroups that are running. Generated code reads and writes it as `T`.
import type { Thread, Workgroup } from './listener.ts';

export class RunningGroup implements Workgroup {
  index = 0;
  x = 0;
  y = 0;
  z = 0;
  phase = 0;
  readonly epochs = { storage: 0, workgroup: 0, texture: 0 };
  readonly threads: RunningThread[] = [];
  /** How many of its threads have not ended. */
  alive = 0;
  /** Those that have come to the barrier. */
  arrived = 0;
  barrier = 0;
  /** For each subgroup, how many of its threads can go on by themselves. */
  ready: number[] = [];

  /** `memory` starts at `base` in the memory of all workgroups. */
  constructor(
    readonly slot: number,
    readonly base: number,
    readonly memory: Uint8Array,
  ) {}
}

export class RunningThread implements Thread {
  index = 0;
  readonly x: number;
  readonly y: number;
  readonly z: number;
  state: 'ready' | 'barrier' | 'collective' | 'ended' = 'ended';
  /** It has run since it was given its workgroup. */
  started = false;
  rest: Generator<number, never> | undefined = undefined;
  /** Some listener wants its steps. */
  watched = false;

  /** How many are left before `loop_limit`. */
  iterations = 0;
  /** The loop that has run longest, and for how long. */
  loop = 0;
  longest = 0;

  /** How many more atomics it may use before another thread runs. */
  turns = 0;
  /** Its compare-exchanges that have failed in a row. */
  failures = 0;
  /** An atomic that it has read `repeats` times to no effect, the last of them `misses` atomics ago. */
  polledSite = 0;
  polledOffset = 0;
  repeats = 0;
  misses = 0;
  /** It has used other storage between those reads, so it is at work and not waiting. */
  busy = false;
  /** It seems to be waiting, so others should run. */
  spins = false;
  /** It has done so before. */
  spun = false;

  /** The calls, loops and iterations that it is in, and last the subgroup operation that it has come to. */
  readonly path: number[] = [];
  pathLength = 0;
  collective = 0;
  /** That operation's first argument and then its result, its second argument, and their tag. */
  readonly operands = [0, 0, 0, 0];
  source = 0;
  tag = 0;

  /** Its own memory starts at `base` in that of all threads. `size` is the workgroup's. */
  constructor(
    readonly group: RunningGroup,
    readonly lane: number,
    readonly base: number,
    [width, height]: number[],
  ) {
    this.x = lane % width!;
    this.y = Math.floor(lane / width!) % height!;
    this.z = Math.floor(lane / (width! * height!));
  }

  start(loopLimit: number): void {
    this.index = this.group.index * this.group.threads.length + this.lane;
    this.state = 'ready';
    this.started = false;
    this.iterations = loopLimit;
    this.longest = -1;
    this.failures = this.repeats = 0;
    this.spins = this.spun = false;
  }
}
