// Benchmarks a device: its roofline, a test of the timer, and then each of the gallery's kernels in an equal share of
// the time that is left.
import { distinct, type Diagnostic } from '../base/diagnostic.ts';
import type { AdapterDetails } from '../gpu/adapter.ts';
import type { TuneProgress } from '../tune/types.ts';
import { Estimator } from './estimate.ts';
import { benchedKernel, sizesOf, type Gallery } from './gallery.ts';
import { now, until, type Instruments } from './instruments.ts';
import { KernelBench } from './kernel.ts';
import { BUDGET, MOST, rounded, type BenchReport } from './report.ts';
import { testTiming } from './self-test.ts';
import { Tally } from './tally.ts';

export interface BenchRequest {
  /** Projects that have no `bench` case are left out. */
  gallery: Gallery;
  /** In seconds. */
  budget?: number;
  /** By folder, the largest case to use. */
  cases?: Record<string, string>;
}

export interface BenchResult {
  report: BenchReport;
  /** Why variants did not pass. Each file's path starts with its folder in the gallery. */
  diagnostics: Diagnostic[];
}

/** A `report` replaces the one before it, and is what stands if the benchmark is stopped then. */
export type BenchEvent = { kind: 'progress'; progress: TuneProgress } | ({ kind: 'report' } & BenchResult);

/** With a smaller budget, in seconds, the self-test samples only briefly. */
const FULL_SELF_TEST = 60;
/** Of the budget. The last steps may run this far over it, and not be lost for a moment's delay. */
const GRACE = 0.05;

function label(text: string): string {
  const flat = text.slice(0, MOST.label).replace(/[\p{C}\s]+/gu, ' ');
  return flat.trim() || 'unknown';
}

/** A whole user agent would say more of its owner than a report needs. */
export function runtimeName(runtime: string): string {
  const browsers = { Firefox: 'Firefox', Edg: 'Edge', Chrome: 'Chrome', Version: 'Safari' };
  const system = ['Android', 'iPhone', 'iPad', 'Windows', 'Mac', 'CrOS', 'Linux'].find((one) => runtime.includes(one));
  for (const [token, name] of Object.entries(browsers)) {
    const version = new RegExp(`${token}/(\\d+)`).exec(runtime)?.[1];
    if (version) return `${name} ${version}${system ? ` on ${system}` : ''}`;
  }
  return label(runtime);
}

/** Dawn gives a GPU's full name only as its `device`, and a browser only as its `description`, if at all. */
function adapterName({ name, software, device, description }: AdapterDetails): string {
  return label(software || device || !description ? name : description);
}

export async function benchmark(
  instruments: Instruments,
  { gallery, budget = BUDGET.usual, cases = {} }: BenchRequest,
  signal: AbortSignal,
  emit: (event: BenchEvent) => void,
): Promise<BenchResult> {
  const started = now();
  const deadline = started + (1 + GRACE) * budget;
  const entries = [...gallery].flatMap(([folder, project]) => {
    const kernel = benchedKernel(project);
    if (!kernel) return [];
    return { folder, project, kernel, tally: new Tally(folder, new Set(kernel.variants.map(({ name }) => name)).size) };
  });
  const { adapter } = instruments;
  const device = {
    adapter: adapterName(adapter),
    software: adapter.software,
    runtime: runtimeName(instruments.runtime),
  };
  const date = new Date().toISOString().slice(0, 10);
  const measured: Pick<BenchReport, 'peaks' | 'selfTest'> = { peaks: null, selfTest: [] };
  let finished = 0;

  function resultAs(ended: BenchReport['ended']): BenchResult {
    const seconds = Math.round(now() - started);
    const rows = entries.map(({ tally }) => tally.row);
    const clock = entries.some(({ tally }) => tally.usedWallClock) ? 'wall' : adapter.clock;
    return {
      report: { ...device, clock, date, budget, seconds, ended, ...measured, rows },
      diagnostics: distinct(entries.flatMap(({ tally }) => tally.diagnostics)),
    };
  }
  const onChange = (): void => emit({ kind: 'report', ...resultAs('stopped') });
  function say(label: string): void {
    const spent = now() - started;
    const fraction = Math.min(1, Math.max(spent / budget, finished / entries.length));
    emit({ kind: 'progress', progress: { label, fraction, secondsLeft: Math.max(0, budget - spent) } });
  }

  onChange();
  say('Measuring the roofline');
  const peaks = await until(deadline, signal, (ending) => instruments.peaks(ending));
  measured.peaks = peaks ? { gflops: rounded(peaks.gflops), gbps: rounded(peaks.gbps) } : null;
  onChange();
  if (instruments.isLost()) return resultAs('device-lost');

  const selfTest = { live: budget < FULL_SELF_TEST, onProgress: () => say('Testing the timer') };
  const ratios = await until(deadline, signal, (ending) => testTiming(instruments, { ...selfTest, signal: ending }));
  measured.selfTest = ratios ?? [];
  onChange();

  const estimator = new Estimator(measured.peaks);
  for (const { folder, project, kernel, tally } of entries) {
    if (instruments.isLost() || now() >= deadline) break;
    signal.throwIfAborted();
    await new KernelBench(instruments, estimator, {
      ...{ project, kernel, tally, deadline, signal, onChange },
      sizes: sizesOf(project, kernel, cases[folder]),
      seconds: Math.max(0, started + budget - now()) / (entries.length - finished),
      say: (label) => say(`${folder}: ${label}`),
    }).run();
    finished++;
    onChange();
  }
  if (instruments.isLost()) return resultAs('device-lost');
  const isCutShort = now() >= deadline && !entries.at(-1)?.tally.best;
  return resultAs(isCutShort ? 'budget' : 'done');
}
