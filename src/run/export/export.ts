// Exports one kernel on one case and key: asks the tuner, verifies its answer, and makes the files.
import { distinct, isError, startOf, type Diagnostic } from '../../base/diagnostic.ts';
import { attemptAsync, need, refuse, refuseAll } from '../../base/outcome.ts';
import type { Project } from '../../base/project.ts';
import { filesOf, type Exported } from '../../export/files.ts';
import type { Source, TuneOptions } from '../../tune/types.ts';
import type { Engine, Host } from '../engine.ts';
import { diagnosticsOf, heatsOf, type Heat } from '../select.ts';
import type { Settled } from '../tuning/session.ts';
import { Tuner } from '../tuning/tuner.ts';
import type { Selection, Subject } from '../types.ts';
import { Verifier, type Bench } from '../verifier.ts';
import { fixedChoice, settledChoice } from './choose.ts';
import { factsOf } from './facts.ts';

export interface ExportOptions extends Omit<TuneOptions, 'selection'>, Pick<Host, 'tuningStore' | 'runtime'> {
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

async function exportNow(bench: Bench, project: Project, options: ExportOptions, said: Diagnostic[]): Promise<Export> {
  const { selection = {}, runtime = '', tuningStore, signal } = options;
  const heats = heatsOf(project, selection);
  const heat = firstOf(heats);
  if (!heat) {
    const problems = diagnosticsOf(project, selection, []);
    if (problems.some(isError)) refuseAll(problems);
    refuse('not-found', 'Nothing was exported: there is no kernel for WebGPU with a case to run.', startOf(''));
  }
  const verifier = new Verifier(bench, project, heat, { signal });
  let settled: Settled | undefined;
  if (selection.set) said.push(...diagnosticsOf(project, selection, []));
  else {
    const only = {
      kernel: heat.kernel.name,
      variant: selection.variant,
      case: heat.case.name,
      dtypes: heat.key.dtypes,
    };
    const tuner = new Tuner(bench, (work) => work(), runtime, tuningStore);
    // A sweep may share the case's name, and its cases then follow.
    const report = await tuner.tune(project, { ...options, selection: only }, (one) => (settled ??= one));
    said.push(...report.diagnostics);
  }
  const chosen = await (selection.set ? fixedChoice(heat, verifier) : settledChoice(heat, verifier, settled, said));
  signal?.throwIfAborted();

  const { variant, planned, verified } = chosen;
  const [workload, decision] = [need(heat.workload), settled?.decision ?? null];
  const { details } = await bench.devices.need(variant.span);
  const { warnings, ...exported } = filesOf({
    ...{ project, workload, plan: planned.plan, precision: variant.precision },
    inputs: need(verifier.evidence).inputs(),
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

/** `tuningStore` and `runtime` are those that the engine was given. */
export function exportKernel(engine: Engine, project: Project, options: ExportOptions = {}): Promise<ExportReport> {
  return engine.lend(async (bench) => {
    const said: Diagnostic[] = [];
    const made = await attemptAsync(() => exportNow(bench, project, options, said));
    if (made.ok) return { made: made.value, diagnostics: distinct(said) };
    return { made: null, diagnostics: distinct([...made.problems, ...said]) };
  });
}
