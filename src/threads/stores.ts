// Which store left each scalar of memory as it is. To the simulator's last writers it adds workgroup memory, and which
// of its thread's writes each store was, so that the debugger can go to that very step.
import { withoutVia } from '../base/diagnostic.ts';
import type { Plan } from '../plan/plan.ts';
import type { Launch, Listener, Thread, Workgroup } from '../simulator/listener.ts';
import type { AccessSite } from '../simulator/sites.ts';
import { Labels, Writers } from '../simulator/writers.ts';
import { idText, threadOf } from '../verify/sanitizers/threads.ts';
import type { SharedStores, Store } from './steps.ts';

/** A read of a whole array may have a store for each element. */
const MOST_NAMED = 16;

/** `blank` says that some of the bytes have no store. */
export interface Seen {
  stores: Store[];
  blank: boolean;
}

function storeOf(launch: Launch, { span }: AccessSite, thread: number, write: number): Store {
  const name = `thread ${idText(launch, threadOf(launch, thread).global)}`;
  return { dispatch: launch.dispatch, thread, write, span: withoutVia(span), name };
}

function gather(first: number, last: number, storeAt: (cell: number) => Store | null): Seen {
  const seen: Seen = { stores: [], blank: false };
  for (let cell = first; cell <= last && seen.stores.length < MOST_NAMED; cell++) {
    const store = storeAt(cell);
    const isSame = ({ dispatch, thread, write }: Store): boolean =>
      dispatch === store!.dispatch && thread === store!.thread && write === store!.write;
    if (!store) seen.blank = true;
    else if (!seen.stores.some(isSame)) seen.stores.push(store);
  }
  return seen;
}

export class Stores implements Listener {
  /** Of the watched workgroup. */
  shared!: SharedStores;
  private sharedSites!: Int32Array;
  private readonly writers: Writers;
  private readonly writes: Labels;
  private launch!: Launch;
  /** By slot and lane: how many writes each running thread has made. */
  private readonly counts: Int32Array[] = [];

  /** Of workgroup memory it follows only that of one workgroup. */
  constructor(
    plan: Plan,
    private readonly watched?: { dispatch: number; group: number },
  ) {
    this.writers = new Writers(plan);
    this.writes = new Labels(plan);
  }

  startDispatch(launch: Launch): void {
    // It stands for one that has been simulated already.
    if (launch.workgroups.includes(0)) return;
    this.launch = launch;
    this.writers.startDispatch(launch);
    this.writes.startDispatch(launch);
  }

  startWorkgroup(group: Workgroup): void {
    this.counts[group.slot] = new Int32Array(this.launch.groupSize);
    if (!this.isWatched(group)) return;
    const column = (): Int32Array => new Int32Array(group.memory.length >>> 1);
    this.shared = { phases: column().fill(-1), threads: column(), writes: column() };
    this.sharedSites = column();
  }

  access(site: AccessSite, offset: number, thread: Thread): void {
    if (site.mode === 'read' || this.writes.copying) return;
    const { index, lane, group } = thread;
    const write = this.counts[group.slot]![lane]!++;
    if (site.variable.space === 'storage') {
      this.writers.access(site, offset, thread);
      this.writes.set(site, offset, site.size, write);
    } else if (this.isWatched(group)) {
      const from = (site.variable.start + offset) >>> 1;
      const to = from + (site.size >>> 1);
      this.shared.phases.fill(group.phase, from, to);
      this.shared.threads.fill(index, from, to);
      this.shared.writes.fill(write, from, to);
      this.sharedSites.fill(site.id, from, to);
    }
  }

  /** Of an element of a buffer. */
  at(buffer: number, address: number): Store | null {
    const writer = this.writers.writerOf(buffer, address);
    return writer && storeOf(writer.launch, writer.site, writer.thread, this.writes.of(buffer)[address]!);
  }

  /** Those that an access of the watched workgroup would read now. */
  seenBy(site: AccessSite, offset: number): Seen {
    const { launch, writes, shared } = this;
    const { variable, size } = site;
    if (variable.space === 'storage') {
      const buffer = writes.bufferOf(site);
      const last = writes.addressOf(buffer, offset + size - 1);
      return gather(writes.addressOf(buffer, offset), last, (address) => this.at(buffer, address));
    }
    const from = variable.start + offset;
    return gather(from >>> 1, (from + size - 1) >>> 1, (half) => {
      if (shared.phases[half]! < 0) return null;
      return storeOf(
        launch,
        launch.sites.accesses[this.sharedSites[half]!]!,
        shared.threads[half]!,
        shared.writes[half]!,
      );
    });
  }

  private isWatched({ index }: Workgroup): boolean {
    return index === this.watched?.group && this.launch.dispatch === this.watched.dispatch;
  }
}
