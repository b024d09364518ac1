// Tells the faults that the guessed data may have caused from those of the code. An access is the data's doing only if its
// index was worked out from an input, and then the suspects are the elements of that input which its thread has read.
import { getOrInsert } from '../../base/maps.ts';
import type { Span } from '../../base/diagnostic.ts';
import type { Dataflow, Launch, Listener, Thread } from '../../simulator/listener.ts';
import type { AccessSite, OperationSite, Stray } from '../../simulator/sites.ts';
import { faultySite } from '../../verify/sanitizers/bounds.ts';
import { lineOf } from '../../verify/sanitizers/findings.ts';
import { isInteger, scalarOf } from '../../wgsl/sema/types.ts';
import { elementAt, operandAt } from './reach.ts';

/** A tag has a bit for each of so many inputs, and two more. */
const INPUTS = 28;
const ANY_INPUT = 2 ** INPUTS - 1;
const FROM_INTEGER = 2 ** INPUTS;
const WRAPPED = 2 * FROM_INTEGER;
/** As an index, where no arithmetic has wrapped, it is what a search gives that found nothing. */
const NOT_FOUND = 2 ** 32 - 1;

/** An element of an input's outermost array, or a texel. */
export interface Suspect {
  input: string;
  element: number;
  /** From 0 to 1. It is lower for an element that many threads share than for one that is the faulty thread's own. */
  weight: number;
}

export class Suspects implements Dataflow, Listener {
  private readonly byLine = new Map<string, Suspect[]>();
  /** By operand, the tags of all that was stored to it. */
  private readonly stored = new Map<string, number>();

  // Of this dispatch. An element is kept as one number, with its input.
  private launch!: Launch;
  private readonly reads = new Map<number, Set<number>>();
  private readonly writers = new Map<string, number>();
  /** By line and by thread, the inputs behind its fault. */
  private readonly faults = new Map<string, Map<number, number>>();

  constructor(private readonly inputs: string[]) {}

  /** Once the simulation has ended. */
  at(span: Span): Suspect[] {
    this.endDispatch();
    return this.byLine.get(lineOf(span)) ?? [];
  }

  startDispatch(launch: Launch): void {
    this.endDispatch();
    this.launch = launch;
  }

  join(a: number, b: number): number {
    return a | b;
  }

  fault(site: OperationSite, _: number[], __: number, ___: Thread, tag: number): number {
    return isInteger(scalarOf(site.type)) ? tag | WRAPPED : tag;
  }

  load(site: AccessSite, offset: number, thread: Thread, stored: number, index: number): number {
    if (offset < 0 || site.variable.space !== 'storage') return stored | index;
    const name = operandAt(this.launch, site);
    const input = this.inputs.indexOf(name);
    const earlier = index | (this.stored.get(name) ?? 0);
    if (input < 0 || input >= INPUTS) return earlier;
    const element = Math.max(0, elementAt(this.launch, site, offset) ?? 0);
    getOrInsert(this.reads, thread.index, () => new Set()).add(element * INPUTS + input);
    const isFloat = scalarOf(site.type)?.startsWith('f');
    return earlier | (1 << input) | (isFloat ? 0 : FROM_INTEGER);
  }

  /** A host can keep integers apart, as a permutation does. Two positions that round to one pixel are a true race. */
  store(site: AccessSite, offset: number, thread: Thread, value: number, index: number): number {
    const isStorage = site.variable.space === 'storage';
    if (isStorage) {
      const name = operandAt(this.launch, site);
      this.stored.set(name, (this.stored.get(name) ?? 0) | value);
    }
    if (site.atomic || !(index & FROM_INTEGER)) return value;
    const cell = `${site.variable.name} ${offset} ${isStorage ? '' : `${thread.group.index} ${thread.group.phase}`}`;
    if (getOrInsert(this.writers, cell, () => thread.index) !== thread.index) this.blame(site.span, thread, index);
    return value;
  }

  outside(site: AccessSite, stray: Stray, thread: Thread, tag: number): void {
    const isMiss = stray.index === NOT_FOUND && !(tag & WRAPPED);
    this.blame(faultySite(site, stray).span, thread, isMiss ? ANY_INPUT : tag);
  }

  undefinedValue(site: OperationSite, _: number[], __: string, thread: Thread): void {
    this.blame(site.span, thread, ANY_INPUT);
  }

  private blame(span: Span, { index }: Thread, tag: number): void {
    const threads = getOrInsert(this.faults, lineOf(span), () => new Map());
    threads.set(index, (threads.get(index) ?? 0) | tag);
  }

  private endDispatch(): void {
    const { reads, faults } = this;
    const readers = new Map<number, number>();
    for (const keys of faults.size > 0 ? reads.values() : [])
      for (const key of keys) readers.set(key, (readers.get(key) ?? 0) + 1);
    for (const [line, threads] of faults) {
      const weights = new Map<number, number>();
      for (const [thread, tag] of threads) {
        const keys = [...(reads.get(thread) ?? [])].filter((key) => tag & (1 << (key % INPUTS)));
        const least = keys.reduce((now, key) => Math.min(now, readers.get(key)!), Infinity);
        for (const key of keys) weights.set(key, Math.min(1, (weights.get(key) ?? 0) + least / readers.get(key)!));
      }
      const suspects = getOrInsert(this.byLine, line, () => []);
      for (const [key, weight] of weights)
        suspects.push({ input: this.inputs[key % INPUTS]!, element: Math.floor(key / INPUTS), weight });
    }
    for (const each of [reads, faults, this.writers]) each.clear();
  }
}
