// What the rest of a followed thread's workgroup does at the same steps, and what its memory holds after each phase.
import type { Span } from '../base/diagnostic.ts';
import { getOrInsert } from '../base/maps.ts';
import type { Launch, Listener, Thread, Workgroup } from '../simulator/listener.ts';
import type { Data, StepSite } from '../simulator/sites.ts';
import { sizeOf } from '../wgsl/sema/types.ts';
import { flatScalars } from './data.ts';
import { Frames } from './frames.ts';
import { Enough } from './runs.ts';
import type { StepFrame, MemorySnapshot, ThreadStep } from './steps.ts';
import type { Stores } from './stores.ts';

/** A frame of the followed thread. Unrolled iterations are left out, since each has sites of its own. */
interface Node {
  /** By site and iteration. */
  children: Map<number, Map<number, Node>>;
  steps: Map<number, ThreadStep>;
}

const blank = (): Node => ({ children: new Map(), steps: new Map() });

export class PeerRecorder implements Listener {
  readonly snapshots: MemorySnapshot[] = [];
  private readonly root = blank();
  /** By lane. A frame is undefined where the followed thread has no such one. */
  private readonly frames: Frames<Node | undefined>[] = [];
  private launch!: Launch;

  /** It fills in the `peers` of `steps`. */
  constructor(
    private readonly group: number,
    private readonly steps: ThreadStep[],
    private readonly stores: Stores,
  ) {
    const nodes = new Map<StepFrame, Node>();
    const nodeOf = (frame: StepFrame | null): Node => {
      if (!frame) return this.root;
      const { parent, site, iteration } = frame;
      if (site.id < 0) return nodeOf(parent);
      const iterations = (): Map<number, Node> => getOrInsert(nodeOf(parent).children, site.id, () => new Map());
      return getOrInsert(nodes, frame, () => getOrInsert(iterations(), iteration, blank));
    };
    for (const step of steps)
      if (step.value !== null && step.site.id >= 0) nodeOf(step.frame).steps.set(step.site.id, step);
  }

  startDispatch(launch: Launch): void {
    this.launch = launch;
  }

  watches({ group }: Thread): boolean {
    return group.index === this.group;
  }

  step(site: StepSite, value: Data | null, { lane, group }: Thread): void {
    if (group.index !== this.group) return;
    const frames = (this.frames[lane] ??= new Frames<Node | undefined>(this.root, (parent, { id }, iteration) =>
      id < 0 ? parent : parent?.children.get(id)?.get(iteration),
    ));
    const step = frames.advance(site, value)?.steps.get(site.id);
    if (!step || value === null) return;
    const { groupSize } = this.launch;
    const scalars = flatScalars(value).map(Number);
    step.peers ??= { reached: new Uint8Array(groupSize), scalars: new Float64Array(groupSize * scalars.length) };
    step.peers.reached[lane] = 1;
    step.peers.scalars.set(scalars, lane * scalars.length);
  }

  barrier(group: Workgroup, span: Span | null): void {
    const { index, phase, memory } = group;
    const { steps } = this;
    // What the first step reads was stored in the phase before.
    if (index !== this.group || phase < steps[0]!.phase - 1 || phase > steps.at(-1)!.phase) return;
    const shared = this.launch.sites.variables.filter(({ space }) => space === 'workgroup');
    const bytes = Math.max(0, ...shared.map(({ start, type }) => start + sizeOf(type)));
    if (bytes === 0) return;
    const { phases, threads, writes } = this.stores.shared;
    const stores = { phases: phases.slice(), threads: threads.slice(), writes: writes.slice() };
    this.snapshots.push({ phase, barrier: span, memory: memory.slice(0, bytes), ...stores });
  }

  endWorkgroup(group: Workgroup): void {
    if (group.index !== this.group) return;
    this.barrier(group, null);
    throw new Enough();
  }
}
