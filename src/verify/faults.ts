// Follows three kinds of fault from where they happen to the elements that depend on them: a first NaN or infinity, an
// integer that wraps, and a read of memory that nobody wrote. causes.ts decides which of them explains a mismatch.
import { getOrInsert } from '../base/maps.ts';
import type { Plan } from '../plan/plan.ts';
import type { Dataflow, Launch, Listener, Thread } from '../simulator/listener.ts';
import type { AccessSite, OperationSite, Site } from '../simulator/sites.ts';
import { Labels } from '../simulator/writers.ts';
import { addressesOf } from '../tensor/strided.ts';
import { isInteger, scalarOf } from '../wgsl/sema/types.ts';
import { bufferLayoutOf, type PlannedOutput } from './outputs.ts';

interface Occurrence<At extends Site> {
  /** Counts the faults of the execution. */
  time: number;
  site: At;
  launch: Launch;
  thread: number;
}

export interface OperationFault extends Occurrence<OperationSite> {
  /** A `wrap` becomes an `index` once memory is indexed with it, and `outside` if that is out of bounds. */
  kind: 'non-finite' | 'wrap' | 'index' | 'outside';
  operands: number[];
  result: number;
}

export interface ReadFault extends Occurrence<AccessSite> {
  kind: 'unwritten';
  offset: number;
  /** It read an output's poison, and not the zero that other memory starts with. */
  junk: boolean;
}

export type Fault = OperationFault | ReadFault;

/** The tag in memory of a value that depends on no fault, since 0 there means that nothing was written. */
const WRITTEN = 1;
/** Past this many tags, or this many faults behind one value, further ones are not followed. */
const MAX_TAGS = 2 ** 19;
const MAX_FAULTS = 8;
/** A u32 from here up is a small negative number that has been converted, and adding it is a subtraction. */
const NEGATIVE = 2 ** 32 - 2 ** 24;

/** Whether two are of one kind and at one place in the text, of which unrolling makes many sites. */
export function alike({ kind, site: { span } }: Fault, other: Fault): boolean {
  const at = other.site.span;
  return (
    kind === other.kind &&
    span.line === at.line &&
    span.column === at.column &&
    span.file === at.file &&
    span.origin?.first === at.origin?.first
  );
}

const covers = (faults: Fault[], fault: Fault): boolean =>
  faults.some((one) => one.time <= fault.time && alike(one, fault));

export class Faults implements Dataflow, Listener {
  /** By tag, the earliest of all alike faults that a value depends on, in the order in which they happened. */
  private readonly lists: Fault[][] = [[], []];
  /** By the tag of an index, the tag of what is reached with it. */
  private readonly reached = { index: new Map<number, number>(), outside: new Map<number, number>() };
  /** The tags in storage, which must follow Assay's own copies. */
  private readonly stored: Labels;
  private launch!: Launch;
  private time = 0;

  constructor(private readonly plan: Plan) {
    this.stored = new Labels(plan);
    plan.buffers.forEach(({ tensor }, buffer) => {
      const isScratch = tensor?.start === 'zero' && tensor.output === null;
      if (tensor && !isScratch && tensor.start !== 'poison') this.stored.of(buffer).fill(WRITTEN);
    });
  }

  /** For each element of an output, once the execution has ended. */
  behind(output: PlannedOutput): Fault[][] {
    const tags = this.stored.of(output.index);
    return Array.from(addressesOf(bufferLayoutOf(this.plan, output)), (address) => this.lists[tags[address]!]!);
  }

  startDispatch(launch: Launch): void {
    this.launch = launch;
    this.stored.startDispatch(launch);
  }

  join(a: number, b: number): number {
    if (a === 0 || b === 0 || a === b) return a || b;
    const left = this.lists[a]!;
    const right = this.lists[b]!;
    if (right.every((fault) => covers(left, fault))) return a;
    if (left.every((fault) => covers(right, fault))) return b;
    return left.length === MAX_FAULTS ? a : this.tagFor([...left, ...right], a);
  }

  load(site: AccessSite, offset: number, thread: Thread, stored: number, index: number): number {
    if (this.stored.copying) return 0;
    if (offset < 0) return this.through(index, 'outside');
    const through = this.through(index, 'index');
    let tag = stored;
    let junk = false;
    if (site.variable.space === 'storage') {
      const buffer = this.stored.bufferOf(site);
      tag = this.stored.of(buffer)[this.stored.addressOf(buffer, offset)] ?? WRITTEN;
      junk = this.plan.buffers[buffer]!.tensor!.start === 'poison';
    }
    if (tag !== 0) return this.join(tag === WRITTEN ? 0 : tag, through);
    // Counting up from the zero that memory starts with is what it is for.
    if (site.accumulates && !junk) return through;
    return this.with(through, { kind: 'unwritten', offset, junk, ...this.occurrence(site, thread) });
  }

  store(site: AccessSite, offset: number, _: Thread, value: number, index: number): number {
    if (this.stored.copying || offset < 0) return 0;
    const tag = this.join(value, this.through(index, 'index')) || WRITTEN;
    if (site.variable.space === 'storage') this.stored.set(site, offset, scalarOf(site.type) === 'f16' ? 2 : 4, tag);
    return tag;
  }

  fault(site: OperationSite, operands: number[], result: number, thread: Thread, tag: number): number {
    if (this.stored.copying) return 0;
    const kind = isInteger(scalarOf(site.type)) ? 'wrap' : 'non-finite';
    if (kind === 'wrap') {
      const faults = this.lists[tag]!;
      const earlier = faults.find((one) => one.kind === 'wrap');
      // As in `(i - 1u + len) % len`, the second wrap undoes the first.
      if (site.name === '+' && (earlier as OperationFault | undefined)?.site.name === '-')
        return this.tagFor(faults.toSpliced(faults.indexOf(earlier!), 1), tag);
      if (earlier || (site.name === '+' && operands.some((operand) => operand >= NEGATIVE))) return tag;
    }
    return this.with(tag, { kind, operands, result, ...this.occurrence(site, thread) });
  }

  private occurrence<At extends Site>(site: At, { index }: Thread): Occurrence<At> {
    return { time: this.time++, site, launch: this.launch, thread: index };
  }

  private with(tag: number, fault: Fault): number {
    const faults = this.lists[tag]!;
    return faults.length === MAX_FAULTS || covers(faults, fault) ? tag : this.tagFor([...faults, fault], tag);
  }

  private tagFor(faults: Fault[], otherwise: number): number {
    if (faults.length === 0) return 0;
    if (this.lists.length === MAX_TAGS) return otherwise;
    const kept: Fault[] = [];
    for (const fault of faults.toSorted((a, b) => a.time - b.time)) if (!covers(kept, fault)) kept.push(fault);
    return this.lists.push(kept.slice(0, MAX_FAULTS)) - 1;
  }

  private through(tag: number, kind: 'index' | 'outside'): number {
    const faults = this.lists[tag]!;
    if (tag === 0 || !faults.some((one) => one.kind === 'wrap')) return tag;
    return getOrInsert(this.reached[kind], tag, () => {
      const indexing = faults.map((one) => (one.kind === 'wrap' ? { ...one, kind } : one));
      return this.tagFor(indexing, tag);
    });
  }
}
