// The debugger's report on a cell, as the JSON of `assay trace` has it.
import { formatNumber } from '../base/count.ts';
import type { Span } from '../base/diagnostic.ts';
import type { Config } from '../plan/plan.ts';
import type { Data } from '../simulator/sites.ts';
import type { Dtype } from '../tensor/dtype.ts';
import type { Subject } from '../verify/result.ts';
import type { Thread } from '../verify/sanitized.ts';
import { threadOf } from '../verify/sanitizers/threads.ts';
import { dataText, mapScalars } from './data.ts';
import type { DebugReport } from './debug.ts';
import type { ThreadStep, Touch } from './steps.ts';

type Place = Pick<Span, 'file' | 'line'>;
/** JSON has no NaN or infinity, so those are strings. */
type Scalar = number | boolean | 'NaN' | 'Infinity' | '-Infinity';

export interface TraceRead {
  cell: string;
  /** As WGSL would have it, with the fewest digits. Null out of bounds. */
  text: string | null;
  /** The stores whose values it read. */
  stores: (Place & { dispatch: number; thread: Thread })[];
  /** Where the value is from if no store left it, or why the access is out of bounds. */
  note: string | null;
}

export interface TraceStep extends Place {
  name: string;
  value: Data<Scalar>;
  text: string;
  reads?: TraceRead[];
  /** Sentences on what is undefined or out of bounds in it. */
  faults?: string[];
}

export interface CellTrace extends Subject {
  config: Config;
  cell: string;
  dtype: Dtype;
  /** An index into the variant's dispatches. */
  dispatch: number;
  thread: Thread;
  store: Place;
  got: Scalar;
  want: Scalar | null;
  steps: TraceStep[];
  /** Sentences on how the thread was simulated, and on what is left out. */
  notes: string[];
}

const KINDS: ThreadStep['site']['kind'][] = ['let', 'var', 'assignment'];

const scalarOf = (value: number | boolean): Scalar =>
  typeof value === 'boolean' || Number.isFinite(value) ? value : (String(value) as Scalar);

/** Null where the report follows no cell's thread. */
export function cellTraceOf({ subject, cell, threads, dispatches, notes }: DebugReport): CellTrace | null {
  const [followed] = threads;
  if (!subject || !cell?.store || !followed) return null;
  const idsOf = (dispatch: number, thread: number): Thread =>
    threadOf(dispatches.find(({ index }) => index === dispatch)!.launch, thread);
  const readOf = ({ mode, cell, value, type, stores, note }: Touch): TraceRead => ({
    cell,
    // An update has only the value that it leaves.
    text: value === null || mode === 'update' ? null : dataText(value, type),
    stores: stores.map(({ dispatch, thread, span: { file, line } }) => ({
      dispatch,
      thread: idsOf(dispatch, thread),
      file,
      line,
    })),
    note,
  });
  const steps = [...followed.earlier, ...followed.steps].flatMap(({ site, value, touches, faults }): TraceStep[] => {
    // The step that begins an unrolled iteration has the counter's value.
    if (!(KINDS.includes(site.kind) || site.id < 0) || value === null) return [];
    const { span, name, type } = site;
    const reads = touches.filter(({ mode }) => mode !== 'write').map(readOf);
    const dropped = touches.filter((touch) => touch.mode === 'write' && touch.value === null);
    const all = [...faults, ...dropped.map(({ cell, note }) => `\`${cell}\` is ${note}.`)];
    const more = { ...(reads.length > 0 && { reads }), ...(all.length > 0 && { faults: all }) };
    const shown = { value: mapScalars(value, scalarOf), text: dataText(value, type) };
    return [{ file: span.file, line: span.line, name, ...shown, ...more }];
  });
  const { dispatch, thread, count } = followed;
  const cut = `The thread takes ${formatNumber(count)} steps, counting tests and calls. Only the ${formatNumber(followed.steps.length)} around its store are kept, after the last value of each line before them.`;
  return {
    ...subject,
    cell: cell.name,
    dtype: cell.dtype,
    dispatch,
    thread: idsOf(dispatch, thread),
    store: { file: cell.store.span.file, line: cell.store.span.line },
    got: scalarOf(cell.got),
    want: cell.want === null ? null : scalarOf(cell.want),
    steps,
    notes: followed.steps.length < count ? [...notes, cut] : notes,
  };
}
