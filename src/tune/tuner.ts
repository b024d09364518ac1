// The Engine's tuner: its cache, and who may use the device when.
import { distinct, isError, warning, type Diagnostic } from '../base/diagnostic.ts';
import { capture, captureAsync } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import { resolveProject } from '../contract/resolve.ts';
import { checkLimits } from '../gpu/limits.ts';
import { callsOf } from '../verify/candidate.ts';
import type { Context, Problem } from '../verify/problem.ts';
import { diagnosticsOf, nothingRan, ownedBy, problemsOf, type Selection } from '../verify/select.ts';
import { loadWesl } from '../wgsl/preprocess/wesl/load.ts';
import { TuningCache } from './cache.ts';
import { Candidates } from './candidates.ts';
import type { Request } from './decide.ts';
import { summarizeProblem } from './families.ts';
import { idleNames } from './idle.ts';
import { POLICY, type Policy } from './policy.ts';
import { TuningSession, type Settled } from './session.ts';
import type { CacheStore, Decision, TuneEvent, TuneOptions, TuneProgress, TuneReport } from './types.ts';

/** Runs `work` once the device is free of all that was asked for before. */
export type Turn = <T>(work: () => Promise<T>) => Promise<T>;

const asWarning = (one: Diagnostic): Diagnostic => warning(one.code, one.message, one, one.fix);

/** To the tuner a broken variant is only a candidate that lost. An unknown key is still an error. */
function projectDiagnostics(project: Project, selection: Selection): Diagnostic[] {
  const isVariants = ownedBy(resolveProject(project).kernels.flatMap(({ variants }) => variants));
  return diagnosticsOf(project, selection, []).map((one) =>
    isVariants(one) && one.code !== 'UnknownKey' ? asWarning(one) : one,
  );
}

/** Why nothing can be decided here through no fault of the project's, if that is so. */
async function missingFeature(candidates: Candidates): Promise<Diagnostic[] | null> {
  let diagnostics: Diagnostic[] | null = null;
  for (const family of candidates.space.families) {
    const { value: first } = await candidates.space.inOrder([family]).next();
    const planned = first && candidates.plan(first);
    // A variant that cannot be planned would not have run on any adapter.
    if (!planned?.ok) continue;
    const checked = capture(() => checkLimits(planned.value.plan, candidates.context.device, Infinity));
    if (checked.ok || checked.diagnostics[0]!.code !== 'missing-feature') return null;
    diagnostics = checked.diagnostics;
  }
  return diagnostics;
}

export class Tuner {
  readonly cache: TuningCache;
  /** The calls that may search, from when they are made until they end. */
  private readonly searching = new Set<TuneOptions>();
  private emitting = false;

  constructor(
    readonly context: Context,
    readonly turn: Turn,
    readonly runtime: string,
    store?: CacheStore,
  ) {
    this.cache = new TuningCache(store);
  }

  async tune(project: Project, options: TuneOptions, onSettled?: (settled: Settled) => void): Promise<TuneReport> {
    const policy = POLICY.parse(options.policy ?? {});
    const going = [...this.searching].some(({ signal, stop }) => !signal?.aborted && !stop?.aborted);
    const unavailable = this.emitting ? 'nested' : going ? 'busy' : undefined;
    if (unavailable) return this.tuneNow(project, policy, options, onSettled, unavailable);
    const call = { ...options };
    if (policy.mode === 'explore') this.searching.add(call);
    return this.turn(() => this.tuneNow(project, policy, call, onSettled)).finally(() => this.searching.delete(call));
  }

  /** Fails where the case is broken, or does not run here. */
  async candidatesFor(problem: Problem, policy: Policy): Promise<Candidates> {
    const device = await this.context.devices.acquire(problem.case.span);
    return new Candidates({ device, runtime: this.runtime, policy }, problem);
  }

  private async tuneNow(
    project: Project,
    policy: Policy,
    options: TuneOptions,
    onSettled?: (settled: Settled) => void,
    unavailable?: Request['unavailable'],
  ): Promise<TuneReport> {
    const { selection = {}, signal, stop } = options;
    const session = new TuningSession(this.cache, options, unavailable);
    const ending = AbortSignal.any([signal, stop].filter((one) => one !== undefined));
    await loadWesl(project);
    const problems = problemsOf(project, selection, { ...this.context, signal: ending });
    const decisions: Decision[] = [];
    const started = performance.now();
    for (const [index, problem] of problems.entries()) {
      signal?.throwIfAborted();
      if (stop?.aborted) break;
      const overall = ({ label, fraction, secondsLeft }: TuneProgress): TuneProgress => {
        const each = ((performance.now() - started) / 1000 + secondsLeft) / (index + 1);
        return {
          label,
          fraction: (index + fraction) / problems.length,
          secondsLeft: secondsLeft + each * (problems.length - index - 1),
        };
      };
      const emit = (event: TuneEvent): void =>
        this.emit(options, event.kind === 'progress' ? { ...event, progress: overall(event.progress) } : event);

      const candidates = await captureAsync(() => this.candidatesFor(problem, policy));
      const obstacles = candidates.ok ? await missingFeature(candidates.value) : candidates.diagnostics;
      session.diagnostics.push(...(obstacles ?? []));
      if (!candidates.ok || obstacles) continue;
      const variant = problem.variants.find(({ name }) => name === problem.chosen?.variant.name);
      const planned = variant && problem.plan(variant);
      if (planned?.ok === false) session.diagnostics.push(...planned.diagnostics.map(asWarning));
      const adopted = planned?.ok ? planned.value : null;
      const chosen = adopted && { variant: variant!.name, config: adopted.plan.config, calls: callsOf(adopted) };
      const summary = { ...summarizeProblem(problem, problem.variants, candidates.value.space.families), chosen };
      emit({ kind: 'problem', problem: summary, index, count: problems.length });
      const settled = await session.settle(candidates.value, summary, adopted, emit);
      if (!settled) break;
      if (settled.decision.source === 'tuned') session.diagnostics.push(...idleNames(candidates.value));
      problem.release();
      decisions.push(settled.decision);
      onSettled?.(settled);
      emit({ kind: 'decision', decision: settled.decision });
    }
    signal?.throwIfAborted();
    const { diagnostics } = session;
    if (problems.length > 0 && decisions.length === 0 && !stop?.aborted && !diagnostics.some(isError))
      diagnostics.push(nothingRan('Nothing was tuned: every case was skipped.', diagnostics[0]));
    return { decisions, diagnostics: distinct([...projectDiagnostics(project, selection), ...diagnostics]) };
  }

  private emit({ onEvent }: TuneOptions, event: TuneEvent): void {
    const was = this.emitting;
    // Once a decision is made its search is over, and a request from then is only early.
    this.emitting ||= event.kind !== 'decision' && event.kind !== 'problem';
    try {
      onEvent?.(event);
    } finally {
      this.emitting = was;
    }
  }
}
