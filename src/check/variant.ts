// What `check` does to one execution, beyond its verdict: sanitizers, repeated runs, and a dense twin.
import { isError, type Diagnostic } from '../base/diagnostic.ts';
import { capture, captureAsync, unwrap, type Outcome } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { Variant } from '../contract/kernel.ts';
import { isRight } from '../engine/result.ts';
import type { Problem } from '../engine/select.ts';
import type { OutputView, Verdict } from '../engine/types.ts';
import type { Config, Plan } from '../plan/plan.ts';
import { planVariant, type Planned } from '../plan/planner.ts';
import { receivedBy, workloadOf, type Workload } from '../plan/workload.ts';
import { isDense } from '../tensor/layout.ts';
import { calleeChooser } from '../verify/chosen.ts';
import { startingContents } from '../verify/poison.ts';
import { unrepeatable } from '../verify/repeat.ts';
import { notSanitized, sanitize } from '../verify/sanitize.ts';
import type { Sanitized } from '../verify/sanitized.ts';
import { TestData } from '../verify/test-data.ts';
import { timeoutFor, Verifier, type Bench, type Verified } from '../verify/verifier.ts';
import { bulkOf } from './fit.ts';
import { denseTwin, layoutClaim } from './twin.ts';
import type { CheckOptions } from './types.ts';

export interface CheckedCase {
  verdict: Verdict;
  findings: Diagnostic[];
  views: OutputView[];
  plan: Plan | null;
  /** Null where the kernel did not run. */
  sanitized: Sanitized | null;
  strided: boolean;
  repeated: boolean;
}

/** By `bulkOf`: the sanitizers make a kernel many times slower. */
export const MOST_SANITIZED = 8;
const RUNS = { plain: 3, atomics: 12 };

/** Of one variant. */
export class VariantCheck {
  private readonly plans = new Map<string, Outcome<Planned>>();

  constructor(
    readonly bench: Bench,
    readonly project: Project,
    readonly variant: Variant,
    readonly options: CheckOptions,
  ) {}

  /** Cases that differ only in their data share a plan. */
  readonly planFor = (workload: Workload, config: Config): Outcome<Planned> => {
    const { key, scope, instrumented, kernel } = workload;
    const id = JSON.stringify([key.dtypes, key.absent, [...scope], config, instrumented, kernel.loopLimit]);
    if (!this.plans.has(id)) this.plans.set(id, this.plan(workload, this.variant, config));
    return this.plans.get(id)!;
  };

  testData(workload: Workload): TestData {
    return new TestData(this.project, workload, this.bench.callReference, this.options.signal);
  }

  /** A `brief` execution gets only the time of a live run. */
  verify(workload: Workload, config: Config, leastScale?: Record<string, number>, brief = false): Promise<Verified> {
    const { kernel, key } = workload;
    const isModel = kernel.reference?.kind === 'variant' && kernel.reference.variant === this.variant.name;
    const precision = { ...this.variant.precision, leastScale };
    const checked = isModel ? this.variant : { ...this.variant, precision };
    const problem: Problem = {
      kernel,
      case: workload.case,
      key,
      variants: [checked],
      workload: { ok: true, value: workload },
      plan: (variant) => (variant === checked ? this.planFor(workload, config) : this.plan(workload, variant, {})),
      subject: ({ name }) => ({ kernel: kernel.name, variant: name, case: workload.case.name, dtypes: key.dtypes }),
    };
    return new Verifier(this.bench, this.project, problem, { signal: this.options.signal, live: brief }).verify(
      checked,
    );
  }

  /** `verified` tells that the ordinary build has ended on this workload, or why it has not. */
  async check(
    workload: Workload,
    verified: Omit<Verified, 'key'>,
    leastScale?: Record<string, number>,
  ): Promise<CheckedCase> {
    const { plan, verdict } = verified;
    if (!plan || verdict === 'error' || verdict === 'skipped')
      return { ...verified, sanitized: null, strided: false, repeated: false };
    const strided = receivedBy(this.variant, workload).inputs.filter(({ layout }) => !isDense(layout));
    const settled = this.options.bail && verdict === 'fail';
    const sanitized = settled ? notSanitized('The check ended here.') : await this.sanitize(workload, plan);
    const findings = [...sanitized.findings, ...verified.findings];
    const again = this.variant.repeatable && isRight(verdict) ? await this.repeat(workload, plan) : null;
    if (again?.ok) findings.push(...again.value);
    if (strided.length > 0 && findings.some(isError) && (await this.passesDense(workload, plan.config, leastScale)))
      findings.unshift(layoutClaim(this.variant, strided, findings.find(isError)!));
    // What kept it from running again, such as a lost device, does not make it wrong.
    const stopped = again && !again.ok && !findings.some(isError) ? again.diagnostics : [];
    return {
      ...verified,
      verdict: findings.some(isError) ? 'fail' : stopped.length > 0 ? 'error' : verdict,
      findings: [...stopped, ...findings],
      sanitized,
      strided: strided.length > 0,
      repeated: again?.ok ?? false,
    };
  }

  private plan(workload: Workload, variant: Variant, config: Config): Outcome<Planned> {
    const { set = {} } = this.options.selection ?? {};
    return capture(() =>
      planVariant(this.project, workload, variant, { ...set, ...config }, calleeChooser(workload, variant, set)),
    );
  }

  onDevice<T>(
    workload: Workload,
    plan: Plan,
    work: (...args: Parameters<typeof sanitize>) => Promise<T>,
  ): Promise<Outcome<T>> {
    const { signal } = this.options;
    return captureAsync(async () => {
      const device = await this.bench.devices.acquire(plan.span);
      const contents = startingContents(plan, this.testData(workload).inputs(), 0);
      return device.watch(plan.span, () => work(device, plan, contents, timeoutFor(device, plan, { signal })), signal);
    });
  }

  private async sanitize(workload: Workload, { config }: Plan): Promise<Sanitized> {
    if (bulkOf(workload) > MOST_SANITIZED) return notSanitized('This case is too large to sanitize quickly.');
    const done = await captureAsync(async () => {
      const { plan } = unwrap(this.planFor({ ...workload, instrumented: true }, config));
      return unwrap(await this.onDevice(workload, plan, sanitize));
    });
    return done.ok ? done.value : notSanitized(done.diagnostics[0]!.message);
  }

  private repeat(workload: Workload, plan: Plan): Promise<Outcome<Diagnostic[]>> {
    const runs = RUNS[plan.shaders.some(({ wgsl }) => wgsl.includes('atomic')) ? 'atomics' : 'plain'];
    return this.onDevice(workload, plan, (device, _, contents, timeout) =>
      unrepeatable(device, plan, contents, runs, timeout),
    );
  }

  private async passesDense(workload: Workload, config: Config, leastScale?: Record<string, number>): Promise<boolean> {
    const twin = capture(() =>
      workloadOf(workload.kernel, denseTwin(workload, this.testData(workload).inputs()), workload.key),
    );
    return (
      twin.ok && isRight((await this.check(twin.value, await this.verify(twin.value, config, leastScale))).verdict)
    );
  }
}
