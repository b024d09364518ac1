// Goes through one dispatch's events, in an order in which they could have happened.
import { EVENT_WORDS, LEVEL, type Access, type Probe, type Recording, type Step } from '../../gpu/recording.ts';
import type { Findings, Touch } from './findings.ts';
import type { Races } from './races.ts';

export type Barrier = Extract<Probe, { kind: 'barrier' }>;

/** Hears a workgroup's accesses thread by thread, up to each barrier in turn. */
export interface Listener {
  /** One that is in bounds, of `size` bytes from `start` in its variable. */
  access(touch: Touch, access: Access, start: number, size: number): void;
  /** All the threads have come to a barrier, or to their end. */
  meet?(barrier: Barrier | undefined): void;
}

export class Replay {
  /** Each thread of a workgroup has the last word of each probe. */
  private readonly words: Uint32Array[];
  /** For each such thread, the layout call that has just gone outside its shape. */
  private readonly strayed: (Access['site'] | null)[] = [];
  private readonly touch: Touch = { probe: 0, thread: 0, words: new Uint32Array() };
  private readonly canRace: boolean[];

  constructor(
    private readonly recording: Recording,
    private readonly findings: Findings,
    private readonly races: Races,
    private readonly listener: Listener,
  ) {
    const { plan, dispatch, groupSize, instrumented } = recording;
    const { shader } = plan.dispatches[dispatch]!;
    this.words = Array.from({ length: groupSize }, () => new Uint32Array(instrumented.probes.length));
    this.canRace = plan.shaders[shader]!.bindings.map((binding) => binding.kind === 'storage' && binding.writable);
  }

  /** Barriers are in uniform control flow, so all the threads of a workgroup meet the same ones in turn. */
  run(from = 0, to = this.recording.threads): void {
    const { recording, races } = this;
    const { groupSize } = recording;
    const cursors = new Uint32Array(groupSize);
    races.startDispatch(recording);
    for (let first = from; first < to; first += groupSize) {
      races.startGroup();
      for (let lane = 0; lane < groupSize; lane++) cursors[lane] = recording.start(first + lane);
      for (;;) {
        let met: Barrier | undefined;
        for (let lane = 0; lane < groupSize; lane++) met = this.toBarrier(first + lane, lane, cursors) ?? met;
        this.listener.meet?.(met);
        if (!met) break;
        races.clocks[met.space].now++;
      }
    }
  }

  private toBarrier(thread: number, lane: number, cursors: Uint32Array): Barrier | undefined {
    const { recording, touch, findings } = this;
    const { trace, instrumented } = recording;
    const words = (touch.words = this.words[lane]!);
    touch.thread = thread;
    for (let at = cursors[lane]!, end = recording.end(thread); at < end;) {
      const probe = instrumented.probes[(touch.probe = trace[at]!)]!;
      const word = (words[touch.probe] = trace[at + 1]!);
      cursors[lane] = at += EVENT_WORDS;
      if (probe.kind === 'barrier') return probe;
      if (probe.kind === 'access') this.access(probe.access, lane);
      else if (probe.kind === 'index') {
        const { step, site, mode, access } = probe;
        if (!step.held && word >= this.lengthOf(step))
          findings.outside(recording, touch, site, mode, step, this.lengthOf(step));
        if (access) this.access(access, lane);
      } else if (probe.kind === 'coordinate') {
        const { length } = probe;
        findings.offShape(
          recording,
          thread,
          probe,
          word | 0,
          typeof length === 'number' ? length : words[length.probe]! | 0,
        );
        this.strayed[lane] = probe.site;
      }
    }
    return undefined;
  }

  private lengthOf({ length }: Step): number {
    return typeof length === 'number' ? length : this.recording.lengths[length.extent]!;
  }

  /** One that is out of bounds goes nowhere in particular, so it neither races nor counts. */
  private access(access: Access, lane: number): void {
    const { recording, touch } = this;
    const { site, mode, atomic, place } = access;
    let inside = this.strayed[lane] !== site;
    if (!inside) this.strayed[lane] = null;
    let [start, within] = [place.offset, place.part?.offset ?? 0];
    for (const step of place.steps) {
      const index = touch.words[step.probe]!;
      if (index >= this.lengthOf(step)) {
        inside = false;
        if (step.held) this.findings.outside(recording, touch, site, mode, step, this.lengthOf(step));
      } else if (step.lane) within += index * step.stride;
      else start += index * step.stride;
    }
    const { memory } = place;
    if (!inside || !memory || recording.levels[touch.thread]! < LEVEL.races) return;
    const stored = memory.space === 'storage';
    if (!atomic && (!stored || this.canRace[memory.id])) this.races.use(touch, access, start);
    this.listener.access(touch, access, start + within, place.part?.size ?? place.size);
  }
}
