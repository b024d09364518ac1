// Two reports in one table.
import { counted } from '../base/count.ts';
import { formatSpeedup, formatTime } from '../verify/format.ts';
import { BLANK, shareCell, sizeText, verdictCell, type Cell, type Sheet } from './cells.ts';
import { compareBest, geometricMean, type Compared } from './figures.ts';
import { isReached, notesOf, warningsOf, type Note } from './notes.ts';
import type { BenchReport, BenchRow } from './report.ts';

const SIDES = ['A', 'B'];

const fasterText = (speedup: number): string =>
  speedup >= 1 ? `B is ${formatSpeedup(speedup)} as fast` : `A is ${formatSpeedup(1 / speedup)} as fast`;

function comparedText(compared: Compared): string {
  if ('obstacle' in compared) return compared.obstacle;
  return compared.apart ? fasterText(compared.speedup) : 'no clear difference';
}

/** A time and its share, or else why there is none. */
function sideCells(row: BenchRow | undefined, report: BenchReport): Cell[] {
  if (!row) return [{ text: 'not run' }, BLANK];
  const { tone } = verdictCell(row);
  if (!row.best) return [{ text: tone ? 'failed' : isReached(row) ? 'not timed' : 'not reached', tone }, BLANK];
  const marks = [tone && 'a failure', row.best.tried === 0 && 'untuned'].filter(Boolean).join(', ');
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

export function sideBySide(reports: [BenchReport, BenchReport]): Omit<Sheet, 'facts'> {
  const kernels = [...new Set(reports.flatMap(({ rows }) => rows.map(({ kernel }) => kernel)))];
  const lines = kernels.map((kernel) => {
    const rows = reports.map((report) => report.rows.find((row) => row.kernel === kernel));
    const compared = compareBest(rows[0]?.best, rows[1]?.best);
    const sizes = new Set(rows.flatMap((row) => (row?.best ? sizeText(row.best) : [])));
    const cells = [
      { text: kernel, foreign: true },
      { text: comparedText(compared) },
      ...reports.flatMap((report, side) => sideCells(rows[side], report)),
      { text: [...sizes].join(' and ') },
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
    columns: [{ title: 'Kernel' }, { title: 'Comparison' }, ...figures, { title: 'Size' }],
    rows: lines.map(({ cells }) => cells),
    notes: [...summaryOf(lines.map(({ compared }) => compared)), ...labelled(notesOf)],
  };
}
