// Runs one variant on the cases that are generated for it under one dtype key, tells the kernel's faults from those of a
// case, and shrinks the first failure of each kind.
import { isError, warning, type Diagnostic } from '../base/diagnostic.ts';
import { capture, captureAsync } from '../base/outcome.ts';
import { inline } from '../contract/edit/editing.ts';
import { chooseConfig } from '../plan/config.ts';
import type { Config } from '../plan/plan.ts';
import type { Tensor } from '../plan/workload.ts';
import { candidateWith, type Candidate } from '../verify/candidate.ts';
import { placeMismatches } from '../verify/place.ts';
import type { Problem } from '../verify/problem.ts';
import { checkCase, type CheckedCase } from './case.ts';
import type { PlanFor } from './fit.ts';
import { samplesOf } from './generate.ts';
import type { VariantRecord } from './record.ts';
import { make, type CaseSource, type Made, type Sample } from './sample.ts';
import type { Scale } from './scales.ts';
import { shrink } from './shrink.ts';
import type { Counterexample } from './summary.ts';
import type { CheckOptions } from './types.ts';

type Ran = Made & { problem: Problem; checked: CheckedCase };
/** A case that has no right answer says nothing of the kernel. */
type LeftOut = Made & { leftOut: string };

interface Listener {
  onProgress(label: string, part: number): void;
  onCase(problem: Problem, checked: CheckedCase, config: Config): void;
}

/** The same code ran on a written case, so only a generated constant or size can cause these. */
const UNFIT = ['compile', 'binding', 'launch-limit', 'specialization-limit'];
/** Past this and every written case, a right kernel of quadratic work can outlast its limits. */
const FAR = 300;
const MOST_COUNTEREXAMPLES = 3;
/** Each reference that never ends costs its whole time limit, and each endless kernel its loop limit. */
const MOST_ENDLESS = 3;
/** For progress alone, since cases are made as they are needed: about half as many as a variant gets. */
const USUAL_CASES = 12;

/** Whether all that is wrong is at elements that should be NaN or infinite. */
function failsOnlyWhereUndefined({ findings, views }: CheckedCase): boolean {
  const errors = findings.filter(isError);
  return (
    errors.length > 0 &&
    errors.every(({ code }) => code === 'mismatch' || code === 'layout-claim') &&
    views.every(({ want, status }) => status.every((wrong, i) => !wrong || !Number.isFinite(want?.[i])))
  );
}

export class GeneratedCases {
  /** By their tune values. */
  private readonly candidates = new Map<string, Candidate>();

  /** `written` is any written problem of the kernel. */
  constructor(
    private readonly written: Problem,
    private readonly source: CaseSource,
    private readonly scale: Scale,
    private readonly options: CheckOptions,
  ) {}

  async runAll(record: VariantRecord, { onProgress, onCase }: Listener): Promise<void> {
    const { source, options } = this;
    const { counterexamples } = record;
    let count = 0;
    let endless = 0;
    let usual: Config | undefined;
    for (const sample of samplesOf(source, this.planFor, options.selection?.set ?? {})) {
      const part = 1 - Math.exp(-count++ / USUAL_CASES);
      onProgress(`Trying to break ${source.variant.name}`, part);
      usual ??= sample.config;
      const tried = await this.run(sample);
      if ('leftOut' in tried) {
        record.leaveOut(tried.written.name, tried.leftOut);
        if (tried.leftOut.includes('was stopped') && ++endless === MOST_ENDLESS) return;
        continue;
      }
      onCase(tried.problem, await placeMismatches(tried.problem, tried.checked), sample.config);
      const cause = tried.checked.findings.find(isError);
      if (!cause) continue;
      const known = counterexamples.some(({ findings }) => findings.some(({ code }) => code === cause.code));
      if (!known && counterexamples.length < MOST_COUNTEREXAMPLES) {
        onProgress(`Shrinking a failure of ${source.variant.name}`, part);
        counterexamples.push(await this.counterexample(sample, tried, cause, usual));
      }
      if (options.bail || (tried.checked.verdict === 'error' && ++endless === MOST_ENDLESS)) return;
    }
  }

  private readonly planFor: PlanFor = (workload, config) => this.written.on(workload).plan(this.candidateFor(config));

  private candidateFor(config: Config): Candidate {
    const id = JSON.stringify(config);
    if (!this.candidates.has(id))
      this.candidates.set(id, { ...candidateWith(this.source.variant, this.options.selection?.set), config });
    return this.candidates.get(id)!;
  }

  private async run(sample: Sample): Promise<Ran | LeftOut> {
    const made = make(sample, this.source);
    const problem = this.written.on(made.workload);
    // First, since data that the reference cannot finish on may hold the kernel for long too.
    const expected = await captureAsync(() => problem.testData.expected());
    if (!expected.ok) return { ...made, leftOut: expected.diagnostics[0]!.message };
    const far = [...sample.dims].some(
      ([dim, value]) => value > FAR && this.source.written.every((one) => value > one.case.dims.get(dim)!),
    );
    const options = { leastScale: this.scale.outputs, anyReference: true, bail: this.options.bail };
    const verified = await (far ? problem.with({ live: true }) : problem).verify(
      this.candidateFor(sample.config),
      options,
    );
    const cause = verified.findings.find(isError);
    if (cause?.code === 'reference') return { ...made, leftOut: cause.message };
    if (cause?.code === 'loop-limit' && far) return { ...made, leftOut: 'The kernel takes too long at this size.' };
    if (cause && UNFIT.includes(cause.code)) {
      const message = `This case cannot be built, so it was not tested. If the kernel is not meant for it, say so in \`where\`. ${cause.message}`;
      const skipped = { ...verified, verdict: 'skipped' as const, findings: [warning('not-eligible', message, cause)] };
      return { ...made, problem, checked: await checkCase(problem, skipped) };
    }
    // Warnings are about the code, and were given on the written cases, or about data that nobody chose.
    const findings = verified.findings.filter((one) => isError(one) || verified.verdict === 'skipped');
    const checked = await checkCase(problem, { ...verified, findings }, options);
    if (this.scale.notFinite || !failsOnlyWhereUndefined(checked)) return { ...made, problem, checked };
    return {
      ...made,
      leftOut: 'The reference gives NaN or an infinity, which WGSL leaves open. Narrow `range` or `where`.',
    };
  }

  /** `failed` is what `sample` gave, and `code` the finding to keep. */
  private async counterexample(
    sample: Sample,
    failed: Ran,
    { code }: Diagnostic,
    usual: Config,
  ): Promise<Counterexample> {
    const { source, options } = this;
    let smallest = failed;
    const fails = async (smaller: Sample): Promise<boolean> => {
      const tried = await this.run(smaller);
      if ('leftOut' in tried || !tried.checked.findings.some((one) => one.code === code)) return false;
      smallest = tried;
      return true;
    };
    // A difference between runs comes by chance, and the smaller the case the more seldom.
    const { config } =
      options.bail || code === 'not-deterministic' ? sample : await shrink(sample, usual, source, this.planFor, fails);
    const untuned = capture(() => chooseConfig(source.variant, smallest.workload));
    const same = untuned.ok && JSON.stringify(untuned.value) === JSON.stringify(config);
    const written = { ...smallest.written, name: code.replaceAll('-', '_') };
    const { inputs, outputs, key } = failed.workload;
    const typed = (tensors: Tensor[]): string =>
      tensors.flatMap(({ name, dtype }) => (name === key.absent ? [] : `${name}: ${dtype}`)).join(', ');
    return {
      from: { case: failed.written.name, dtypes: key.dtypes },
      signature: `${typed(inputs)} → ${typed(outputs)}`,
      case: written,
      text: inline(written),
      config,
      set: same ? {} : config,
      findings: (await placeMismatches(smallest.problem, smallest.checked)).findings.filter(isError),
    };
  }
}
