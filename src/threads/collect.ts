// Records a dispatch, and puts its accesses in the order in which each thread made them.
import { formatNumber } from '../base/count.ts';
import { warning, withoutVia, type Span } from '../base/diagnostic.ts';
import { fail } from '../base/outcome.ts';
import type { Contents } from '../gpu/bound-plan.ts';
import type { Device } from '../gpu/device.ts';
import type { Timeout } from '../gpu/execute.ts';
import { follow, type Aim } from '../gpu/follow.ts';
import { EVENT_WORDS, type Access, type Recording } from '../gpu/recording.ts';
import type { Plan } from '../plan/plan.ts';
import { Findings, type Touch } from '../verify/replay/findings.ts';
import { Races } from '../verify/replay/races.ts';
import { Replay, type Barrier, type Listener } from '../verify/replay/replay.ts';
import { arraysOf } from './arrays.ts';
import type { Accesses, Trace, TracedGroup } from './trace.ts';

const MAX_PHASES = 10_000;
/** Of all accesses together. A copy of a whole array is one access of many bytes. */
const MAX_BYTES = 2 ** 26;

type Held = [thread: number, probe: number, start: number];

class Collector implements Listener {
  readonly groups: TracedGroup[] = [];
  private readonly columns: Accesses;
  private count = 0;
  private bytes = 0;
  private barriers: Span[] = [];
  /** Stores whose values are still being worked out, innermost last. */
  private readonly open: Held[] = [];
  private readonly fenced: Held[] = [];
  /** By the probe of a store that may have to wait. */
  private readonly during: (Set<number> | undefined)[];

  constructor(
    recording: Recording,
    private readonly first: number,
    end: number,
  ) {
    const { probes, stores } = recording.instrumented;
    let most = 0;
    for (let thread = first; thread < end; thread++)
      most += (recording.end(thread) - recording.start(thread)) / EVENT_WORDS;
    const [wide, narrow] = [() => new Uint32Array(most), () => new Uint16Array(most)];
    this.columns = { thread: wide(), phase: narrow(), site: narrow(), start: wide() };
    this.during = probes.map(({ kind }, id) =>
      kind === 'index' && stores[id] ? new Set(stores[id].during) : undefined,
    );
  }

  get accesses(): Accesses {
    const { columns, count } = this;
    const [thread, start] = [columns.thread.subarray(0, count), columns.start.subarray(0, count)];
    return { thread, start, phase: columns.phase.subarray(0, count), site: columns.site.subarray(0, count) };
  }

  access({ thread, probe }: Touch, { fenced, site }: Access, start: number, size: number): void {
    if ((this.bytes += size) > MAX_BYTES) this.failAtLimit(`move over ${formatNumber(MAX_BYTES)} bytes`, site.span);
    const { open, during } = this;
    for (let top = open.at(-1); top && (top[0] !== thread || !during[top[1]]!.has(probe)); top = open.at(-1))
      this.add(...open.pop()!);
    if (fenced) this.fenced.push([thread, probe, start]);
    else if (during[probe]) open.push([thread, probe, start]);
    else this.add(thread, probe, start);
  }

  meet(barrier: Barrier | undefined): void {
    while (this.open.length > 0) this.add(...this.open.pop()!);
    if (!barrier) {
      this.groups.push({ from: this.groups.at(-1)?.to ?? 0, to: this.count, barriers: this.barriers });
      this.barriers = [];
      return;
    }
    if (this.barriers.push(barrier.span) >= MAX_PHASES)
      this.failAtLimit(`go through over ${formatNumber(MAX_PHASES)} phases`, barrier.span);
    if (this.fenced.length === 0) return;
    for (const held of this.fenced.splice(0)) this.add(...held);
    this.barriers.push(barrier.span);
  }

  private add(thread: number, probe: number, start: number): void {
    const [{ columns }, at] = [this, this.count++];
    columns.thread[at] = thread - this.first;
    columns.phase[at] = this.barriers.length;
    columns.site[at] = probe;
    columns.start[at] = start;
  }

  private failAtLimit(what: string, at: Span): never {
    fail('launch-limit', `The threads ${what}, which is the limit. Use a smaller case.`, withoutVia(at));
  }
}

/** `plan` is instrumented. Fails on what it cannot record in full. */
export async function collectTrace(
  device: Device,
  plan: Plan,
  contents: Contents,
  timeout: Timeout,
  aim: Aim,
): Promise<Trace> {
  const { recording, first, end, excess } = await follow(device, plan, contents, timeout, aim);
  const { launch, groupSize, instrumented } = recording;
  const [found, collector] = [new Findings(), new Collector(recording, first, end)];
  new Replay(recording, found, new Races(found), collector).run(first, end);
  const { groups, accesses } = collector;
  const unknown = 'Assay cannot work out the length of this array, so its accesses are left out.';
  const findings = [
    ...found.all,
    ...(instrumented.unchecked ? [warning('launch-limit', unknown, instrumented.unchecked)] : []),
  ];
  const phases = 1 + groups.reduce((most, { barriers }) => Math.max(most, barriers.length), 0);
  const firstGroup = first / groupSize;
  return { launch, groupSize, firstGroup, groups, excess, phases, ...arraysOf(recording), accesses, findings };
}
