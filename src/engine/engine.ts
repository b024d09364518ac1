// The core's front door: a project in, results out. The app holds one in a Worker, the command line one on Dawn.
import { LRUCache } from 'lru-cache';
import { captureAsync, unwrap, type Outcome } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import { Checker, type RunProblem } from '../check/checker.ts';
import type { CheckOptions, CheckReport } from '../check/types.ts';
import type { AdapterDetails } from '../gpu/adapter.ts';
import { Devices, type Device } from '../gpu/device.ts';
import { timeTogether, type PlanTiming } from '../timing/timing.ts';
import { measurePeaks } from '../tune/peaks.ts';
import { prepare, type PreparedKernel, type PrepareOptions } from '../tune/prepare.ts';
import type { Settled } from '../tune/session.ts';
import { TunedRun } from '../tune/tuned-run.ts';
import { Tuner } from '../tune/tuner.ts';
import type { CacheStore, Peaks, TuneOptions, TuneReport } from '../tune/types.ts';
import { startingContents } from '../verify/poison.ts';
import type { CallReference } from '../verify/reference.ts';
import { verdictCache, Verifier, type Bench, type Verified } from '../verify/verifier.ts';
import { untimed, withTimes } from './ranking.ts';
import { isRight, keyOf } from './result.ts';
import { diagnosticsOf, nothingRan, problemsOf, type Problem } from './select.ts';
import type { OutputView, Report, Result, RunOptions, Subject } from './types.ts';

/** What differs between hosts. */
interface Host {
  gpu: GPU | undefined;
  callReference: CallReference;
  /** Without one, tuning decisions last as long as the engine. */
  tuningStore?: CacheStore;
  /** Names the browser or the build of Dawn, whose compiler a tuning decision depends on. */
  runtime?: string;
}

const BUDGETS = { live: { samples: 15, ms: 150 }, asked: { samples: 31, ms: 700 } };

const timingKey = (runnables: Verified[]): string => runnables.map((runnable) => runnable.key).join();

function failIfAllSkipped<Ran extends Report>(report: Ran): Ran {
  const { results, diagnostics } = report;
  if (results.length === 0 || results.some(({ verdict }) => verdict !== 'skipped')) return report;
  const problem = nothingRan('Nothing ran: every result was skipped.', results[0]!.findings[0]);
  return { ...report, diagnostics: [...diagnostics, problem] };
}

export class Engine {
  private readonly bench: Bench;
  /** By the set of variants that were timed together: times taken at different moments are never compared. */
  private readonly timings = new LRUCache<string, PlanTiming[]>({ max: 64 });
  private readonly views = new Map<string, OutputView[]>();
  private readonly peaksByDevice = new WeakMap<Device, Peaks>();
  private readonly tuner: Tuner;
  private queue: Promise<unknown> = Promise.resolve();

  constructor({ gpu, callReference, tuningStore, runtime = '' }: Host) {
    this.bench = { devices: new Devices(gpu), callReference, verdicts: verdictCache() };
    this.tuner = new Tuner(this.bench, (work) => this.turn(work), runtime, tuningStore);
  }

  /** Null without WebGPU. */
  async adapter(): Promise<AdapterDetails | null> {
    return (await this.bench.devices.current())?.details ?? null;
  }

  run(project: Project, options: RunOptions = {}): Promise<Report> {
    return this.turn(() => this.runNow(project, options).then(failIfAllSkipped));
  }

  /** Runs, and then tries to break each claim on generated cases, with the sanitizers. */
  check(project: Project, options: CheckOptions = {}): Promise<CheckReport> {
    const runProblem: RunProblem = async (problem, progress) => {
      const results = await this.runProblem(project, problem, { signal: options.signal }, progress);
      return results.map((result) => ({ result, views: this.views.get(keyOf(result))! }));
    };
    return this.turn(() => new Checker(this.bench, project, options, runProblem).check().then(failIfAllSkipped));
  }

  /**
   * Picks the fastest right candidate for each case and key. It waits for runs; during another search it is `busy`.
   * `onSettled` gets each decision with the roster that can plan its winner, calls and all.
   */
  tune(project: Project, options: TuneOptions = {}, onSettled?: (settled: Settled) => void): Promise<TuneReport> {
    return this.tuner.tune(project, options, onSettled);
  }

  /** Tunes one case and key, and makes the winner ready to execute. */
  prepare(project: Project, options: PrepareOptions = {}): Promise<Outcome<PreparedKernel>> {
    return prepare(this.tuner, project, options);
  }

  /** Measured once for each device. Null without WebGPU, or where the adapter cannot run the probes. */
  peaks(signal?: AbortSignal): Promise<Peaks | null> {
    return this.turn(async () => {
      const device = await this.bench.devices.current();
      if (!device || this.peaksByDevice.has(device)) return device && this.peaksByDevice.get(device)!;
      const peaks = await captureAsync(() => measurePeaks(device, signal));
      return peaks.ok ? this.peaksByDevice.set(device, peaks.value).get(device)! : null;
    });
  }

  /** Gives the device, in its turn, to work that lives elsewhere. */
  lend<T>(work: (bench: Bench) => Promise<T>): Promise<T> {
    return this.turn(() => work(this.bench));
  }

  /** Forgets every decision, in memory and in the store. */
  clearTuning(): Promise<void> {
    return this.turn(() => this.tuner.cache.clear());
  }

  /** Copies of a result's outputs. Only those of the case and key that ran last are kept. */
  outputs(subject: Subject): OutputView[] | null {
    const views = this.views.get(keyOf(subject));
    return views?.length ? structuredClone(views) : null;
  }

  async dispose(): Promise<void> {
    await this.queue;
    await this.bench.devices.close();
  }

  /** Work waits its turn, since two at once would spoil each other's times. */
  private turn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => undefined);
    return done;
  }

  private async runNow(project: Project, options: RunOptions): Promise<Report> {
    const { selection = {}, signal, onProgress } = options;
    signal?.throwIfAborted();
    const problems = problemsOf(project, selection);
    const results: Result[] = [];
    for (const [i, problem] of problems.entries()) {
      const progress = (label: string, part: number): void => {
        signal?.throwIfAborted();
        onProgress?.({ label, fraction: (i + part) / problems.length });
      };
      results.push(...(await this.runProblem(project, problem, options, progress)));
    }
    const stopped = results.filter(({ verdict }) => verdict === 'error').flatMap(({ findings }) => findings);
    return { results, diagnostics: diagnosticsOf(project, selection, stopped) };
  }

  private async runProblem(
    project: Project,
    problem: Problem,
    options: RunOptions,
    progress: (label: string, part: number) => void,
  ): Promise<Result[]> {
    const verifier = new Verifier(this.bench, project, problem, options);
    const tuned = await TunedRun.find(this.tuner, project, problem, options);
    const verified: Verified[] = [];
    const results: Result[] = [];
    this.views.clear();
    for (const [i, variant] of problem.variants.entries()) {
      progress(`Verifying ${variant.name}`, i / problem.variants.length / 2);
      const winner = variant === tuned?.variant ? await tuned.verify(verifier, problem, options.signal) : null;
      const one = winner ?? (await verifier.verify(variant));
      options.signal?.throwIfAborted();
      verified.push(one);
      results.push({ ...untimed(problem, variant, one), ...(winner && { tuned: tuned!.mark }) });
      this.views.set(keyOf(problem.subject(variant)), one.views);
      options.onResult?.(results[i]!);
    }
    if (options.timing === false) return results;

    const runnables = verified.filter(({ verdict, plan }) => isRight(verdict) && plan!.dispatches.length > 0);
    const time = (): Promise<Outcome<PlanTiming[]>> =>
      captureAsync(() =>
        this.time(problem, verifier, runnables, options, (part) => progress('Timing', (1 + part) / 2)),
      );
    const reused = options.live && this.timings.has(timingKey(runnables));
    let timed = await time();
    if (!timed.ok && timed.diagnostics[0]!.code === 'device-lost') timed = await time();
    const places = verified.map((one) => runnables.indexOf(one));
    const final = timed.ok
      ? withTimes(
          problem,
          results,
          places.map((place) => timed.value[place] ?? null),
        )
      : results.map((result, i): Result =>
          places[i]! < 0 ? result : { ...result, verdict: 'error', findings: timed.diagnostics },
        );
    final.forEach((result, i) => result !== results[i] && options.onResult?.(result));

    const place = final.findIndex((result) => result.tuned);
    const ban = place >= 0 && !reused ? await tuned!.watch(final, options) : null;
    if (ban) {
      final[place] = { ...final[place]!, findings: [...final[place]!.findings, ban] };
      options.onResult?.(final[place]);
    }
    return final;
  }

  private async time(
    problem: Problem,
    verifier: Verifier,
    runnables: Verified[],
    { live, signal }: RunOptions,
    onProgress: (part: number) => void,
  ): Promise<PlanTiming[]> {
    if (runnables.length === 0) return [];
    const key = timingKey(runnables);
    const kept = live && this.timings.get(key);
    if (kept) return kept;
    const inputs = unwrap(verifier.testData).inputs();
    const field = runnables.map(({ plan }) => ({ plan: plan!, contents: startingContents(plan!, inputs, 0) }));
    const device = await this.bench.devices.acquire(problem.case.span);
    const timings = await device.watch(
      problem.case.span,
      () => timeTogether(device, field, BUDGETS[live ? 'live' : 'asked'], onProgress),
      signal,
    );
    this.timings.set(key, timings);
    return timings;
  }
}
