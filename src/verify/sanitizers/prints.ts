// The calls of `debug_print` in an execution.
import { withoutVia } from '../../base/diagnostic.ts';
import type { Launch, Listener, Thread } from '../../simulator/listener.ts';
import type { Data, PrintSite } from '../../simulator/sites.ts';
import { elementOf, isInteger, type Type } from '../../wgsl/sema/types.ts';
import type { Sanitized } from '../sanitized.ts';
import { threadOf } from './threads.ts';

export const MAX_PRINTS = 10_000;

/** With the fewest digits that give the same f32 back. */
function floatText(value: number): string {
  if (Object.is(value, -0)) return '-0';
  const rounded = (digits: number): number => Number(value.toPrecision(digits));
  let digits = 1;
  while (digits < 9 && Math.fround(rounded(digits)) !== Math.fround(value)) digits++;
  return String(rounded(digits));
}

function printedText(value: Data, type: Type): string {
  if (Array.isArray(value)) {
    const parts = value.map((part) => printedText(part, elementOf(type))).join(', ');
    return type.kind === 'vector' ? `(${parts})` : `[${parts}]`;
  }
  if (typeof value === 'object') {
    const members = type.kind === 'struct' ? type.members : [];
    return `{${members.map((member) => `${member.name}: ${printedText(value[member.name]!, member.type)}`).join(', ')}}`;
  }
  return typeof value === 'boolean' || ('scalar' in type && isInteger(type.scalar)) ? String(value) : floatText(value);
}

interface Call {
  launch: Launch;
  thread: number;
  site: PrintSite;
  values: Data[];
}

const inOrder = (a: Pick<Call, 'launch' | 'thread'>, b: Call): number =>
  a.launch.dispatch - b.launch.dispatch || a.thread - b.thread;

/** Keeps the first calls in order of dispatch, thread and time, though threads take turns at barriers. */
export class Prints implements Listener {
  private calls: Call[] = [];
  private count = 0;
  /** No call that comes after this one in that order can be among the first. */
  private last?: Call;
  private launch!: Launch;

  get prints(): Sanitized['prints'] {
    this.trim();
    const rows = this.calls.map(({ launch, thread, site, values }) => ({
      site: withoutVia(site.span),
      dispatch: launch.dispatch,
      thread: threadOf(launch, thread),
      values: site.args.map(({ text, type }, i) => ({ text, value: printedText(values[i]!, type) })),
    }));
    return { rows, dropped: this.count - rows.length };
  }

  startDispatch(launch: Launch): void {
    this.launch = launch;
  }

  print(site: PrintSite, values: Data[], { index }: Thread): void {
    const call = { launch: this.launch, thread: index, site, values };
    this.count++;
    if (this.last && inOrder(call, this.last) >= 0) return;
    if (this.calls.push(call) === 2 * MAX_PRINTS) this.trim();
  }

  private trim(): void {
    this.calls = this.calls.sort(inOrder).slice(0, MAX_PRINTS);
    this.last = this.calls[MAX_PRINTS - 1];
  }
}
