// Keeps the steps of one thread: all of them, or as many as fit around one moment.
import type { Span } from '../base/diagnostic.ts';
import type { Dataflow, Launch, Listener, Thread, Workgroup } from '../simulator/listener.ts';
import {
  orderedMemoryOf,
  type AccessSite,
  type Data,
  type OperationSite,
  type StepSite,
  type Stray,
} from '../simulator/sites.ts';
import { faultySite } from '../verify/sanitizers/bounds.ts';
import { scalarOf, sizeOf } from '../wgsl/sema/types.ts';
import { scalarCount, numberText } from './data.ts';
import { Frames } from './frames.ts';
import { Enough } from './runs.ts';
import {
  isOnLine,
  stepPath,
  type StepFrame,
  type Moment,
  type ThreadStep,
  type ThreadAim,
  type Touch,
} from './steps.ts';
import { strayTouchOf, touchOf } from './touches.ts';
import type { Stores } from './stores.ts';

/** About how many bytes the kept steps may take, with their peers and snapshots. */
const MAX_BYTES = 2 ** 24;
/** A larger variable is not read whole each time that part of it is assigned. */
const MAX_WHOLE_BYTES = 1024;
const BYTES = { step: 256, peers: 768, touch: 256, scalar: 8, shared: 7 };

export class Follower implements Listener {
  launch!: Launch;
  count = 0;
  found: number | null = null;
  private kept: { step: ThreadStep; bytes: number }[] = [];
  /** Those before this one in `kept` have been dropped. */
  private head = 0;
  private bytes = 0;
  /** Of the kept steps before the moment. */
  private leading = 0;
  private full = false;
  private readonly dropped = new Map<StepSite | Span, ThreadStep>();

  // Of the step that is under way.
  private touches: Touch[] = [];
  private faults: string[] = [];
  private met = false;

  private writes = 0;
  private phase = 0;
  private lastPhase = -1;
  private readonly moment: Moment;
  private readonly frames = new Frames<StepFrame | null>(null, (parent, site, iteration, via) => {
    const frame = { parent, site, iteration, depth: (parent?.depth ?? 0) + Number(site.kind === 'call') };
    if (via) this.add({ site, value: via.unrolled!.value, whole: null, frame, touches: [], faults: [] });
    return frame;
  });

  /** It must listen before `stores`. `withPeers` leaves room for each step's peers, and for snapshots. */
  constructor(
    private readonly aim: ThreadAim,
    private readonly stores: Stores,
    private readonly withPeers: boolean,
  ) {
    this.moment = aim.moment ?? { kind: 'step', index: 0 };
  }

  get steps(): ThreadStep[] {
    return this.kept.slice(this.head).map(({ step }) => step);
  }

  get earlier(): ThreadStep[] {
    return [...this.dropped.values()].sort((a, b) => a.index - b.index);
  }

  /** What tells of a new NaN, infinity or wrapped integer, where the moment is one. */
  get dataflow(): Dataflow | undefined {
    if (this.moment.kind !== 'cause') return undefined;
    const fault: Dataflow['fault'] = ({ span, text, type }, operands, result, thread) => {
      if (!this.watches(thread) || !this.isAt('cause', span) || this.found !== null) return 0;
      const write = (value: number): string => numberText(value, scalarOf(type));
      this.faults.push(`\`${text}\` gives ${write(result)} from ${operands.map(write).join(' and ')}.`);
      this.met = true;
      return 0;
    };
    return { join: () => 0, load: () => 0, store: () => 0, fault };
  }

  startDispatch(launch: Launch): void {
    this.launch = launch;
  }

  endWorkgroup({ index }: Workgroup): void {
    if (index === Math.floor(this.aim.thread / this.launch.groupSize)) throw new Enough();
  }

  watches({ index }: Thread): boolean {
    return index === this.aim.thread;
  }

  access(site: AccessSite, offset: number, thread: Thread): void {
    if (!this.watches(thread)) return;
    const { moment } = this;
    if (moment.kind === 'write' && site.mode !== 'read') this.met ||= this.writes++ === moment.index;
    if (moment.kind === 'access' && site.id === moment.site && offset < moment.to && offset + site.size > moment.from) {
      const epoch = thread.group.epochs[orderedMemoryOf(site.variable)];
      this.met ||= epoch === (moment.epoch ?? epoch);
    }
    if (this.full) return;
    const touch = touchOf(this.launch, thread.group, site, offset, this.stores);
    this.met ||= touch.unwritten && this.isAt('cause', site.span);
    this.touches.push(touch);
  }

  outside(site: AccessSite, stray: Stray, thread: Thread): void {
    if (!this.watches(thread) || this.full) return;
    this.met ||= this.isAt('out-of-bounds', faultySite(site, stray).span);
    this.touches.push(strayTouchOf(site, stray));
  }

  undefinedValue({ span, text, type }: OperationSite, args: number[], why: string, thread: Thread): void {
    if (!this.watches(thread) || this.full) return;
    this.met ||= this.isAt('undefined-value', span);
    if (this.faults.some((fault) => fault.endsWith(why))) return;
    this.faults.push(`\`${text}\` gets ${args.map((arg) => numberText(arg, scalarOf(type))).join(' and ')}. ${why}`);
  }

  step(site: StepSite, value: Data | null, thread: Thread, readWhole?: () => Data | null): void {
    if (!this.watches(thread)) return;
    const { touches, faults, met } = this;
    const { declaration } = site;
    const isWanted =
      !this.full && declaration && declaration.name !== site.name && sizeOf(declaration.type!) <= MAX_WHOLE_BYTES;
    this.phase = thread.group.phase;
    this.met = false;
    const frame = this.frames.advance(site, value);
    this.met = met;
    this.add({ site, value, whole: isWanted ? readWhole!() : null, frame, touches, faults });
    this.met = false;
    this.touches = [];
    this.faults = [];
  }

  private isAt(kind: Moment['kind'], { file, line, endLine }: Span): boolean {
    const { moment } = this;
    if (moment.kind !== kind || !('at' in moment) || moment.at.file !== file) return false;
    return moment.at.line >= line && moment.at.line <= endLine;
  }

  private isMoment(step: ThreadStep): boolean {
    const { moment } = this;
    if (moment.kind === 'step') return moment.index === step.index;
    if (moment.kind === 'path') return moment.path.startsWith(`${step.site.id}`) && moment.path === stepPath(step);
    if (moment.kind !== 'lines') return this.met;
    return step.index > moment.after && moment.lines.some((line) => isOnLine(step.site.span, line));
  }

  private add(taken: Omit<ThreadStep, 'index' | 'phase' | 'peers'>): void {
    const { phase } = this;
    const index = this.count++;
    if (this.full) return;
    const step = Object.assign(taken, { index, phase, peers: null });
    if (this.found === null && this.isMoment(step)) {
      this.found = index;
      this.leading = this.bytes;
    }
    const bytes = this.bytesOf(step);
    this.lastPhase = phase;
    this.kept.push({ step, bytes });
    this.bytes += bytes;
    while (this.bytes > MAX_BYTES && this.head < this.kept.length - 1 && !this.full) {
      if (this.found !== null && this.leading <= MAX_BYTES / 2) this.full = true;
      else this.dropFirst();
    }
  }

  private bytesOf({ value, whole, touches, phase }: ThreadStep): number {
    const { groupSize, plan, dispatch } = this.launch;
    const accessed = touches.reduce(
      (sum, touch) => sum + BYTES.touch + BYTES.scalar * scalarCount(touch.value),
      BYTES.scalar * scalarCount(whole),
    );
    if (!this.withPeers) return BYTES.step + accessed + BYTES.scalar * scalarCount(value);
    const { workgroupBytes } = plan.shaders[plan.dispatches[dispatch]!.shader]!;
    const snapshots = BYTES.shared * workgroupBytes * (phase - this.lastPhase);
    return BYTES.step + BYTES.peers + accessed + BYTES.scalar * scalarCount(value) * groupSize + snapshots;
  }

  private dropFirst(): void {
    const { step, bytes } = this.kept[this.head++]!;
    this.bytes -= bytes;
    this.leading -= bytes;
    this.dropped.set(step.site.id < 0 ? step.site.span : step.site, step);
    if (this.head < this.kept.length / 2) return;
    this.kept = this.kept.slice(this.head);
    this.head = 0;
  }
}
