// The results of a run, for people: a table for each kernel, case and dtype key, with findings under their rows.
import { join } from 'node:path';
import { formatNumber } from '../base/count.ts';
import { groupBy } from '../base/maps.ts';
import type { AdapterDetails } from '../gpu/adapter.ts';
import {
  cachesText,
  formatPart,
  formatRate,
  formatRatio,
  formatShare,
  formatSpread,
  formatTime,
  largerCaseText,
  launchBoundText,
  speedupText,
  undecidedText,
} from '../verify/format.ts';
import type { Result, Verdict } from '../verify/result.ts';
import { diagnosticLines } from './output.ts';
import { paint, printable, table, tally, type Column, type Style } from './terminal.ts';

const VERDICTS: Record<Verdict, { mark: string; style: Style }> = {
  pass: { mark: '✓', style: 'green' },
  fail: { mark: '✗', style: 'red' },
  error: { mark: '!', style: 'red' },
  unverified: { mark: '?', style: 'yellow' },
  skipped: { mark: '-', style: 'dim' },
};
/** Of each result. `--json` has all that were recorded. */
const MOST_PRINTS = 40;
const UNAVAILABLE = ['missing-feature', 'not-simulated'];
const CLOCKS = {
  timestamp: 'GPU timestamps',
  wall: 'wall clock over batches, since the adapter has no timestamps that work',
};

export function formatConfig(config: Result['config']): string {
  return Object.entries(config)
    .map(([name, value]) => `${name}=${value}`)
    .join(' ');
}

function figure<Value>(
  title: string,
  key: (result: Result) => Value | null,
  format: (value: Value) => string,
): Column<Result> {
  const cell = (result: Result): string => {
    const value = key(result);
    return value === null ? '' : format(value);
  };
  return { title, cell, numeric: true };
}

const COLUMNS: Column<Result>[] = [
  {
    title: 'verdict',
    cell: ({ verdict }) => `${VERDICTS[verdict].mark} ${verdict}`,
    style: ({ verdict }) => VERDICTS[verdict].style,
  },
  { title: 'variant', cell: ({ variant, config }) => `${variant} ${formatConfig(config)}`.trimEnd() },
  { title: 'ran on', cell: ({ simulated, verdict }) => (simulated && verdict !== 'skipped' ? 'simulator' : '') },
  figure('time', (result) => result.medianNs, formatTime),
  figure('spread', (result) => result.timing, formatSpread),
  figure('GFLOP/s', (result) => result.gflops, formatRate),
  figure('GB/s', (result) => result.gbps, formatRate),
  { title: 'speed-up', cell: speedupText, numeric: true },
  figure('new / old time', (result) => result.against ?? null, formatRatio),
  { title: 'against old', cell: ({ against }) => (against?.verdict ?? '').replace('undecided', 'cannot tell') },
  { title: 'tied with', cell: ({ tiedWith }) => tiedWith.join(', ') },
  { title: 'cannot tell from', cell: undecidedText },
];

function partLines({ parts }: Result): string[] {
  return parts.map((part) => {
    const figures = `${formatShare(part.share).padStart(4)}  ${formatTime(part.ns).padStart(7)}`;
    return paint('dim', `  ${figures}  ${printable(formatPart(part))}`);
  });
}

export function printLines({ rows, dropped, stopped }: NonNullable<Result['prints']>, folder: string): string[] {
  const columns: Column<(typeof rows)[number]>[] = [
    { title: 'line', cell: ({ site }) => `${join(folder, site.file)}:${site.line}` },
    { title: 'thread', cell: ({ thread }) => thread.global.join(', ') },
    { title: 'workgroup', cell: ({ thread }) => thread.workgroup.join(', ') },
    { title: 'values', cell: ({ values }) => values.map(({ text, value }) => `${text} = ${value}`).join('   ') },
  ];
  const more = Math.max(0, rows.length - MOST_PRINTS) + dropped;
  const notes = [
    more > 0 && `… and ${formatNumber(more)} more. --json has the first ${formatNumber(rows.length)}.`,
    stopped && `The simulation stopped before the end. ${stopped}`,
  ];
  return [
    ...(rows.length > 0 ? table(columns, rows.slice(0, MOST_PRINTS)) : []),
    ...notes.flatMap((note) => (note ? paint('dim', printable(note)) : [])),
  ];
}

function timingLines(results: Result[]): string[] {
  const caches = cachesText(results);
  const bound = launchBoundText(results);
  const offer = largerCaseText(results.find(({ larger }) => larger)?.larger);
  return [
    ...(caches ? [paint('dim', printable(`Timed with ${caches}.`))] : []),
    ...(bound ? [paint('yellow', printable(`${bound} ${offer}`))] : []),
  ];
}

function groupLines(heading: string, results: Result[], folder: string): string[] {
  const reasons = results.map(({ findings }) => findings[0]);
  const shared = reasons.every((one) => one?.message === reasons[0]?.message) ? reasons[0] : undefined;
  const lacking = reasons.find((one) => one && UNAVAILABLE.includes(one.code)) ?? shared;
  if (lacking && results.length > 1 && results.every(({ verdict }) => verdict === 'skipped')) {
    const why = `- All ${results.length} variants are skipped. ${lacking.message}`;
    return ['', paint('bold', printable(heading)), `  ${paint('dim', printable(why))}`];
  }
  const [titles, ...rows] = table(COLUMNS, results);
  const body = results.flatMap((result, index) => [
    rows[index]!,
    ...partLines(result),
    ...(result.prints ? ['debug_print', ...printLines(result.prints, folder).map((line) => `  ${line}`)] : []).map(
      (line) => `  ${line}`,
    ),
    ...result.findings.flatMap((finding) => diagnosticLines(finding, folder)).map((line) => `  ${line}`),
  ]);
  // The variants of a case share one call of the reference.
  const logs = results.find((result) => result.logs)?.logs ?? [];
  const logged = logs.map((line) => `${paint('dim', 'reference |')} ${printable(line)}`);
  const lines = [titles, ...body, ...timingLines(results), ...logged];
  return ['', paint('bold', printable(heading)), ...lines.map((line) => `  ${line}`)];
}

export const verdictTally = (results: Result[]): string => tally(results, 'verdict', Object.keys(VERDICTS));

function adapterLines({ name, clock, software, simulator }: AdapterDetails): string[] {
  if (simulator) return ["Adapter: none. Assay's simulator gives verdicts, and no times."];
  const caveat =
    'This is a software adapter: a kernel that passes here can still fail on a GPU, and its time there will differ.';
  return [`Adapter: ${printable(name)}`, `Clock: ${CLOCKS[clock]}`, ...(software ? [paint('yellow', caveat)] : [])];
}

export function resultLines(adapter: AdapterDetails, results: Result[], folder: string): string[] {
  const groups = groupBy(results, (one) => [one.kernel, one.case, one.dtypes.join(' ')].filter(Boolean).join(' · '));
  return [
    ...adapterLines({ ...adapter, clock: results.find(({ timing }) => timing)?.timing!.clock ?? adapter.clock }),
    ...[...groups].flatMap(([heading, group]) => groupLines(heading, group, folder)),
    '',
    verdictTally(results) || 'Nothing ran.',
  ];
}
