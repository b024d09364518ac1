// Exports one kernel on one key, and one case or a sweep: asks the tuner, verifies its answer, and makes the files.
import { distinct, isError, startOf, type Diagnostic } from '../base/diagnostic.ts';
import { captureAsync, fail, failWith, unwrap } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import { planLive, playedSlidersOf } from '../play/live.ts';
import { mapValues } from '../tensor/values.ts';
import type { Tuner } from '../tune/tuner.ts';
import { isCutShort, type DecisionSource, type TuneOptions } from '../tune/types.ts';
import type { Problem, Verified } from '../verify/problem.ts';
import type { Subject } from '../verify/result.ts';
import { expectedIn, inExpectedOrder } from '../verify/rows.ts';
import type { Coverage } from '../verify/sanitized.ts';
import { diagnosticsOf, problemOf, problemsOf, type Selection } from '../verify/select.ts';
import type { Arrays } from '../verify/test-data.ts';
import { withSampling } from '../verify/texels.ts';
import { toleranceFor } from '../verify/tolerance.ts';
import { freeIn, type BuildOptions } from './build.ts';
import { addCases } from './cases.ts';
import { checkDynamic, describeValues } from './dynamic.ts';
import { factsOf, summaryOf } from './facts.ts';
import { generateFiles, type Exported } from './files.ts';
import type { Needs } from './module.ts';
import { Programs, type Member } from './programs.ts';
import type { ExportedProgram, ExportedValue } from './types.ts';

export interface ExportRequest extends Omit<TuneOptions, 'selection'>, BuildOptions {
  /** Of several cases and keys, the first is exported, unless it names a sweep. `set`, which needs `variant`, fixes the choice. */
  selection?: Selection;
}

/** The fields that speak of one candidate are of the first of `programs`. */
export interface Export extends Subject, Exported, Omit<Needs, 'requiredLimits'> {
  sweep: string | null;
  values: ExportedValue[];
  programs: ExportedProgram[];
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

/** Of a sweep. Each is tuned, and may add a Program that `create` has to compile. */
const MOST_CASES = 64;

/** For each output under the default tolerance, the slack that a right result needs where it cannot be measured. */
async function slackOnAnyGpu(problem: Problem, verified: Verified): Promise<Arrays<Float32Array>> {
  const { candidate, plan } = verified;
  const views = verified.views.map(({ rows, ...view }) => {
    return { ...view, got: inExpectedOrder(view.got, rows), want: view.want && inExpectedOrder(view.want, rows) };
  });
  const { sensitivity, precision } = await problem.expectationOf(plan!, expectedIn(views), candidate.variant.precision);
  const allowed = new Map(
    views.flatMap(({ name, dtype, want, texture }) => {
      const terms = want && toleranceFor(dtype, precision, want, 0, texture).terms;
      return terms ? [[name, mapValues(want, (value) => terms.relative * Math.abs(value) + terms.floor)]] : [];
    }),
  );
  const slack = await sensitivity.slackInAdvance(allowed);
  // What has passed here must pass there.
  for (const { name, got, want } of views) {
    slack.get(name)?.forEach((measured, i, all) => {
      const error = Math.abs(got[i]! - want![i]!);
      if (error > allowed.get(name)![i]!) all[i] = Math.max(measured, error);
    });
  }
  return slack;
}

function describeProgram({ shipped, planned, shipment, cases, trials }: Member): ExportedProgram {
  const { features, fixed } = shipment.program;
  const verifiedAt = trials.map(({ changed, verdict }) => ({
    values: Object.fromEntries([...planned.program.values, ...changed]),
    verdict: verdict === 'pass' ? verdict : ('unverified' as const),
  }));
  const { variant } = shipped.candidate;
  return {
    variant: variant.name,
    config: planned.plan.config,
    cases,
    features,
    free: freeIn(shipment),
    fixed,
    verifiedAt,
  };
}

async function exportNow(
  tuner: Tuner,
  project: Project,
  options: ExportRequest,
  reported: Diagnostic[],
): Promise<Export> {
  const { selection = {}, signal } = options;
  const context = { ...tuner.context, signal };
  const first = problemOf(project, selection, context);
  if (!first) {
    const diagnostics = diagnosticsOf(project, selection, []);
    if (diagnostics.some(isError)) failWith(diagnostics);
    fail('not-found', 'Nothing was exported: there is no kernel for WebGPU with a case to run.', startOf(''));
  }
  checkDynamic(first, options.dynamic ?? []);
  const sweep = selection.sweep ?? (selection.case === first.case.name ? null : (selection.case ?? null));
  const swept = { ...selection, kernel: first.kernel.name, dtypes: first.key.dtypes };
  const problems =
    sweep === null ? [first] : problemsOf(project, swept, context).filter(({ key }) => key.absent === first.key.absent);
  if (problems.length > MOST_CASES) {
    const message = `The sweep \`${sweep}\` has ${problems.length} cases, and one module may hold ${MOST_CASES}.`;
    fail(
      'export-limit',
      `${message} Give it fewer sizes, and make its dims dynamic to serve those between.`,
      first.case.span,
    );
  }
  const programs = new Programs(options);
  const origins = await addCases(tuner, programs, problems, options, reported);

  const { members } = programs;
  const [main] = members as [Member];
  const { problem, shipped, planned } = main;
  const variant = problem.variants.find(({ name }) => name === shipped.candidate.variant.name)!;
  const { slack, values, details } = await tuner.turn(async () => ({
    slack: await slackOnAnyGpu(problem, shipped),
    values: await describeValues(main, variant.dynamic),
    details: (await context.devices.acquire(problem.case.span)).details,
  }));
  const live =
    problem.kernel.play &&
    (await tuner.turn(async () => {
      const device = await context.devices.acquire(problem.case.span);
      const build = await planLive(problem, shipped.candidate.variant, planned, device);
      return { planned: build, sliders: playedSlidersOf(problem) };
    }));
  signal?.throwIfAborted();

  const told = members.map((member) => {
    const choice = member.fallback
      ? 'the best that does without an optional feature'
      : origins.get(member.problem)!.text;
    return factsOf(member, choice, details);
  });
  const workload = unwrap(problem.workload);
  const unstated = shipped.views.filter(({ want }) => shipped.judged && !want);
  const accepted = new Map(unstated.map(({ name, got }) => [name, got]));
  const data = { inputs: problem.testData.inputs(), expected: expectedIn(shipped.views), accepted, slack };
  const precision = withSampling(variant.precision, planned.plan, data.inputs, data.expected);
  const { warnings, ...exported } = generateFiles(
    sweep ?? problem.case.name,
    { project, workload, planned, precision, ...data },
    programs,
    { told, summary: summaryOf(programs, sweep) },
    live,
  );
  reported.push(
    ...members.flatMap((one) => [...one.shipped.findings, ...one.warnings]),
    ...programs.warnings,
    ...warnings,
  );
  const { source, decision } = origins.get(problem)!;
  const { requiredFeatures, optionalFeatures } = programs.needs;
  return {
    ...problem.subject(variant),
    sweep,
    config: planned.plan.config,
    verdict: members.some(({ unverified }) => unverified) ? 'unverified' : 'pass',
    source,
    tuned: [...origins.values()].every(({ decision: one }) => one?.search && !isCutShort(one.search)),
    sanitized: shipped.coverage,
    speedup: decision?.speedup ?? null,
    among: Math.ceil(problemsOf(project, selection).length / problems.length),
    values,
    programs: members.map(describeProgram),
    requiredFeatures,
    optionalFeatures,
    ...exported,
  };
}

export async function exportKernel(tuner: Tuner, project: Project, options: ExportRequest): Promise<ExportReport> {
  const reported: Diagnostic[] = [];
  const made = await captureAsync(() => exportNow(tuner, project, options, reported));
  if (made.ok) return { made: made.value, diagnostics: distinct(reported) };
  return { made: null, diagnostics: distinct([...made.diagnostics, ...reported]) };
}
