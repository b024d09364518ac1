// Follows three kinds of event from where they happen to the outputs that depend on them: a first NaN or infinity, an
// integer that wraps, and a read of memory that nobody wrote. Right kernels have all three too (a sigmoid, a hash, a
// tile that is padded with zeros), so one is named only where it lines up with the wrong elements.
import { withoutVia, type Diagnostic } from '../base/diagnostic.ts';
import type { Plan } from '../plan/plan.ts';
import type { Dataflow, Launch, Listener, Thread } from '../simulator/listener.ts';
import type { AccessSite, OperationSite, Site } from '../simulator/sites.ts';
import { Labels } from '../simulator/writers.ts';
import { formatValue } from '../tensor/dtype.ts';
import { addressesOf } from '../tensor/strided.ts';
import { isInteger, scalarOf, strideOf } from '../wgsl/sema/types.ts';
import { elementName, type OutputView } from './compare.ts';
import type { PlannedOutput } from './outputs.ts';
import { threadText } from './sanitizers/threads.ts';

interface Event {
  /** Counts the events of the execution. */
  time: number;
  site: Site;
  launch: Launch;
  thread: number;
  /** What the site did, as it reads on from the site's text. */
  tell(): string;
  /** A subtraction went below the least integer. */
  underflow?: boolean;
}

/** A `wrap` becomes an `index` once memory is indexed with it. */
const KINDS = ['index', 'unwritten', 'wrap', 'nonFinite'] as const;
type Kind = (typeof KINDS)[number];

/** The earliest event of each kind that a value depends on. A tag is an index into a list of these. */
interface Sources extends Partial<Record<Kind, Event>> {
  /** The tag of what is reached with such a value as an index, once it is known. */
  indexed?: number;
}

/** The tag in memory of a value that depends on no event, since 0 there means that nothing was written. */
const WRITTEN = 1;
/** Past this many, further events are not followed. */
const MAX_TAGS = 2 ** 20;
/** A wrapped value that is no index counts only if the element is this many times larger than any that is expected. */
const HUGE = 1024;

function earlier(a: Event | undefined, b: Event | undefined): Event | undefined {
  return !a || (b && b.time < a.time) ? b : a;
}

function operationText({ name, type }: OperationSite, operands: number[], result: number): string {
  const scalar = scalarOf(type);
  const text = (value: number): string =>
    isInteger(scalar) ? String(value) : formatValue(value, scalar === 'f16' ? 'F16' : 'F32');
  const isOperator = operands.length === 2 && !/^\w/.test(name);
  const call = isOperator ? operands.map(text).join(` ${name} `) : `${name}(${operands.map(text).join(', ')})`;
  return `computes ${call}, which ${isInteger(scalar) ? 'wraps to' : 'is'} ${text(result)} in ${scalar}`;
}

function unwrittenText({ variable: { name, type } }: AccessSite, offset: number, holds: string): string {
  const place =
    type.kind === 'array'
      ? `\`${name}[${Math.floor(offset / strideOf(type))}]\``
      : type.kind === 'struct'
        ? `byte ${offset} of \`${name}\``
        : `\`${name}\``;
  return `reads ${place}, which no thread has written, and so gets ${holds}`;
}

export class Causes implements Dataflow, Listener {
  private readonly sources: Sources[] = [{}, {}];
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

  startDispatch(launch: Launch): void {
    this.launch = launch;
    this.stored.startDispatch(launch);
  }

  join(a: number, b: number): number {
    if (a === 0 || b === 0 || a === b) return a || b;
    const left = this.sources[a]!;
    const right = this.sources[b]!;
    if (KINDS.every((kind) => earlier(left[kind], right[kind]) === left[kind])) return a;
    if (KINDS.every((kind) => earlier(left[kind], right[kind]) === right[kind])) return b;
    return this.tagFor(Object.fromEntries(KINDS.map((kind) => [kind, earlier(left[kind], right[kind])])), a);
  }

  load(site: AccessSite, offset: number, thread: Thread, stored: number, index: number): number {
    if (this.stored.copying) return 0;
    const through = this.asIndex(index);
    if (offset < 0) return through;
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
    const tell = (): string => unwrittenText(site, offset, junk ? 'junk' : '0');
    return this.join(this.tagFor({ unwritten: this.event(site, thread, tell) }, 0), through);
  }

  store(site: AccessSite, offset: number, _: Thread, value: number, index: number): number {
    if (this.stored.copying || offset < 0) return 0;
    const tag = this.join(value, this.asIndex(index)) || WRITTEN;
    if (site.variable.space === 'storage') this.stored.set(site, offset, scalarOf(site.type) === 'f16' ? 2 : 4, tag);
    return tag;
  }

  fault(site: OperationSite, operands: number[], result: number, thread: Thread, tag: number): number {
    if (this.stored.copying) return 0;
    const sources = this.sources[tag]!;
    const kind = isInteger(scalarOf(site.type)) ? 'wrap' : 'nonFinite';
    // As in `(i - 1u + len) % len`, the second wrap undoes the first.
    if (kind === 'wrap' && site.name === '+' && sources.wrap?.underflow)
      return this.tagFor({ ...sources, wrap: undefined }, tag);
    if (sources[kind]) return tag;
    const kept = [...operands];
    const event = this.event(site, thread, () => operationText(site, kept, result));
    return this.tagFor({ ...sources, [kind]: { ...event, underflow: site.name === '-' } }, tag);
  }

  /** What the worst element of `view` depends on, once the execution has ended, if that lines up with the wrong ones. */
  causeOf(output: PlannedOutput, view: OutputView): Diagnostic['cause'] {
    const tags = this.stored.of(output.index);
    const sources = Array.from(addressesOf(output.layout), (address) => this.sources[tags[address]!]!);
    const worst = view.worst!;
    const got = view.got[worst]!;
    const largest = view.want!.reduce((most, one) => (Number.isFinite(one) ? Math.max(most, Math.abs(one)) : most), 1);
    const explains = (kind: Kind): boolean => {
      const site = sources[worst]![kind]?.site;
      if (!site || (kind === 'wrap' && !(Math.abs(got) > HUGE * largest))) return false;
      const reached = view.status.filter((_, i) => sources[i]![kind] !== undefined);
      const wrong = reached.filter(Boolean).length;
      // A zero that is read in place of a value often does no harm, as in a maximum of positive numbers.
      const harmless = kind !== 'unwritten' && 2 * wrong < reached.length;
      return !harmless && 2 * wrong >= view.status.filter(Boolean).length;
    };
    const kind = !Number.isFinite(got) && sources[worst]!.nonFinite ? 'nonFinite' : KINDS.find(explains);
    if (!kind) return undefined;
    const { site, launch, thread, tell } = sources[worst]![kind]!;
    const element = elementName(view.name, worst, view.shape);
    const link =
      kind === 'index' ? `An index that ${element} depends on comes from that` : `${element} depends on that`;
    return {
      ...withoutVia(site.span),
      message: `In ${threadText(launch, thread)}, \`${site.text}\` ${tell()}. ${link}.`,
    };
  }

  private event(site: Site, { index }: Thread, tell: Event['tell']): Event {
    return { time: this.time++, site, launch: this.launch, thread: index, tell };
  }

  private tagFor(sources: Sources, otherwise: number): number {
    if (KINDS.every((kind) => !sources[kind])) return 0;
    return this.sources.length < MAX_TAGS ? this.sources.push({ ...sources, indexed: undefined }) - 1 : otherwise;
  }

  private asIndex(tag: number): number {
    const sources = this.sources[tag]!;
    if (!sources.wrap) return tag;
    const index = earlier(sources.index, sources.wrap);
    return (sources.indexed ??= this.tagFor({ ...sources, wrap: undefined, index }, tag));
  }
}
