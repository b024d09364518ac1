// What a tool sees of a simulation. Each tool (bounds, races, counts, the debugger) is a listener, as in Oclgrind.
import type { Span } from '../base/diagnostic.ts';
import type { Plan } from '../plan/plan.ts';
import type {
  AccessSite,
  Data,
  OperationSite,
  OrderedMemory,
  PrintSite,
  ProgramSites,
  StepSite,
  Stray,
} from './sites.ts';

/** One dispatch. */
export interface Launch {
  plan: Plan;
  /** An index into the Plan's dispatches. */
  dispatch: number;
  sites: ProgramSites;
  /** How many workgroups there are along each axis, and how many threads in each. */
  workgroups: number[];
  size: number[];
  groupSize: number;
  /** By the Plan's index, each buffer as it is now: its head, and then its elements. */
  buffers: Uint8Array[];
}

/** Several may be running at once, though only where the shader has atomics in storage. */
export interface Workgroup {
  /** In the dispatch, with x fastest. */
  readonly index: number;
  /** How many barriers it has passed. `workgroupUniformLoad` is two, with its load between them. */
  readonly phase: number;
  /** How many of those order each kind of memory. */
  readonly epochs: Readonly<Record<OrderedMemory, number>>;
  /** No two running workgroups have one slot, and each is below `MAX_RESIDENT`. */
  readonly slot: number;
  /** Its workgroup variables, as they are now. */
  readonly memory: Uint8Array;
}

/** The object is used again for a later thread, so keep its numbers and not itself. */
export interface Thread {
  /** In the dispatch, workgroup by workgroup. */
  readonly index: number;
  /** Its `local_invocation_index`. */
  readonly lane: number;
  readonly group: Workgroup;
}

export type OnAccess = (offset: number, thread: Thread) => void;

export interface Listener {
  startDispatch?(launch: Launch): void;
  startWorkgroup?(group: Workgroup): void;
  /** All its threads have come to a barrier. `phase` and `epochs` move on afterwards. */
  barrier?(group: Workgroup, span: Span): void;
  endWorkgroup?(group: Workgroup): void;
  /** Just after an access to storage or workgroup memory that is in bounds, `offset` bytes into its variable. */
  access?(site: AccessSite, offset: number, thread: Thread): void;
  /**
   * In place of `access`, for a listener that has to be fast: what to call at one site, if anything. It is asked of each
   * site just after `startDispatch`.
   */
  accessAt?(site: AccessSite): OnAccess | null;
  /**
   * An access that is out of bounds, in any address space. A write is dropped. Each scalar of a read gets the number
   * that is returned, or else 0. `tag` is that of the indices, under a `Dataflow`.
   */
  outside?(site: AccessSite, stray: Stray, thread: Thread, tag: number): number | void;
  /**
   * A built-in function got arguments for which WGSL leaves its result open, or for which known GPUs give NaN. `why`
   * is a sentence that says so. The result is the number that is returned, or else what a kind GPU would give.
   */
  undefinedValue?(site: OperationSite, args: number[], why: string, thread: Thread): number | void;
  /** A thread has long been reading an atomic in storage that does not change, so other workgroups are let in. */
  wait?(site: AccessSite, thread: Thread): void;
  print?(site: PrintSite, values: Data[], thread: Thread): void;
  /** Asked as each thread starts: whether to tell its steps. */
  watches?(thread: Thread): boolean;
  /**
   * Having this takes a slower build. An array is cut after `MAX_SHOWN` elements. `whole` reads all of the variable that
   * the site's `declaration` declares.
   */
  step?(site: StepSite, value: Data | null, thread: Thread, whole?: () => Data | null): void;
}

/** How many workgroups may be running at once. */
export const MAX_RESIDENT = 32;
export const MAX_SHOWN = 256;

/**
 * Follows where values come from, in a slower build. Every scalar carries a tag, an i32 whose meaning is up to this
 * object; 0 is no tag. An operation joins the tags of its operands, and an assignment also those of the enclosing
 * conditions in its function. `select` takes the tag of the operand that it picks.
 */
export interface Dataflow {
  /** Asked only of two different tags, neither of them 0. */
  join(a: number, b: number): number;
  /**
   * The tag of one scalar that is read from storage or workgroup memory, given the tags of what was stored there and of
   * the indices. `offset` is the scalar's own, or -1 out of bounds. It is called before the listeners' `access`.
   */
  load(site: AccessSite, offset: number, thread: Thread, stored: number, index: number): number;
  /** The tag to keep with one scalar that is stored there. */
  store(site: AccessSite, offset: number, thread: Thread, value: number, index: number): number;
  /**
   * The tag of a result that is NaN from operands that are not, infinite from finite ones, or an integer that has wrapped
   * in `+`, `-` or `*`. `tag` is its operands'.
   */
  fault?(site: OperationSite, operands: number[], result: number, thread: Thread, tag: number): number;
}
