// One thread's way to a cell, for people: who wrote it, and then a line for each value.
import { join } from 'node:path';
import { counted } from '../base/count.ts';
import type { CellTrace, TraceStep } from '../index.ts';
import { formatValue } from '../tensor/dtype.ts';
import { paint, printable, table, type Column } from './terminal.ts';

/** How many steps are printed from each end of a long thread. */
const FIRST = 30;
const LAST = 70;
const MOST_CHARACTERS = 48;

const ids = (values: number[]): string => `(${values.join(', ')})`;
const clipped = (text: string): string =>
  text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS - 1)}…` : text;

function readsText({ reads = [], faults = [], file: own }: TraceStep, { dispatch: current }: CellTrace): string {
  const parts = reads.map(({ cell, text, stores: [store, ...others], note }) => {
    const place = store && (store.file === own ? `line ${store.line}` : `${store.file}:${store.line}`);
    const when = store?.dispatch === current ? '' : ` of dispatch ${store?.dispatch}`;
    const more = others.length > 0 ? `, and ${counted(others.length, 'other store')}` : '';
    const from = store && `from thread ${ids(store.thread.global)}${when} at ${place}${more}`;
    const origin = [from, note].filter(Boolean).join('; ');
    return `${cell}${text === null ? '' : ` = ${clipped(text)}`}${origin && ` (${origin})`}`;
  });
  return [parts.join(', '), ...faults].filter(Boolean).join('. ');
}

export function traceLines(trace: CellTrace, folder: string): string[] {
  const { kernel, variant, cell, dtype, dispatch, thread, store, got, want, steps, notes } = trace;
  const number = (value: CellTrace['got']): string =>
    typeof value === 'number' ? formatValue(value, dtype) : String(value);
  const expected = want === null ? '' : `, expected ${number(want)}`;
  const who = `thread ${ids(thread.global)}, local ${ids(thread.local)} of workgroup ${ids(thread.workgroup)}`;
  const head = [
    `${kernel} · ${variant} · ${trace.case} · ${trace.dtypes.join(' ')}`,
    `${cell} is ${number(got)}${expected}.`,
    `It is written at ${join(folder, store.file)}:${store.line} by ${who}${dispatch > 0 ? `, in dispatch ${dispatch}` : ''}.`,
    ...notes,
  ].map(printable);

  const hidden = steps.length - FIRST - LAST;
  const shown = hidden > 1 ? steps.toSpliced(FIRST, hidden) : steps;
  const columns: Column<TraceStep>[] = [
    {
      title: 'line',
      cell: ({ file, line }) => (file === store.file ? String(line) : `${file}:${line}`),
      numeric: true,
    },
    { title: 'name', cell: ({ name }) => clipped(name) },
    { title: 'value', cell: ({ text }) => clipped(text) },
    { title: 'reads', cell: (step) => readsText(step, trace), style: ({ faults }) => (faults ? 'yellow' : 'dim') },
  ];
  const rows = steps.length > 0 ? ['', ...table(columns, shown)] : [];
  if (hidden > 1) rows.splice(2 + FIRST, 0, paint('dim', `… ${counted(hidden, 'more step')}, which --json lists …`));
  return [paint('bold', head[0]!), ...head.slice(1), ...rows];
}
