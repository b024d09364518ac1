// The core's front door: a project in, results out. The app holds one in a Worker, the command line one on Dawn.
import { LRUCache } from 'lru-cache';
import { attemptAsync, need, type Outcome } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { AdapterDetails } from '../gpu/adapter.ts';
import { Devices } from '../gpu/device.ts';
import type { Timing } from '../gpu/statistics.ts';
import { timeTogether } from '../gpu/timing.ts';
import type { PolicyInput } from '../tune/policy.ts';
import type { CacheStore, Peaks, TunedMark, TuneOptions, TuneReport } from '../tune/types.ts';
import { startingContents } from '../verify/poison.ts';
import type { CallReference } from '../verify/reference.ts';
import { isRight, keyOf } from './result.ts';
import { diagnosticsOf, heatsOf, type Heat } from './select.ts';
import { untimed, withTimes } from './standings.ts';
import type { OutputView, Report, Result, RunOptions, Subject } from './types.ts';
import { verdictCache, Verifier, type Bench, type Verified } from './verifier.ts';

/** What differs between hosts. */
export interface Host {
  gpu: GPU | undefined;
  callReference: CallReference;
  /** Without one, tuning decisions last as long as the engine. */
  tuningStore?: CacheStore;
}

declare module './types.ts' {
  interface RunOptions {
    /** Run the winner that the tuning cache holds under this policy in its tuned configuration. */
    tuned?: PolicyInput;
  }
  interface Result {
    tuned?: TunedMark;
  }
}

const BUDGETS = { live: { samples: 15, ms: 150 }, asked: { samples: 31, ms: 700 } };

export class Engine {
  private readonly bench: Bench;
  /** By the set of variants that were timed together: times taken at different moments are never compared. */
  private readonly timings = new LRUCache<string, Timing[]>({ max: 64 });
  private readonly views = new Map<string, OutputView[]>();
  private queue: Promise<unknown> = Promise.resolve();

  constructor({ gpu, callReference }: Host) {
    this.bench = { devices: new Devices(gpu), callReference, verdicts: verdictCache() };
  }

  /** Null without WebGPU. */
  async adapter(): Promise<AdapterDetails | null> {
    return (await this.bench.devices.current())?.details ?? null;
  }

  /** Runs wait for each other, since two at once would spoil each other's times. */
  run(project: Project, options: RunOptions = {}): Promise<Report> {
    const report = this.queue.then(() => this.runNow(project, options));
    this.queue = report.catch(() => undefined);
    return report;
  }

  declare tune: (project: Project, options?: TuneOptions) => Promise<TuneReport>;
  /** Null without WebGPU. */
  declare peaks: (signal?: AbortSignal) => Promise<Peaks | null>;
  declare clearTuning: () => Promise<void>;

  /** Copies of a result's outputs. Only those of the case and key that ran last are kept. */
  outputs(subject: Subject): OutputView[] | null {
    const views = this.views.get(keyOf(subject));
    return views?.length ? structuredClone(views) : null;
  }

  async dispose(): Promise<void> {
    await this.queue;
    await this.bench.devices.close();
  }

  private async runNow(project: Project, options: RunOptions): Promise<Report> {
    const { selection = {}, signal, onProgress } = options;
    signal?.throwIfAborted();
    const heats = heatsOf(project, selection);
    const results: Result[] = [];
    for (const [i, heat] of heats.entries()) {
      const progress = (label: string, part: number): void => {
        signal?.throwIfAborted();
        onProgress?.({ label, fraction: (i + part) / heats.length });
      };
      results.push(...(await this.runHeat(project, heat, options, progress)));
    }
    const stopped = results.filter(({ verdict }) => verdict === 'error').flatMap(({ findings }) => findings);
    return { results, diagnostics: diagnosticsOf(project, selection, stopped) };
  }

  private async runHeat(
    project: Project,
    heat: Heat,
    options: RunOptions,
    progress: (label: string, part: number) => void,
  ): Promise<Result[]> {
    const verifier = new Verifier(this.bench, project, heat, options);
    const verified: Verified[] = [];
    const results: Result[] = [];
    this.views.clear();
    for (const [i, variant] of heat.variants.entries()) {
      progress(`Verifying ${variant.name}`, i / heat.variants.length / 2);
      const one = await verifier.verify(variant);
      options.signal?.throwIfAborted();
      verified.push(one);
      results.push(untimed(heat, variant, one));
      this.views.set(keyOf(heat.subject(variant)), one.views);
      options.onResult?.(results[i]!);
    }

    const entrants = verified.filter(({ verdict, plan }) => isRight(verdict) && plan!.dispatches.length > 0);
    const time = (): Promise<Outcome<Timing[]>> =>
      attemptAsync(() => this.time(heat, verifier, entrants, options, (part) => progress('Timing', (1 + part) / 2)));
    let timed = await time();
    if (!timed.ok && timed.problems[0]!.code === 'device-lost') timed = await time();
    const places = verified.map((one) => entrants.indexOf(one));
    const final = timed.ok
      ? withTimes(
          heat,
          results,
          places.map((place) => timed.value[place] ?? null),
        )
      : results.map((result, i): Result =>
          places[i]! < 0 ? result : { ...result, verdict: 'error', findings: timed.problems },
        );
    final.forEach((result, i) => result !== results[i] && options.onResult?.(result));
    return final;
  }

  private async time(
    heat: Heat,
    verifier: Verifier,
    entrants: Verified[],
    { live, signal }: RunOptions,
    onProgress: (part: number) => void,
  ): Promise<Timing[]> {
    if (entrants.length === 0) return [];
    const key = entrants.map((entrant) => entrant.key).join();
    const kept = live && this.timings.get(key);
    if (kept) return kept;
    const inputs = need(verifier.evidence).inputs();
    const field = entrants.map(({ plan }) => ({ plan: plan!, contents: startingContents(plan!, inputs, 0) }));
    const device = await this.bench.devices.need(heat.case.span);
    const timings = await device.watch(
      heat.case.span,
      () => timeTogether(device, field, BUDGETS[live ? 'live' : 'asked'], onProgress),
      signal,
    );
    this.timings.set(key, timings);
    return timings;
  }
}
