import { distinct, isError, type Diagnostic } from '../../base/diagnostic.ts';
import { keyOf } from '../../engine/result.ts';
import type { Result } from '../../engine/types.ts';
import { usePage } from '../session/page.ts';
import type { Row, Session } from '../session/store.ts';
import type { RunEvent } from '../worker/run.ts';

/** Keeps the old value where the new one equals it, so that nothing is drawn again for it. */
function unlessEqual<T>(old: T, next: T): T {
  return JSON.stringify(old) === JSON.stringify(next) ? old : next;
}

function diagnosticsOf(state: Session, reported: Diagnostic[], rows: Row[]): Partial<Session> {
  const results = rows.filter(({ run }) => run === state.run).map(({ result }) => result);
  const findings = results.flatMap(({ verdict, findings }) => (verdict === 'skipped' ? [] : findings));
  const all = distinct([...reported, ...findings]).sort((a, b) => Number(isError(b)) - Number(isError(a)));
  // Equal problems are still new ones: edits have moved their markers, which must be set again.
  const diagnostics = all.length === 0 && state.diagnostics.length === 0 ? state.diagnostics : all;
  return { diagnostics, diagnosticsRun: state.run };
}

/** What an event of the current run changes. */
export function afterEvent(state: Session, event: RunEvent): Partial<Session> {
  const resolved = state.outline?.diagnostics ?? [];
  const rowOf = (result: Result): Row => ({ key: keyOf(result), result, run: state.run });
  switch (event.kind) {
    case 'outline': {
      const outline = unlessEqual(state.outline, event.outline);
      return outline === state.outline ? state : { outline, ...diagnosticsOf(state, outline!.diagnostics, []) };
    }
    case 'adapter':
      usePage.setState(({ adapter }) => ({ adapter: unlessEqual(adapter, event.adapter) }));
      return state;
    case 'progress':
      return { progress: event.progress };
    case 'result': {
      const row = rowOf(event.result);
      const index = state.rows.findIndex(({ key }) => key === row.key);
      const rows = index < 0 ? [...state.rows, row] : state.rows.with(index, row);
      return { rows, heldReason: null, ...diagnosticsOf(state, resolved, rows) };
    }
    case 'done': {
      const rows = event.report.results.map(rowOf);
      const diagnostics = diagnosticsOf(state, [...resolved, ...event.report.diagnostics], rows);
      return { phase: 'done', slow: false, heldReason: null, rows, ...diagnostics };
    }
    case 'held': {
      const diagnostics = diagnosticsOf(state, [...resolved, ...event.diagnostics], []);
      return { phase: 'held', slow: false, heldReason: event.reason, rows: [], ...diagnostics };
    }
  }
}
