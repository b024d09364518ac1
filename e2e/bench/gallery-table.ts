// The gallery's figures, worked out and printed.
import { table, type Column } from '../../src/cli/terminal.ts';
import type { Peaks } from '../../src/tune/types.ts';
import { formatRate, formatShare, formatTime } from '../../src/verify/format.ts';
import type { Outcome, Side } from './page/jobs.ts';
import type { WayResult } from './page/race.ts';
import { printRatio } from './report.ts';

type Result = Outcome<'contest'>;

/** A kernel whose contest did not end. */
export interface Lost {
  id: string;
  failure: string;
}

interface Row extends Result {
  /** The fastest peer; null where none offers the kernel, and `ratio` is to the first variant. */
  rival: string | null;
  ratio: number | null;
  roofShare: number | null;
}

interface Summary {
  kernels: Row[];
  geometricMean: number | null;
}

/** Times the fastest peer's speed. */
const GOALS = { software: { mean: 4, least: 1.5 }, hardware: { mean: 1.5, least: 1 } };

const time = (ms: number): string => formatTime(ms * 1e6);

function bestOf(side: Side): WayResult | undefined {
  return typeof side === 'string' ? undefined : side.filter(({ ms }) => ms).sort((a, b) => a.ms! - b.ms!)[0];
}

function rowOf(result: Result, peaks: Peaks | null): Row {
  const { assay, peers, naive, flops, bytes } = result;
  const [fastest] = Object.entries(peers)
    .flatMap(([name, side]) => (bestOf(side) ? { name, ms: bestOf(side)!.ms! } : []))
    .sort((a, b) => a.ms - b.ms);
  const other = (fastest ?? naive)?.ms;
  const leastNs = peaks && Math.max((flops ?? 0) / peaks.gflops, (bytes ?? 0) / peaks.gbps);
  return {
    ...result,
    rival: fastest?.name ?? null,
    ratio: other ? other / assay.ms! : null,
    roofShare: leastNs ? leastNs / (assay.ms! * 1e6) : null,
  };
}

export function summaryOf(results: Result[], peaks: Peaks | null): Summary {
  const kernels = results.map((result) => rowOf(result, peaks));
  const logs = kernels.filter(({ rival }) => rival).map(({ ratio }) => Math.log(ratio!));
  return { kernels, geometricMean: logs.length > 0 ? Math.exp(logs.reduce((a, b) => a + b) / logs.length) : null };
}

function lineOf({ way, failure, ms, heatMs, samples, callsPerSample, dispatchesPerCall }: WayResult): string {
  if (failure) return `${'–'.padStart(8)}  ${way}: ${failure}`;
  const range = samples && `${time(Math.min(...samples))} to ${time(Math.max(...samples))}`;
  const basis = samples ? `${samples.length} samples of ${callsPerSample}, ${range}` : 'out in the heats';
  return `${time(ms ?? heatMs!).padStart(8)}  ${way}; dispatches: ${dispatchesPerCall}; ${basis}`;
}

/** Each side's best way and its distinct failures, or all its ways. */
export function printContest({ id, assay, peers, naive }: Result, everyWay = false): void {
  console.log(`\n  ${id}`);
  for (const [name, side] of Object.entries<Side>({ Assay: [assay], ...peers, ...(naive && { naive: [naive] }) })) {
    const isShown = (way: WayResult, _: number, all: WayResult[]): boolean =>
      everyWay || way === (way.failure ? all.find(({ failure }) => failure === way.failure) : bestOf(all));
    const lines = typeof side === 'string' ? [`${'–'.padStart(8)}  ${side}`] : side.filter(isShown).map(lineOf);
    for (const line of lines) console.log(`    ${name.padEnd(12)}  ${line}`);
  }
}

function cellOf(side: Side): string {
  if (typeof side === 'string') return 'none';
  const best = bestOf(side);
  return best ? time(best.ms!) : side.some(({ failure }) => failure?.startsWith('wrong')) ? 'wrong' : 'fails';
}

export function printTable(
  { kernels, geometricMean }: Summary,
  peaks: Peaks | null,
  lost: Lost[],
  software: boolean,
): void {
  const figure = (title: string, cell: (row: Row) => string): Column<Row> => ({ title, cell, numeric: true });
  const columns: Column<Row>[] = [
    { title: 'kernel', cell: ({ id }) => id },
    { title: 'size', cell: ({ dims }) => Object.values(dims).join('×') },
    { title: 'winner', cell: ({ assay }) => assay.way },
    figure('Assay', ({ assay }) => time(assay.ms!)),
    ...Object.keys(kernels[0]?.peers ?? {}).map((name) => figure(name, ({ peers }) => cellOf(peers[name]!))),
    figure('ratio', ({ ratio, rival }) => (ratio ? `${rival ? '' : 'to naive '}${ratio.toFixed(2)}×` : '')),
    figure('of roof', ({ roofShare }) => (roofShare ? formatShare(roofShare) : '')),
    figure('tuning', ({ tuning }) => `${tuning.seconds.toFixed(0)} s`),
  ];
  console.log(['', ...table(columns, kernels), ''].map((line) => line && `  ${line}`).join('\n'));
  if (peaks) console.log(`  The roof: ${formatRate(peaks.gflops)} GFLOP/s and ${formatRate(peaks.gbps)} GB/s.`);
  for (const { id, failure } of lost) console.log(`  ${id} FAILED, and is in no figure: ${failure}`);

  const ranked = kernels.filter(({ rival }) => rival).sort((a, b) => a.ratio! - b.ratio!);
  if (geometricMean === null) return;
  const goal = GOALS[software ? 'software' : 'hardware'];
  printRatio(`Geometric mean of ${ranked.length}, over the fastest peer`, geometricMean, { least: goal.mean });
  printRatio(`The least, ${ranked[0]!.id}`, ranked[0]!.ratio!, { least: goal.least });
}
