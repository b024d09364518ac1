// The tuner's evaluator on a real device. Its verdicts are a run's, guard and all.
import { isError, type Diagnostic } from '../base/diagnostic.ts';
import { capture, unwrap } from '../base/outcome.ts';
import { GpuBackend } from '../gpu/backend.ts';
import { Pool } from '../gpu/bound-plan.ts';
import { costOf } from '../plan/cost.ts';
import { membersOf } from '../plan/members.ts';
import { benchmarkFor, type Runnable } from '../timing/benchmark.ts';
import type { Clock } from '../timing/clock.ts';
import { EndToEndClock } from '../timing/end-to-end.ts';
import { stopwatchOn } from '../timing/timing.ts';
import type { Choice } from '../verify/candidate.ts';
import type { Verified } from '../verify/problem.ts';
import { isRight, type Verdict } from '../verify/result.ts';
import type { Candidates } from './candidates.ts';
import type { Checked, Evaluator, OpenBenchmark } from './evaluator.ts';
import { checkSafety, type Safety } from './safety.ts';
import { idOf } from './space.ts';

const STATUS: Record<Verdict, Checked['status']> = {
  pass: 'right',
  fail: 'wrong',
  error: 'error',
  unverified: 'not-tried',
  skipped: 'not-tried',
};

export class DeviceEvaluator implements Evaluator {
  readonly clock: Clock;
  /** By id, the warnings of those that have ended guarded on this data. Nothing else is ever dispatched unguarded. */
  private readonly ended = new Map<string, Diagnostic[]>();
  private readonly safeties = new Map<string, Safety>();
  private compiling: Promise<unknown> = Promise.resolve();

  constructor(private readonly candidates: Candidates) {
    const { device, policy } = candidates.context;
    const { span } = candidates.workload.case;
    this.clock =
      policy.timing === 'end-to-end'
        ? new EndToEndClock(device.gpu, device.details.software, (work) => device.watchSubmit(span, work))
        : stopwatchOn(device, span);
  }

  get lost(): boolean {
    return this.candidates.context.device.lost !== null;
  }

  /** Names the test data; null unless every output has expected values. Data that cannot be made has them. */
  get data(): string | null {
    const { problem, workload } = this.candidates;
    const testData = capture(() => problem.testData);
    if (!testData.ok) return '';
    const { reference, key } = testData.value;
    const isStated = workload.outputs.flatMap(membersOf).every(({ name }) => workload.case.outputs.has(name));
    if (!reference) return isStated || problem.kernel.verify ? key : null;
    const variant = problem.referenceVariant;
    return !variant || this.candidates.isEligible(problem.plan(problem.candidateOf(variant, true))) ? key : null;
  }

  now(): number {
    return performance.now();
  }

  expect(choices: Choice[]): void {
    const { context, problem } = this.candidates;
    const timeout = { seconds: Infinity, advice: '', signal: problem.context.signal };
    const build = async (choice: Choice): Promise<unknown> =>
      new GpuBackend(context.device).compile(unwrap(this.candidates.plan(choice)).plan, timeout);
    // What goes wrong here goes wrong again in `check`, which reports it.
    this.compiling = Promise.allSettled([this.compiling, ...choices.map(build)]).then(() => null);
  }

  async verify(choice: Choice): Promise<Verified> {
    // A candidate that fails in planning awaits nothing, and thousands of them must not hold up Stop.
    await new Promise((resolve) => setTimeout(resolve));
    const { problem } = this.candidates;
    const verified = await problem.verify(this.candidates.candidateOf(choice));
    problem.context.signal?.throwIfAborted();
    if (isRight(verified.verdict)) this.ended.set(idOf(choice), verified.findings);
    return verified;
  }

  async check(choice: Choice): Promise<Checked> {
    const { problem, workload } = this.candidates;
    const { candidate, verdict, findings, plan } = await this.verify(choice);
    const { flops, bytes } = costOf(candidate.variant, workload, plan?.config ?? choice.config);
    // The reference variant is right by definition.
    const status = verdict === 'unverified' && problem.isReference(candidate) ? 'right' : STATUS[verdict];
    const finding = status === 'right' ? null : (findings.find(isError) ?? findings[0] ?? null);
    const hopeless = finding?.code === 'reference' || this.data === '';
    const alike = hopeless ? 'all' : finding?.code === 'missing-feature' ? 'variant' : undefined;
    return { status, reason: finding?.message ?? null, finding, flops, bytes, alike };
  }

  /** Once known, it is at hand even after Stop or the loss of the device. So are `warningsOf`. */
  async safety(choice: Choice): Promise<Safety> {
    const id = idOf(choice);
    if (!this.safeties.has(id))
      this.safeties.set(id, await checkSafety(this.candidates.problem, this.candidates.candidateOf(choice)));
    return this.safeties.get(id)!;
  }

  async sanitize(choice: Choice): Promise<Diagnostic | null> {
    return (await this.safety(choice)).faults[0] ?? null;
  }

  /** Of one that was found right, here or earlier in this process. */
  async warningsOf(choice: Choice): Promise<Diagnostic[]> {
    const known = this.ended.get(idOf(choice));
    if (known) return known;
    const { candidates } = this;
    const { findings } = await candidates.problem.verify(candidates.candidateOf(choice), { reuse: true });
    return findings.filter((finding) => !isError(finding));
  }

  runnable(choice: Choice): Runnable {
    if (!this.ended.has(idOf(choice))) throw new Error(`${idOf(choice)} has not been verified.`);
    const { candidates } = this;
    return candidates.problem.runnable(unwrap(candidates.plan(choice)).plan, candidates.context.device.details);
  }

  async open(choice: Choice): Promise<OpenBenchmark> {
    await this.compiling;
    const runnable = this.runnable(choice);
    const pool = new Pool(this.candidates.context.device);
    const benchmark = runnable.plan.dispatches.length > 0 ? await benchmarkFor(pool, runnable) : null;
    return { benchmark, close: () => pool.destroy() };
  }
}
