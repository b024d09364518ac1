// Exports one kernel on one case and key: asks the tuner, verifies its answer, and makes the files.
import { distinct, isError, startOf, type Diagnostic } from '../base/diagnostic.ts';
import { captureAsync, fail, failWith, unwrap } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { Settled } from '../tune/session.ts';
import type { Tuner } from '../tune/tuner.ts';
import { isCutShort, type DecisionSource, type TuneOptions } from '../tune/types.ts';
import type { Problem, Verified } from '../verify/problem.ts';
import type { Subject } from '../verify/result.ts';
import type { Coverage } from '../verify/sanitized.ts';
import { adoptedVariant, diagnosticsOf, problemOf, problemsOf, type Selection } from '../verify/select.ts';
import type { Arrays } from '../verify/test-data.ts';
import { toleranceFor } from '../verify/tolerance.ts';
import { fixedChoice, settledChoice } from './choose.ts';
import { choiceText, factsOf } from './facts.ts';
import { generateFiles, type Exported } from './files.ts';

export interface ExportRequest extends Omit<TuneOptions, 'selection'> {
  /** Of several cases and keys, the first is exported. `set`, which needs `variant`, fixes the choice. */
  selection?: Selection;
}

export interface Export extends Subject, Exported {
  config: Record<string, number>;
  verdict: 'pass' | 'unverified';
  /** The tuner's, or `fixed` where the tune values were set. */
  source: DecisionSource | 'fixed';
  /** It won a search, now or earlier. The best so far of one that was cut short has not. */
  tuned: boolean;
  sanitized: Coverage;
  speedup: number | null;
  /** How many cases and keys the selection had to choose from. */
  among: number;
}

export interface ExportReport {
  /** Null comes with an error. */
  made: Export | null;
  diagnostics: Diagnostic[];
}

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

function expectedOf({ views }: Verified): Arrays<Float64Array> {
  return new Map(views.flatMap(({ name, want }) => (want ? [[name, want]] : [])));
}

/** For each output under the default tolerance, the slack that a right result needs where it cannot be measured. */
async function slackOnAnyGpu(problem: Problem, verified: Verified): Promise<Arrays<Float32Array>> {
  const { candidate, plan, views } = verified;
  const allowed = new Map(
    views.flatMap(({ name, dtype, want }) => {
      const terms = want && toleranceFor(dtype, candidate.variant.precision, want).terms;
      return terms ? [[name, want.map((value) => terms.relative * Math.abs(value) + terms.floor)]] : [];
    }),
  );
  const slack = await (await problem.sensitivityOf(plan!, expectedOf(verified))).slackInAdvance(allowed);
  // What has passed here must pass there.
  for (const { name, got, want } of views) {
    slack.get(name)?.forEach((measured, i, all) => {
      const error = Math.abs(got[i]! - want![i]!);
      if (error > allowed.get(name)![i]!) all[i] = Math.max(measured, error);
    });
  }
  return slack;
}

async function exportNow(
  tuner: Tuner,
  project: Project,
  options: ExportRequest,
  reported: Diagnostic[],
): Promise<Export> {
  const { selection = {}, signal } = options;
  const problem = problemOf(project, selection, { ...tuner.context, signal });
  if (!problem) {
    const diagnostics = diagnosticsOf(project, selection, []);
    if (diagnostics.some(isError)) failWith(diagnostics);
    fail('not-found', 'Nothing was exported: there is no kernel for WebGPU with a case to run.', startOf(''));
  }
  const adopted = selection.set || options.fresh ? undefined : adoptedVariant(problem);
  const fixed = selection.set ? problem.variants[0] : adopted;
  if (fixed)
    reported.push(...diagnosticsOf(project, { ...selection, kernel: problem.kernel.name, variant: fixed.name }, []));
  const settled = fixed ? undefined : await settle(tuner, problem, options, reported);
  const { shipped, slack, details } = await tuner.turn(async () => {
    const shipped = await (fixed ? fixedChoice(problem, fixed) : settledChoice(problem, settled, reported));
    const { details } = await tuner.context.devices.acquire(problem.case.span);
    return { shipped, slack: await slackOnAnyGpu(problem, shipped), details };
  });
  signal?.throwIfAborted();

  const { variant } = shipped.candidate;
  const decision = settled?.decision ?? null;
  const source = decision?.source ?? (adopted ? 'chosen' : 'fixed');
  const narrowed = (settled?.candidates.variants.length ?? 0) < problem.kernel.variants.length;
  const { warnings, ...exported } = generateFiles({
    ...{
      project,
      workload: unwrap(problem.workload),
      planned: unwrap(problem.plan(shipped.candidate)),
      precision: variant.precision,
      slack,
    },
    inputs: problem.testData.inputs(),
    expected: expectedOf(shipped),
    facts: factsOf(problem, shipped, choiceText(source, decision, narrowed), details),
  });
  reported.push(...shipped.findings, ...shipped.passedOver, ...warnings);
  return {
    ...problem.subject(variant),
    config: shipped.plan!.config,
    verdict: shipped.verdict === 'pass' ? 'pass' : 'unverified',
    source,
    tuned: Boolean(decision?.search && !isCutShort(decision.search)),
    sanitized: shipped.coverage,
    speedup: decision?.speedup ?? null,
    among: problemsOf(project, selection).length,
    ...exported,
  };
}

export async function exportKernel(tuner: Tuner, project: Project, options: ExportRequest): Promise<ExportReport> {
  const reported: Diagnostic[] = [];
  const made = await captureAsync(() => exportNow(tuner, project, options, reported));
  if (made.ok) return { made: made.value, diagnostics: distinct(reported) };
  return { made: null, diagnostics: distinct([...made.diagnostics, ...reported]) };
}
