// Which store last wrote each element of a Plan's buffers. Assay's own copies, such as a dense copy of a view or the
// return of a called kernel's output, are no writers: what is known of an element goes with it.
import type { Plan } from '../plan/plan.ts';
import { DTYPES } from '../tensor/dtype.ts';
import { extentOf } from '../tensor/layout.ts';
import { addressesOf } from '../tensor/strided.ts';
import type { Launch, Listener, Thread } from './listener.ts';
import type { AccessSite } from './sites.ts';

/** An i32 for each element of each storage buffer, by its address. It is 0 at first, and again once Assay zeroes it. */
export class Labels {
  /** Whether the running dispatch is one of Assay's own copies. */
  copying = false;
  private readonly labels: (Int32Array | undefined)[] = [];
  private bound: Plan['dispatches'][number]['bound'] = [];

  constructor(private readonly plan: Plan) {}

  of(buffer: number): Int32Array {
    return (this.labels[buffer] ??= new Int32Array(extentOf(this.plan.buffers[buffer]!.tensor!.layout)));
  }

  startDispatch({ dispatch }: Launch): void {
    const { bound, move } = this.plan.dispatches[dispatch]!;
    this.bound = bound;
    this.copying = move !== undefined;
    if (!move) return;
    const to = this.of(move.to);
    if (!move.from) return void to.fill(0);
    const from = this.of(move.from.buffer);
    addressesOf(move.from.layout).forEach((address, i) => (to[i] = from[address]!));
  }

  /** Of an access to storage in the running dispatch. */
  bufferOf({ variable }: AccessSite): number {
    return this.bound[variable.binding]!.buffer;
  }

  /** Of the element that holds the byte at `offset`. It is negative in the buffer's head. */
  addressOf(buffer: number, offset: number): number {
    const { head, tensor } = this.plan.buffers[buffer]!;
    return Math.floor((offset - head.length) / DTYPES[tensor!.dtype].bytes);
  }

  /** Labels the elements that `size` bytes of a storage variable lie in. */
  set(site: AccessSite, offset: number, size: number, label: number): void {
    const buffer = this.bufferOf(site);
    const labels = this.of(buffer);
    const last = Math.min(labels.length - 1, this.addressOf(buffer, offset + size - 1));
    for (let at = Math.max(0, this.addressOf(buffer, offset)); at <= last; at++) labels[at] = label;
  }
}

export interface Writer {
  launch: Launch;
  site: AccessSite;
  /** Its index in the dispatch. */
  thread: number;
}

export class Writers implements Listener {
  private readonly launches: Launch[] = [];
  /** One more than the index of the dispatch. */
  private readonly dispatches: Labels;
  private readonly sites: Labels;
  private readonly threads: Labels;
  private dispatch = 0;

  constructor(plan: Plan) {
    this.dispatches = new Labels(plan);
    this.sites = new Labels(plan);
    this.threads = new Labels(plan);
  }

  /** As of now. `address` counts elements, gaps included. Null where no kernel has written it. */
  writerOf(buffer: number, address: number): Writer | null {
    const launch = this.launches[this.dispatches.of(buffer)[address]! - 1];
    if (!launch) return null;
    const site = launch.sites.accesses[this.sites.of(buffer)[address]!]!;
    return { launch, site, thread: this.threads.of(buffer)[address]! };
  }

  startDispatch(launch: Launch): void {
    this.dispatch = launch.dispatch;
    this.launches[launch.dispatch] = launch;
    for (const labels of [this.dispatches, this.sites, this.threads]) labels.startDispatch(launch);
  }

  access(site: AccessSite, offset: number, { index }: Thread): void {
    if (site.mode === 'read' || site.variable.space !== 'storage' || this.sites.copying) return;
    this.dispatches.set(site, offset, site.size, this.dispatch + 1);
    this.sites.set(site, offset, site.size, site.id);
    this.threads.set(site, offset, site.size, index);
  }
}
