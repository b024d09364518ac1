// PreparedOperation on a real device.
import { isError, startOf } from '../base/diagnostic.ts';
import { attemptAsync, refuse, refuseAll, type Outcome } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import { isRight } from '../engine/result.ts';
import { adoptedVariant, heatsOf } from '../engine/select.ts';
import { compile } from '../gpu/compile.ts';
import { Launcher } from '../gpu/launcher.ts';
import { startingContents } from '../verify/poison.ts';
import { DeviceArena } from './device-evaluator.ts';
import { PreparedOperation, type Executable } from './prepared.ts';
import { review } from './review.ts';
import type { Settled } from './session.ts';
import type { Tuner } from './tuner.ts';
import type { Topic, TuneOptions } from './types.ts';

/** Operands by name, dense and row-major in their dtypes. */
type Operands = ReadonlyMap<string, Uint8Array>;

/** An input that is left out is the case's own. */
export type PreparedKernel = PreparedOperation<
  Pick<Topic, 'kernel' | 'case' | 'dtypes'>,
  Operands,
  Promise<Outcome<Operands>>
>;

export interface PrepareOptions extends TuneOptions {
  /** The prepared build has no loop guard. A kernel with loops takes other inputs only if you vouch that it ends on them. */
  trustInputs?: boolean;
}

async function executableFor(
  tuner: Tuner,
  settled: Settled,
  options: PrepareOptions,
): Promise<Executable<Operands, Promise<Outcome<Operands>>>> {
  const { roster, held, decision } = settled;
  const { device, policy } = roster.venue;
  const arena = new DeviceArena(tuner.bench, roster, options.signal);
  const { verdict, findings } = await arena.verify(decision.winner!);
  if (!isRight(verdict)) refuseAll(findings);
  const { faults, coverage } = await arena.safety(decision.winner!);
  if (faults.length > 0) refuseAll(faults);
  decision.sanitized = coverage;
  const { plan } = arena.entrant(decision.winner!);
  const own = arena.inputs();
  const launcher = await device.watch(
    plan.span,
    async () => new Launcher(device, plan, (await compile(device, plan)).programs),
  );
  const closed = !options.trustInputs && plan.shaders.some(({ loops }) => loops);

  const launch = (inputs: Operands): Promise<Operands> => {
    for (const [name, { length }] of inputs) {
      const wanted = own.get(name)?.length ?? refuse('binding', `The kernel has no input \`${name}\`.`, plan.span);
      if (length !== wanted) refuse('binding', `\`${name}\` must have ${wanted} bytes, not ${length}.`, plan.span);
      if (closed)
        refuse('loop-limit', 'This kernel might never end on other inputs. Prepare it with `trustInputs`.', plan.span);
    }
    return device.watch(plan.span, () => launcher.launch(startingContents(plan, new Map([...own, ...inputs]), 0)));
  };
  const reviewNow = async (pairs: number): Promise<boolean> => {
    const again = new DeviceArena(tuner.bench, roster);
    return (
      held !== null &&
      review(again, tuner.cache, held, pairs, { policy, warn: () => {} }).finally(() => again.clock.destroy())
    );
  };
  return {
    execute: (inputs) => tuner.turn(() => attemptAsync(async () => launch(inputs))),
    review: (pairs) => tuner.turn(() => reviewNow(pairs)),
    dispose: () => void tuner.turn(async () => launcher.destroy()),
  };
}

/** The selection must come to one case and dtype key. What is chosen for it needs no search. */
export function prepare(tuner: Tuner, project: Project, options: PrepareOptions): Promise<Outcome<PreparedKernel>> {
  return attemptAsync(async () => {
    const heats = heatsOf(project, options.selection ?? {});
    const { length } = heats;
    if (length > 1) refuse('usage', `The selection has ${length} cases and dtype keys. Narrow it to one.`, startOf(''));
    const settled: Settled[] = [];
    const adopted = heats[0] && !options.fresh && adoptedVariant(heats[0]);
    const policy = adopted ? { ...options.policy, mode: 'disabled' as const } : options.policy;
    const { diagnostics } = await tuner.tune(project, { ...options, policy }, (one) => settled.push(one));
    const [only] = settled;
    if (!only?.decision.winner) {
      if (diagnostics.length > 0) refuseAll(diagnostics.some(isError) ? diagnostics.filter(isError) : diagnostics);
      refuse('usage', 'Nothing was decided: the selection is empty, or the search was stopped.', startOf(''));
    }
    const { decision, roster } = only;
    const executable = await tuner.turn(() => executableFor(tuner, only, options));
    const key = { kernel: decision.kernel, case: decision.case, dtypes: decision.dtypes };
    return new PreparedOperation(key, decision, executable, roster.venue.policy.banWindow);
  });
}
