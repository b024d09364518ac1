// The order of a check: for each kernel its written cases, as a run has them, and then each variant's generated ones.
import { distinct, isError } from '../base/diagnostic.ts';
import type { Project } from '../base/project.ts';
import type { Kernel, Variant } from '../contract/kernel.ts';
import { untimed, withTimes } from '../engine/ranking.ts';
import { diagnosticsOf, heatsOf, type Heat } from '../engine/select.ts';
import type { OutputView, Result } from '../engine/types.ts';
import { DEFAULT_LOOP_LIMIT } from '../plan/limits.ts';
import type { Workload } from '../plan/workload.ts';
import { verdictCache, Verifier, type Bench } from '../verify/verifier.ts';
import { sweep } from './explore.ts';
import { VariantRecord } from './record.ts';
import type { Ground } from './sample.ts';
import { Scales } from './scales.ts';
import type { Audit } from './summary.ts';
import type { CheckOptions, CheckReport, CheckResult } from './types.ts';
import { Examiner, type Examined } from './variant.ts';

type Progress = (label: string, part: number) => void;
type Ran = { result: Result; views: OutputView[] };
/** Verifies and times, as a run does. */
export type RunHeat = (heat: Heat, progress: Progress) => Promise<Ran[]>;

/** For progress alone: the time of a variant's generated cases, in written ones. */
const GENERATED_SHARE = 2;

const failed = ({ verdict }: Result): boolean => verdict === 'fail' || verdict === 'error';

export class Checker {
  private readonly bench: Bench;
  private readonly results: CheckResult[] = [];
  private readonly audits: Audit[] = [];
  private readonly desks = new Map<Variant, { examiner: Examiner; record: VariantRecord }>();
  private readonly scales = new Scales();
  private shown = 0;
  private done = 0;
  private total = 0;

  constructor(
    bench: Bench,
    private readonly project: Project,
    private readonly options: CheckOptions,
    private readonly runHeat: RunHeat,
  ) {
    // Generated cases must not push out the verdicts that live runs reuse.
    this.bench = { ...bench, verdicts: verdictCache() };
  }

  async check(): Promise<CheckReport> {
    const { project, results, audits } = this;
    const { selection = {}, signal, onAudit } = this.options;
    signal?.throwIfAborted();
    const heats = heatsOf(project, selection);
    const kernels = [...new Set(heats.map(({ kernel }) => kernel))].map((kernel) => {
      const own = heats.filter((heat) => heat.kernel === kernel);
      return { kernel, own, variants: own[0]!.variants, keys: [...new Set(own.map(({ key }) => key))] };
    });
    this.total = kernels.reduce(
      (sum, { own, variants, keys }) => sum + own.length + GENERATED_SHARE * variants.length * keys.length,
      0,
    );
    for (const { kernel, own, variants, keys } of kernels) {
      for (const variant of variants)
        this.desks.set(variant, {
          examiner: new Examiner(this.bench, project, variant, this.options),
          record: new VariantRecord(kernel, variant),
        });
      for (const heat of own) if (!this.over) await this.written(heat);
      for (const variant of variants) {
        for (const key of keys) {
          const under = own.filter((heat) => heat.key === key);
          if (!this.over) await this.generated(kernel, variant, under);
          this.done += GENERATED_SHARE;
        }
        audits.push(this.desks.get(variant)!.record.audit());
        this.desks.delete(variant);
        onAudit?.(audits.at(-1)!);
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
    examined: Examined,
  ): void {
    const checked = { ...result, generated, untested: examined.sanitized?.untested ?? {} };
    this.desks.get(variant)!.record.add(checked, workload, examined);
    this.results.push(checked);
    this.options.onResult?.(checked);
  }

  private async verifyOnly(heat: Heat): Promise<Ran[]> {
    const verifier = new Verifier(this.bench, this.project, heat, { signal: this.options.signal });
    const ran: Ran[] = [];
    for (const variant of heat.variants) {
      const verified = await verifier.verify(variant);
      ran.push({ result: untimed(heat, variant, verified), views: verified.views });
    }
    return ran;
  }

  private async written(heat: Heat): Promise<void> {
    const ran = await (this.options.bail
      ? this.verifyOnly(heat)
      : this.runHeat(heat, (label, part) => this.progress(label, 0.7 * part)));
    const workload = heat.workload.ok ? heat.workload.value : null;
    const all: Examined[] = [];
    for (const [i, variant] of heat.variants.entries()) {
      this.progress(`Sanitizing ${variant.name}`, 0.7 + (0.3 * i) / heat.variants.length);
      const { examiner } = this.desks.get(variant)!;
      const { result, views } = ran[i]!;
      const planned = workload && examiner.planFor(workload, result.config);
      const verified = {
        verdict: result.verdict,
        findings: result.findings,
        views,
        plan: planned?.ok ? planned.value.plan : null,
      };
      all.push(await examiner.examine(workload!, verified));
      this.scales.add(heat, views);
    }
    // A variant that a sanitizer has failed loses its time, and is nobody's baseline.
    const bare = all.map((examined, i) => untimed(heat, heat.variants[i]!, { ...examined, key: '' }));
    const timings = ran.map(({ result: { timing, parts } }, i) =>
      timing && !failed(bare[i]!) ? { ...timing, parts } : null,
    );
    (this.options.bail ? bare : withTimes(heat, bare, timings)).forEach((result, i) =>
      this.report(heat.variants[i]!, { ...result, findings: distinct(result.findings) }, false, workload, all[i]!),
    );
    this.done++;
  }

  private async generated(kernel: Kernel, variant: Variant, heats: Heat[]): Promise<void> {
    const { examiner, record } = this.desks.get(variant)!;
    const { key } = heats[0]!;
    const { seed = 1 } = this.options;
    const own = record.seen.filter(({ dtypes }) => dtypes === key.dtypes);
    const stuck = own.some(({ findings }) => findings.some((one) => isError(one) || one.code === 'missing-feature'));
    // A low `loop_limit` suits the written sizes, and a larger case is no fault of the kernel's.
    const roomy = (kernel.loopLimit?.rounds ?? Infinity) < DEFAULT_LOOP_LIMIT ? { ...kernel, loopLimit: null } : kernel;
    const written = heats.flatMap(({ workload }) => (workload.ok ? { ...workload.value, kernel: roomy } : []));
    const ground: Ground = { project: this.project, variant, written, seed };
    if (written.length === 0 || (stuck && !own.some(({ ran }) => ran))) return;
    const scale = await this.scales.of(kernel, key, examiner);
    await sweep(ground, examiner, scale, record, {
      progress: (label, part) => this.progress(label, GENERATED_SHARE * part),
      report: ({ written, workload, examined }, config) => {
        const result = untimed(heats[0]!, variant, { ...examined, key: '' });
        this.report(variant, { ...result, case: written.name, config }, true, workload, examined);
      },
    });
  }
}
