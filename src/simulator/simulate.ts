// Executes a Plan on the CPU.
import type { Contents } from '../gpu/bound-plan.ts';
import type { Plan } from '../plan/plan.ts';
import { skip } from '../plan/workload.ts';
import type { Dataflow, Listener } from './listener.ts';

/** One legal order of threads and workgroups. It matters only to a kernel that has atomics, or a race. */
export interface Schedule {
  order: 'forwards' | 'reversed' | 'shuffled';
  /**
   * Threads take turns at every atomic, and several workgroups run at once. Otherwise a thread runs on to its next
   * barrier, and a workgroup to its end, unless it waits for another.
   */
  interleaved?: boolean;
  /** A weak compare-exchange fails now and then though its values are equal, but never twice running in one thread. */
  spurious?: boolean;
  seed?: number;
}

/** Work is counted in scalar operations, and `left` goes down as it is done, so that simulations can share a budget. */
export interface Budget {
  left: number;
}

export interface SimulateOptions {
  /** By default forwards. */
  schedule?: Schedule;
  /** A power of two from 4 to 128, and by default 32. A subgroup is a run of `local_invocation_index`. */
  subgroupSize?: number;
  listeners?: Listener[];
  dataflow?: Dataflow;
  /** Which workgroups of a dispatch to run, where not all. */
  only?(dispatch: number): number[] | undefined;
  budget: Budget;
  signal?: AbortSignal;
}

/** What a shader's result may depend on, beside its inputs. */
export interface Dependences {
  atomics: boolean;
  compareExchange: boolean;
  subgroups: boolean;
}

export function dependencesOf(plan: Plan): Dependences {
  return skip('not-simulated', 'The simulator cannot run this yet.', plan.span);
}

/**
 * What the buffers hold afterwards, as `gpu/execute.ts` gives it, but for scratch too. It fails with the error `loop-limit`
 * as a GPU does. It fails with a warning, `not-simulated`, past the budget, on WGSL that it cannot run, and where
 * workgroups wait for more others than can run at once. It gives way to other tasks every few milliseconds.
 */
export async function simulate(plan: Plan, contents: Contents, options: SimulateOptions): Promise<Contents> {
  return skip(
    'not-simulated',
    `The simulator cannot run this yet. ${contents.length} ${options.budget.left}`,
    plan.span,
  );
}
