// When frames run, and with what values. An exported page ships this.
import type { Frames } from './frames.ts';
import type { Surface } from './surface.ts';

/** From the picture's top left corner, 0 to 1. */
export interface Pointer {
  x: number;
  y: number;
  down: boolean;
}

/** What a step adds to the time, and the most that a frame does. */
const STEP_SECONDS = { usual: 1 / 60, most: 0.1 };
/** Firefox answers each wait for the queue only after 100 ms, so a GPU may be this many short frames behind. */
const IN_FLIGHT = { frames: 4, ms: 20 };

interface AnimationHost {
  /** Resolves when the screen is next due a frame. */
  tick(): Promise<unknown>;
  /** `ms` is null for an execution that was only run again. */
  onFrame(ms: number | null): void;
  /** It has stopped playing by then. */
  onError(thrown: unknown): void;
}

export class Animator {
  frames: Frames | undefined;
  surface: Surface | undefined;
  /** The live params, but for those that follow something. */
  params: Record<string, number> = {};
  pointer: Pointer = { x: 0.5, y: 0.5, down: false };
  /** The frame on show, its time, and the values that it ran with. */
  shown = { frame: 0, time: 0, values: {} as Record<string, number> };
  private playing = false;
  private stepsDue = 0;
  private redrawDue = false;
  private waiting = 0;
  private running: Promise<void> | undefined;
  private turns: Promise<unknown> = Promise.resolve();

  constructor(private readonly host: AnimationHost) {}

  setPlaying(playing: boolean): void {
    this.playing = playing;
    this.wake();
  }

  step(): void {
    this.stepsDue++;
    this.wake();
  }

  /** Shows what new params or a new surface make of the frame on show. */
  redraw(): void {
    this.redrawDue = true;
    this.wake();
  }

  /** Runs `work` once no frame is on the device, and starts none until it has ended. Such works take turns. */
  between<T>(work: () => Promise<T>): Promise<T> {
    this.waiting++;
    const done = this.turns.then(() => this.running).then(work);
    this.turns = done
      .catch(() => undefined)
      .then(() => {
        this.waiting--;
        this.wake();
      });
    return done;
  }

  /** For the frame with this number and time. */
  valuesAt({ playback }: Frames, frame: number, time: number, params = this.params): Record<string, number> {
    const { x, y, down } = this.pointer;
    const sources = { time, frame, pointer_x: x, pointer_y: y, pointer_down: Number(down) };
    return { ...params, ...Object.fromEntries(playback.bind.map(({ param, source }) => [param, sources[source]])) };
  }

  /** For the frame on show, under these params. The pointer has moved on since, and keeps the place that it had. */
  valuesAgain(frames: Frames, params = this.params): Record<string, number> {
    const { frame, time, values } = this.shown;
    const kept = Object.entries(values).filter(([name]) => frames.playback.bind.some(({ param }) => param === name));
    return { ...this.valuesAt(frames, frame, time, params), ...Object.fromEntries(kept) };
  }

  private get isDue(): boolean {
    return this.frames !== undefined && this.waiting === 0 && (this.playing || this.stepsDue > 0 || this.redrawDue);
  }

  private wake(): void {
    if (this.running || !this.isDue) return;
    this.running = this.animate().then(() => {
      this.running = undefined;
      this.wake();
    });
  }

  private async animate(): Promise<void> {
    const inFlight: Promise<number>[] = [];
    let before = performance.now() - 1000 * STEP_SECONDS.usual;
    let ms = Infinity;
    while (this.isDue) {
      const now = performance.now();
      const tick = this.playing && this.host.tick();
      inFlight.push(
        this.submit(this.playing ? Math.min((now - before) / 1000, STEP_SECONDS.most) : STEP_SECONDS.usual),
      );
      before = now;
      const room = this.frames!.software ? 0 : Math.min(IN_FLIGHT.frames - 1, IN_FLIGHT.ms / ms);
      while (inFlight.length > room) ms = await inFlight.shift()!;
      await tick;
    }
    await Promise.all(inFlight);
  }

  private async submit(seconds: number): Promise<number> {
    const frames = this.frames!;
    const again = !this.playing && this.stepsDue === 0;
    const frame = this.shown.frame + Number(!again);
    const time = this.shown.time + (again ? 0 : seconds);
    const values = again ? this.valuesAgain(frames) : this.valuesAt(frames, frame, time);
    this.shown = { frame, time, values };
    this.stepsDue = Math.max(0, this.stepsDue - 1);
    this.redrawDue = false;
    try {
      const ms = await frames.run(values, again, this.surface);
      this.host.onFrame(again ? null : ms);
      return ms;
    } catch (thrown) {
      this.playing = this.redrawDue = false;
      this.stepsDue = 0;
      this.host.onError(thrown);
      return Infinity;
    }
  }
}
