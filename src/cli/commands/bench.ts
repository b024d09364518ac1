// The command that benchmarks this device, or shows the reports in links.
import { text } from 'node:stream/consumers';
import type { Cell } from '../../bench/cells.ts';
import { sheetOf } from '../../bench/sheet.ts';
import {
  AssayError,
  bench as runBench,
  decodeReports,
  encodeReports,
  reportMarkdown,
  type BenchDocument,
  type BenchReport,
  type EventOf,
  type Reports,
} from '../../node/index.ts';
import { ENDING_SIGNALS, stoppable } from '../interrupt.ts';
import type { CommandOutput } from '../output.ts';
import { paint, printable, showStatus, table, type Style } from '../terminal.ts';

export interface BenchCommandOptions {
  budget?: number;
  kernel?: string[];
  against?: string;
  markdown?: boolean;
  base: string;
}

const STYLES = { good: 'green', warn: 'yellow', bad: 'red' } as const satisfies Record<string, Style>;

const painted = ({ text, tone }: Cell): string => (tone ? paint(STYLES[tone], printable(text)) : printable(text));

function sheetLines(reports: Reports): string[] {
  const { sides, facts, warnings, columns, rows, notes } = sheetOf(reports);
  const about = reports.flatMap((_, side) => [
    ...(sides[side] ? [paint('bold', sides[side])] : []),
    ...facts.map(([label, cells]) => `${label}: ${painted(cells[side]!)}`),
    '',
  ]);
  const laidOut = columns.map((column, i) => ({
    ...column,
    cell: (row: Cell[]) => row[i]!.text,
    style: (row: Cell[]) => row[i]!.tone && STYLES[row[i]!.tone],
  }));
  const paragraphs = [warnings.map(painted), table(laidOut, rows), notes.map(painted)];
  return [...about, ...paragraphs.flatMap((lines) => (lines.length > 0 ? [...lines, ''] : []))];
}

async function reportsIn(links: string[]): Promise<BenchReport[]> {
  const reports: BenchReport[] = [];
  for (const link of links) {
    const opened = decodeReports(link === '-' ? await text(process.stdin) : link);
    if (!opened.ok) throw new AssayError('link', opened.message);
    reports.push(...opened.reports);
  }
  return reports;
}

async function measure({ budget, kernel }: BenchCommandOptions, against?: BenchReport): Promise<BenchDocument> {
  const onEvent = (event: EventOf<'bench'>): void => {
    if (event.kind !== 'progress') return;
    const { fraction, secondsLeft, label } = event.progress;
    showStatus(`${Math.round(100 * fraction)}% · ${Math.ceil(secondsLeft)} s left · ${label}`);
  };
  const options = { budget, kernels: kernel, against, isolate: true, onEvent };
  return stoppable(ENDING_SIGNALS, (stop) => runBench({ ...options, stop })).finally(() => showStatus(''));
}

export async function bench(links: string[], options: BenchCommandOptions): Promise<CommandOutput> {
  const { budget, kernel, against, markdown, base } = options;
  if (links.length > 0 && (budget ?? kernel ?? against) !== undefined) {
    const message = 'Links are only shown, so nothing runs. To benchmark this device beside one, use `--against LINK`.';
    throw new AssayError('usage', message);
  }
  const given = await reportsIn(against === undefined ? links : [against]);
  const count = given.length + (links.length === 0 ? 1 : 0);
  if (count > 2) throw new AssayError('usage', `Two reports can be shown side by side, and these would be ${count}.`);

  const own = links.length === 0 ? await measure(options, given[0]) : undefined;
  const reports = (own ? [...given, own.report] : given) as Reports;
  const url = encodeReports(reports, base);
  const lines = (): string[] => (markdown ? [reportMarkdown(reports, url).trimEnd()] : [...sheetLines(reports), url]);
  const document = { ...(own && { adapter: own.adapter }), reports, url };
  return { document, lines, diagnostics: own?.diagnostics ?? [], failed: own?.report.ended === 'device-lost' };
}
