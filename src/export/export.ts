// Exports one kernel on one case and key: asks the tuner, verifies its answer, and makes the files.
import { distinct, isError, startOf, type Diagnostic } from '../base/diagnostic.ts';
import { captureAsync, fail, failWith, unwrap } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { Engine } from '../engine/engine.ts';
import { adoptedVariant, diagnosticsOf, problemsOf, type Problem } from '../engine/select.ts';
import type { Selection, Subject } from '../engine/types.ts';
import { isCutShort } from '../tune/endings.ts';
import { safetyOf } from '../tune/safety.ts';
import type { Settled } from '../tune/session.ts';
import type { Coverage, Source, TuneOptions } from '../tune/types.ts';
import { Verifier } from '../verify/verifier.ts';
import { fixedChoice, settledChoice, type Gate } from './choose.ts';
import { choiceText, factsOf } from './facts.ts';
import { filesOf, type Exported } from './files.ts';

export interface ExportOptions extends Omit<TuneOptions, 'selection'> {
  /** Of several cases and keys, the first is exported. `set`, which needs `variant`, fixes the choice. */
  selection?: Selection;
}

export interface Export extends Subject, Exported {
  config: Record<string, number>;
  verdict: 'pass' | 'unverified';
  /** The tuner's, or `fixed` where the tune values were set. */
  source: Source | 'fixed';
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

/** A key that every adapter can run goes before one with F16. */
function firstOf(problems: Problem[]): Problem | undefined {
  const alike = problems.filter((problem) => problem.case === problems[0]!.case);
  return alike.find(({ key }) => key.dtypes.every((dtype) => /^[FIU]32$/.test(dtype))) ?? alike[0];
}

/** Asks the tuner. Where it may not search, the winner among all variants is also the winner within its own. */
async function settle(
  engine: Engine,
  project: Project,
  problem: Problem,
  options: ExportOptions,
  said: Diagnostic[],
): Promise<Settled | undefined> {
  const ask = async (variant: string | undefined): Promise<[Settled | undefined, Diagnostic[]]> => {
    const selection = { kernel: problem.kernel.name, variant, case: problem.case.name, dtypes: problem.key.dtypes };
    let settled: Settled | undefined;
    const { diagnostics } = await engine.tune(project, { ...options, selection }, (one) => (settled = one));
    return [settled, diagnostics];
  };
  const variant = options.selection?.variant;
  let [settled, diagnostics] = await ask(variant);
  if (settled?.decision.source === 'cache-miss' && problem.variants.length < problem.kernel.variants.length) {
    const overall = await ask(undefined);
    const decision = overall[0]?.decision;
    if (decision?.search && decision.winner?.variant === variant) [settled, diagnostics] = overall;
  }
  said.push(...diagnostics);
  return settled;
}

async function exportNow(
  engine: Engine,
  project: Project,
  options: ExportOptions,
  said: Diagnostic[],
): Promise<Export> {
  const { selection = {}, signal } = options;
  const problems = problemsOf(project, selection);
  const problem = firstOf(problems);
  if (!problem) {
    const diagnostics = diagnosticsOf(project, selection, []);
    if (diagnostics.some(isError)) failWith(diagnostics);
    fail('not-found', 'Nothing was exported: there is no kernel for WebGPU with a case to run.', startOf(''));
  }
  const adopted = selection.set || options.fresh ? undefined : adoptedVariant(problem);
  const fixed = selection.set ? problem.variants[0] : adopted;
  if (fixed)
    said.push(...diagnosticsOf(project, { ...selection, kernel: problem.kernel.name, variant: fixed.name }, []));
  const settled = fixed ? undefined : await settle(engine, project, problem, options, said);
  const { chosen, testData, details, slack } = await engine.lend(async (bench) => {
    const verifier = new Verifier(bench, project, problem, { signal });
    const sanitize: Gate['sanitize'] = (variant, planned) =>
      safetyOf(bench, { project, workload: unwrap(problem.workload), variant, planned }, signal);
    const gate = { problem, verifier, sanitize };
    const chosen = await (fixed ? fixedChoice(gate, fixed) : settledChoice(gate, settled, said));
    const { details } = await bench.devices.acquire(chosen.variant.span);
    const slack = await verifier.slackInAdvance(chosen.verified, chosen.variant.precision);
    return { chosen, testData: unwrap(verifier.testData), details, slack };
  });
  signal?.throwIfAborted();

  const { variant, planned, verified } = chosen;
  const [workload, decision] = [unwrap(problem.workload), settled?.decision ?? null];
  const source = decision?.source ?? (adopted ? 'chosen' : 'fixed');
  const narrowed = (settled?.candidates.variants.length ?? 0) < problem.kernel.variants.length;
  const { warnings, ...exported } = filesOf({
    ...{ project, workload, plan: planned.plan, precision: variant.precision, slack },
    inputs: testData.inputs(),
    expected: new Map(verified.views.flatMap(({ name, want }) => (want ? [[name, want]] : []))),
    facts: factsOf(workload, chosen, choiceText(source, decision, narrowed), details),
  });
  said.push(...verified.findings, ...chosen.passedOver, ...warnings);
  return {
    ...problem.subject(variant),
    config: planned.plan.config,
    verdict: verified.verdict === 'pass' ? 'pass' : 'unverified',
    source,
    tuned: Boolean(decision?.search && !isCutShort(decision.search)),
    sanitized: chosen.coverage,
    speedup: decision?.speedup ?? null,
    among: problems.length,
    ...exported,
  };
}

export async function exportKernel(
  engine: Engine,
  project: Project,
  options: ExportOptions = {},
): Promise<ExportReport> {
  const said: Diagnostic[] = [];
  const made = await captureAsync(() => exportNow(engine, project, options, said));
  if (made.ok) return { made: made.value, diagnostics: distinct(said) };
  return { made: null, diagnostics: distinct([...made.diagnostics, ...said]) };
}
