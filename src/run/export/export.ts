// Exports one kernel on one case and key: asks the tuner, verifies its answer, and makes the files.
import { distinct, isError, startOf, type Diagnostic } from '../../base/diagnostic.ts';
import { attemptAsync, need, refuse, refuseAll } from '../../base/outcome.ts';
import type { Project } from '../../base/project.ts';
import { filesOf, type Exported } from '../../export/files.ts';
import type { Source, TuneOptions } from '../../tune/types.ts';
import type { Engine } from '../engine.ts';
import { diagnosticsOf, heatsOf, type Heat } from '../select.ts';
import type { Settled } from '../tuning/session.ts';
import type { Selection, Subject } from '../types.ts';
import { Verifier } from '../verifier.ts';
import { fixedChoice, settledChoice } from './choose.ts';
import { factsOf } from './facts.ts';

export interface ExportOptions extends Omit<TuneOptions, 'selection'> {
  /** Of several cases and keys, the first is exported. `set`, which needs `variant`, fixes the choice. */
  selection?: Selection;
}

export interface Export extends Subject, Exported {
  config: Record<string, number>;
  verdict: 'pass' | 'unverified';
  /** The tuner's, or `fixed` where it was not asked. */
  source: Source | 'fixed';
  /** It won a search, now or earlier. */
  tuned: boolean;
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
function firstOf(heats: Heat[]): Heat | undefined {
  const alike = heats.filter((heat) => heat.case === heats[0]!.case);
  return alike.find(({ key }) => key.dtypes.every((dtype) => /^[FIU]32$/.test(dtype))) ?? alike[0];
}

async function exportNow(
  engine: Engine,
  project: Project,
  options: ExportOptions,
  said: Diagnostic[],
): Promise<Export> {
  const { selection = {}, signal } = options;
  const heats = heatsOf(project, selection);
  const heat = firstOf(heats);
  if (!heat) {
    const problems = diagnosticsOf(project, selection, []);
    if (problems.some(isError)) refuseAll(problems);
    refuse('not-found', 'Nothing was exported: there is no kernel for WebGPU with a case to run.', startOf(''));
  }
  let settled: Settled | undefined;
  if (selection.set) said.push(...diagnosticsOf(project, selection, []));
  else {
    const only = {
      kernel: heat.kernel.name,
      variant: selection.variant,
      case: heat.case.name,
      dtypes: heat.key.dtypes,
    };
    // A sweep may share the case's name, and its cases then follow.
    const report = await engine.tune(project, { ...options, selection: only }, (one) => (settled ??= one));
    said.push(...report.diagnostics);
  }
  const { chosen, evidence, details, slack } = await engine.lend(async (bench) => {
    const verifier = new Verifier(bench, project, heat, { signal });
    const chosen = await (selection.set ? fixedChoice(heat, verifier) : settledChoice(heat, verifier, settled, said));
    const { details } = await bench.devices.need(chosen.variant.span);
    const slack = await verifier.slackInAdvance(chosen.verified, chosen.variant.precision);
    return { chosen, evidence: need(verifier.evidence), details, slack };
  });
  signal?.throwIfAborted();

  const { variant, planned, verified } = chosen;
  const [workload, decision] = [need(heat.workload), settled?.decision ?? null];
  const { warnings, ...exported } = filesOf({
    ...{ project, workload, plan: planned.plan, precision: variant.precision, slack },
    inputs: evidence.inputs(),
    answers: new Map(verified.views.flatMap(({ name, want }) => (want ? [[name, want]] : []))),
    facts: factsOf(workload, chosen, decision, details, heat.variants.length < heat.kernel.variants.length),
  });
  said.push(...verified.findings, ...warnings);
  return {
    ...heat.subject(variant),
    config: planned.plan.config,
    verdict: verified.verdict === 'pass' ? 'pass' : 'unverified',
    source: decision?.source ?? 'fixed',
    tuned: Boolean(decision?.search),
    speedup: decision?.speedup ?? null,
    among: heats.length,
    ...exported,
  };
}

export async function exportKernel(
  engine: Engine,
  project: Project,
  options: ExportOptions = {},
): Promise<ExportReport> {
  const said: Diagnostic[] = [];
  const made = await attemptAsync(() => exportNow(engine, project, options, said));
  if (made.ok) return { made: made.value, diagnostics: distinct(said) };
  return { made: null, diagnostics: distinct([...made.problems, ...said]) };
}
