// A project in, results out: one method for each kind of request, which take the device in turns.
// The app holds one in a Worker, the command line one on Dawn.
import { startOf } from '../base/diagnostic.ts';
import { captureAsync, type Outcome } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { BenchEvent, BenchRequest, BenchResult } from '../bench/bench.ts';
import type { Instruments } from '../bench/instruments.ts';
import type { CheckOptions, CheckReport } from '../check/types.ts';
import type { ExportReport, ExportRequest } from '../export/export.ts';
import type { AdapterDetails } from '../gpu/adapter.ts';
import { Devices, type Device } from '../gpu/device.ts';
import type { Grade, GradeOptions } from '../lessons/grade.ts';
import { SIMULATOR } from '../simulator/backend.ts';
import type { DebugReport, DebugRequest } from '../threads/debug.ts';
import type { ThreadsReport, ThreadsRequest } from '../threads/record.ts';
import { measurePeaks } from '../tune/peaks.ts';
import { prepare, type PreparedKernel, type PrepareRequest } from '../export/prepare.ts';
import type { Settled } from '../tune/session.ts';
import { Tuner } from '../tune/tuner.ts';
import type { CacheStore, Peaks, TuneOptions, TuneReport } from '../tune/types.ts';
import type { OutputView } from '../verify/compare.ts';
import { simulatesAll, verdictCache, type Context } from '../verify/problem.ts';
import type { CallReference } from '../verify/reference.ts';
import { keyOf, type Subject } from '../verify/result.ts';
import { readScratch, type ScratchRequest } from '../verify/scratch.ts';
import { nothingRan } from '../verify/select.ts';
import { loadWesl } from '../wgsl/preprocess/wesl/load.ts';
import type { Player, PlayerHost } from './play/player.ts';
import { Runner, type Report, type RunRequest } from './run.ts';

/** What differs between hosts. */
interface EngineOptions {
  gpu: GPU | undefined;
  /** The caller's own, to use in place of one from `gpu`. */
  device?: GPUDevice;
  /**
   * Whether the simulator stands in for the adapter in all work but tuning: always, or only while there is none. By
   * default it runs just what the adapter lacks a feature or a limit for.
   */
  simulation?: 'always' | 'without-adapter';
  callReference: CallReference;
  /** The machine's memory, where all of it may be used. With enough, Check tries larger cases. */
  memoryBytes?: number;
  /** Without one, tuning decisions last as long as the engine. */
  tuningStore?: CacheStore;
  /** Names the browser or the build of Dawn, whose compiler a tuning decision depends on. */
  runtime?: string;
}

function failIfAllSkipped<Ran extends Report>(report: Ran): Ran {
  const { results, diagnostics } = report;
  if (results.length === 0 || results.some(({ verdict }) => verdict !== 'skipped')) return report;
  const error = nothingRan('Nothing ran: every result was skipped.', results[0]!.findings[0]);
  return { ...report, diagnostics: [...diagnostics, error] };
}

export class Engine {
  private readonly context: Context;
  private readonly runner: Runner;
  private readonly tuner: Tuner;
  private readonly peaksByDevice = new WeakMap<Device, Peaks>();
  private readonly gpu: GPU | undefined;
  private player: Player | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor({ gpu, device, simulation, callReference, memoryBytes, tuningStore, runtime = '' }: EngineOptions) {
    this.context = {
      devices: new Devices(gpu, device),
      simulation,
      callReference,
      memoryBytes,
      verdicts: verdictCache(),
    };
    // A candidate that is simulated has no time, so it could never win.
    this.tuner = new Tuner({ ...this.context, simulation: 'never' }, (work) => this.turn(work), runtime, tuningStore);
    this.runner = new Runner(this.context, this.tuner, (work) => this.player?.yieldTo(work) ?? work());
    this.gpu = gpu;
  }

  /** Null without WebGPU, unless the simulator stands in. */
  async adapter(): Promise<AdapterDetails | null> {
    if (await simulatesAll(this.context)) return SIMULATOR;
    return (await this.context.devices.current())?.details ?? null;
  }

  run(project: Project, options: RunRequest = {}): Promise<Report> {
    return this.turnOn(project, options, () => this.runner.run(project, options).then(failIfAllSkipped));
  }

  /** Runs, and then tries to break each claim on generated cases, with the sanitizers. */
  check(project: Project, options: CheckOptions = {}): Promise<CheckReport> {
    return this.turnOn(project, options, async () => {
      const { Check } = await import('../check/check.ts');
      const { bail, live, strict, selection = {} } = options;
      const finish = bail || live ? undefined : this.runner.finish.bind(this.runner, !strict);
      const report = await new Check({ ...this.context, live }, project, options, finish).run();
      return strict
        ? (await import('../check/strict.ts')).strictly(project, selection, report)
        : failIfAllSkipped(report);
    });
  }

  /**
   * Picks the fastest right candidate for each case and key. It waits for runs; during another search it is `busy`.
   * `onSettled` gets each decision with the candidates that can plan its winner, calls and all.
   */
  tune(project: Project, options: TuneOptions = {}, onSettled?: (settled: Settled) => void): Promise<TuneReport> {
    this.resume(options);
    return this.tuner.tune(project, options, onSettled);
  }

  /** Tunes one case and key, and makes the winner ready to execute. */
  async prepare(project: Project, options: PrepareRequest = {}): Promise<Outcome<PreparedKernel>> {
    await loadWesl(project);
    this.resume(options);
    return prepare(this.tuner, project, options);
  }

  /** Measured once for each device. Null without WebGPU, or where the adapter cannot run the probes. */
  peaks(signal?: AbortSignal): Promise<Peaks | null> {
    return this.turn(async () => {
      const device = await this.context.devices.current();
      if (!device || this.peaksByDevice.has(device)) return device && this.peaksByDevice.get(device)!;
      const peaks = await captureAsync(() => measurePeaks(device, signal));
      return peaks.ok ? this.peaksByDevice.set(device, peaks.value).get(device)! : null;
    });
  }

  /** Verifies and tunes the gallery within a budget. It neither reads nor changes this engine's tuning decisions. */
  bench(request: BenchRequest, signal: AbortSignal, emit: (event: BenchEvent) => void): Promise<BenchResult> {
    return this.turn(async () => {
      const { benchmark } = await import('../bench/bench.ts');
      this.resume({});
      const device = await this.context.devices.acquire(startOf(''));
      const context: Context = { ...this.context, simulation: 'never', verdicts: verdictCache() };
      const tuner = new Tuner(context, (work) => work(), this.tuner.runtime);
      const runner = new Runner(context, tuner, (work) => work());
      const instruments: Instruments = {
        adapter: device.details,
        runtime: tuner.runtime,
        isLost: () => device.lost !== null,
        peaks: (ending) =>
          captureAsync(() => measurePeaks(device, ending)).then((peaks) => (peaks.ok ? peaks.value : null)),
        run: (project, options) => runner.run(project, options),
        tune: (project, options) => tuner.tune(project, options),
      };
      return benchmark(instruments, request, signal, emit);
    });
  }

  /** Writes out the winner, or the chosen or given candidate, of one case and key. */
  async export(project: Project, options: ExportRequest = {}): Promise<ExportReport> {
    const { exportKernel } = await import('../export/export.ts');
    await loadWesl(project);
    this.resume(options);
    return exportKernel(this.tuner, project, options);
  }

  /** Null for a project that is no lesson. */
  grade(project: Project, options: GradeOptions = {}): Promise<Grade | null> {
    return this.turnOn(project, options, async () =>
      (await import('../lessons/grade.ts')).gradeLesson(this.context, project, options),
    );
  }

  /** Records what the threads of one dispatch read and wrote. */
  threads(project: Project, request: ThreadsRequest, signal?: AbortSignal): Promise<ThreadsReport> {
    const context = { ...this.context, signal, live: request.live };
    return this.turnOn(project, request, async () =>
      (await import('../threads/record.ts')).recordThreads(context, project, request),
    );
  }

  /** Follows the threads that a cell or a finding leads to, step by step. */
  debug(project: Project, request: DebugRequest, signal?: AbortSignal): Promise<DebugReport> {
    const context = { ...this.context, signal, live: request.live };
    return this.turnOn(project, request, async () =>
      (await import('../threads/debug.ts')).debugThreads(context, project, request),
    );
  }

  scratch(project: Project, request: ScratchRequest, signal?: AbortSignal): Promise<Outcome<OutputView[] | null>> {
    return this.turnOn(project, { live: true }, () => readScratch({ ...this.context, signal }, project, request));
  }

  /** A player takes no turns. The latest only waits while a run times its variants. */
  async openPlayer(host: PlayerHost): Promise<Player> {
    const { Player } = await import('./play/player.ts');
    return (this.player = new Player({ ...this.context, devices: new Devices(this.gpu), live: true }, host));
  }

  /** Forgets every decision, in memory and in the store. */
  clearTuning(): Promise<void> {
    return this.turn(() => this.tuner.cache.clear());
  }

  /** Copies of a result's outputs. Only those of the case and key that ran last are kept. */
  outputs(subject: Subject): OutputView[] | null {
    const views = this.runner.views.get(keyOf(subject));
    return views?.length ? structuredClone(views) : null;
  }

  async dispose(): Promise<void> {
    await this.queue;
    await this.player?.close();
    await this.context.devices.close();
  }

  /** After a lost device, only work that somebody has asked for gets a new one. */
  private resume({ live }: { live?: boolean }): void {
    if (!live) this.context.devices.resume();
  }

  private turnOn<T>(project: Project, request: { live?: boolean }, work: () => Promise<T>): Promise<T> {
    return this.turn(async () => {
      await loadWesl(project);
      this.resume(request);
      return work();
    });
  }

  /** Work waits its turn, since two at once would spoil each other's times. */
  private turn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => undefined);
    return done;
  }
}
