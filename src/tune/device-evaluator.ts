// The tuner's arena on a real device. Verdicts come from the same Verifier as a run's, guard and all.
import { isError, type Diagnostic } from '../base/diagnostic.ts';
import { capture, unwrap } from '../base/outcome.ts';
import { isRight } from '../engine/result.ts';
import type { Problem } from '../engine/select.ts';
import type { Verdict } from '../engine/types.ts';
import { Pool } from '../gpu/bound-plan.ts';
import { compile, withGuards } from '../gpu/compile.ts';
import { checkLimits } from '../gpu/limits.ts';
import { costOf } from '../plan/cost.ts';
import { planVariant } from '../plan/planner.ts';
import type { Runnable } from '../timing/benchmark.ts';
import { Stopwatch } from '../timing/stopwatch.ts';
import { startingContents } from '../verify/poison.ts';
import { Verifier, type Bench, type Verified } from '../verify/verifier.ts';
import type { Candidates } from './candidates.ts';
import type { Checked, Evaluator, Runner } from './evaluator.ts';
import { safetyOf, type Safety } from './safety.ts';
import { idOf } from './space.ts';
import type { Choice } from './types.ts';

const STATUS: Record<Verdict, Checked['status']> = {
  pass: 'right',
  fail: 'wrong',
  error: 'error',
  unverified: 'not-tried',
  skipped: 'not-tried',
};

export class DeviceEvaluator implements Evaluator {
  readonly clock: Stopwatch;
  private readonly problem: Problem;
  private readonly verifier: Verifier;
  /** By id, the warnings of those that have ended guarded on this data. Nothing else is ever dispatched unguarded. */
  private readonly ended = new Map<string, Diagnostic[]>();
  private readonly safeties = new Map<string, Safety>();
  private compiling: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly bench: Bench,
    private readonly candidates: Candidates,
    private readonly signal?: AbortSignal,
  ) {
    const { workload, variants, context } = candidates;
    const { kernel, case: one, key } = workload;
    this.problem = {
      ...{ kernel, case: one, key, variants, workload: { ok: true, value: workload } },
      plan: (variant) => capture(() => planVariant(context.project, workload, variant)),
      subject: (variant) => ({ kernel: kernel.name, variant: variant.name, case: one.name, dtypes: key.dtypes }),
    };
    this.verifier = new Verifier(bench, context.project, this.problem, { signal });
    this.clock = new Stopwatch(context.device, context.policy.timing === 'end-to-end');
  }

  get lost(): boolean {
    return this.candidates.context.device.lost !== null;
  }

  /** Names the inputs and answers; null unless every output has an answer. Data that cannot be made has one. */
  get data(): string | null {
    const { testData } = this.verifier;
    if (!testData.ok) return '';
    const { reference, key } = testData.value;
    const { kernel, outputs, case: one } = this.candidates.workload;
    if (!reference) return outputs.every(({ name }) => one.outputs.has(name)) ? key : null;
    const model = reference.kind === 'variant' && kernel.variants.find(({ name }) => name === reference.variant);
    return !model || this.candidates.isEligible(this.problem.plan(model)) ? key : null;
  }

  now(): number {
    return performance.now();
  }

  expect(choices: Choice[]): void {
    const { device } = this.candidates.context;
    const build = async (choice: Choice): Promise<void> => {
      const { plan } = unwrap(this.candidates.plan(choice));
      checkLimits(plan, device, Infinity);
      const { programs } = await compile(device, plan, this.signal);
      await withGuards(device, plan, programs, false, this.signal);
    };
    // What goes wrong here goes wrong again in `check`, which reports it.
    this.compiling = Promise.allSettled([this.compiling, ...choices.map(build)]).then(() => null);
  }

  async verify(choice: Choice): Promise<Verified> {
    // A candidate that fails in planning awaits nothing, and thousands of them must not keep Stop from being heard.
    await new Promise((resolve) => setTimeout(resolve));
    const verified = await this.verifier.verifyPlan(this.candidates.variantOf(choice), this.candidates.plan(choice));
    this.signal?.throwIfAborted();
    if (isRight(verified.verdict)) this.ended.set(idOf(choice), verified.findings);
    return verified;
  }

  async check(choice: Choice): Promise<Checked> {
    const { verdict, findings, plan } = await this.verify(choice);
    const { flops, bytes } = costOf(
      this.candidates.variantOf(choice),
      this.candidates.workload,
      plan?.config ?? choice.config,
    );
    const finding = verdict === 'pass' ? null : (findings.find(isError) ?? findings[0] ?? null);
    const hopeless = finding?.code === 'reference' || !this.verifier.testData.ok;
    const alike = hopeless ? 'all' : finding?.code === 'missing-feature' ? 'variant' : undefined;
    return { status: STATUS[verdict], reason: finding?.message ?? null, finding, flops, bytes, alike };
  }

  /** Once known, it is at hand even after Stop or the loss of the device. So are `warningsOf`. */
  async safety(choice: Choice): Promise<Safety> {
    const id = idOf(choice);
    if (!this.safeties.has(id))
      this.safeties.set(id, await safetyOf(this.bench, this.candidates.candidate(choice), this.signal));
    return this.safeties.get(id)!;
  }

  async sanitize(choice: Choice): Promise<Diagnostic | null> {
    return (await this.safety(choice)).faults[0] ?? null;
  }

  /** Of one that was found right, here or earlier in this process. A live verifier reuses that verdict. */
  async warningsOf(choice: Choice): Promise<Diagnostic[]> {
    const known = this.ended.get(idOf(choice));
    if (known) return known;
    const { bench, candidates, problem, signal } = this;
    const verifier = new Verifier(bench, candidates.context.project, problem, { signal, live: true });
    const { findings } = await verifier.verifyPlan(candidates.variantOf(choice), candidates.plan(choice));
    return findings.filter((finding) => !isError(finding));
  }

  runnable(choice: Choice): Runnable {
    if (!this.ended.has(idOf(choice))) throw new Error(`${idOf(choice)} has not been verified.`);
    const { plan } = unwrap(this.candidates.plan(choice));
    return { plan, contents: startingContents(plan, this.inputs(), 0) };
  }

  inputs(): ReadonlyMap<string, Uint8Array> {
    return unwrap(this.verifier.testData).inputs();
  }

  async open(choice: Choice): Promise<Runner> {
    await this.compiling;
    const runnable = this.runnable(choice);
    const pool = new Pool(this.candidates.context.device);
    const close = (): void => pool.destroy();
    if (runnable.plan.dispatches.length === 0) return { benchmark: null, close };
    try {
      return { benchmark: await this.clock.benchmark(pool, runnable, this.candidates.variantOf(choice).span), close };
    } catch (thrown) {
      close();
      throw thrown;
    }
  }
}
