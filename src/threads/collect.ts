// Records every access of one dispatch or, where they are too many, of one of its workgroups.
import { counted, formatNumber } from '../base/count.ts';
import { warning, withoutVia, type Diagnostic, type Span } from '../base/diagnostic.ts';
import { captureAsync, fail, failWith } from '../base/outcome.ts';
import type { Contents } from '../gpu/bound-plan.ts';
import { threadsOf } from '../plan/plan.ts';
import type { Launch, Listener, Thread, Workgroup } from '../simulator/listener.ts';
import type { AccessSite, Stray } from '../simulator/sites.ts';
import { Bounds, faultySite, type Waived } from '../verify/sanitizers/bounds.ts';
import { placeOf } from '../verify/sanitizers/findings.ts';
import { Races } from '../verify/sanitizers/races.ts';
import { arraysOf, type TracedArrays } from './arrays.ts';
import { IntColumn } from './column.ts';
import { groupCountOf, type Runs } from './runs.ts';
import { MAX_JOINS, Tags } from './tags.ts';
import type { Accesses, StraySite, Trace, TracedGroup } from './trace.ts';

const MAX_THREADS = 2 ** 16;
const MAX_ACCESSES = 2 ** 21;
const MAX_PHASES = 10_000;
/** Of all accesses together. A copy of a whole array is one access of many bytes. */
const MAX_BYTES = 2 ** 26;

export interface Aim {
  /** An index into the Plan's dispatches. */
  dispatch: number;
  /** The one to record, if not all can be. */
  workgroup: number;
}

const columns = (): Record<keyof Accesses, IntColumn> => ({
  thread: new IntColumn(),
  phase: new IntColumn(),
  site: new IntColumn(),
  start: new IntColumn(),
});

class Collector implements Listener {
  readonly tags = new Tags();
  private readonly made = columns();
  /** `start` holds the bits of the index. */
  private readonly strays = columns();
  private readonly straySites = new Map<string, StraySite & { id: number }>();
  private readonly negative = new Set<number>();
  private readonly barriers: Span[][] = [];
  private events = 0;
  private ended = 0;
  private bytes = 0;
  private launch!: Launch;
  private arrays!: TracedArrays;
  private firstThread = 0;

  /** `alone` is the one workgroup that runs, if only one does. */
  constructor(
    private readonly dispatch: number,
    private readonly alone: number | null,
  ) {}

  startDispatch(launch: Launch): void {
    if (launch.dispatch !== this.dispatch) return;
    this.launch = launch;
    this.arrays = arraysOf(launch);
    this.firstThread = (this.alone ?? 0) * launch.groupSize;
  }

  startWorkgroup({ index }: Workgroup): void {
    this.barriers[index - (this.alone ?? 0)] = [];
  }

  barrier({ index }: Workgroup, span: Span): void {
    this.count(span);
    if (this.barriers[index - (this.alone ?? 0)]!.push(span) >= MAX_PHASES)
      this.failAtLimit(`goes through over ${formatNumber(MAX_PHASES)} phases`, span);
  }

  /** Gives up early where the workgroups so far show that all will not fit. */
  endWorkgroup(): void {
    const { plan, dispatch } = this.launch;
    const whole = plan.dispatches[dispatch]!;
    const expected = Math.round((this.events / ++this.ended) * groupCountOf(whole));
    if (this.alone !== null || this.events < MAX_ACCESSES / 16 || expected <= MAX_ACCESSES) return;
    const makes = `This dispatch makes about ${formatNumber(expected)} accesses and barriers`;
    fail('launch-limit', `${makes}, and the limit is ${formatNumber(MAX_ACCESSES)}.`, whole.span);
  }

  access(site: AccessSite, offset: number, thread: Thread): void {
    this.count(site.span);
    if ((this.bytes += site.size) > MAX_BYTES)
      this.failAtLimit(`moves over ${formatNumber(MAX_BYTES)} bytes`, site.span);
    this.add(this.made, thread, site.id, offset);
    this.tags.access(site);
  }

  outside(access: AccessSite, stray: Stray, thread: Thread): void {
    this.count(access.span);
    const { mode, variable } = access;
    const { span, text } = faultySite(access, stray);
    const { length, index } = stray;
    const array = this.arrays.indexOf(variable);
    const key = `${placeOf(span)} ${span.endColumn} ${mode} ${array} ${length}`;
    const id = this.straySites.size;
    if (!this.straySites.has(key)) this.straySites.set(key, { id, span: withoutVia(span), text, array, mode, length });
    if (index < 0) this.negative.add(this.strays.start.length);
    this.add(this.strays, thread, this.straySites.get(key)!.id, index);
  }

  trace(excess: string | null, findings: Diagnostic[]): Trace {
    const { workgroups, size, groupSize } = this.launch;
    const { arrays, sites } = this.arrays;
    const order = this.order();
    const sorted = (column: IntColumn): Int32Array => order.map((made) => column.at(made));
    const { thread, phase, site, start } = this.made;
    const accesses = { thread: sorted(thread), phase: sorted(phase), site: sorted(site), start: sorted(start) };
    let to = 0;
    const groups = this.barriers.map((barriers, group): TracedGroup => {
      const from = to;
      while (to < order.length && accesses.thread[to]! < (group + 1) * groupSize) to++;
      return { from, to, barriers };
    });
    const strays = {
      thread: this.strays.thread.values,
      phase: this.strays.phase.values,
      site: this.strays.site.values,
      index: Float64Array.from(this.strays.start.values, (bits, at) => (this.negative.has(at) ? bits : bits >>> 0)),
      sites: [...this.straySites.values()],
    };
    const phases = 1 + groups.reduce((most, { barriers }) => Math.max(most, barriers.length), 0);
    const flow = this.tags.flow(order);
    const launch = { workgroups, size };
    const firstGroup = this.alone ?? 0;
    const whole = { dispatch: this.dispatch, launch, groupSize, firstGroup, groups, excess, phases };
    return { ...whole, arrays, sites, accesses, strays, flow, findings };
  }

  /** By workgroup, phase, thread and time. Threads take turns at subgroup operations, and workgroups where one waits. */
  private order(): Int32Array {
    const { groupSize } = this.launch;
    const { thread, phase } = this.made;
    const groupOf = (at: number): number => Math.floor(thread.at(at) / groupSize);
    const compare = (a: number, b: number): number =>
      groupOf(a) - groupOf(b) || phase.at(a) - phase.at(b) || thread.at(a) - thread.at(b) || a - b;
    const order = new Int32Array(thread.length).map((_, at) => at);
    return order.every((at) => at === 0 || compare(at - 1, at) < 0) ? order : order.sort(compare);
  }

  private add(to: Record<keyof Accesses, IntColumn>, { index, group }: Thread, site: number, start: number): void {
    to.thread.push(index - this.firstThread);
    to.phase.push(group.phase);
    to.site.push(site);
    to.start.push(start);
  }

  private count(at: Span): void {
    if (++this.events > MAX_ACCESSES)
      this.failAtLimit(`makes over ${formatNumber(MAX_ACCESSES)} accesses and barriers`, at);
  }

  private failAtLimit(what: string, at: Span): never {
    const [who, advice] = this.alone === null ? ['dispatch', ''] : ['one workgroup', ' Use a smaller case.'];
    fail('launch-limit', `This ${who} ${what}, which is the limit.${advice}`, withoutVia(at));
  }
}

/** `contents` are those before the first dispatch. Fails on what it cannot record in full. */
export async function collectTrace(runs: Runs, contents: Contents, aim: Aim, waived: Waived): Promise<Trace> {
  const { plan } = runs;
  const dispatch = plan.dispatches[aim.dispatch]!;
  const before = await runs.before(aim.dispatch, contents);

  async function record(excess: string | null): Promise<Trace> {
    const alone = excess === null ? null : Math.min(aim.workgroup, groupCountOf(dispatch) - 1);
    const collector = new Collector(aim.dispatch, alone);
    const bounds = new Bounds(waived);
    const races = new Races();
    const dataflow = plan.shaders[dispatch.shader]!.workgroupBytes > 0 ? collector.tags : undefined;
    const tools = { listeners: [collector, bounds, races], dataflow };
    await runs.only(aim.dispatch, before, tools, alone === null ? undefined : [alone]);
    const findings = [...bounds.findings, ...races.findings];
    const gap = (message: string): number => findings.push(warning('launch-limit', message, dispatch.span));
    if (races.exhausted) gap('The threads touch more memory than is checked for races. Use a smaller case.');
    if (collector.tags.exhausted)
      gap(`Values are combined over ${formatNumber(MAX_JOINS)} times, so not all are followed. Use a smaller case.`);
    return collector.trace(excess, findings);
  }

  const threads = threadsOf(plan, dispatch);
  if (threads > MAX_THREADS)
    return record(`This dispatch has ${counted(threads, 'thread')}, and the limit is ${formatNumber(MAX_THREADS)}.`);
  const whole = await captureAsync(() => record(null));
  if (whole.ok) return whole.value;
  const { code, message } = whole.diagnostics[0]!;
  if (code === 'launch-limit') return record(message);
  if (code === 'not-simulated') return record("This dispatch is past the simulator's budget.");
  return failWith(whole.diagnostics);
}
