// Gives a module each of its cases: what is set, adopted or tuned for it.
import { isError, warning, type Diagnostic } from '../base/diagnostic.ts';
import { captureAsync, failWith } from '../base/outcome.ts';
import type { Settled } from '../tune/session.ts';
import type { Tuner } from '../tune/tuner.ts';
import type { Decision } from '../tune/types.ts';
import type { Problem } from '../verify/problem.ts';
import { adoptedVariant, diagnosticsOf } from '../verify/select.ts';
import { fixedChoice, settledChoice } from './choose.ts';
import type { Export, ExportRequest } from './export.ts';
import { choiceText } from './facts.ts';
import type { Programs } from './programs.ts';
import { featuresOf } from './shipment.ts';

/** Asks the tuner. Where it may not search, the winner among all variants is also the winner within its own. */
async function settle(
  tuner: Tuner,
  problem: Problem,
  options: ExportRequest,
  reported: Diagnostic[],
): Promise<Settled | undefined> {
  const ask = async (variant: string | undefined): Promise<[Settled | undefined, Diagnostic[]]> => {
    const selection = { kernel: problem.kernel.name, variant, case: problem.case.name, dtypes: problem.key.dtypes };
    let settled: Settled | undefined;
    const { diagnostics } = await tuner.tune(problem.project, { ...options, selection }, (one) => (settled = one));
    return [settled, diagnostics];
  };
  const variant = options.selection?.variant;
  let [settled, diagnostics] = await ask(variant);
  if (settled?.decision.source === 'cache-miss' && problem.variants.length < problem.kernel.variants.length) {
    const overall = await ask(undefined);
    const decision = overall[0]?.decision;
    if (decision?.search && decision.winner?.variant === variant) [settled, diagnostics] = overall;
  }
  reported.push(...diagnostics);
  return settled;
}

interface Origin {
  source: Export['source'];
  decision: Decision | null;
  /** The same for people. */
  text: string;
}

/** Adds one case's choice to the module. */
async function addCase(
  tuner: Tuner,
  programs: Programs,
  problem: Problem,
  options: ExportRequest,
  reported: Diagnostic[],
): Promise<Origin> {
  const { selection = {} } = options;
  const { project, kernel } = problem;
  const adopted = selection.set || options.fresh ? undefined : adoptedVariant(problem);
  const fixed = selection.set ? problem.variants[0] : adopted;
  if (fixed) reported.push(...diagnosticsOf(project, { ...selection, kernel: kernel.name, variant: fixed.name }, []));
  const settled = fixed ? undefined : await settle(tuner, problem, options, reported);
  const shipped = await tuner.turn(() =>
    fixed ? fixedChoice(problem, fixed) : settledChoice(problem, settled, reported),
  );
  reported.push(...shipped.findings, ...shipped.passedOver);
  // What is adopted needs no search, and nor does its fallback.
  const policy = { ...options.policy, mode: options.policy?.mode === 'disabled' ? 'disabled' : 'cache-only' } as const;
  const needsOthers = adopted && featuresOf(shipped.plan!.shaders).length > 0;
  const others = needsOthers ? await settle(tuner, problem, { ...options, policy }, []) : settled;
  await tuner.turn(() => programs.add(problem, shipped, others));

  const decision = settled?.decision ?? null;
  const source = decision?.source ?? (adopted ? 'chosen' : 'fixed');
  const narrowed = (settled?.candidates.variants.length ?? 0) < kernel.variants.length;
  return { source, decision, text: choiceText(source, decision, narrowed) };
}

/** Of a sweep, the cases that no candidate is eligible for are left out. It gives those that were added. */
export async function addCases(
  tuner: Tuner,
  programs: Programs,
  problems: Problem[],
  options: ExportRequest,
  reported: Diagnostic[],
): Promise<Map<Problem, Origin>> {
  const origins = new Map<Problem, Origin>();
  let skipped: Diagnostic[] | undefined;
  for (const problem of problems) {
    const own: Diagnostic[] = [];
    const added = await captureAsync(() => addCase(tuner, programs, problem, options, own));
    const isSkipped = !added.ok && added.diagnostics.every((one) => !isError(one) || one.code === 'nothing-ran');
    if (!isSkipped || problems.length === 1) reported.push(...own);
    if (added.ok) {
      // Only the first case's data goes into a file.
      if (origins.set(problem, added.value).size > 1) problem.release();
      continue;
    }
    if (!isSkipped) failWith(added.diagnostics);
    skipped ??= added.diagnostics;
    const message = `The module has no program of its own for \`${problem.case.name}\`, on which no candidate is eligible.`;
    if (problems.length > 1) reported.push(warning('not-eligible', message, problem.case.span));
  }
  return origins.size > 0 ? origins : failWith(skipped!);
}
