// A run: for each problem, verify each variant, and then time those that are right against each other.
import { LRUCache } from 'lru-cache';
import { warning, type Diagnostic } from '../base/diagnostic.ts';
import { captureAsync, unwrap, type Outcome } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { Variant } from '../contract/kernel.ts';
import { inLockstep, type Lockstep } from '../gpu/lockstep.ts';
import type { Planned } from '../plan/planner.ts';
import type { Workload } from '../plan/workload.ts';
import { BUDGETS, timeTogether, type PlanTiming } from '../timing/timing.ts';
import type { PolicyInput } from '../tune/policy.ts';
import { smallerWorkloads } from '../tune/smaller.ts';
import { TunedRun } from '../tune/tuned-run.ts';
import type { Tuner } from '../tune/tuner.ts';
import { candidateLike } from '../verify/candidate.ts';
import type { OutputView } from '../verify/compare.ts';
import { placeMismatches } from '../verify/place.ts';
import { printsOf } from '../verify/printed.ts';
import { simulatesAll, type Context, type Problem, type Verified } from '../verify/problem.ts';
import { errorsOf, isRight, keyOf, untimed, type Progress, type Result } from '../verify/result.ts';
import { diagnosticsOf, problemsOf, type Selection } from '../verify/select.ts';
import { Against, type OldVersion } from './against.ts';
import { arraysOf, type NpyArray } from './arrays.ts';
import { groupsOf } from './groups.ts';
import { withLargerCase, withTimes } from './ranking.ts';

export interface RunRequest {
  selection?: Selection;
  /** The selection's problems, where they have been planned already. */
  planned?: Problem[];
  /**
   * Nobody asked for this run: it follows an edit, or a link being opened. It reuses the verdicts of what did not
   * change, times briefly, and gives up sooner on a slow kernel.
   */
  live?: boolean;
  /** False gives verdicts only, each with a null `medianNs`. */
  timing?: boolean;
  /** Also times each variant against the same one in this version of the project. */
  against?: OldVersion;
  /** Run the winner that the tuning cache holds under this policy, in place of its variant's first combination. */
  tuned?: PolicyInput;
  /** Aborting makes the run reject with the signal's reason. */
  signal?: AbortSignal;
  /** Called with each verdict as it is reached, and again for the same subject once it is placed or timed. */
  onResult?: (result: Result) => void;
  /** Called with each input, expected output and output, once the verdicts of their case are in. */
  onArray?: (array: NpyArray) => void;
  onProgress?: (progress: Progress) => void;
}

export interface Report {
  results: Result[];
  /** Diagnostics of the project, and of results that could not run. Other findings stay with their results. */
  diagnostics: Diagnostic[];
}

const isTimed = ({ verdict, plan, simulated }: Verified): boolean =>
  isRight(verdict) && !simulated && plan!.dispatches.length > 0;

/** Times taken at different moments are never compared, so they are cached by the whole set that was timed together. */
const timingKey = (verified: Verified[]): string => String(verified.filter(isTimed).map(({ digest }) => digest));

function* smallerCases(problem: Problem, { candidate }: Verified): Generator<Workload> {
  const planned = unwrap(problem.plan(candidate));
  const like = candidateLike(candidate.variant, planned);
  const planFor = (workload: Workload): Outcome<Planned> => problem.on(workload).plan(like);
  yield* smallerWorkloads(problem.project, unwrap(problem.workload), candidate.variant, planned, planFor);
}

/** With each mismatch at its true line, which for a large case comes from a smaller one. */
function placed<V extends Verified>(problem: Problem, verified: V): Promise<V> {
  return placeMismatches(problem, verified, smallerCases(problem, verified));
}

export class Runner {
  /** By `keyOf` a result, the outputs of the problem that ran last. */
  readonly views = new Map<string, OutputView[]>();
  private readonly timings = new LRUCache<string, PlanTiming[]>({ max: 64 });

  constructor(
    private readonly context: Context,
    private readonly tuner: Tuner,
    /** Does `work` while no frame is played. */
    private readonly alone: <T>(work: () => Promise<T>) => Promise<T>,
  ) {}

  async run(project: Project, options: RunRequest): Promise<Report> {
    const { selection = {}, signal, live, onProgress } = options;
    signal?.throwIfAborted();
    const context = { ...this.context, signal, live };
    const problems = options.planned?.map((one) => one.handOver(context)) ?? problemsOf(project, selection, context);
    const against = options.against && new Against(options.against, selection.set);
    const results: Result[] = [];
    for (const [i, problem] of problems.entries()) {
      const progress = (label: string, part: number): void => {
        signal?.throwIfAborted();
        onProgress?.({ label, fraction: (i + part) / problems.length });
      };
      results.push(...(await this.runProblem(problem, options, progress, against)));
      problem.release();
    }
    const others = [...errorsOf(results), ...(against?.diagnostics ?? [])];
    return { results, diagnostics: diagnosticsOf(project, selection, others) };
  }

  /** The results of a written case in a check: placed, and timed if `timing`, as a run's are. */
  async finish(
    timing: boolean,
    problem: Problem,
    verified: Verified[],
    onProgress: (part: number) => void,
  ): Promise<Result[]> {
    const results: Result[] = [];
    for (const one of verified) results.push(untimed(problem, await placed(problem, one)));
    return timing ? this.time(problem, verified, onProgress, results) : results;
  }

  /** `results` are those of `verified`, before timing. */
  private async time(
    problem: Problem,
    verified: Verified[],
    onProgress: (part: number) => void,
    results: Result[],
  ): Promise<Result[]> {
    const timed = verified.filter(isTimed);
    const outcome = await captureAsync(() => this.measure(problem, timed, onProgress));
    if (!outcome.ok) {
      const [cause] = outcome.diagnostics as [Diagnostic];
      // Each was verified alone, so lack of room for all of them at once is the fault of none.
      const crowded = 'This was not timed: the adapter has too little memory to time all the variants together.';
      const failed = (result: Result): Result =>
        cause.code === 'launch-limit'
          ? { ...result, findings: [...result.findings, warning(cause.code, crowded, problem.case.span)] }
          : { ...result, verdict: 'error', findings: outcome.diagnostics };
      return results.map((result, i) => (isTimed(verified[i]!) ? failed(result) : result));
    }
    const timings = verified.map((one) => outcome.value[timed.indexOf(one)] ?? null);
    return withLargerCase(problem, withTimes(problem, results, timings));
  }

  private async runProblem(
    problem: Problem,
    options: RunRequest,
    progress: (label: string, part: number) => void,
    against: Against | undefined,
  ): Promise<Result[]> {
    const { live, signal, onResult, onArray } = options;
    const tuned = await TunedRun.find(this.tuner, problem, options);
    const verified: Verified[] = [];
    const results: Result[] = [];
    this.views.clear();
    const verify = async (variant: Variant, lockstep: Lockstep | undefined): Promise<void> => {
      const i = problem.variants.indexOf(variant);
      progress(`Verifying ${variant.name}`, i / problem.variants.length / 2);
      const winner = variant === tuned?.variant ? await tuned.verify(lockstep) : null;
      verified[i] = winner ?? (await problem.verify(variant, { lockstep }));
      const { logs } = problem;
      signal?.throwIfAborted();
      const extras = { ...(winner && { tuned: tuned!.mark }), ...(logs.length > 0 && { logs }) };
      results[i] = { ...untimed(problem, verified[i]), ...extras };
      this.views.set(keyOf(results[i]), verified[i].views);
      onResult?.(results[i]);
    };
    const software = (await simulatesAll(this.context)) || (await this.context.devices.current())?.details.software;
    for (const group of groupsOf(problem, software ?? true))
      await inLockstep(group.map((variant) => (lockstep) => verify(variant, group.length > 1 ? lockstep : undefined)));
    if (onArray) for (const array of arraysOf(problem, verified)) onArray(array);
    // Only now, so that no verdict waits for a simulation that adds detail to another.
    for (const [i, one] of verified.entries()) {
      const { findings } = await placed(problem, one);
      const prints = await printsOf(problem, one);
      signal?.throwIfAborted();
      if (findings === one.findings && !prints) continue;
      results[i] = { ...results[i]!, findings, ...(prints && { prints }) };
      onResult?.(results[i]!);
    }
    if (options.timing === false) return results;

    const reused = live && this.timings.has(timingKey(verified));
    const own = await this.time(problem, verified, (part) => progress('Timing', (1 + part) / 2), results);
    const timed = (await against?.compare(problem, verified, own, () => progress('Comparing versions', 1))) ?? own;
    timed.forEach((result, i) => result !== results[i] && onResult?.(result));

    const place = timed.findIndex((result) => result.tuned);
    const ban = place >= 0 && !reused ? await tuned!.watch(timed) : null;
    if (!ban) return timed;
    const banned = { ...timed[place]!, findings: [...timed[place]!.findings, ban] };
    onResult?.(banned);
    return timed.with(place, banned);
  }

  private async measure(
    problem: Problem,
    timed: Verified[],
    onProgress: (part: number) => void,
  ): Promise<PlanTiming[]> {
    if (timed.length === 0) return [];
    const { live } = problem.context;
    const cached = live && this.timings.get(timingKey(timed));
    if (cached) return cached;
    const timings = await problem.executeOnAdapter(timed[0]!.plan!, ({ backend: { device } }) => {
      const runnables = timed.map(({ plan }) => problem.runnable(plan!, device.details));
      return this.alone(() => timeTogether(device, runnables, BUDGETS[live ? 'live' : 'asked'], onProgress));
    });
    this.timings.set(timingKey(timed), timings);
    return timings;
  }
}
