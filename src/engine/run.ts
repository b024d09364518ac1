// A run: for each problem, verify each variant, and then time those that are right against each other.
import { LRUCache } from 'lru-cache';
import { captureAsync, type Outcome } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import { BUDGETS, timeTogether, type PlanTiming } from '../timing/timing.ts';
import { TunedRun } from '../tune/tuned-run.ts';
import type { Tuner } from '../tune/tuner.ts';
import type { Context, Problem, Verified } from '../verify/problem.ts';
import { untimed, withTimes } from './ranking.ts';
import { isRight, keyOf } from './result.ts';
import { diagnosticsOf, problemsOf } from './select.ts';
import type { OutputView, Report, Result, RunOptions } from './types.ts';

const isTimed = ({ verdict, plan }: Verified): boolean => isRight(verdict) && plan!.dispatches.length > 0;

/** Times taken at different moments are never compared, so they are cached by the whole set that was timed together. */
const timingKey = (verified: Verified[]): string => String(verified.filter(isTimed).map(({ key }) => key));

export class Runner {
  /** By `keyOf` a result, the outputs of the problem that ran last. */
  readonly views = new Map<string, OutputView[]>();
  private readonly timings = new LRUCache<string, PlanTiming[]>({ max: 64 });

  constructor(
    private readonly context: Context,
    private readonly tuner: Tuner,
  ) {}

  async run(project: Project, options: RunOptions): Promise<Report> {
    const { selection = {}, signal, live, onProgress } = options;
    signal?.throwIfAborted();
    const problems = problemsOf(project, selection, { ...this.context, signal, live });
    const results: Result[] = [];
    for (const [i, problem] of problems.entries()) {
      const progress = (label: string, part: number): void => {
        signal?.throwIfAborted();
        onProgress?.({ label, fraction: (i + part) / problems.length });
      };
      results.push(...(await this.runProblem(problem, options, progress)));
      problem.release();
    }
    const stopped = results.filter(({ verdict }) => verdict === 'error').flatMap(({ findings }) => findings);
    return { results, diagnostics: diagnosticsOf(project, selection, stopped) };
  }

  /** `results` are those of `verified`, before timing. */
  async time(
    problem: Problem,
    verified: Verified[],
    onProgress: (part: number) => void,
    results = verified.map((one) => untimed(problem, one)),
  ): Promise<Result[]> {
    const timed = verified.filter(isTimed);
    const measure = (): Promise<Outcome<PlanTiming[]>> => captureAsync(() => this.measure(problem, timed, onProgress));
    let outcome = await measure();
    if (!outcome.ok && outcome.diagnostics[0]!.code === 'device-lost') outcome = await measure();
    if (!outcome.ok) {
      const findings = outcome.diagnostics;
      return results.map((result, i) => (isTimed(verified[i]!) ? { ...result, verdict: 'error', findings } : result));
    }
    const timings = verified.map((one) => outcome.value[timed.indexOf(one)] ?? null);
    return withTimes(problem, results, timings);
  }

  private async runProblem(
    problem: Problem,
    options: RunOptions,
    progress: (label: string, part: number) => void,
  ): Promise<Result[]> {
    const { live, signal, onResult } = options;
    const tuned = await TunedRun.find(this.tuner, problem, options);
    const verified: Verified[] = [];
    const results: Result[] = [];
    this.views.clear();
    for (const [i, variant] of problem.variants.entries()) {
      progress(`Verifying ${variant.name}`, i / problem.variants.length / 2);
      const winner = variant === tuned?.variant ? await tuned.verify() : null;
      verified.push(winner ?? (await problem.verify(variant)));
      signal?.throwIfAborted();
      results.push({ ...untimed(problem, verified[i]!), ...(winner && { tuned: tuned!.mark }) });
      this.views.set(keyOf(results[i]!), verified[i]!.views);
      onResult?.(results[i]!);
    }
    if (options.timing === false) return results;

    const reused = live && this.timings.has(timingKey(verified));
    const timed = await this.time(problem, verified, (part) => progress('Timing', (1 + part) / 2), results);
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
    const runnables = timed.map(({ plan }) => ({ plan: plan!, contents: problem.contentsOf(plan!) }));
    const timings = await problem.execute(runnables[0]!.plan, ({ backend }) =>
      timeTogether(backend.device, runnables, BUDGETS[live ? 'live' : 'asked'], onProgress),
    );
    this.timings.set(timingKey(timed), timings);
    return timings;
  }
}
