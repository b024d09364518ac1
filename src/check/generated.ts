// Runs one variant on the cases that are generated for it under one dtype key, tells the kernel's faults from those of a
// case, and shrinks the first failure of each kind.
import { isError, warning, type Diagnostic } from '../base/diagnostic.ts';
import { getOrInsert } from '../base/maps.ts';
import { capture, captureAsync } from '../base/outcome.ts';
import type { WrittenCase } from '../contract/edit/add-case.ts';
import { inline } from '../contract/edit/editing.ts';
import { chooseConfig } from '../plan/config.ts';
import type { Config } from '../plan/plan.ts';
import { elementsOf, elementText, type Tensor } from '../plan/workload.ts';
import type { Budget } from '../simulator/simulate.ts';
import { candidateWith, type Candidate } from '../verify/candidate.ts';
import { placeMismatches } from '../verify/place.ts';
import type { Problem } from '../verify/problem.ts';
import type { CallReference } from '../verify/reference.ts';
import { WORK } from '../verify/sanitizers/trials.ts';
import { checkCase, type CheckedCase } from './case.ts';
import type { PlanFor } from './fit.ts';
import { samplesOf } from './generate.ts';
import type { Fate } from './large.ts';
import { failsOnlyWhereUndefined, isFar, isNoEasier, unfitIn, whyLeftOut, type LeftOut } from './left-out.ts';
import { asOutsideRange } from './outside-range.ts';
import type { VariantRecord } from './record.ts';
import { make, type CaseSource, type Made, type Sample } from './sample.ts';
import type { Scale } from './scales.ts';
import { shrink } from './shrink.ts';
import type { Counterexample } from './summary.ts';
import type { CheckOptions } from './types.ts';
import { isWide } from './values.ts';

type Ran = Made & { problem: Problem; checked: CheckedCase };
export type Tried = Ran | (Made & { leftOut: LeftOut });

interface Listener {
  onProgress(label: string, part: number): void;
  onCase(problem: Problem, checked: CheckedCase, sample: Sample, written: WrittenCase): void;
}

/**
 * The most elements in a large case. An untrusted project may have the `usual` number without a click. The `ample` one
 * passes 65,535 workgroups of 256, and takes 2 GB with the reference's copies.
 */
export const LARGE = { usual: 2 ** 23, ample: 2 ** 25, ampleFromBytes: 2 ** 32 };
/** The sanitizers' operations on a large case: enough where the work is linear in the long dim. */
const LARGE_WORK = 2 ** 24;
/** A reference's time on a generated case: ample for work that is linear in the elements. */
const REFERENCE_MS = { least: 5000, perElement: 0.001 };
const MOST_COUNTEREXAMPLES = 3;
/** Each reference that never ends costs its whole time limit, and each endless kernel its loop limit. */
const MOST_ENDLESS = 3;
/** For progress alone, since cases are made as they are needed: about half as many as a variant gets. */
const USUAL_CASES = 12;

const LOOK_AHEAD = 5;

const shapeKeyOf = ({ dims, config, views }: Sample): string => JSON.stringify([[...dims], config, [...views]]);

export class GeneratedCases {
  /** By their tune values. */
  private readonly candidates = new Map<string, Candidate>();
  /** One shape gets a dozen patterns of values, which must not leave the sanitizers nothing for the shapes after it. */
  private readonly budgets = { shapes: { left: WORK.variant }, values: { left: WORK.values } };
  private readonly shapes = new Set<string>();

  /** `written` is any written problem of the kernel. `stopped` holds the cases of all variants that a reference did not finish. */
  constructor(
    private readonly written: Problem,
    private readonly source: CaseSource,
    private readonly scale: Scale,
    private readonly stopped: Sample[],
    private readonly options: CheckOptions & { candidate?: Candidate },
  ) {}

  async runAll(record: VariantRecord, { onProgress, onCase }: Listener): Promise<void> {
    const { source, options } = this;
    const { counterexamples } = record;
    let count = 0;
    let endless = 0;
    let usual: Config | undefined;
    let warned = false;
    const { memoryBytes = 0 } = this.written.context;
    const room = memoryBytes >= LARGE.ampleFromBytes ? LARGE.ample : LARGE.usual;
    // Faults of size seldom depend on the dtype, so the first key that runs has the large cases.
    const elements = record.seen.some((one) => one.generated && one.ran) ? 0 : room;
    const quick = options.quick || options.live;
    const samples = samplesOf(source, this.planFor, options.selection?.set ?? {}, { elements, quick });
    const ahead: Sample[] = [];
    for (let fate: Fate | undefined, sample; (sample = await this.next(samples, ahead, fate));) {
      const wide = isWide(sample.pattern);
      if (wide && warned) continue;
      const part = 1 - Math.exp(-count++ / USUAL_CASES);
      onProgress(`Trying to break ${source.variant.name}`, part);
      usual ??= sample.config;
      const tried = await this.run(sample);
      fate = !('leftOut' in tried) ? 'ran' : tried.leftOut.slow ? 'slow' : 'left-out';
      if ('leftOut' in tried) {
        if (!wide) record.leaveOut(tried.written.name, tried.leftOut.reason);
        if (tried.leftOut.slow === 'reference' && !wide && !sample.large && ++endless === MOST_ENDLESS) return;
        continue;
      }
      if (wide && tried.checked.findings.some(isError)) {
        // What is wrong on the usual values is wrong on these too, and needs no warning.
        if (record.seen.every(({ findings }) => !findings.some(isError))) {
          // An execution that was stopped does not tell whether the kernel has a reference.
          const judged = record.seen.some((one) => one.generated && one.checked);
          const placed = await placeMismatches(tried.problem, tried.checked);
          onCase(tried.problem, asOutsideRange({ ...placed, judged }, sample, tried, source), sample, tried.written);
        }
        warned = true;
        continue;
      }
      onCase(tried.problem, await placeMismatches(tried.problem, tried.checked), sample, tried.written);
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

  /**
   * The adapter compiles on other threads, so it starts on the cases `ahead` while this one is sanitized. What follows
   * a large case depends on its `fate`.
   */
  private async next(
    samples: Generator<Sample, void, Fate | undefined>,
    ahead: Sample[],
    fate: Fate | undefined,
  ): Promise<Sample | undefined> {
    const { live, bail, objection } = this.options;
    const most = live || bail ? 1 : LOOK_AHEAD;
    for (let next; ahead.length < most && !ahead.at(-1)?.large && !(next = samples.next(fate)).done;) {
      const sample = next.value;
      const isKnown = [...this.shapes, ...ahead.map(shapeKeyOf)].includes(shapeKeyOf(sample));
      ahead.push(sample);
      if (most === 1 || isKnown) continue;
      const problem = this.written.on(make(sample, this.source).workload);
      const candidate = this.candidateFor(sample.config);
      if (objection?.(problem, candidate) === undefined) await problem.precompile(candidate);
    }
    return ahead.shift();
  }

  private readonly planFor: PlanFor = (workload, config) => this.written.on(workload).plan(this.candidateFor(config));

  private candidateFor(config: Config): Candidate {
    const { source, options } = this;
    if (options.candidate) return options.candidate;
    return getOrInsert(this.candidates, JSON.stringify(config), () => ({
      ...candidateWith(source.variant, options.selection?.set),
      config,
    }));
  }

  private budgetFor(sample: Sample): Budget {
    if (sample.large) return { left: LARGE_WORK };
    const shape = shapeKeyOf(sample);
    if (this.shapes.has(shape)) return this.budgets.values;
    this.shapes.add(shape);
    return this.budgets.shapes;
  }

  async run(sample: Sample, made = make(sample, this.source)): Promise<Tried> {
    if (this.stopped.some((other) => isNoEasier(sample, other)))
      return { ...made, leftOut: { reason: 'The reference takes too long at this size.', slow: 'reference' } };
    const wide = isWide(sample.pattern);
    const far = isFar(sample, this.source);
    const mostMs = 1000 * Math.round((REFERENCE_MS.least + REFERENCE_MS.perElement * elementsOf(made.workload)) / 1000);
    let stopped = false;
    const callReference: CallReference = async (call, signal) => {
      const timeLimitMs = Math.min(call.timeLimitMs, mostMs);
      const reply = await this.written.context.callReference({ ...call, timeLimitMs }, signal);
      stopped ||= !reply.ok && reply.stopped === true;
      return reply;
    };
    const problem = this.written.on(made.workload).with({ callReference });
    const objection = this.options.objection?.(problem, this.candidateFor(sample.config));
    if (objection !== undefined) return { ...made, leftOut: { reason: objection } };
    // First, since data that the reference cannot finish on may hold the kernel for long too.
    const expected = await captureAsync(() => problem.testData.expected());
    if (!expected.ok) {
      if (stopped) this.stopped.push(sample);
      return {
        ...made,
        leftOut: { reason: expected.diagnostics[0]!.message, slow: stopped ? 'reference' : undefined },
      };
    }
    const options = {
      leastScale: this.scale.outputs,
      anyReference: true,
      guardedOnly: true,
      once: sample.large,
      bail: this.options.bail,
      budget: this.budgetFor(sample),
    };
    const verified = await (far || wide ? problem.with({ live: true }) : problem).verify(
      this.candidateFor(sample.config),
      options,
    );
    const leftOut = whyLeftOut(sample, verified, far);
    if (leftOut) return { ...made, leftOut };
    const unfit = unfitIn(verified);
    if (unfit) {
      const message = `This case cannot be built, so it was not tested. If the kernel is not meant for it, say so in \`where\`. ${unfit.message}`;
      const skipped = { ...verified, verdict: 'skipped' as const, findings: [warning('not-eligible', message, unfit)] };
      return { ...made, problem, checked: await checkCase(problem, skipped) };
    }
    // Warnings are about the code, and were given on the written cases, or about data that nobody chose.
    const findings = verified.findings.filter((one) => isError(one) || verified.verdict === 'skipped');
    const checked = await checkCase(problem, { ...verified, findings }, options);
    const undefinedValue = wide && checked.findings.some(({ code }) => code === 'undefined-value');
    if (undefinedValue || !failsOnlyWhereUndefined(checked, this.scale)) return { ...made, problem, checked };
    const reason = 'The reference gives NaN or an infinity, which WGSL leaves open. Narrow `range` or `where`.';
    return { ...made, leftOut: { reason } };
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
      tensors.flatMap((one) => (one.name === key.absent ? [] : `${one.name}: ${elementText(one)}`)).join(', ');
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
