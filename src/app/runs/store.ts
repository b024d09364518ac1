import { create } from 'zustand';
import { distinct, isError, type Diagnostic } from '../../base/diagnostic.ts';
import { keyOf } from '../../engine/result.ts';
import type { Progress, Result } from '../../engine/types.ts';
import type { AdapterDetails } from '../../gpu/adapter.ts';
import type { Choice, Outline } from '../worker/outline.ts';
import type { RunEvent } from '../worker/run.ts';

export interface Row {
  key: string;
  result: Result;
  /** The run that it came from. */
  run: number;
}

export interface RunState {
  /** Only rows of this run are current. It moves on with every edit, before the next run starts. */
  run: number;
  /** `waiting` is for typing to pause; `held` is for an adapter, a click, or the end of a long job. */
  phase: 'waiting' | 'running' | 'done' | 'held' | 'cancelled' | 'broken';
  live: boolean;
  /** It has gone on long enough to show progress and Cancel, which would otherwise flash at every keystroke. */
  slow: boolean;
  progress: Progress | null;
  /** Why a stranger's project waits for a click. */
  consent: string | null;
  /** Undefined until it is known. */
  adapter: AdapterDetails | null | undefined;
  outline: Outline | null;
  choice: Choice;
  rows: Row[];
  /** Diagnostics and findings together, errors first. */
  diagnostics: Diagnostic[];
  /** The run that `problems` came from. */
  diagnosticsRun: number;
}

/** The state of a project that was just opened. */
export const UNRUN = {
  consent: null,
  outline: null,
  choice: {},
  rows: [],
  diagnostics: [],
} satisfies Partial<RunState>;

export const useRun = create<RunState>(() => ({
  ...UNRUN,
  run: 0,
  diagnosticsRun: 0,
  phase: 'waiting',
  live: true,
  slow: false,
  progress: null,
  adapter: undefined,
}));

/** Keeps the old value where the new one equals it, so that nothing is drawn again for it. */
function unlessEqual<T>(old: T, next: T): T {
  return JSON.stringify(old) === JSON.stringify(next) ? old : next;
}

function diagnosticsOf(state: RunState, reported: Diagnostic[], rows: Row[]): Partial<RunState> {
  const results = rows.filter(({ run }) => run === state.run).map(({ result }) => result);
  const findings = results.flatMap(({ verdict, findings }) => (verdict === 'skipped' ? [] : findings));
  const all = distinct([...reported, ...findings]).sort((a, b) => Number(isError(b)) - Number(isError(a)));
  // Equal problems are still new ones: edits have moved their markers, which must be set again.
  const diagnostics = all.length === 0 && state.diagnostics.length === 0 ? state.diagnostics : all;
  return { diagnostics, diagnosticsRun: state.run };
}

/** What an event of the current run changes. */
export function afterEvent(state: RunState, event: RunEvent): Partial<RunState> {
  const resolved = state.outline?.diagnostics ?? [];
  const rowOf = (result: Result): Row => ({ key: keyOf(result), result, run: state.run });
  switch (event.kind) {
    case 'outline': {
      const outline = unlessEqual(state.outline, event.outline);
      return outline === state.outline ? state : { outline, ...diagnosticsOf(state, outline!.diagnostics, []) };
    }
    case 'adapter':
      return { adapter: unlessEqual(state.adapter, event.adapter) };
    case 'progress':
      return { progress: event.progress };
    case 'result': {
      const row = rowOf(event.result);
      const index = state.rows.findIndex(({ key }) => key === row.key);
      const rows = index < 0 ? [...state.rows, row] : state.rows.with(index, row);
      return { rows, consent: null, ...diagnosticsOf(state, resolved, rows) };
    }
    case 'done': {
      const rows = event.report.results.map(rowOf);
      const diagnostics = diagnosticsOf(state, [...resolved, ...event.report.diagnostics], rows);
      return { phase: 'done', slow: false, consent: null, rows, ...diagnostics };
    }
    case 'held': {
      const diagnostics = diagnosticsOf(state, [...resolved, ...event.diagnostics], []);
      return { phase: 'held', slow: false, consent: event.reason, rows: [], ...diagnostics };
    }
  }
}
