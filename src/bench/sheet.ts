// One report, or two side by side, as cells of text. The page, the terminal and Markdown each lay out this same sheet.
import { counted } from '../base/count.ts';
import type { Timing } from '../timing/statistics.ts';
import { formatRate, formatShare, formatSpeedup, formatSpread, formatTime } from '../verify/format.ts';
import { compareBest, geometricMean, outcomeOf, rooflineOf, selfTestOf, type Compared } from './figures.ts';
import type { Reports } from './link.ts';
import { isReached, notesOf, untestedIn, warningsOf, type Note, type Tone } from './notes.ts';
import { isOverLimit, type BenchReport, type BenchRow, type Best, type KnownRatio } from './report.ts';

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

const BLANK: Cell = { text: '' };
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

function verdictCell(row: BenchRow): Cell {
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

const sizeText = ({ dims }: Best): string => Object.values(dims).join('×');

function choiceCell({ variant, config, tried }: Best): Cell {
  const settings = Object.entries(config).map(([name, value]) => `${name}=${value}`);
  return { text: [variant, ...settings, ...(tried === 0 ? ['(untuned)'] : [])].join(' '), foreign: true };
}

function shareCell(best: Best, { peaks }: BenchReport): Cell {
  if (best.launchBound) return { text: 'launch-bound', tone: 'warn' };
  const share = rooflineOf(best, peaks)?.share;
  return share === undefined ? BLANK : { text: formatShare(share), share, tone: share > 1 ? 'warn' : undefined };
}

/** The rate that its bound is about. */
function rateCell(best: Best, { peaks }: BenchReport): Cell {
  const bound = rooflineOf(best, peaks)?.bound;
  if (!bound) return BLANK;
  const [amount, unit] = bound === 'memory' ? [best.bytes, 'GB/s'] : [best.flops, 'GFLOP/s'];
  return { text: `${formatRate(amount / best.medianNs)} ${unit}` };
}

const TIMED: (SheetColumn & { cell(best: Best, report: BenchReport): Cell })[] = [
  { title: 'Size', cell: (best) => ({ text: sizeText(best) }) },
  { title: 'Fastest', cell: choiceCell },
  { title: 'Time', numeric: true, cell: ({ medianNs }) => ({ text: formatTime(medianNs) }) },
  { title: 'Spread', numeric: true, cell: (best) => ({ text: formatSpread(best as Best & Timing) }) },
  { title: 'Caches', cell: ({ caches }) => ({ text: caches }) },
  { title: 'Rate', numeric: true, cell: rateCell },
  { title: 'Of roofline', numeric: true, cell: shareCell },
];

function single(report: BenchReport): Omit<Sheet, 'facts'> {
  const rows = report.rows.map((row) => [
    { text: row.kernel, foreign: true },
    verdictCell(row),
    ...TIMED.map(({ cell }) => (row.best ? cell(row.best, report) : BLANK)),
  ]);
  const columns = [
    { title: 'Kernel' },
    { title: 'Variants' },
    ...TIMED.map(({ title, numeric }) => ({ title, numeric })),
  ];
  return { sides: [], warnings: warningsOf(report), columns, rows, notes: notesOf(report) };
}

const SIDES = ['A', 'B'];

const fasterText = (speedup: number): string =>
  speedup >= 1 ? `B is ${formatSpeedup(speedup)} as fast` : `A is ${formatSpeedup(1 / speedup)} as fast`;

function comparedText(compared: Compared): string {
  if ('obstacle' in compared) return `not compared: ${compared.obstacle}`;
  return compared.apart ? fasterText(compared.speedup) : 'no clear difference';
}

/** A time and its share, or else why there is none. */
function sideCells(row: BenchRow | undefined, report: BenchReport): Cell[] {
  if (!row) return [{ text: 'not run' }, BLANK];
  const { tone } = verdictCell(row);
  if (!row.best) return [{ text: tone ? 'failed' : isReached(row) ? 'not timed' : 'not reached', tone }, BLANK];
  const marks = [tone && 'a variant failed', row.best.tried === 0 && 'untuned'].filter(Boolean).join(', ');
  return [{ text: (marks && `(${marks}) `) + formatTime(row.best.medianNs), tone }, shareCell(row.best, report)];
}

function summaryOf(all: Compared[]): Note[] {
  const speedups = all.flatMap((one) => ('speedup' in one ? one.speedup : []));
  const differ = all.some((one) => 'obstacle' in one && one.obstacle === 'different problems');
  const mean = `In the geometric mean of the ${counted(speedups.length, 'kernel')} that can be compared,`;
  return [
    { text: speedups.length > 0 ? `${mean} ${fasterText(geometricMean(speedups))}.` : 'No kernel can be compared.' },
    ...(differ
      ? [{ text: 'Each device gets the sizes that suit it, and only times of one problem are compared.' }]
      : []),
  ];
}

function sideBySide(reports: [BenchReport, BenchReport]): Omit<Sheet, 'facts'> {
  const kernels = [...new Set(reports.flatMap(({ rows }) => rows.map(({ kernel }) => kernel)))];
  const lines = kernels.map((kernel) => {
    const rows = reports.map((report) => report.rows.find((row) => row.kernel === kernel));
    const compared = compareBest(rows[0]?.best, rows[1]?.best);
    const sizes = new Set(rows.flatMap((row) => (row?.best ? sizeText(row.best) : [])));
    const cells = [
      { text: kernel, foreign: true },
      { text: [...sizes].join(' and ') },
      ...reports.flatMap((report, side) => sideCells(rows[side], report)),
      { text: comparedText(compared) },
    ];
    return { compared, cells };
  });
  const labelled = (notesIn: (report: BenchReport) => Note[]): Note[] =>
    reports.flatMap((report, side) =>
      notesIn(report).map((note) => ({ ...note, text: `${SIDES[side]}: ${note.text}` })),
    );
  const figures = SIDES.flatMap((side) =>
    [`${side} time`, `${side} roofline`].map((title) => ({ title, numeric: true })),
  );
  return {
    sides: SIDES,
    warnings: labelled(warningsOf),
    columns: [{ title: 'Kernel' }, { title: 'Size' }, ...figures, { title: 'Comparison' }],
    rows: lines.map(({ cells }) => cells),
    notes: [...summaryOf(lines.map(({ compared }) => compared)), ...labelled(notesOf)],
  };
}

export function sheetOf(reports: Reports): Sheet {
  const facts = Object.entries(FACTS).map(([label, cellOf]): Sheet['facts'][number] => [label, reports.map(cellOf)]);
  return { facts, ...(reports.length === 1 ? single(reports[0]) : sideBySide(reports)) };
}
