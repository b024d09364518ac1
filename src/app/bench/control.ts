// The reports on show, and the benchmark that is running. Both outlast their dialog.
import { examples } from 'virtual:projects';
import { create } from 'zustand';
import { decodeReports, encodeReports } from '../../bench/link.ts';
import { BUDGET, casesIn, type BenchReport } from '../../bench/report.ts';
import type { TuneProgress } from '../../tune/types.ts';
import { causeOf, dismiss, notify, readSetting, usePage, writeSetting } from '../session/page.ts';
import { requestJob } from '../session/runs.ts';
import type { JobEnding } from '../session/scheduler.ts';
import { recallEntry } from '../workspace/open.ts';
import { fetchExample } from '../workspace/sources.ts';
import { openBench, useReportLink } from './open.ts';

/** It holds a link, which has a version and is validated when it is read. */
const REPORT_KEY = 'assay.report';

interface BenchState {
  /** None, one or two. */
  shown: BenchReport[];
  /** The latest that this browser measured. */
  own: BenchReport | undefined;
  /** Null unless the benchmark is running. */
  progress: TuneProgress | null;
  budget: number;
  problem: string;
}

function storedReport(): BenchReport | undefined {
  const stored = decodeReports(readSetting(REPORT_KEY) ?? '');
  return stored.ok ? stored.reports[0] : undefined;
}

export const useBench = create<BenchState>(() => {
  const own = storedReport();
  return { shown: own ? [own] : [], own, progress: null, budget: BUDGET.usual, problem: '' };
});

/** A link stays in the address bar only while it is what the screen shows. */
function leaveLink(): void {
  if (useReportLink.getState() === null) return;
  useReportLink.setState(null, true);
  const place = recallEntry()?.place;
  const url = new URL(location.href);
  url.hash = place?.kind === 'link' ? new URL(place.url).hash : '';
  history.replaceState(history.state, '', url);
}

export function show(shown: BenchReport[]): void {
  leaveLink();
  useBench.setState({ shown, problem: '' });
}

/** Puts a link's report beside the first one on show. A link that holds two replaces both. */
export function compareWith(link: string): boolean {
  const opened = decodeReports(link);
  if (opened.ok) show([...useBench.getState().shown.slice(0, 1), ...opened.reports].slice(-2));
  else useBench.setState({ problem: opened.message });
  return opened.ok;
}

function showLink(link: string | null): void {
  if (link === null) return;
  const opened = decodeReports(link);
  useBench.setState(opened.ok ? { shown: opened.reports, problem: '' } : { shown: [], problem: opened.message });
}
showLink(useReportLink.getState());
useReportLink.subscribe(showLink);

function take(report: BenchReport): void {
  useBench.setState(({ shown, own }) => ({ own: report, shown: shown.map((one) => (one === own ? report : one)) }));
}

const ENDINGS: Partial<Record<JobEnding['status'], string>> = {
  done: 'The benchmark has finished.',
  cancelled: 'An edit or another job ended the benchmark. It keeps what it had measured.',
  'no-adapter': 'The benchmark needs WebGPU, and this browser offers no adapter now.',
};

function say(text: string): void {
  notify({ key: 'bench', tone: 'info', text, action: { label: 'Show it', run: openBench }, lasts: 'page' });
}

/** Called when the dialog opens, and the result when it closes. */
export function watchDialog(): () => void {
  dismiss('bench');
  return () => {
    if (usePage.getState().dialog?.kind === 'bench') return;
    leaveLink();
    if (useBench.getState().progress) say('The benchmark goes on, and an edit would end it.');
  };
}

/** A phone's screen would go dark before the end, and the page would be put to sleep. */
function keepAwake(): () => void {
  const held = navigator.wakeLock?.request().catch(() => undefined);
  return () => void held?.then((lock) => lock?.release());
}

export async function startBench(): Promise<void> {
  const { shown, own, budget, progress } = useBench.getState();
  if (progress) return;
  const other = shown.find((report) => report !== own);
  useBench.setState({ progress: { label: 'Loading the gallery', fraction: 0, secondsLeft: budget }, problem: '' });
  const ids = examples.filter(({ hasBench }) => hasBench).map(({ id }) => id);
  const projects = await Promise.all(ids.map(async (id) => [id, await fetchExample(id)] as const)).catch(causeOf);
  if (typeof projects === 'string')
    return useBench.setState({ progress: null, problem: `The gallery could not be loaded (${projects}).` });

  const letSleep = keepAwake();
  let started = false;
  function onReport(report: BenchReport): void {
    take(report);
    if (!started) show(other ? [other, report] : [report]);
    started = true;
    // At each step, since a phone may close the page. One that has no time yet does not replace the last.
    if (report.rows.some(({ best }) => best)) writeSetting(REPORT_KEY, encodeReports([report], ''));
  }
  requestJob(
    { kind: 'bench', gallery: new Map(projects), budget, cases: other && casesIn(other) },
    {
      onEvents(events) {
        for (const event of events) {
          if (event.kind === 'progress') useBench.setState({ progress: event.progress });
          if (event.kind === 'report') onReport(event.report);
        }
      },
      onEnd(ending) {
        letSleep();
        if (ending.status === 'done') onReport(ending.value.report);
        const text = ENDINGS[ending.status];
        useBench.setState({ progress: null, problem: ending.status === 'no-adapter' ? text : '' });
        if (text && usePage.getState().dialog?.kind !== 'bench') say(text);
        else dismiss('bench');
      },
    },
  );
}
