// What generated code calls, as `M`: it turns the numbers of sites into events for the listeners.
import { isInteger, scalarOf, type Type } from '../wgsl/sema/types.ts';
import type { Dataflow, Listener, OnAccess } from './listener.ts';
import { dataOf, type Memory } from './memory.ts';
import type { Tables } from './program.ts';
import type { AccessSite, Data, OperationSite, Stray } from './sites.ts';
import type { RunningThread } from './threads.ts';

/** The latest indices out of bounds that are kept, since a pointer may be used long after it is taken. */
const STRAYS = 2 ** 14;
/** A thread that reads one atomic so often to no effect is waiting. Once one has, the next is believed sooner. */
const SPINS = { first: 1024, later: 16 };
/** A thread may poll this many atomics in turn. */
const MAX_POLLED = 64;
/** The atomics that a thread gets in a row once it has lost twice, so that a retry loop takes linear time in all. */
const RETRY_TURNS = 8;
/** That waits for this many such losses in a simulation, so that a loop with a bound on its tries can run out. */
const FREE_LOSSES = 2 ** 13;

/** A value's scalars, or where it lies. Null for a pointer that is out of bounds. */
type Shown = number[] | { memory: number; at: number } | null;

/** For each binding, of the array that holds its operand: its `arrayLength`, and how many elements the operand reaches. */
export interface Lengths {
  length: number;
  extent: number;
  /** Of a texture. The depth may count layers. */
  width?: number;
  height?: number;
  depth?: number;
}

interface MachineOptions {
  listeners: Listener[];
  dataflow: Dataflow | undefined;
  subgroupSize: number;
  /** Whether the next compare-exchange that could succeed fails. */
  failsSpuriously(): boolean;
}

function onAccessOf(listener: Listener, site: AccessSite): OnAccess | null | undefined {
  return listener.access ? (offset, thread) => listener.access!(site, offset, thread) : listener.accessAt?.(site);
}

const ignore: OnAccess = () => undefined;

function inTurn(all: OnAccess[]): OnAccess {
  if (all.length <= 1) return all[0] ?? ignore;
  return (offset, thread) => {
    for (const one of all) one(offset, thread);
  };
}

export class Machine {
  /** The scalar operations that may be done before the scheduler is asked again. */
  fuel = 0;
  readonly subgroupSize: number;
  // Of the running dispatch.
  tables!: Tables;
  memories: Memory[] = [];
  lengths: Lengths[] = [];
  counts: number[] = [];
  /** The index in `atomics` at which a thread is yet to be delayed, or -1. */
  delayAt = -1;
  /** By site, for the first listener and for the rest. Generated code calls each from a place of its own, so they inline. */
  onAccess: [OnAccess[], OnAccess[]] = [[], []];
  private spins = SPINS.first;
  private losses = 0;

  private readonly listeners: Listener[];
  private readonly dataflow: Dataflow | undefined;
  private readonly strays: Stray[] = [];
  private strayCount = 0;

  constructor(private readonly options: MachineOptions) {
    this.subgroupSize = options.subgroupSize;
    this.listeners = options.listeners;
    this.dataflow = options.dataflow;
  }

  startDispatch(tables: Tables, memories: Memory[], lengths: Lengths[], counts: number[]): void {
    this.tables = tables;
    this.memories = memories;
    this.lengths = lengths;
    this.counts = counts;
    this.spins = SPINS.first;
  }

  /** Once the listeners know of the dispatch. */
  listen(): void {
    const all = this.tables.accesses.map((site) =>
      this.listeners.flatMap((listener) => onAccessOf(listener, site) ?? []),
    );
    this.onAccess = [all.map((own) => inTurn(own.slice(0, 1))), all.map((own) => inTurn(own.slice(1)))];
  }

  /** The negative address that stands for an index out of bounds. */
  stray(id: number, index: number, length: number, offset: number | null): number {
    const { site, axis, type } = this.tables.indexings[id]!;
    this.strayCount = (this.strayCount + 1) % STRAYS;
    this.strays[this.strayCount] = { site, axis, type, index, length, offset };
    return ~this.strayCount;
  }

  outside(id: number, address: number, thread: RunningThread, tag: number): number {
    let value = 0;
    for (const listener of this.listeners)
      value = listener.outside?.(this.tables.accesses[id]!, this.strays[~address]!, thread, tag) ?? value;
    return value;
  }

  undefinedValue(id: number, args: number[], thread: RunningThread): number | undefined {
    const { site, why } = this.tables.operations[id]!;
    return this.tellUndefined(site, args, why, thread);
  }

  tellUndefined(site: OperationSite, args: number[], why: string, thread: RunningThread): number | undefined {
    let value: number | undefined;
    for (const listener of this.listeners) value = listener.undefinedValue?.(site, args, why, thread) ?? value;
    return value;
  }

  /** After an atomic that read memory. It ends the turn of a thread that keeps reading the same to no effect. */
  atomic(id: number, offset: number, thread: RunningThread, changed: boolean): void {
    if (changed) thread.repeats = 0;
    else if (thread.repeats > 0 && thread.polledSite === id && thread.polledOffset === offset) {
      thread.misses = 0;
      if (++thread.repeats >= this.spins) this.spin(id, thread);
    } else if (thread.repeats === 0 || ++thread.misses > MAX_POLLED) {
      thread.polledSite = id;
      thread.polledOffset = offset;
      thread.repeats = 1;
      thread.misses = 0;
      thread.busy = false;
    }
  }

  private spin(id: number, thread: RunningThread): void {
    const site = this.tables.accesses[id]!;
    thread.turns = thread.repeats = 0;
    thread.spins = true;
    if (thread.busy || site.discarded || site.variable.space !== 'storage') return;
    if (this.spins === SPINS.first) for (const listener of this.listeners) listener.wait?.(site, thread);
    this.spins = SPINS.later;
  }

  /** 1 if a weak compare-exchange succeeds. */
  exchanges(equal: boolean, thread: RunningThread): number {
    const succeeds = equal && (thread.failures > 0 || !this.options.failsSpuriously());
    thread.failures = succeeds ? 0 : thread.failures + 1;
    if (thread.failures >= 2 && ++this.losses > FREE_LOSSES && thread.failures % RETRY_TURNS === 2)
      thread.turns = Math.max(thread.turns, RETRY_TURNS);
    return Number(succeeds);
  }

  print(id: number, thread: RunningThread, shown: Shown[]): void {
    const site = this.tables.prints[id]!;
    for (const listener of this.listeners) {
      const values = (): Data[] => shown.map((one, i) => this.read(site.args[i]!.type, one)!);
      listener.print?.(site, values(), thread);
    }
  }

  step(id: number, thread: RunningThread, shown: Shown, variable?: Shown): void {
    const site = this.tables.steps[id]!;
    const value = site.type && this.read(site.type, shown);
    const whole = variable ? () => this.read(site.declaration!.type!, variable) : undefined;
    for (const listener of this.listeners)
      if (listener.watches?.(thread) ?? true) listener.step?.(site, value, thread, whole);
  }

  private read(type: Type, shown: Shown): Data | null {
    if (!shown) return null;
    let next = 0;
    if (Array.isArray(shown)) return dataOf(type, () => shown[next++]!);
    return dataOf(type, (scalar, at) => this.memories[shown.memory]!.read(scalar, at), shown.at);
  }

  join(a: number, b: number): number {
    return a === 0 || a === b ? b : b === 0 ? a : this.dataflow!.join(a, b);
  }

  load(id: number, offset: number, thread: RunningThread, stored: number, index: number): number {
    return this.dataflow?.load(this.tables.accesses[id]!, offset, thread, stored, index) ?? 0;
  }

  store(id: number, offset: number, thread: RunningThread, value: number, index: number): number {
    return this.dataflow?.store(this.tables.accesses[id]!, offset, thread, value, index) ?? 0;
  }

  /** The tag of a result that has wrapped, or is not finite. The latter counts only where it is new. */
  fault(id: number, operands: number[], result: number, thread: RunningThread, tag: number): number {
    const { site } = this.tables.operations[id]!;
    const isNew = Number.isNaN(result) ? !operands.some(Number.isNaN) : operands.every(Number.isFinite);
    if (!isNew && !isInteger(scalarOf(site.type))) return tag;
    return this.dataflow?.fault?.(site, operands, result, thread, tag) ?? tag;
  }
}
