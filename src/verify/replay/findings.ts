// Puts faults into words: the first that is met at each line, or pair of lines.
import { error, withoutVia, type Diagnostic, type Span } from '../../base/diagnostic.ts';
import {
  accessOf,
  type Access,
  type Mode,
  type Probe,
  type Recording,
  type Site,
  type Step,
} from '../../gpu/recording.ts';
import { threadText } from '../sanitizers/threads.ts';

/** The event that is being replayed, and its thread's last word of each probe. */
export interface Touch {
  probe: number;
  thread: number;
  words: Uint32Array;
}

const VERBS: Record<Mode, string> = { read: 'reads', write: 'writes', update: 'updates' };

const lineOf = ({ file, line }: Span): string => `${file}:${line}`;
const sentence = (text: string): string => text[0]!.toUpperCase() + text.slice(1);

/** Where there are several. */
function dispatchText({ plan, dispatch }: Recording): string {
  const { label } = plan.origins[plan.dispatches[dispatch]!.shader]!;
  return plan.dispatches.length > 1 ? ` This is in dispatch ${dispatch}, of \`${label}\`.` : '';
}

function remedy({ place, mode, site }: Access, other: Access, sameGroup: boolean): string {
  const [here, there] = [site.span, other.site.span];
  // By place, since each unrolled copy has a site of its own.
  if (mode === 'update' && other.mode === 'update' && lineOf(here) === lineOf(there) && here.column === there.column)
    return 'An update is a read and then a write, so one can be lost: use an atomic, such as `atomicAdd` on an `atomic<u32>` or `atomic<i32>`, or give each thread its own element.';
  if (!sameGroup)
    return 'No barrier orders two workgroups: give each its own elements, or use atomics or a second step.';
  return place.memory!.space === 'workgroup'
    ? 'No `workgroupBarrier()` comes between them: add one, or give each thread its own element.'
    : 'No `storageBarrier()` comes between them, and `workgroupBarrier()` does not order storage: add one, or give each thread its own element.';
}

export class Findings {
  private readonly found = new Map<string, Diagnostic>();
  private readonly written = new Map<string, Diagnostic>();
  private readonly faulted = { read: new Set<Site>(), written: new Set<Site>() };

  get all(): Diagnostic[] {
    return [...this.found.values()];
  }

  get strayWrites(): Diagnostic[] {
    return [...this.written.values()];
  }

  outside(recording: Recording, { thread, words }: Touch, site: Site, mode: Mode, step: Step, length: number): void {
    const writes = mode !== 'read';
    if (!this.isNew(site, writes)) return;
    const index = step.signed ? words[step.probe]! | 0 : words[step.probe]!;
    const taken = step.held
      ? (recording.instrumented.probes[step.probe] as Extract<Probe, { kind: 'index' }>).site
      : null;
    const through = taken ? `, through a pointer to \`${taken.text}\` from line ${taken.span.line},` : '';
    const wrapped = index >= 2 ** 31 ? ` As an i32 that is ${index | 0}: a u32 has gone below 0.` : '';
    const what = `${VERBS[mode]} \`${site.text}\`${through} at index ${index}, and the length is ${length}.${wrapped}`;
    const found = this.fault(recording, thread, site, writes, `${what} Test the index first, with \`if\` or \`&&\`.`);
    if (taken) found.related = [{ ...withoutVia(taken.span), message: 'The pointer is taken here.' }];
  }

  offShape(
    recording: Recording,
    thread: number,
    { site, axis, stores }: Extract<Probe, { kind: 'coordinate' }>,
    at: number,
    length: number,
  ): void {
    if (!this.isNew(site, stores)) return;
    const what = `calls \`${site.text}\` with index ${at} on axis ${axis}, whose length is ${length}.`;
    this.fault(
      recording,
      thread,
      site,
      stores,
      `${what} Under \`clamp_undefined\`, test the index first, or choose another clamp.`,
    );
  }

  race(recording: Recording, touch: Touch, other: Omit<Touch, 'words'>): void {
    const accessAt = ({ probe }: { probe: number }): Access => accessOf(recording.instrumented.probes[probe]!)!;
    const [ours, theirs] = [accessAt(touch), accessAt(other)];
    const [here, there] = [ours.site.span, theirs.site.span];
    const key = ['race', ...[lineOf(here), lineOf(there)].sort()].join('\0');
    if (this.found.has(key)) return;
    const indices = ours.place.steps.filter(({ lane }) => !lane).map(({ probe }) => touch.words[probe]!);
    const cell = `\`${ours.place.path.replaceAll('%', () => String(indices.shift()))}\``;
    const [we, they] = [touch, other].map(({ thread }) => threadText(recording.launch, thread));
    const where = here.file === there.file ? `line ${there.line}` : lineOf(there);
    const groupOf = ({ thread }: { thread: number }): number => Math.floor(thread / recording.groupSize);
    const partial = [ours, theirs].some(({ place, mode }) => place.part && mode !== 'read');
    const message = [
      `${sentence(we!)} ${VERBS[ours.mode]} ${cell} here, and ${they} ${VERBS[theirs.mode]} it at ${where}.`,
      ...(partial ? ['In WGSL, a write to one component of a vector may touch them all.'] : []),
      remedy(ours, theirs, groupOf(touch) === groupOf(other)) + dispatchText(recording),
    ].join(' ');
    const related = [
      { ...withoutVia(there), message: `${sentence(they!)} ${VERBS[theirs.mode]} \`${theirs.site.text}\` here.` },
    ];
    this.found.set(key, { ...error('race', message, here), related });
  }

  private isNew(site: Site, writes: boolean): boolean {
    const faulted = this.faulted[writes ? 'written' : 'read'];
    if (faulted.has(site)) return false;
    faulted.add(site);
    return !(writes ? this.written : this.found).has(lineOf(site.span));
  }

  private fault(recording: Recording, thread: number, { span }: Site, writes: boolean, what: string): Diagnostic {
    const found = error(
      'out-of-bounds',
      `${sentence(threadText(recording.launch, thread))} ${what}${dispatchText(recording)}`,
      span,
    );
    if (writes) this.written.set(lineOf(span), found);
    if (!this.found.has(lineOf(span))) this.found.set(lineOf(span), found);
    return found;
  }
}
