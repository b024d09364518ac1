// All that has been seen of one variant, kept small: no output outlives its case.
import { counted } from '../base/count.ts';
import type { Diagnostic } from '../base/diagnostic.ts';
import type { Kernel, Variant } from '../contract/kernel.ts';
import { costOf } from '../plan/cost.ts';
import type { Workload } from '../plan/workload.ts';
import { WORK } from '../verify/sanitizers/trials.ts';
import type { CheckedCase } from './case.ts';
import { claimsOf, type Observation } from './claims.ts';
import { coveredBy } from './coverage.ts';
import { portabilityOf } from './portability.ts';
import { Errors } from './precision.ts';
import type { Sample } from './sample.ts';
import type { CheckSummary, Counterexample, Traffic } from './summary.ts';
import type { CheckResult } from './types.ts';
import { isWide } from './values.ts';

export class VariantRecord {
  readonly seen: Observation[] = [];
  readonly counterexamples: Counterexample[] = [];
  /** The sanitizers' work on its written cases. */
  readonly budget = { left: WORK.variant };
  private readonly errors = new Errors();
  private readonly portability = new Map<string, Diagnostic>();
  private readonly prints: CheckSummary['prints'] = [];
  private readonly leftOut: { name: string; reason: string }[] = [];
  private traffic: (Traffic & { generated: boolean }) | null = null;

  constructor(
    private readonly kernel: Kernel,
    private readonly variant: Variant,
  ) {}

  add(
    { case: name, dtypes, generated, config, findings, untested }: CheckResult,
    workload: Workload | null,
    checkedCase: CheckedCase,
    sample?: Sample,
  ): void {
    // No claim is about such values.
    if (findings.some(({ code }) => code === 'outside-range')) return;
    const { sanitized, views, plan, strided, repeated, judged: checked } = checkedCase;
    const witness = { case: name, dtypes };
    this.seen.push({
      ...witness,
      covered: workload ? coveredBy(workload, generated) : [],
      large: sample?.large ?? false,
      generated,
      config,
      findings,
      untested,
      schedules: sanitized?.schedules ?? null,
      subgroupSizes: sanitized?.subgroupSizes ?? null,
      strided,
      repeated,
      checked,
      ran: sanitized !== null,
    });
    if (!sample || !isWide(sample.pattern)) this.errors.add(views, witness);
    if (plan && (sanitized || !generated))
      for (const [about, found] of portabilityOf(plan, name))
        if (!this.portability.has(about)) this.portability.set(about, found);
    if (!sanitized || !workload) return;
    for (const wait of sanitized.portability) this.portability.set(`${wait.file}:${wait.line}`, wait);
    if (!generated && sanitized.prints.rows.length > 0) this.prints.push({ ...witness, ...sanitized.prints });

    // A cost is written with the written cases in mind, so one of those is the fairest measure of it.
    const { bytes } = sanitized;
    const best = this.traffic;
    if (!bytes || strided || plan!.parts.some(({ contiguize }) => contiguize)) return;
    if (best && (best.generated === generated ? best.distinct >= bytes.distinct : generated)) return;
    this.traffic = { ...witness, ...bytes, generated, declared: costOf(this.variant, workload, config).bytes };
  }

  leaveOut(name: string, reason: string): void {
    this.leftOut.push({ name, reason });
  }

  summary(): CheckSummary {
    const { kernel, variant, seen, counterexamples, prints, leftOut } = this;
    const best = this.traffic;
    const traffic = best && {
      case: best.case,
      dtypes: best.dtypes,
      declared: best.declared,
      distinct: best.distinct,
      accessed: best.accessed,
    };
    const unbuilt = seen.filter(
      ({ generated, ran, findings }) => generated && !ran && findings[0]?.severity === 'warning',
    );
    const notes = [
      leftOut[0] &&
        `Left out ${counted(leftOut.length, 'generated case')}, such as \`${leftOut[0].name}\`. ${leftOut[0].reason}`,
      unbuilt[0] &&
        `Skipped ${counted(unbuilt.length, 'generated case')}, such as \`${unbuilt[0].case}\`. ${unbuilt[0].findings[0]!.message}`,
    ];
    return {
      kernel: kernel.name,
      variant: variant.name,
      revision: variant.revision,
      claims: claimsOf(kernel, variant, seen, traffic),
      counterexamples,
      precision: this.errors.figures(variant.precision),
      traffic,
      portability: [...this.portability.values()],
      prints,
      notes: notes.filter((note) => note !== undefined),
    };
  }
}
