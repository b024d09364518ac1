// The Engine's tuner: its cache, and who may use the device when.
import { distinct, isError, warning, type Diagnostic } from '../base/diagnostic.ts';
import { attempt, attemptAsync, need } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import { resolveProject } from '../contract/resolve.ts';
import { diagnosticsOf, heatsOf, nothingRan, ownedBy, type Heat } from '../engine/select.ts';
import type { Selection } from '../engine/types.ts';
import { checkLimits } from '../gpu/limits.ts';
import { callsOf } from '../verify/chosen.ts';
import type { Bench } from '../verify/verifier.ts';
import { TuningCache } from './cache.ts';
import { Roster } from './candidates.ts';
import type { Request } from './decide.ts';
import { topicOf } from './families.ts';
import { idleNames } from './idle.ts';
import { POLICY, type Policy } from './policy.ts';
import { Session, type Settled } from './session.ts';
import type { CacheStore, Decision, TuneEvent, TuneOptions, TuneProgress, TuneReport } from './types.ts';

/** Runs `work` once the device is free of all that was asked for before. */
export type Turn = <T>(work: () => Promise<T>) => Promise<T>;

const asWarning = (one: Diagnostic): Diagnostic => warning(one.code, one.message, one, one.fix);

/** To the tuner a broken variant is only a candidate that lost. */
function projectProblems(project: Project, selection: Selection): Diagnostic[] {
  const isVariants = ownedBy(resolveProject(project).kernels.flatMap(({ variants }) => variants));
  return diagnosticsOf(project, selection, []).map((one) => (isVariants(one) ? asWarning(one) : one));
}

/** Why nothing can be decided here through no fault of the project's, if that is so. */
async function missingFeature(roster: Roster): Promise<Diagnostic[] | null> {
  let problems: Diagnostic[] | null = null;
  for (const family of roster.space.families) {
    const { value: first } = await roster.space.inOrder([family]).next();
    const planned = first && roster.plan(first);
    // A variant that cannot be planned would not have run on any adapter.
    if (!planned?.ok) continue;
    const checked = attempt(() => checkLimits(planned.value.plan, roster.venue.device, Infinity));
    if (checked.ok || checked.problems[0]!.code !== 'missing-feature') return null;
    problems = checked.problems;
  }
  return problems;
}

export class Tuner {
  readonly cache: TuningCache;
  /** The calls that may search, from when they are made until they end. */
  private readonly searching = new Set<TuneOptions>();
  private telling = false;

  constructor(
    readonly bench: Bench,
    readonly turn: Turn,
    private readonly runtime: string,
    store?: CacheStore,
  ) {
    this.cache = new TuningCache(store);
  }

  async tune(project: Project, options: TuneOptions, onSettled?: (settled: Settled) => void): Promise<TuneReport> {
    const policy = POLICY.parse(options.policy ?? {});
    const going = [...this.searching].some(({ signal, stop }) => !signal?.aborted && !stop?.aborted);
    const barred = this.telling ? 'nested' : going ? 'busy' : undefined;
    if (barred) return this.tuneNow(project, policy, options, onSettled, barred);
    const call = { ...options };
    if (policy.mode === 'explore') this.searching.add(call);
    return this.turn(() => this.tuneNow(project, policy, call, onSettled)).finally(() => this.searching.delete(call));
  }

  /** Refuses where the case is broken, or does not run here. */
  async rosterFor(project: Project, heat: Heat, policy: Policy): Promise<Roster> {
    const workload = need(heat.workload);
    const device = await this.bench.devices.need(heat.case.span);
    return new Roster({ project, device, runtime: this.runtime, policy }, workload, heat.variants);
  }

  private async tuneNow(
    project: Project,
    policy: Policy,
    options: TuneOptions,
    onSettled?: (settled: Settled) => void,
    barred?: Request['barred'],
  ): Promise<TuneReport> {
    const { selection = {}, signal, stop } = options;
    const session = new Session(this.bench, this.cache, options, barred);
    const heats = heatsOf(project, selection);
    const decisions: Decision[] = [];
    const started = performance.now();
    for (const [index, heat] of heats.entries()) {
      signal?.throwIfAborted();
      if (stop?.aborted) break;
      const overall = ({ label, fraction, secondsLeft }: TuneProgress): TuneProgress => {
        const each = ((performance.now() - started) / 1000 + secondsLeft) / (index + 1);
        return {
          label,
          fraction: (index + fraction) / heats.length,
          secondsLeft: secondsLeft + each * (heats.length - index - 1),
        };
      };
      const tell = (event: TuneEvent): void =>
        this.tell(options, event.kind === 'progress' ? { ...event, progress: overall(event.progress) } : event);

      const roster = await attemptAsync(() => this.rosterFor(project, heat, policy));
      const obstacles = roster.ok ? await missingFeature(roster.value) : roster.problems;
      session.diagnostics.push(...(obstacles ?? []));
      if (!roster.ok || obstacles) continue;
      const variant = heat.variants.find(({ name }) => name === heat.chosen?.variant.name);
      const planned = variant && heat.plan(variant);
      if (planned?.ok === false) session.diagnostics.push(...planned.problems.map(asWarning));
      const adopted = planned?.ok ? planned.value : null;
      const chosen = adopted && { variant: variant!.name, config: adopted.plan.config, calls: callsOf(adopted) };
      const topic = { ...topicOf(heat, heat.variants, roster.value.space.families), chosen };
      tell({ kind: 'topic', topic, index, count: heats.length });
      const settled = await session.settle(roster.value, topic, adopted, tell);
      if (!settled) break;
      if (settled.decision.source === 'tuned') session.diagnostics.push(...idleNames(roster.value));
      decisions.push(settled.decision);
      onSettled?.(settled);
      tell({ kind: 'decision', decision: settled.decision });
    }
    signal?.throwIfAborted();
    const { diagnostics } = session;
    if (heats.length > 0 && decisions.length === 0 && !stop?.aborted && !diagnostics.some(isError))
      diagnostics.push(nothingRan('Nothing was tuned: every case was skipped.', diagnostics[0]));
    return { decisions, diagnostics: distinct([...projectProblems(project, selection), ...diagnostics]) };
  }

  private tell({ onEvent }: TuneOptions, event: TuneEvent): void {
    const was = this.telling;
    // Once a decision is made its trial is over, and a request from then is only early.
    this.telling ||= event.kind !== 'decision' && event.kind !== 'topic';
    try {
      onEvent?.(event);
    } finally {
      this.telling = was;
    }
  }
}
