// The worker's jobs for the Tuning panel.
import type { Diagnostic } from '../../base/diagnostic.ts';
import { resolveProject } from '../../contract/resolve.ts';
import { problemsOf } from '../../engine/select.ts';
import { untrustedReason } from '../../engine/trust.ts';
import type { Selection } from '../../engine/types.ts';
import type { Peaks, TuneEvent } from '../../tune/types.ts';
import type { PolicyChanges } from '../session/page.ts';
import { outlineOf, selectionOf, singleSelectionOf, type Choice } from './outline.ts';
import { policyOf } from './policy.ts';
import { sweepOf } from './sweep.ts';
import type { Turn } from './turn.ts';

/**
 * How often the page hears of a search. Each time it draws, which costs typing and the search some of the machine,
 * and costs more with more candidates.
 */
const BATCH_MS = { least: 400, most: 2000, perCandidate: 4 };

/** The most cases and keys that the cache is asked about unbidden. Past that, it is asked about the chosen one. */
const MOST_LOOKED_UP = 64;

export interface TuneRequest {
  choice: Choice;
  /** A swept case stands for its whole sweep. */
  wholeSweep: boolean;
  policy: PolicyChanges;
  trusted: boolean;
}

export type TuningEvent =
  | TuneEvent
  | { kind: 'peaks'; peaks: Peaks | null }
  /** `left` counts the cases and keys that Stop left without a decision. */
  | { kind: 'report'; diagnostics: Diagnostic[]; left: number };

type TuningTurn = Turn<TuningEvent[]>;

function selectionFor({ project }: TuningTurn, { choice, wholeSweep }: TuneRequest): Selection {
  const selection = selectionOf(resolveProject(project).kernels.map(outlineOf), choice);
  return { ...selection, sweep: wholeSweep ? sweepOf(selection.case) : undefined };
}

export async function measurePeaks({ engine, signal, stop, emit }: TuningTurn, fraction = 0): Promise<void> {
  emit([{ kind: 'progress', progress: { label: 'Measuring the adapter’s peaks', fraction, secondsLeft: NaN } }]);
  try {
    emit([{ kind: 'peaks', peaks: await engine.peaks(AbortSignal.any([signal, stop])) }]);
  } catch (thrown) {
    if (!stop.aborted) throw thrown;
  }
}

export async function tune(turn: TuningTurn, request: TuneRequest, fresh: boolean): Promise<void> {
  const { engine, project, signal, stop, emit } = turn;
  const [selection, policy] = [selectionFor(turn, request), policyOf(request.policy)];
  const batch: TuningEvent[] = [];
  const tried = new Set<string>();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const onEvent = (event: TuneEvent): void => {
    if (event.kind === 'topic') tried.clear();
    if (event.kind === 'candidate') tried.add(event.candidate.id);
    const wait = Math.min(BATCH_MS.most, BATCH_MS.least + BATCH_MS.perCandidate * tried.size);
    if (batch.push(event) === 1) timer = setTimeout(() => emit(batch.splice(0)), wait);
  };
  const { decisions, diagnostics } = await engine
    .tune(project, { selection, policy, fresh, signal, stop, onEvent })
    .finally(() => clearTimeout(timer));
  const left = stop.aborted ? problemsOf(project, selection).length - decisions.length : 0;
  emit([...batch, { kind: 'report', diagnostics: diagnostics, left }]);

  // The roof comes last: it takes seconds on a software adapter, and the search is what was asked for.
  const costed = decisions.some(({ candidates }) => candidates.some(({ flops, bytes }) => flops && bytes));
  if (costed && !stop.aborted) await measurePeaks(turn, 1);
}

/** Says what the cache has, and never searches. Nobody clicked for it, and verifying a winner runs it. */
export async function lookUp(turn: TuningTurn, request: TuneRequest): Promise<void> {
  const { engine, project, signal, emit } = turn;
  let selection = selectionFor(turn, request);
  if (problemsOf(project, selection).length > MOST_LOOKED_UP)
    selection = singleSelectionOf(resolveProject(project).kernels.map(outlineOf), request.choice);
  if (!request.trusted && untrustedReason(project, selection)) return;
  const policy = policyOf(request.policy);
  if (policy.mode === 'explore') policy.mode = 'cache-only';
  const { decisions, diagnostics } = await engine.tune(project, { selection, policy, signal });
  const events = decisions.map((decision): TuningEvent => ({ kind: 'decision', decision }));
  emit([...events, { kind: 'report', diagnostics: diagnostics, left: 0 }]);
}
