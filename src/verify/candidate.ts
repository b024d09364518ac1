// One way to run a kernel: a variant, its tune values, and the same choices for the kernels that it calls.
import { groupBy } from '../base/maps.ts';
import type { Chosen, Configured, Variant } from '../contract/kernel.ts';
import type { ChooseCall } from '../plan/calls.ts';
import type { Config } from '../plan/plan.ts';
import type { Planned } from '../plan/planner.ts';

export interface Candidate {
  variant: Variant;
  /** A tune value that is left out takes the first that is eligible. */
  config: Config;
  /** Called once for each Plan, since a chooser may count the calls. */
  chooseCalls?(): ChooseCall;
  /** It is skipped if it needs more scratch memory than this. */
  maxScratchBytes?: number;
  /** The item of the section's `chosen` that it comes from. */
  chosen?: Chosen;
}

/** A candidate as plain data, by name. */
export interface Choice {
  variant: string;
  config: Config;
}

export interface CallChoice extends Choice {
  kernel: string;
}

function choiceOf({ variant, config }: Configured): Choice {
  return { variant: variant.name, config: Object.fromEntries(config.map(({ name, value }) => [name, value])) };
}

/** In the order that `inTurn` takes them. A kernel whose calls are all alike is listed once. */
export function callsOf({ calls }: Planned): CallChoice[] {
  const choices = calls.map(({ workload, variant, config }) => ({ kernel: workload.kernel.name, variant, config }));
  const byKernel = groupBy(choices, ({ kernel }) => kernel);
  return [...byKernel.values()].flatMap((own) =>
    own.slice(0, own.findLastIndex((call) => JSON.stringify(call) !== JSON.stringify(own.at(-1))) + 2),
  );
}

/** The calls of a kernel take its choices in turn, and the last choice serves the rest. */
function inTurn(calls: CallChoice[]): ChooseCall {
  const turns = new Map<string, number>();
  return ({ kernel: { name } }) => {
    const own = calls.filter(({ kernel }) => kernel === name);
    const turn = turns.get(name) ?? 0;
    turns.set(name, turn + 1);
    return own[turn] ?? own.at(-1);
  };
}

/** A value of `set` that the variant does not have itself goes to the kernels that it calls. */
export function candidateWith(variant: Variant, set: Config = {}): Candidate {
  const passed = Object.entries(set).filter(([name]) => !variant.tune.some((one) => one.name === name));
  return { variant, config: set, chooseCalls: () => () => ({ config: Object.fromEntries(passed) }) };
}

export function chosenCandidate(variant: Variant, chosen: Chosen): Candidate {
  const calls = chosen.calls.map((call) => ({ kernel: call.kernel.name, ...choiceOf(call) }));
  return { variant, config: choiceOf(chosen).config, chooseCalls: () => inTurn(calls), chosen };
}

/** The candidate that makes a Plan's choices again, on any workload. */
export function candidateLike(variant: Variant, planned: Planned): Candidate {
  return { variant, config: planned.plan.config, chooseCalls: () => inTurn(callsOf(planned)) };
}

/** Whether two Plans of one variant made the same choices. */
export function sameChoices(a: Planned, b: Planned): boolean {
  const textOf = (planned: Planned): string => JSON.stringify([planned.plan.config, callsOf(planned)]);
  return textOf(a) === textOf(b);
}
