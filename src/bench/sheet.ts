// One report, or two side by side, as cells of text. The page, the terminal and Markdown each lay out this same sheet.
import { formatRate, formatSpeedup, formatSpread, formatTime } from '../verify/format.ts';
import {
  BLANK,
  choiceCell,
  rateCell,
  shareCell,
  sizeText,
  verdictCell,
  type Cell,
  type Sheet,
  type SheetColumn,
} from './cells.ts';
import { outcomeOf, selfTestOf } from './figures.ts';
import type { Reports } from './link.ts';
import { notesOf, warningsOf } from './notes.ts';
import type { BenchReport, BenchRow, Best, KnownRatio } from './report.ts';
import { sideBySide } from './side-by-side.ts';

const TONES = { passed: 'good', inconclusive: 'warn', failed: 'bad' } as const;
const CLOCKS = { timestamp: 'timestamp queries', wall: 'the wall clock' };

function ratioText(known: KnownRatio): string {
  const { expected, ratio, verdict } = known;
  const measured = formatSpeedup(ratio);
  if (expected !== 1) return `${expected}× the work took ${measured}${verdict === 'slower' ? '' : ` (${verdict})`}`;
  return outcomeOf(known) === 'passed' ? 'a copy is a tie' : `a copy took ${measured} (${verdict})`;
}

function selfTestCell(report: BenchReport): Cell {
  const outcome = selfTestOf(report);
  if (!outcome) return { text: 'not run' };
  return { text: `${outcome}: ${report.selfTest.map(ratioText).join(', ')}`, tone: TONES[outcome] };
}

const FACTS: Record<string, (report: BenchReport) => Cell> = {
  Adapter: ({ adapter, software }) => ({ text: adapter + (software ? ' (software)' : ''), foreign: true }),
  Runtime: ({ runtime }) => ({ text: runtime, foreign: true }),
  Measured: ({ date, seconds, clock }) => ({ text: `${date}, in ${seconds} s, by ${CLOCKS[clock]}` }),
  Roofline: ({ peaks }) => ({
    text: peaks ? `${formatRate(peaks.gflops)} GFLOP/s and ${formatRate(peaks.gbps)} GB/s` : 'not measured',
  }),
  'Timer self-test': selfTestCell,
};

type Column = SheetColumn & { cell(row: BenchRow, report: BenchReport): Cell };

function ifTimed(cell: (best: Best, report: BenchReport) => Cell): Column['cell'] {
  return ({ best }, report) => (best ? cell(best, report) : BLANK);
}

/** The main figures go first, since a phone shows only three columns at once. */
const COLUMNS: Column[] = [
  { title: 'Kernel', cell: (row) => ({ text: row.kernel, foreign: true, tone: verdictCell(row).tone }) },
  { title: 'Time', numeric: true, cell: ifTimed(({ medianNs }) => ({ text: formatTime(medianNs) })) },
  { title: 'Of roofline', numeric: true, cell: ifTimed(shareCell) },
  { title: 'Rate', numeric: true, cell: ifTimed(rateCell) },
  { title: 'Spread', numeric: true, cell: ifTimed((best) => ({ text: formatSpread(best) })) },
  { title: 'Caches', cell: ifTimed(({ caches }) => ({ text: caches })) },
  { title: 'Size', cell: ifTimed((best) => ({ text: sizeText(best) })) },
  { title: 'Variants', cell: verdictCell },
  { title: 'Fastest', cell: ifTimed(choiceCell) },
];

function single(report: BenchReport): Omit<Sheet, 'facts'> {
  const rows = report.rows.map((row) => COLUMNS.map(({ cell }) => cell(row, report)));
  return { sides: [], warnings: warningsOf(report), columns: COLUMNS, rows, notes: notesOf(report) };
}

export function sheetOf(reports: Reports): Sheet {
  const facts = Object.entries(FACTS).map(([label, cellOf]): Sheet['facts'][number] => [label, reports.map(cellOf)]);
  return { facts, ...(reports.length === 1 ? single(reports[0]) : sideBySide(reports)) };
}
