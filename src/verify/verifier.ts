// Reaches the verdicts of one heat.
import { LRUCache } from 'lru-cache';
import { isError, type Diagnostic } from '../base/diagnostic.ts';
import { digestData } from '../base/digest.ts';
import { capture, captureAsync, fail, unwrap, type Outcome } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { Variant } from '../contract/kernel.ts';
import type { Problem } from '../engine/select.ts';
import type { OutputView, RunOptions, Verdict } from '../engine/types.ts';
import type { Device, Devices } from '../gpu/device.ts';
import type { Timeout } from '../gpu/execute.ts';
import { DEFAULT_LOOP_LIMIT } from '../plan/limits.ts';
import { PLACES, type Plan } from '../plan/plan.ts';
import type { Planned } from '../plan/planner.ts';
import { idleWarnings } from './reference-faults.ts';
import type { CallReference } from './reference.ts';
import { Sensitivity } from './sensitivity.ts';
import { TestData, type Arrays } from './test-data.ts';
import { toleranceFor, type Precision } from './tolerance.ts';
import type { Expectation, Verification } from './verdict.ts';
import { verifyPlan } from './verify.ts';

/** How long one execution may hold the adapter. A GPU also draws the screen, and its driver resets it after a while. */
const SECONDS = { live: { software: 10, hardware: 1 }, asked: { software: 60, hardware: 10 } };

export interface Verified {
  verdict: Verdict;
  findings: Diagnostic[];
  views: OutputView[];
  plan: Plan | null;
  /** Equal where all that bears on the verdict and the time is. */
  key: string;
}

/** A finding is good only while its lines stay put, which `places` tells. */
type Kept = { outcome: Outcome<Verification>; places: string };

export function verdictCache(): LRUCache<string, Kept> {
  const bytes = ({ outcome }: Kept): number =>
    (outcome.ok ? outcome.value.views : []).reduce((sum, { got }) => sum + 2 * got.byteLength, 4096);
  return new LRUCache({ maxSize: 2 ** 28, max: 256, sizeCalculation: bytes });
}

export interface Bench {
  devices: Devices;
  callReference: CallReference;
  verdicts: ReturnType<typeof verdictCache>;
}

export function timeoutFor(device: Device, plan: Plan, { live, signal }: RunOptions): Timeout {
  const usual = SECONDS[live ? 'live' : 'asked'][device.details.software ? 'software' : 'hardware'];
  if (live) return { seconds: usual, advice: 'If it does, press Run to give them longer.', signal };
  const seconds = Math.round(usual * Math.max(1, plan.loopLimit / DEFAULT_LOOP_LIMIT));
  return {
    seconds,
    advice: 'If it does, use a smaller case, or raise `loop_limit`, which allows more time too.',
    signal,
  };
}

export class Verifier {
  readonly testData: Outcome<TestData>;
  private readonly reached = new Map<Variant, Verified>();

  constructor(
    private readonly bench: Bench,
    private readonly project: Project,
    private readonly problem: Problem,
    private readonly options: RunOptions,
  ) {
    this.testData = capture(() => new TestData(project, unwrap(problem.workload), bench.callReference, options.signal));
  }

  verify(variant: Variant): Promise<Verified> {
    return this.problem.usual?.(variant)
      ? this.verifyPlan(variant, this.problem.plan(variant))
      : this.verifyUsual(variant);
  }

  /** Whatever `chosen` says of it. */
  async verifyUsual(variant: Variant): Promise<Verified> {
    const planned = (): Outcome<Planned> => this.problem.usual?.(variant) ?? this.problem.plan(variant);
    if (!this.reached.has(variant)) this.reached.set(variant, await this.reach(variant, planned(), true));
    return this.reached.get(variant)!;
  }

  /** Of a variant in another configuration, which even the reference must justify against its usual one. */
  verifyPlan(variant: Variant, planned: Outcome<Planned>): Promise<Verified> {
    return this.reach(variant, planned, false);
  }

  /** For each output under the default tolerance, the slack that this right result needs on any GPU. */
  async slackInAdvance({ plan, views }: Verified, precision: Precision): Promise<Arrays<Float32Array>> {
    const device = await this.bench.devices.acquire(plan!.span);
    const expected = new Map(views.flatMap(({ name, want }) => (want ? [[name, want]] : [])));
    const allowed = new Map(
      views.flatMap(({ name, dtype, want }) => {
        const terms = want && toleranceFor(dtype, precision, want).terms;
        return terms ? [[name, want.map((value) => terms.relative * Math.abs(value) + terms.floor)]] : [];
      }),
    );
    const timeout = timeoutFor(device, plan!, this.options);
    const sensitivity = new Sensitivity(device, unwrap(this.testData), expected, [plan!], timeout);
    const slack = await device.watch(plan!.span, () => sensitivity.slackInAdvance(allowed), timeout.signal);
    // What has passed here must pass there.
    for (const { name, got, want } of views) {
      slack.get(name)?.forEach((measured, i, all) => {
        const error = Math.abs(got[i]! - want![i]!);
        if (error > allowed.get(name)![i]!) all[i] = Math.max(measured, error);
      });
    }
    return slack;
  }

  private async reach(variant: Variant, planned: Outcome<Planned>, usual: boolean): Promise<Verified> {
    const { plan = null, warnings = [] } = planned.ok ? planned.value : {};
    const outcome = await captureAsync(() => this.judge(variant, unwrap(planned), usual));
    if (outcome.ok) return { ...outcome.value, findings: [...outcome.value.findings, ...warnings], plan };
    const verdict = outcome.diagnostics.some(isError) ? 'error' : 'skipped';
    return { verdict, findings: [...outcome.diagnostics, ...warnings], views: [], plan, key: '' };
  }

  private async judge(
    variant: Variant,
    { plan, files }: Planned,
    usual: boolean,
  ): Promise<Verification & { key: string }> {
    const testData = unwrap(this.testData);
    const { reference } = testData;
    const model =
      reference?.kind === 'variant' && this.problem.kernel.variants.find(({ name }) => name === reference.variant);
    const modelled = model && (model !== variant || !usual) ? await this.verifyUsual(model) : null;
    const expected = async (): Promise<ReadonlyMap<string, Float64Array>> => {
      if (!modelled || !model || modelled.verdict === 'skipped') return testData.expected();
      if (modelled.verdict !== 'unverified') {
        const why = modelled.findings[0]?.message ?? '';
        fail('reference', `The reference, \`${model.name}\`, has no answer (${modelled.verdict}). ${why}`, model.span);
      }
      return new Map([...modelled.views.map(({ name, got }) => [name, got] as const), ...(await testData.expected())]);
    };

    const device = await this.bench.devices.acquire(variant.span);
    const key = digestData([testData.key, modelled?.key, plan, variant.precision, device.details], PLACES);
    const places = digestData([variant.span, ...files.map((path) => [path, this.project.get(path)])]);
    const kept = this.options.live ? this.bench.verdicts.get(key) : undefined;
    const clean = kept?.outcome.ok && kept.outcome.value.findings.length === 0;
    if (kept && (clean || kept.places === places)) return { ...unwrap(kept.outcome), key };

    const timeout = timeoutFor(device, plan, this.options);
    const expectationOf = async (): Promise<Pick<Expectation, 'expected' | 'sensitivity'>> => {
      const known = await expected();
      const plans = modelled?.verdict === 'unverified' ? [modelled.plan!, plan] : [plan];
      return { expected: known, sensitivity: new Sensitivity(device, testData, known, plans, timeout) };
    };
    const subject = { plan, precision: variant.precision, inputs: () => testData.inputs(), expectationOf };
    const outcome = await captureAsync(async () => {
      const checked = await device.watch(variant.span, () => verifyPlan(device, subject, timeout), timeout.signal);
      return { ...checked, findings: [...checked.findings, ...(await idleWarnings(testData))] };
    });
    // These two may go differently next time.
    const transient =
      !outcome.ok && outcome.diagnostics.some(({ code }) => code === 'device-lost' || code === 'reference');
    if (!transient) this.bench.verdicts.set(key, { outcome, places });
    return { ...unwrap(outcome), key };
  }
}
