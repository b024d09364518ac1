// A row's figures as text, and the sheet that holds them.
import { formatRate, formatShare } from '../verify/format.ts';
import { rooflineOf } from './figures.ts';
import { isReached, untestedIn, type Note, type Tone } from './notes.ts';
import { isOverLimit, type BenchReport, type BenchRow, type Best } from './report.ts';

export interface Cell {
  text: string;
  /** The text is the sender's own, and may be anything. */
  foreign?: boolean;
  tone?: Tone;
  /** Of the roofline, for a bar. */
  share?: number;
}

export interface SheetColumn {
  title: string;
  numeric?: boolean;
}

export interface Sheet {
  /** A name for each report. There is none for a lone one. */
  sides: string[];
  /** Each with a cell for each report. */
  facts: [label: string, cells: Cell[]][];
  warnings: Note[];
  columns: SheetColumn[];
  /** The first cell names the kernel. */
  rows: Cell[][];
  notes: Note[];
}

export const BLANK: Cell = { text: '' };

export function verdictCell(row: BenchRow): Cell {
  if (!isReached(row)) return { text: 'not reached' };
  const { passed, misses } = row;
  const wrong = misses.filter(({ verdict }) => verdict === 'fail').length;
  const errors = misses.filter(({ verdict, code }) => verdict === 'error' && !isOverLimit(code)).length;
  const counts = {
    wrong,
    error: errors,
    pass: passed,
    skipped: misses.length - wrong - errors,
    untested: untestedIn(row),
  };
  const parts = Object.entries(counts).flatMap(([word, count]) => (count > 0 ? `${count} ${word}` : []));
  return { text: parts.join(', '), tone: wrong + errors > 0 ? 'bad' : undefined };
}

export const sizeText = ({ dims }: Best): string => Object.values(dims).join('×');

export function choiceCell({ variant, config, tried }: Best): Cell {
  const settings = Object.entries(config).map(([name, value]) => `${name}=${value}`);
  return { text: [variant, ...settings, ...(tried === 0 ? ['(untuned)'] : [])].join(' '), foreign: true };
}

export function shareCell(best: Best, { peaks }: BenchReport): Cell {
  if (best.launchBound) return { text: 'launch-bound', tone: 'warn' };
  const share = rooflineOf(best, peaks)?.share;
  return share === undefined ? BLANK : { text: formatShare(share), share, tone: share > 1 ? 'warn' : undefined };
}

/** The rate that its bound is about. */
export function rateCell(best: Best, { peaks }: BenchReport): Cell {
  const bound = rooflineOf(best, peaks)?.bound;
  if (!bound) return BLANK;
  const [amount, unit] = bound === 'memory' ? [best.bytes, 'GB/s'] : [best.flops, 'GFLOP/s'];
  return { text: `${formatRate(amount / best.medianNs)} ${unit}` };
}
