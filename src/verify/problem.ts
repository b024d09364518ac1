// A problem is one kernel on one case and dtype key: the inputs, and the outputs that are expected of them. It is the one
// way from a candidate to an execution. Run verifies each variant on it, Check does that on generated problems, and Tune
// with generated candidates.
import { LRUCache } from 'lru-cache';
import { formatNumber } from '../base/count.ts';
import { isError } from '../base/diagnostic.ts';
import { digestData } from '../base/digest.ts';
import { getOrInsert } from '../base/maps.ts';
import { capture, captureAsync, fail, unwrap, type Outcome } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import { chosenOn, type Case, type Chosen, type Kernel, type Key, type Variant } from '../contract/kernel.ts';
import type { AdapterDetails } from '../gpu/adapter.ts';
import { GpuBackend, type Backend } from '../gpu/backend.ts';
import type { Contents } from '../gpu/bound-plan.ts';
import type { Devices } from '../gpu/device.ts';
import type { Timeout } from '../gpu/execute.ts';
import type { Lockstep } from '../gpu/lockstep.ts';
import { DEFAULT_LOOP_LIMIT } from '../plan/limits.ts';
import { PLACES, scratchBytesOf, type Config, type Plan } from '../plan/plan.ts';
import { planVariant, type Build, type Planned } from '../plan/planner.ts';
import { operandBytesOf, skip, workloadOf, type Workload } from '../plan/workload.ts';
import { BUDGETS, SimulatorBackend, whySimulated } from '../simulator/backend.ts';
import type { Values } from '../tensor/values.ts';
import type { Runnable } from '../timing/benchmark.ts';
import { cachesFor } from '../timing/copies.ts';
import type { Caches } from '../timing/statistics.ts';
import { candidateWith, chosenCandidate, sameChoices, type Candidate } from './candidate.ts';
import { startingContents, withoutUnreadPoison } from './poison.ts';
import { idleWarnings } from './reference-faults.ts';
import { Property } from './property.ts';
import type { CallReference } from './reference.ts';
import type { Subject, Verdict } from './result.ts';
import { expectedIn, rowRulesOf } from './rows.ts';
import { notSanitized, sanitize } from './sanitize.ts';
import type { Sanitized } from './sanitized.ts';
import { waiversIn } from './sanitizers/bounds.ts';
import type { TrialOptions } from './sanitizers/trials.ts';
import { Sensitivity, type Runner } from './sensitivity.ts';
import { referenceOf, TestData, type Arrays } from './test-data.ts';
import { withSampling } from './texels.ts';
import type { Precision } from './tolerance.ts';
import { verifyPlan, type Expectation, type Verification } from './verdict.ts';

/** How long one execution may hold the adapter. A GPU also draws the screen. See `submitSecondsOf` too. */
const SECONDS = { live: { software: 10, hardware: 1 }, asked: { software: 60, hardware: 10 } };

/** Measuring slack adds noise to each inexact built-in, which takes up to this many times the work. */
const NOISE_WORK = 16;

/** A finding is good only while its lines stay put, which `places` tells. */
type VerdictCache = LRUCache<string, { outcome: Outcome<Verification>; places: string }>;

export function verdictCache(): VerdictCache {
  return new LRUCache({
    maxSize: 2 ** 28,
    max: 256,
    sizeCalculation: ({ outcome }) =>
      (outcome.ok ? outcome.value.views : []).reduce((sum, { got }) => sum + 2 * got.byteLength, 4096),
  });
}

/**
 * When the simulator takes the adapter's place. `without-feature` is for a Plan that it cannot run at any size, and
 * `without-adapter` is that too.
 */
export type Simulation = 'always' | 'without-adapter' | 'without-feature' | 'never';

/** What the problems of one request execute with. */
export interface Context {
  devices: Devices;
  /** By default `without-feature`. */
  simulation?: Simulation;
  callReference: CallReference;
  /** The host's memory, where it is known. */
  memoryBytes?: number;
  /** Absent where nothing will ask for these verdicts again. */
  verdicts?: VerdictCache;
  signal?: AbortSignal;
  /** Nobody asked for this work. It reuses verdicts, and gives up sooner on a slow kernel. */
  live?: boolean;
}

export interface ProblemDefinition {
  project: Project;
  kernel: Kernel;
  case: Case;
  key: Key;
  /** Those that are selected. */
  variants: Variant[];
  /** Tune values in place of the contract's lists and of its `chosen`. */
  set?: Config;
  /** For a case that Assay made. A `loop_limit` below the default suits only the written ones. */
  generated?: boolean;
}

export interface VerifyOptions {
  /** See `Precision`. */
  leastScale?: Record<string, number>;
  /** Takes the reference variant to be the reference under any tune values, and so compares it with nothing. */
  anyReference?: boolean;
  /** Takes an earlier verdict where nothing that bears on it has changed. Live work always does. */
  reuse?: boolean;
  /** Halves the compiles and the executions. The guard can hide a race, so it is for a case that is sanitized too. */
  guardedOnly?: boolean;
  /** Where other candidates are verified beside it. */
  lockstep?: Lockstep;
}

export interface SanitizeOptions extends Pick<VerifyOptions, 'leastScale'>, Pick<TrialOptions, 'budget' | 'patience'> {
  /** The candidate's verdict on this problem, if it is at hand. */
  verified?: Verified;
}

export interface Verified extends Omit<Verification, 'verdict'> {
  candidate: Candidate;
  verdict: Verdict;
  /** Null where it could not be planned. */
  plan: Plan | null;
  /** Equal where all that bears on the verdict and the time is. */
  digest: string;
  /** The simulator was its back end. */
  simulated: boolean;
}

export interface Execution<On extends Backend = Backend> {
  backend: On;
  contents(): Contents;
  timeout: Timeout;
}

/** Problems that differ only in their data share a candidate's plans. */
const plans = new WeakMap<Candidate, Map<string, Outcome<Planned>>>();

export class Problem {
  readonly project: Project;
  readonly kernel: Kernel;
  readonly case: Case;
  readonly key: Key;
  readonly variants: Variant[];
  /** The item of the section's `chosen` that holds here: it names one of `variants`, and no tune values are set. */
  readonly chosen?: Chosen;
  private readonly candidates = new Map<string, Candidate>();
  private data?: TestData;
  private reference?: Verified;

  /** Without a context it can only be planned. */
  constructor(
    private readonly definition: ProblemDefinition,
    private readonly given?: Context,
    readonly workload = capture(() => workloadOf(definition.kernel, definition.case, definition.key)),
  ) {
    const { project, kernel, key, variants, set = {}, generated } = definition;
    this.project = project;
    this.kernel = kernel;
    this.case = definition.case;
    this.key = key;
    this.variants = variants;
    const chosen = generated || Object.keys(set).length > 0 ? undefined : chosenOn(kernel, this.case, key);
    if (variants.some(({ name }) => name === chosen?.variant.name)) this.chosen = chosen;
  }

  get context(): Context {
    if (!this.given) throw new Error('This problem was made without a context, so it cannot execute.');
    return this.given;
  }

  /** Fails where the case is broken. */
  get testData(): TestData {
    const { callReference, signal } = this.context;
    return (this.data ??= new TestData(this.project, unwrap(this.workload), callReference, signal));
  }

  /** What the reference has logged on this case, once a verdict has called it. */
  get logs(): string[] {
    return this.data?.logs ?? [];
  }

  /** The variant that gives the expected outputs, if one does. */
  get referenceVariant(): Variant | undefined {
    const reference = this.workload.ok ? referenceOf(this.workload.value) : null;
    return this.kernel.variants.find(({ name }) => reference?.kind === 'variant' && name === reference.variant);
  }

  with(context: Partial<Context>): Problem {
    return new Problem(this.definition, { ...this.context, ...context }, this.workload);
  }

  /** The same with a context, which takes over the plans that this has made. */
  handOver(context: Context): Problem {
    const problem = new Problem(this.definition, context, this.workload);
    for (const [id, candidate] of this.candidates) problem.candidates.set(id, candidate);
    this.release();
    return problem;
  }

  /** Another problem of the same request: by default a generated case, for the same variants. */
  on(workload: Workload, changes: Partial<ProblemDefinition> = { generated: true }): Problem {
    const { kernel, key } = workload;
    const definition = { ...this.definition, kernel, case: workload.case, key, ...changes };
    return new Problem(definition, this.given, { ok: true, value: workload });
  }

  /** Lets go of the data and plans, so that a long sweep holds those of one case at a time. */
  release(): void {
    this.data = this.reference = undefined;
    this.candidates.clear();
  }

  subject({ name }: Variant): Subject {
    return { kernel: this.kernel.name, variant: name, case: this.case.name, dtypes: this.key.dtypes };
  }

  /** A variant as a run has it, with what is chosen or set. As the reference it ignores both. */
  candidateOf(variant: Variant, asReference = false): Candidate {
    const chosen = !asReference && this.chosen?.variant.name === variant.name ? this.chosen : undefined;
    const set = asReference ? {} : (this.definition.set ?? {});
    const id = JSON.stringify([variant.name, Boolean(chosen), set]);
    return getOrInsert(this.candidates, id, () =>
      chosen ? chosenCandidate(variant, chosen) : candidateWith(variant, set),
    );
  }

  /** Needs no device, and makes no data. A variant stands for its `candidateOf`. */
  plan(of: Candidate | Variant, build: Build = {}): Outcome<Planned> {
    if (!this.workload.ok) return this.workload;
    const candidate = 'steps' in of ? this.candidateOf(of) : of;
    const workload = this.workload.value;
    const full = { ...build, leastLoopLimit: this.definition.generated ? DEFAULT_LOOP_LIMIT : 0 };
    const id = JSON.stringify([this.key.dtypes, this.key.absent, [...workload.scope], full]);
    const known = getOrInsert(plans, candidate, () => new Map());
    return getOrInsert(known, id, () => capture(() => this.planNow(workload, candidate, full)));
  }

  /** What a Plan's buffers start with, under the first poison. A verdict or an execution must have come first. */
  contentsOf(plan: Plan): Contents {
    return startingContents(plan, this.testData.inputs(), 0);
  }

  /** What it should be timed with on this adapter. A kernel that plays reads what its last frame has left in the cache. */
  cachesOn({ software }: AdapterDetails): Caches {
    const { caches, play } = this.kernel;
    return cachesFor(caches ?? (play && 'warm'), software, operandBytesOf(unwrap(this.workload)));
  }

  /** A verified Plan, as it is timed. */
  runnable(plan: Plan, adapter: AdapterDetails): Runnable {
    return { plan, contents: withoutUnreadPoison(plan, this.contentsOf(plan)), caches: this.cachesOn(adapter) };
  }

  /** Gives `work` the back end, the inputs and the timeout, and turns what the device reports into a failure. */
  async execute<T>(plan: Plan, work: (execution: Execution) => Promise<T>): Promise<T> {
    return this.executeOn(await this.backendFor(plan), plan, work);
  }

  /** For a candidate that will soon be verified under `guardedOnly`. */
  async precompile(candidate: Candidate): Promise<void> {
    await captureAsync(async () => {
      const { plan } = unwrap(this.plan(candidate));
      const backend = await this.backendFor(plan);
      backend.precompile?.(plan, this.timeoutFor(backend, plan));
    });
  }

  /** As `execute`, for work that needs the adapter itself, such as timing. Its own calls of WebGPU are for it to watch. */
  async executeOnAdapter<T>(plan: Plan, work: (execution: Execution<GpuBackend>) => Promise<T>): Promise<T> {
    return this.executeOn(new GpuBackend(await this.context.devices.acquire(plan.span)), plan, work);
  }

  /** The reference variant's own verdict is `unverified`; under other tune values it is compared with that. */
  async verify(of: Candidate | Variant, options: VerifyOptions = {}): Promise<Verified> {
    const candidate = 'steps' in of ? this.candidateOf(of) : of;
    const { referenceVariant } = this;
    const { guardedOnly } = options;
    const exempt = options.anyReference && candidate.variant.name === referenceVariant?.name;
    if (!referenceVariant || exempt || !this.plan(candidate).ok)
      return this.verifyAgainst(undefined, candidate, options);
    const reference =
      this.reference ??
      (await this.verifyAgainst(undefined, this.candidateOf(referenceVariant, true), { guardedOnly }));
    this.reference = reference;
    return this.isReference(candidate)
      ? { ...reference, candidate }
      : this.verifyAgainst(reference, candidate, options);
  }

  /** What holds the outputs of a Plan that has been executed to these expected ones. */
  async expectationOf(plan: Plan, expected: Arrays<Values>, precision: Precision): Promise<Expectation> {
    const { testData, kernel } = this;
    await testData.generate();
    const runners: Runner[] = [];
    // The reference variant may have another back end.
    for (const own of this.reference?.verdict === 'unverified' ? [this.reference.plan!, plan] : [plan]) {
      const backend = await this.backendFor(own, NOISE_WORK);
      const execute: Runner['execute'] = (changed, contents) =>
        this.executeOn(backend, own, async ({ timeout }) =>
          (await backend.compile(changed, timeout, true)).execute(contents),
        );
      runners.push({ plan: own, details: backend.details, execute });
    }
    const standard = {
      precision: withSampling(precision, plan, testData.inputs(), expected),
      expected,
      rules: rowRulesOf(testData.workload),
    };
    const property = kernel.verify && new Property(testData, kernel.verify);
    return { plan, ...standard, sensitivity: new Sensitivity(testData, standard, runners), property };
  }

  isReference(candidate: Candidate): boolean {
    const { referenceVariant } = this;
    if (candidate.variant.name !== referenceVariant?.name) return false;
    const own = this.plan(candidate);
    const theirs = this.plan(this.candidateOf(referenceVariant, true));
    return own.ok && theirs.ok && sameChoices(own.value, theirs.value);
  }

  /** What stands in the sanitizers' way is a reason in `untested`. */
  async sanitize(candidate: Candidate, options: SanitizeOptions = {}): Promise<Sanitized> {
    const { budget, patience, leastScale } = options;
    let verified = options.verified;
    const verify = async (): Promise<Verified> =>
      (verified ??= await this.verify(candidate, { anyReference: true, reuse: true, leastScale }));
    const done = await captureAsync(async () => {
      const { plan } = unwrap(this.plan(candidate, { withMarks: true }));
      await this.testData.generate();
      return sanitize(plan, this.contentsOf(plan), {
        expect: async (first) => {
          const verified = await verify();
          // Where `verify` judges, outputs may rightly differ from one simulation to the next.
          const expected = new Map([...(this.kernel.verify ? [] : first), ...expectedIn(verified.views)]);
          const precision = { ...candidate.variant.precision, leastScale };
          return { ...(await this.expectationOf(verified.plan ?? plan, expected, precision)), plan };
        },
        passed: async () => (await verify()).verdict === 'pass',
        hasReference: Boolean(this.testData.reference ?? this.kernel.verify) || this.case.outputs.size > 0,
        waived: waiversIn(this.project),
        seed: parseInt(digestData([this.case.name, this.case.seed]).slice(0, 8), 16),
        budget,
        patience,
        signal: this.context.signal,
      });
    });
    return done.ok ? done.value : notSanitized(done.diagnostics[0]!.message, null);
  }

  private planNow(workload: Workload, candidate: Candidate, build: Build): Planned {
    const { variant, config, chosen, maxScratchBytes = Infinity } = candidate;
    const planned = capture(() =>
      planVariant(this.project, workload, variant, config, candidate.chooseCalls?.(), build),
    );
    // A skip would hide a variant that can run.
    if (chosen && !planned.ok && !planned.diagnostics.some(isError) && this.plan(this.candidateOf(variant, true)).ok) {
      const head = `This item of \`chosen\` does not fit \`${this.case.name}\`.`;
      fail('binding', `${head} ${planned.diagnostics[0]!.message} Tune again, or remove it.`, chosen.span);
    }
    const bytes = scratchBytesOf(unwrap(planned).plan);
    if (bytes <= maxScratchBytes) return unwrap(planned);
    const limit = `the policy allows ${formatNumber(maxScratchBytes)}`;
    return skip('not-eligible', `It needs ${formatNumber(bytes)} bytes of scratch memory; ${limit}.`, variant.span);
  }

  private async backendFor(plan: Plan, budgets = 1): Promise<Backend> {
    const { devices, simulation, live } = this.context;
    const budget = budgets * BUDGETS[live ? 'live' : 'asked'];
    if (await simulatesAll(this.context)) return new SimulatorBackend(budget);
    const device = await devices.acquire(plan.span);
    const reason = simulation === 'never' ? undefined : whySimulated(plan, device);
    return reason ? new SimulatorBackend(budget, reason) : new GpuBackend(device);
  }

  private async executeOn<On extends Backend, T>(
    backend: On,
    plan: Plan,
    work: (execution: Execution<On>) => Promise<T>,
  ): Promise<T> {
    await this.testData.generate();
    const execution = { backend, contents: () => this.contentsOf(plan), timeout: this.timeoutFor(backend, plan) };
    return backend.watch(plan.span, () => work(execution), this.context.signal);
  }

  private timeoutFor({ details }: Backend, plan: Plan): Timeout {
    const { live, signal } = this.context;
    const usual = SECONDS[live ? 'live' : 'asked'][details.software ? 'software' : 'hardware'];
    if (live) return { seconds: usual, advice: 'If it does, press Run to give them longer.', signal };
    const advice = 'If it does, use a smaller case, or raise `loop_limit`, which allows more time too.';
    return { seconds: Math.round(usual * Math.max(1, plan.loopLimit / DEFAULT_LOOP_LIMIT)), advice, signal };
  }

  private async verifyAgainst(
    reference: Verified | undefined,
    candidate: Candidate,
    options: VerifyOptions,
  ): Promise<Verified> {
    const planned = this.plan(candidate);
    const { plan = null, warnings = [] } = planned.ok ? planned.value : {};
    const backend = await captureAsync(() => this.backendFor(unwrap(planned).plan));
    const simulated = backend.ok ? backend.value instanceof SimulatorBackend : await simulatesAll(this.context);
    const outcome = await captureAsync(() =>
      this.verifyPlanned(unwrap(backend), candidate.variant, unwrap(planned), reference, options),
    );
    const common = { candidate, plan, simulated };
    if (outcome.ok) return { ...outcome.value, ...common, findings: [...outcome.value.findings, ...warnings] };
    const verdict = outcome.diagnostics.some(isError) ? 'error' : 'skipped';
    return {
      ...common,
      verdict,
      findings: [...outcome.diagnostics, ...warnings],
      views: [],
      judged: false,
      digest: '',
    };
  }

  private async verifyPlanned(
    backend: Backend,
    variant: Variant,
    { plan, files }: Planned,
    reference: Verified | undefined,
    { leastScale, reuse, guardedOnly, lockstep }: VerifyOptions,
  ): Promise<Verification & { digest: string }> {
    const { testData, project } = this;
    const { verdicts, live } = this.context;
    const precision = { ...variant.precision, leastScale };
    const { details } = backend;
    const digest = digestData([testData.key, reference?.verdict, reference?.digest, plan, precision, details], PLACES);
    const places = digestData([variant.span, ...files.map((path) => [path, project.get(path)])]);
    const cached = live || reuse ? verdicts?.get(digest) : undefined;
    // Whoever times a verdict that is reused needs the inputs too.
    if (cached?.outcome.ok) await testData.generate();
    const clean = cached?.outcome.ok && cached.outcome.value.findings.length === 0;
    if (cached && (clean || cached.places === places)) return { ...unwrap(cached.outcome), digest };

    const outcome = await captureAsync(() =>
      this.executeOn(backend, plan, async ({ timeout }) => {
        const compiled = await backend.compile(plan, { ...timeout, lockstep }, guardedOnly);
        const verification = await verifyPlan(plan, compiled, testData.inputs(), async () => {
          const expected = new Map([...outputsOfReference(reference), ...(await testData.expected())]);
          return this.expectationOf(plan, expected, precision);
        });
        const findings = [...verification.findings, ...compiled.warnings, ...(await idleWarnings(testData))];
        return { ...verification, findings };
      }),
    );
    // These two may go differently next time.
    const transient =
      !outcome.ok && outcome.diagnostics.some(({ code }) => code === 'device-lost' || code === 'reference');
    if (!transient && !guardedOnly) verdicts?.set(digest, { outcome, places });
    return { ...unwrap(outcome), digest };
  }
}

/** Whether the simulator stands in for the adapter altogether. */
export async function simulatesAll({ simulation, devices }: Context): Promise<boolean> {
  return simulation === 'always' || (simulation === 'without-adapter' && !(await devices.current()));
}

/** A reference variant that is skipped expects nothing. One that fails leaves nothing to compare with. */
function outputsOfReference(reference: Verified | undefined): [string, Values][] {
  if (!reference || reference.verdict === 'skipped') return [];
  const { candidate, verdict, findings, views } = reference;
  if (verdict === 'unverified') return views.map(({ name, got }) => [name, got]);
  const { name, span } = candidate.variant;
  return fail(
    'reference',
    `The reference, \`${name}\`, has no answer (${verdict}). ${findings[0]?.message ?? ''}`,
    span,
  );
}
