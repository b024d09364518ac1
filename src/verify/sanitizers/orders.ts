// Other legal orders of a kernel's atomics, and what to say of an output or an end that depends on them.
import { error, sameSpan, warning, withoutVia, type Diagnostic, type Span } from '../../base/diagnostic.ts';
import { lastSpanOf, type Plan } from '../../plan/plan.ts';
import type { Listener } from '../../simulator/listener.ts';
import type { Schedule } from '../../simulator/schedule.ts';
import type { Dependences } from '../../simulator/simulate.ts';
import type { AccessSite } from '../../simulator/sites.ts';
import { callsIn, findingOf, lineOf } from './findings.ts';
import { conflictText, inOneWorkgroup, Races, type Conflict } from './races.ts';
import type { Setting, Trials } from './trials.ts';

const MAX_DELAYS = 8;

/** All but forwards, which comes first. Spurious failures come last, so that they are not blamed for an order's fault. */
export function schedulesFor(plan: Plan, { compareExchange }: Dependences, seed: number): Schedule[] {
  const calls = callsIn(plan, /^atomic[A-Z]/);
  // Each case has its own seed, so that between them they delay at every call.
  const delayed = calls.length > MAX_DELAYS ? [...calls, ...calls].splice(seed % calls.length, MAX_DELAYS) : calls;
  const orders: Schedule[] = [
    { order: 'reversed' },
    { order: 'forwards', interleaved: true },
    { order: 'shuffled', interleaved: true },
    { order: 'shuffled' },
    { order: 'reversed', interleaved: true },
    { order: 'shuffled', interleaved: true },
    ...delayed.map((delay): Schedule => ({ order: 'forwards', delay })),
  ];
  const spurious: Schedule[] = [
    { order: 'forwards', spurious: true },
    { order: 'shuffled', interleaved: true, spurious: true },
  ];
  return [...orders, ...(compareExchange ? spurious : [])].map((one, i) => ({ ...one, seed: (seed + i) >>> 0 }));
}

/** Reads on from "when". */
export function scheduleText({ order, interleaved, spurious, delay }: Schedule = { order: 'forwards' }): string {
  if (spurious) return 'a weak compare-exchange fails spuriously';
  if (delay) return `the first thread to reach the atomic at ${lineOf(delay)} is delayed there`;
  const how = { forwards: 'in index order', reversed: 'in reverse order', shuffled: 'in a shuffled order' }[order];
  return `threads and workgroups run ${how}${interleaved ? ', taking turns at each atomic' : ''}`;
}

/** Finds where a thread waits for another workgroup. */
export class Waits implements Listener {
  /** By line. */
  readonly warnings = new Map<string, Diagnostic>();

  wait({ span, text }: AccessSite): void {
    if (this.warnings.has(lineOf(span))) return;
    const risk = 'WebGPU does not promise that the other one runs meanwhile, so on some GPUs this never ends.';
    const message = `A thread waits here for another workgroup to change \`${text}\`. ${risk} Use a second step.`;
    this.warnings.set(lineOf(span), warning('portability', message, span));
  }
}

/** For a loop that passes its limit only under this schedule. */
export function stallWarning(loop: Diagnostic, schedule: Schedule): Diagnostic {
  const risk = 'WebGPU does not promise that a thread that waits lets another run, so on some GPUs it may never end.';
  return warning('portability', `This loop passes its limit when ${scheduleText(schedule)}. ${risk}`, loop);
}

/** Updates most often commute. A store does so least, and a barrier is missed more often than a second step. */
function suspicion(conflict: Conflict, delay?: Span): number {
  const { ours, theirs } = conflict;
  const modes = [ours.mode, theirs.mode];
  // What a delay changes is the order of the atomic that it delays.
  const delayed = delay && [ours, theirs].some(({ span }) => sameSpan(span, delay));
  return (
    (delayed ? 8 : 0) +
    (modes.includes('write') ? 4 : modes.includes('read') ? 2 : 0) +
    Number(inOneWorkgroup(conflict))
  );
}

function remedy(conflict: Conflict): string {
  const { ours, theirs } = conflict;
  if (!inOneWorkgroup(conflict)) return 'Nothing orders two workgroups, so either may come first.';
  if (sameSpan(ours.span, theirs.span)) return 'Nothing orders these threads, so either may come first.';
  const barrier = ours.variable.space === 'workgroup' ? 'workgroupBarrier' : 'storageBarrier';
  return `No \`${barrier}()\` comes between them, so either may come first.`;
}

/** `right` reads on from "right", and `element` says what is wrong under `wrong`. */
export async function orderDependent(
  trials: Trials,
  right: string,
  wrong: Setting,
  element: string,
): Promise<Diagnostic> {
  const { plan } = trials;
  const head = `The output is right ${right}, and wrong when ${scheduleText(wrong.schedule)}: ${element}.`;
  const [call, ...others] = wrong.schedule?.spurious ? callsIn(plan, /^atomicCompareExchangeWeak$/) : [];
  if (call) {
    const advice = '`atomicCompareExchangeWeak` may fail though the values are equal, so try again in a loop.';
    const related = others.map((span) => ({ ...withoutVia(span), message: 'This one may fail too.' }));
    return { ...error('order-dependent', `${head} ${advice}`, call), ...(others.length > 0 && { related }) };
  }
  const atomics = new Races(true);
  await trials.run(wrong, [atomics]);
  const delay = wrong.schedule?.delay;
  const [conflict] = [...atomics.conflicts.values()].sort((a, b) => suspicion(b, delay) - suspicion(a, delay));
  if (!conflict) return error('order-dependent', head, lastSpanOf(plan));
  const { launch, ours, threads } = conflict;
  const { text, related } = conflictText(conflict);
  return {
    ...findingOf('order-dependent', `${head} ${text} ${remedy(conflict)}`, ours.span, launch, threads),
    related,
  };
}
