// The order of a check: for each kernel its written cases, as a run has them, and then each variant's generated ones.
import { distinct, isError } from '../base/diagnostic.ts';
import type { Project } from '../base/project.ts';
import type { WrittenCase } from '../contract/edit/add-case.ts';
import type { Variant } from '../contract/kernel.ts';
import { type Context, type Problem, type Verified } from '../verify/problem.ts';
import { errorsOf, untimed, type Result } from '../verify/result.ts';
import { diagnosticsOf, problemsOf } from '../verify/select.ts';
import { checkCase, type CheckedCase } from './case.ts';
import { GeneratedCases } from './generated.ts';
import { VariantRecord } from './record.ts';
import type { Sample } from './sample.ts';
import { Scales } from './scales.ts';
import type { CheckSummary } from './summary.ts';
import type { CheckOptions, CheckReport, CheckResult } from './types.ts';

/** Places mismatches, and times those that are right against each other, as a run does. */
export type Finish = (problem: Problem, verified: Verified[], onProgress: (part: number) => void) => Promise<Result[]>;

/** For progress alone: the time of a variant's generated cases, in written ones. */
const GENERATED_SHARE = 2;

export class Check {
  private readonly results: CheckResult[] = [];
  private readonly records = new Map<Variant, VariantRecord>();
  private readonly scales = new Scales();
  private readonly stopped: Sample[] = [];
  private shown = 0;
  private done = 0;
  private total = 0;

  /** Without `finish`, no result is timed. */
  constructor(
    private readonly context: Context,
    private readonly project: Project,
    private readonly options: CheckOptions,
    private readonly finish?: Finish,
  ) {}

  async run(): Promise<CheckReport> {
    const { project, results } = this;
    const { selection = {}, signal, onSummary } = this.options;
    signal?.throwIfAborted();
    // Generated cases must not push out the verdicts that live runs reuse.
    const problems = problemsOf(project, selection, { ...this.context, signal, verdicts: undefined });
    const kernels = [...new Set(problems.map(({ kernel }) => kernel))].map((kernel) => {
      const own = problems.filter((problem) => problem.kernel === kernel);
      return { kernel, own, variants: own[0]!.variants, keys: [...new Set(own.map(({ key }) => key))] };
    });
    this.total = kernels.reduce(
      (sum, { own, variants, keys }) => sum + own.length + GENERATED_SHARE * variants.length * keys.length,
      0,
    );
    const audits: CheckSummary[] = [];
    for (const { kernel, own, variants, keys } of kernels) {
      for (const variant of variants) this.records.set(variant, new VariantRecord(kernel, variant));
      for (const problem of own) if (!this.over) await this.runWritten(problem);
      for (const variant of variants) {
        for (const key of keys) {
          const under = own.filter((problem) => problem.key === key);
          if (!this.over) await this.runGenerated(variant, under);
          this.done += GENERATED_SHARE;
        }
        audits.push(this.records.get(variant)!.summary());
        onSummary?.(audits.at(-1)!);
      }
    }
    const warnings = audits.flatMap(({ portability }) => portability);
    return { results, audits, diagnostics: diagnosticsOf(project, selection, [...errorsOf(results), ...warnings]) };
  }

  private get over(): boolean {
    return this.options.bail === true && this.results.some(({ verdict }) => verdict === 'fail' || verdict === 'error');
  }

  private progress(label: string, part: number): void {
    this.options.signal?.throwIfAborted();
    this.shown = Math.max(this.shown, (this.done + part) / this.total);
    this.options.onProgress?.({ label, fraction: this.shown });
  }

  private report(
    { workload }: Problem,
    result: Result,
    checked: CheckedCase,
    sample?: Sample,
    written?: WrittenCase,
  ): void {
    const full = { ...result, generated: sample !== undefined, untested: checked.sanitized?.untested ?? {} };
    this.records.get(checked.candidate.variant)!.add(full, workload.ok ? workload.value : null, checked, sample);
    this.results.push(full);
    this.options.onResult?.(written && full.findings.length > 0 ? { ...full, written } : full);
  }

  /** A variant that a sanitizer fails gets no time, and is nobody's baseline. */
  private async runWritten(problem: Problem): Promise<void> {
    const { variants } = problem;
    const checked: CheckedCase[] = [];
    for (const [i, variant] of variants.entries()) {
      this.progress(`Verifying ${variant.name}`, (0.6 * i) / variants.length);
      const { budget } = this.records.get(variant)!;
      checked.push(await checkCase(problem, await problem.verify(variant), { bail: this.options.bail, budget }));
      this.scales.add(problem, checked[i]!.views);
    }
    const timed = await this.finish?.(problem, checked, (part) => this.progress('Timing', 0.6 + 0.4 * part));
    checked.forEach((one, i) => {
      const result = timed?.[i] ?? untimed(problem, one);
      this.report(problem, { ...result, findings: distinct(result.findings) }, one);
    });
    problem.release();
    this.done++;
  }

  /** `problems` are the written ones of one key. */
  private async runGenerated(variant: Variant, problems: Problem[]): Promise<void> {
    const { project, options } = this;
    const record = this.records.get(variant)!;
    const [first] = problems as [Problem];
    const own = record.seen.filter(({ dtypes }) => dtypes === first.key.dtypes);
    const stuck = own.some(({ findings }) => findings.some((one) => isError(one) || one.code === 'missing-feature'));
    const written = problems.flatMap(({ workload }) => (workload.ok ? workload.value : []));
    if (written.length === 0 || (stuck && !own.some(({ ran }) => ran))) return;
    const source = { project, variant, written, seed: options.seed ?? 1 };
    await new GeneratedCases(first, source, await this.scales.of(first), this.stopped, options).runAll(record, {
      onProgress: (label, part) => this.progress(label, GENERATED_SHARE * part),
      onCase: (problem, checked, sample, written) =>
        this.report(problem, { ...untimed(problem, checked), config: sample.config }, checked, sample, written),
    });
  }
}
