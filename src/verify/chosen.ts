// Plans what a section's `chosen` says.
import { isError } from '../base/diagnostic.ts';
import { capture, fail, unwrap, type Outcome } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import { chosenOn, type Configured, type Variant } from '../contract/kernel.ts';
import type { ChooseCall } from '../plan/calls.ts';
import type { Config } from '../plan/plan.ts';
import { planVariant, type Planned } from '../plan/planner.ts';
import type { Workload } from '../plan/workload.ts';
import { idOf } from '../tune/space.ts';
import type { CallChoice, Choice } from '../tune/types.ts';

function choiceOf({ variant, config }: Configured): Choice {
  return { variant: variant.name, config: Object.fromEntries(config.map(({ name, value }) => [name, value])) };
}

/** In the order that `inTurn` takes them. A kernel whose calls are all alike is listed once. */
export function callsOf({ calls }: Planned): CallChoice[] {
  const byKernel = new Map<string, CallChoice[]>();
  for (const { workload, variant, config } of calls) {
    const kernel = workload.kernel.name;
    if (!byKernel.has(kernel)) byKernel.set(kernel, []);
    byKernel.get(kernel)!.push({ kernel, variant, config });
  }
  return [...byKernel.values()].flatMap((own) =>
    own.slice(0, own.findLastIndex((call) => idOf(call) !== idOf(own.at(-1)!)) + 2),
  );
}

/** For one Plan. The calls of a kernel take its choices in turn, and the last choice serves the rest. */
export function inTurn(calls: CallChoice[]): ChooseCall {
  const turns = new Map<string, number>();
  return ({ kernel: { name } }) => {
    const own = calls.filter(({ kernel }) => kernel === name);
    const turn = turns.get(name) ?? 0;
    turns.set(name, turn + 1);
    return own[turn] ?? own.at(-1);
  };
}

/** For one Plan of a run. A value of `set` that the variant does not have itself goes to the kernels that it calls. */
export function calleeChooser(workload: Workload, variant: Variant, set: Config): ChooseCall {
  const chosen = chosenOn(workload.kernel, workload.case, workload.key);
  const calls = chosen?.variant.name === variant.name ? chosen.calls : [];
  const choose = inTurn(calls.map((call) => ({ kernel: call.kernel.name, ...choiceOf(call) })));
  const passed = Object.entries(set).filter(([name]) => !variant.tune.some((one) => one.name === name));
  return (callee, pinned) => {
    const choice = choose(callee, pinned);
    return { variant: choice?.variant, config: { ...choice?.config, ...Object.fromEntries(passed) } };
  };
}

/** With the chosen tune values, unless any are `set`. */
export function planForRun(project: Project, workload: Workload, variant: Variant, set: Config): Planned {
  const chosen = chosenOn(workload.kernel, workload.case, workload.key);
  const applies = chosen?.variant.name === variant.name && Object.keys(set).length === 0;
  const config = applies ? choiceOf(chosen).config : set;
  const planned = capture(() => planVariant(project, workload, variant, config, calleeChooser(workload, variant, set)));
  // A skip would hide a variant that can run.
  if (
    applies &&
    !planned.ok &&
    !planned.diagnostics.some(isError) &&
    capture(() => planVariant(project, workload, variant)).ok
  ) {
    const why = planned.diagnostics[0]!.message;
    fail(
      'binding',
      `This item of \`chosen\` does not fit \`${workload.case.name}\`. ${why} Tune again, or remove it.`,
      chosen.span,
    );
  }
  return unwrap(planned);
}

/** The variant's plan without `chosen`, where that is another than `planned`. */
export function departedFrom(
  project: Project,
  workload: Workload,
  variant: Variant,
  planned: Outcome<Planned>,
): Outcome<Planned> | undefined {
  const usual = capture(() => planVariant(project, workload, variant));
  const idsOf = (one: Outcome<Planned>): unknown =>
    one.ok && JSON.stringify([one.value.plan.config, callsOf(one.value)]);
  return idsOf(usual) === idsOf(planned) ? undefined : usual;
}
