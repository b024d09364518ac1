// The order of a check: for each kernel its written cases, as a run has them, and then each variant's generated ones.
import { distinct, isError } from '../base/diagnostic.ts';
import type { Project } from '../base/project.ts';
import type { Kernel, Variant } from '../contract/kernel.ts';
import { untimed, withTimes } from '../engine/ranking.ts';
import { diagnosticsOf, problemsOf, type Problem } from '../engine/select.ts';
import type { OutputView, Result } from '../engine/types.ts';
import { DEFAULT_LOOP_LIMIT } from '../plan/limits.ts';
import type { Workload } from '../plan/workload.ts';
import { verdictCache, Verifier, type Bench } from '../verify/verifier.ts';
import { explore } from './explore.ts';
import { VariantRecord } from './record.ts';
import type { CaseSource } from './sample.ts';
import { Scales } from './scales.ts';
import type { CheckSummary } from './summary.ts';
import type { CheckOptions, CheckReport, CheckResult } from './types.ts';
import { VariantCheck, type CheckedCase } from './variant.ts';

type Progress = (label: string, part: number) => void;
type Ran = { result: Result; views: OutputView[] };
/** Verifies and times, as a run does. */
export type RunProblem = (problem: Problem, progress: Progress) => Promise<Ran[]>;

/** For progress alone: the time of a variant's generated cases, in written ones. */
const GENERATED_SHARE = 2;

const failed = ({ verdict }: Result): boolean => verdict === 'fail' || verdict === 'error';

export class Checker {
  private readonly bench: Bench;
  private readonly results: CheckResult[] = [];
  private readonly audits: CheckSummary[] = [];
  private readonly checks = new Map<Variant, { variantCheck: VariantCheck; record: VariantRecord }>();
  private readonly scales = new Scales();
  private shown = 0;
  private done = 0;
  private total = 0;

  constructor(
    bench: Bench,
    private readonly project: Project,
    private readonly options: CheckOptions,
    private readonly runProblem: RunProblem,
  ) {
    // Generated cases must not push out the verdicts that live runs reuse.
    this.bench = { ...bench, verdicts: verdictCache() };
  }

  async check(): Promise<CheckReport> {
    const { project, results, audits } = this;
    const { selection = {}, signal, onSummary } = this.options;
    signal?.throwIfAborted();
    const problems = problemsOf(project, selection);
    const kernels = [...new Set(problems.map(({ kernel }) => kernel))].map((kernel) => {
      const own = problems.filter((problem) => problem.kernel === kernel);
      return { kernel, own, variants: own[0]!.variants, keys: [...new Set(own.map(({ key }) => key))] };
    });
    this.total = kernels.reduce(
      (sum, { own, variants, keys }) => sum + own.length + GENERATED_SHARE * variants.length * keys.length,
      0,
    );
    for (const { kernel, own, variants, keys } of kernels) {
      for (const variant of variants)
        this.checks.set(variant, {
          variantCheck: new VariantCheck(this.bench, project, variant, this.options),
          record: new VariantRecord(kernel, variant),
        });
      for (const problem of own) if (!this.over) await this.written(problem);
      for (const variant of variants) {
        for (const key of keys) {
          const under = own.filter((problem) => problem.key === key);
          if (!this.over) await this.generated(kernel, variant, under);
          this.done += GENERATED_SHARE;
        }
        audits.push(this.checks.get(variant)!.record.summary());
        this.checks.delete(variant);
        onSummary?.(audits.at(-1)!);
      }
    }
    const stopped = results.filter(({ verdict }) => verdict === 'error').flatMap(({ findings }) => findings);
    const warnings = audits.flatMap(({ portability }) => portability);
    return { results, audits, diagnostics: diagnosticsOf(project, selection, [...stopped, ...warnings]) };
  }

  private get over(): boolean {
    return this.options.bail === true && this.results.some(failed);
  }

  private progress(label: string, part: number): void {
    this.options.signal?.throwIfAborted();
    this.shown = Math.max(this.shown, (this.done + part) / this.total);
    this.options.onProgress?.({ label, fraction: this.shown });
  }

  private report(
    variant: Variant,
    result: Result,
    generated: boolean,
    workload: Workload | null,
    checkedCase: CheckedCase,
  ): void {
    const checked = { ...result, generated, untested: checkedCase.sanitized?.untested ?? {} };
    this.checks.get(variant)!.record.add(checked, workload, checkedCase);
    this.results.push(checked);
    this.options.onResult?.(checked);
  }

  private async verifyOnly(problem: Problem): Promise<Ran[]> {
    const verifier = new Verifier(this.bench, this.project, problem, { signal: this.options.signal });
    const ran: Ran[] = [];
    for (const variant of problem.variants) {
      const verified = await verifier.verify(variant);
      ran.push({ result: untimed(problem, variant, verified), views: verified.views });
    }
    return ran;
  }

  private async written(problem: Problem): Promise<void> {
    const ran = await (this.options.bail
      ? this.verifyOnly(problem)
      : this.runProblem(problem, (label, part) => this.progress(label, 0.7 * part)));
    const workload = problem.workload.ok ? problem.workload.value : null;
    const all: CheckedCase[] = [];
    for (const [i, variant] of problem.variants.entries()) {
      this.progress(`Sanitizing ${variant.name}`, 0.7 + (0.3 * i) / problem.variants.length);
      const { variantCheck } = this.checks.get(variant)!;
      const { result, views } = ran[i]!;
      const planned = workload && variantCheck.planFor(workload, result.config);
      const verified = {
        verdict: result.verdict,
        findings: result.findings,
        views,
        plan: planned?.ok ? planned.value.plan : null,
      };
      all.push(await variantCheck.check(workload!, verified));
      this.scales.add(problem, views);
    }
    // A variant that a sanitizer has failed loses its time, and is nobody's baseline.
    const bare = all.map((checkedCase, i) => untimed(problem, problem.variants[i]!, { ...checkedCase, key: '' }));
    const timings = ran.map(({ result: { timing, parts } }, i) =>
      timing && !failed(bare[i]!) ? { ...timing, parts } : null,
    );
    (this.options.bail ? bare : withTimes(problem, bare, timings)).forEach((result, i) =>
      this.report(problem.variants[i]!, { ...result, findings: distinct(result.findings) }, false, workload, all[i]!),
    );
    this.done++;
  }

  private async generated(kernel: Kernel, variant: Variant, problems: Problem[]): Promise<void> {
    const { variantCheck, record } = this.checks.get(variant)!;
    const { key } = problems[0]!;
    const { seed = 1 } = this.options;
    const own = record.seen.filter(({ dtypes }) => dtypes === key.dtypes);
    const stuck = own.some(({ findings }) => findings.some((one) => isError(one) || one.code === 'missing-feature'));
    // A low `loop_limit` suits the written sizes, and a larger case is no fault of the kernel's.
    const roomy = (kernel.loopLimit?.rounds ?? Infinity) < DEFAULT_LOOP_LIMIT ? { ...kernel, loopLimit: null } : kernel;
    const written = problems.flatMap(({ workload }) => (workload.ok ? { ...workload.value, kernel: roomy } : []));
    const source: CaseSource = { project: this.project, variant, written, seed };
    if (written.length === 0 || (stuck && !own.some(({ ran }) => ran))) return;
    const scale = await this.scales.of(kernel, key, variantCheck);
    await explore(source, variantCheck, scale, record, {
      progress: (label, part) => this.progress(label, GENERATED_SHARE * part),
      report: ({ written, workload, checkedCase }, config) => {
        const result = untimed(problems[0]!, variant, { ...checkedCase, key: '' });
        this.report(variant, { ...result, case: written.name, config }, true, workload, checkedCase);
      },
    });
  }
}
