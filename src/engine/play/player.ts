// Plays one project on a host's canvas, through its edits. It has a device of its own, so that what a frame does wrong
// never reaches a verdict.
import { dequal } from 'dequal/lite';
import { error, isError, startOf, type Diagnostic, type Span } from '../../base/diagnostic.ts';
import { captureAsync, fail, failWith } from '../../base/outcome.ts';
import type { Project } from '../../base/project.ts';
import { resolveProject } from '../../contract/resolve.ts';
import type { Device } from '../../gpu/device.ts';
import type { Slider } from '../../inputs/sliders.ts';
import { loopLimitText } from '../../plan/limits.ts';
import { Animator, type Pointer } from '../../play/animator.ts';
import { LaunchStop, LoopStop } from '../../play/frames.ts';
import { playedSlidersOf } from '../../play/live.ts';
import { Surface } from '../../play/surface.ts';
import type { Picture } from '../../play/types.ts';
import { median } from '../../timing/statistics.ts';
import type { Context } from '../../verify/problem.ts';
import { problemOf, type Selection } from '../../verify/select.ts';
import { loadWesl } from '../../wgsl/preprocess/wesl/load.ts';
import { untrustedReason } from '../trust.ts';
import { loadFrames, writeStart, type Loaded } from './load.ts';
import { snapshotOf, type Snapshot } from './snapshot.ts';

/** How often a host hears of frames that follow one another, and how many of them give the time. */
const STATUS_MS = 250;
const TIMED_FRAMES = 30;

export interface PlayStatus {
  /** Null until a kernel has loaded. */
  loaded: { variant: string; picture: Omit<Picture, 'code' | 'port'>; sliders: Slider[]; hasPointer: boolean } | null;
  frame: number;
  /** What the executions of a frame take, by each variant that has played this case. */
  frameMs: Record<string, number>;
  /** Why the latest text is not the one that plays. */
  refusal: Diagnostic | null;
  /** Why it has stopped by itself. */
  fault: Diagnostic | null;
  /** It waits while variants are timed. */
  yielding: boolean;
}

export interface PlayerHost {
  tick(): Promise<unknown>;
  onStatus(status: PlayStatus): void;
}

interface Source {
  project: Project;
  /** Names one variant, case and key. */
  selection: Selection;
  trusted: boolean;
}

export type PlayCommand =
  | { kind: 'play'; playing: boolean }
  | { kind: 'step' | 'reset' }
  /** These take the place of the case's values, until the next such command. */
  | { kind: 'params'; params: Record<string, number> }
  | { kind: 'pointer'; pointer: Pointer };

function faultOf(thrown: unknown, { planned }: Loaded): Diagnostic {
  if (thrown instanceof LaunchStop) return error('launch-limit', thrown.message, thrown.site);
  if (!(thrown instanceof LoopStop)) return error('binding', (thrown as Error).message, planned.plan.span);
  const slow = 'The threads were still in this loop after the time that a frame may take. Use a smaller case.';
  return error('loop-limit', thrown.limit === null ? slow : loopLimitText(thrown.limit), thrown.site);
}

export class Player {
  private readonly animator: Animator;
  private status: PlayStatus = { loaded: null, frame: 0, frameMs: {}, refusal: null, fault: null, yielding: false };
  private canvas: OffscreenCanvas | undefined;
  private device: Device | undefined;
  /** The latest that was opened, even if nothing has played on it. Once it is lost, only a reset opens another. */
  private opened: Device | undefined;
  private source: Source | undefined;
  private loaded: Loaded | undefined;
  private loading: Promise<void> = Promise.resolve();
  private overrides: Record<string, number> = {};
  private times: number[] = [];
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly context: Context,
    private readonly host: PlayerHost,
  ) {
    this.animator = new Animator({
      tick: () => host.tick(),
      onFrame: (ms) => {
        if (ms !== null) this.times = [...this.times.slice(1 - TIMED_FRAMES), ms];
        this.timer ??= setTimeout(() => this.emit({}), STATUS_MS);
      },
      onError: (thrown) => void this.onFault(thrown),
    });
  }

  /** The state outlasts a canvas, so a host may bring another. */
  attach(canvas: OffscreenCanvas): Promise<void> {
    this.emit({});
    return this.animator.between(async () => {
      this.canvas = canvas;
      this.resurface();
      this.animator.redraw();
    });
  }

  /** A kernel that compiles and ends takes over the state. Any other leaves the last one playing. */
  load(source: Source): Promise<void> {
    this.source = source;
    const next = this.loading.then(async () => {
      if (source !== this.source || this.opened?.lost) return;
      const outcome = await captureAsync(() => this.loadNow(source));
      const [refusal = null] = outcome.ok ? [] : [...outcome.diagnostics.filter(isError), ...outcome.diagnostics];
      this.emit({ refusal: this.opened?.lost ? null : refusal });
    });
    this.loading = next.catch(() => undefined);
    return next;
  }

  async command(command: PlayCommand): Promise<void> {
    const { animator } = this;
    switch (command.kind) {
      case 'play':
        return animator.setPlaying(command.playing);
      case 'step':
        return animator.step();
      case 'reset':
        return this.reset();
      case 'pointer':
        return void (animator.pointer = command.pointer);
      case 'params':
        if (dequal(this.overrides, command.params)) return;
        this.overrides = command.params;
        if (this.loaded) animator.params = this.paramsOf(this.loaded);
        return animator.redraw();
    }
  }

  /** The frame on show as a case, with the cell at `x` and `y`, which go from 0 to 1. */
  snapshot(x: number, y: number): Promise<Snapshot | undefined> {
    return this.animator.between(async () => this.loaded && snapshotOf(this.loaded, this.animator.shown, x, y));
  }

  /** No frame runs while `work` does. */
  yieldTo<T>(work: () => Promise<T>): Promise<T> {
    return this.animator.between(() => {
      this.emit({ yielding: true });
      return work().finally(() => this.emit({ yielding: false }));
    });
  }

  async close(): Promise<void> {
    this.source = undefined;
    this.animator.setPlaying(false);
    await this.loading;
    await this.animator.between(async () => void (this.animator.frames = this.loaded = undefined));
    clearTimeout(this.timer);
    await this.context.devices.close();
  }

  private emit(change: Partial<PlayStatus>): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const status = { ...this.status, ...change, frame: this.animator.shown.frame };
    if (status.loaded && this.times.length > 0)
      status.frameMs = { ...status.frameMs, [status.loaded.variant]: median(this.times) };
    this.host.onStatus((this.status = status));
  }

  private async onFault(thrown: unknown): Promise<void> {
    const { loaded, device } = this;
    // A lost device fails the wait for its frame before it says that it is lost.
    const watched = await captureAsync(() =>
      device!.watch(loaded!.planned.plan.span, () => Promise.reject(thrown)),
    ).catch(() => undefined);
    if (!device!.lost) this.emit({ fault: watched?.ok === false ? watched.diagnostics[0]! : faultOf(thrown, loaded!) });
  }

  /** A browser that loses its device a few times over turns the GPU off, so nothing is tried again unasked. */
  private async watchForLoss(device: Device, at: Span): Promise<void> {
    if (device === this.opened) return;
    this.opened = device;
    await device.gpu.lost;
    if (!this.source || device !== this.opened) return;
    this.animator.setPlaying(false);
    const message = `The GPU device was lost (${device.lost}), and the state of the frames with it.`;
    this.emit({ fault: error('device-lost', message, at) });
  }

  private resurface(): void {
    const { animator, canvas, device } = this;
    animator.surface?.destroy();
    animator.surface = canvas && device && new Surface(device.gpu, canvas, device.details.software);
  }

  private paramsOf({ problem, frames }: Loaded): Record<string, number> {
    const overrides = new Map(Object.entries(this.overrides));
    const { params } = problem.case;
    return Object.fromEntries(frames.playback.live.map((name) => [name, overrides.get(name) ?? params.get(name)!]));
  }

  private async reset(): Promise<void> {
    const { animator } = this;
    if (this.source && (this.opened?.lost || this.device?.lost)) {
      this.opened = undefined;
      this.context.devices.resume();
      this.emit({ fault: null, loaded: null });
      await animator.between(async () => void (animator.frames = this.loaded = undefined));
      return this.load(this.source);
    }
    await animator.between(async () => {
      if (!this.loaded) return;
      writeStart(this.loaded);
      animator.shown = { frame: 0, time: 0, values: animator.valuesAt(this.loaded.frames, 0, 0) };
      const { frames } = this.loaded;
      const ran = frames.run(animator.shown.values, true, animator.surface);
      await ran.then(
        () => this.emit({ fault: null }),
        (thrown: unknown) => this.onFault(thrown),
      );
    });
  }

  private async loadNow({ project, selection, trusted }: Source): Promise<void> {
    await loadWesl(project);
    const problem = problemOf(project, selection, this.context);
    const play = problem?.kernel.play;
    if (!problem || !play) {
      const why = error('binding', 'The contract has no `play` for this kernel.', startOf(''));
      return failWith([...resolveProject(project).diagnostics.filter(isError), why]);
    }
    if (play.diagnostics.length > 0) failWith(play.diagnostics);
    const reason = trusted ? undefined : untrustedReason(project, selection);
    if (reason) fail('launch-limit', `${reason} Press Run to trust the project.`, play.span);
    const device = await this.context.devices.acquire(play.span);
    void this.watchForLoss(device, play.span);
    const next = await device.watch(play.span, () => loadFrames(problem, device));
    try {
      await this.animator.between(() => this.replace(next, device));
    } finally {
      if (this.loaded !== next) next.frames.destroy();
    }
  }

  /** The new kernel first runs the last execution again, which shows whether it ends. */
  private async replace(next: Loaded, device: Device): Promise<void> {
    const { animator, loaded: last } = this;
    const { problem, frames } = next;
    const caseOf = (one: Loaded): string => JSON.stringify([one.problem.kernel.name, one.problem.case.name]);
    const params = this.paramsOf(next);
    const { goesOn, ...shown } = await device.watch(next.planned.plan.span, async () => {
      writeStart(next);
      const goesOn = last !== undefined && caseOf(last) === caseOf(next) && frames.takeOver(last.frames);
      const { frame, time } = goesOn ? animator.shown : { frame: 0, time: 0 };
      const values = goesOn ? animator.valuesAgain(frames, params) : animator.valuesAt(frames, 0, 0, params);
      await frames.run(values, true).catch((thrown: unknown) => {
        if (device.lost) throw thrown;
        failWith([faultOf(thrown, next)]);
      });
      return { frame, time, values, goesOn };
    });
    last?.frames.destroy();
    this.loaded = next;
    this.times = [];
    Object.assign(animator, { frames, params: this.paramsOf(next), shown });
    if (device !== this.device) {
      this.device = device;
      this.resurface();
    }
    animator.redraw();
    const { picture, bind } = frames.playback;
    const loaded = {
      variant: problem.variants[0]!.name,
      picture: { width: picture.width, height: picture.height, points: picture.points },
      sliders: playedSlidersOf(problem),
      hasPointer: bind.some(({ source }) => source.startsWith('pointer')),
    };
    this.emit({ loaded, fault: null, ...(!goesOn && { frameMs: {} }) });
  }
}
