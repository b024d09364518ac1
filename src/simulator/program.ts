// A shader as the simulator runs it: JavaScript, and tables that give meaning to the numbers that it tells the Machine.
import type { Span } from '../base/diagnostic.ts';
import type { Scalar } from '../wgsl/sema/types.ts';
import type { Machine } from './machine.ts';
import type { Memory } from './memory.ts';
import type { OperationSite, OrderedMemory, PrintSite, ProgramSites, Stray } from './sites.ts';
import type { RunningThread } from './threads.ts';

/** `listened` tells of every access, and `traced` also of steps, and carries tags. */
export type Build = 'plain' | 'listened' | 'traced';

/** Why a thread yields. At a barrier, it yields that barrier's index instead. */
export const SIGNAL = {
  /** It has used up the Machine's fuel, or its own iterations. */
  pause: -1,
  /** It is about to use an atomic, and has had its turn. */
  turn: -2,
  collective: -3,
  /** It is the first to come to the atomic at which the schedule delays a thread. */
  delay: -4,
  end: -5,
};

export interface Barrier {
  span: Span;
  /** The memory that it orders. */
  space: OrderedMemory;
}

/** A subgroup operation, whose first argument has `width` components of one `scalar`. */
export interface Collective {
  site: OperationSite;
  scalar: Scalar;
  width: number;
}

export interface Tables extends ProgramSites {
  indexings: Pick<Stray, 'site' | 'axis' | 'type'>[];
  /** `why` says what is wrong with an argument outside the domain. */
  operations: { site: OperationSite; why: string }[];
  prints: PrintSite[];
  barriers: Barrier[];
  collectives: Collective[];
  /** The calls of atomics, each once however many copies of it there are. */
  atomics: Span[];
  loops: Span[];
}

export interface Program {
  tables: Tables;
  /** Of a workgroup. */
  size: number[];
  /** Of each workgroup's memory, and of each thread's. */
  bytes: { workgroup: number; private: number };
  constants: Memory;
  /** It has barriers, atomics or subgroup operations, so several threads may be under way at once. */
  synchronizes: boolean;
  /** It has atomics in storage, which is the only way for workgroups to tell that they run at once. */
  meets: boolean;
  /** Whether `main` is a generator. Otherwise it runs the thread to its end. */
  yields: boolean;
  /** Simulations share a Program, so each binds it again whenever it goes on. */
  bind(machine: Machine): void;
  main(thread: RunningThread, pathLength: number): Generator<number, never> | undefined;
}
