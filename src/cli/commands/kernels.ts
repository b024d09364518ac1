// The commands that run kernels. Each is a call of the library, whose document it prints as JSON or for people.
import { counted, formatNumber } from '../../base/count.ts';
import {
  open,
  type CheckDocument,
  type CheckOptions,
  type EventOf,
  type ExportOptions,
  type OpenOptions,
  type OpenProject,
  type Policy,
  type Result,
  type RunOptions,
  type TraceOptions,
  type TuneOptions,
} from '../../node/index.ts';
import { formatTime } from '../../verify/format.ts';
import { claimLines } from '../claims.ts';
import { decisionLines } from '../decisions.ts';
import { ENDING_SIGNALS, stoppable } from '../interrupt.ts';
import type { CommandOutput } from '../output.ts';
import { resultLines } from '../results.ts';
import { printable, showStatus } from '../terminal.ts';
import { traceLines } from '../trace.ts';

/** `work` gets the command's options, less those that belong to `open`. */
async function withProject<Options extends object, T>(
  folder: string,
  { adapter, ...options }: Options & Pick<OpenOptions, 'adapter'>,
  work: (project: OpenProject, options: Omit<Options, 'adapter'>) => Promise<T>,
): Promise<T> {
  const project = await open(folder, { isolate: true, adapter });
  try {
    return await work(project, options);
  } finally {
    showStatus('');
    await project.close();
  }
}

export function showProgress(event: EventOf): void {
  if (event.kind === 'progress') showStatus(`${Math.round(100 * event.progress.fraction)}% ${event.progress.label}`);
}

function anyWrong(results: Result[]): boolean {
  return results.some(({ verdict }) => verdict === 'fail' || verdict === 'error');
}

export async function run(folder: string, options: RunOptions): Promise<CommandOutput> {
  const document = await withProject(folder, options, (project, own) =>
    stoppable(ENDING_SIGNALS, (stop) => project.run({ ...own, stop, onEvent: showProgress })),
  );
  const { adapter, results, files, diagnostics } = document;
  const saved = files ? [printable(`Saved ${counted(files.length, 'array')} in ${options.save}`)] : [];
  const lines = (): string[] => [...resultLines(adapter, results, folder), ...saved];
  const shown = results.flatMap(({ findings }) => findings);
  return { document, lines, diagnostics, shown, folder, failed: anyWrong(results) };
}

export function checkOutput(document: CheckDocument, folder: string): CommandOutput {
  const { adapter, results, audits, diagnostics } = document;
  const written = results.filter(({ generated }) => !generated);
  const lines = (): string[] => [...resultLines(adapter, written, folder), ...claimLines(audits, results, folder)];
  // A generated case's findings are shown through its counterexample, and one that is only unverified has none.
  const told = results.filter(({ generated, verdict }) => !generated || verdict !== 'unverified');
  const shown = [...told.flatMap(({ findings }) => findings), ...audits.flatMap(({ portability }) => portability)];
  return { document, lines, diagnostics, shown, folder, failed: anyWrong(results) };
}

export async function check(folder: string, options: CheckOptions): Promise<CommandOutput> {
  const document = await withProject(folder, options, (project, own) =>
    stoppable(ENDING_SIGNALS, (stop) => project.check({ ...own, stop, onEvent: showProgress })),
  );
  return checkOutput(document, folder);
}

export async function trace(folder: string, options: TraceOptions): Promise<CommandOutput> {
  const document = await withProject(folder, options, (project, own) => project.trace(own));
  const { trace: followed, diagnostics } = document;
  const lines = (): string[] => (followed ? traceLines(followed, folder) : []);
  return { document, lines, diagnostics, folder, failed: !followed };
}

function searchStatus(stop: AbortSignal): (event: EventOf<'tune'>) => void {
  let best = '';
  return (event) => {
    if (event.kind === 'decision') best = '';
    if (event.kind === 'lead') best = `best ${formatTime(event.lead.medianNs)} · `;
    if (event.kind !== 'progress' || stop.aborted) return;
    const { fraction, secondsLeft, label } = event.progress;
    showStatus(`${Math.round(100 * fraction)}% · ${Math.ceil(secondsLeft)} s left · ${best}${label}`);
  };
}

export async function tune(folder: string, options: TuneOptions & Policy): Promise<CommandOutput> {
  const document = await withProject(folder, options, (project, own) =>
    stoppable(['SIGINT'], (stop) => project.tune({ ...own, stop, onEvent: searchStatus(stop) })),
  );
  const { decisions, diagnostics } = document;
  const lines = (): string[] => decisionLines(document, options, folder);
  return { document, lines, diagnostics, folder, failed: decisions.some(({ winner }) => winner === null) };
}

export async function exportTo(folder: string, options: ExportOptions): Promise<CommandOutput> {
  const document = await withProject(folder, options, (project, own) =>
    project.export({ ...own, onEvent: showProgress }),
  );
  const { export: made, files, diagnostics } = document;
  if (!made) return { document, diagnostics, folder, failed: true };
  const others = `This is one of ${made.among} cases and dtype keys. Pick another with --kernel, --case or --dtypes.`;
  const lines = (): string[] =>
    [
      ...made.facts.map(([label, value]) => label.padEnd(12) + value),
      '',
      ...files.map(({ path, bytes }) => `${formatNumber(bytes).padStart(11)} B  ${path}`),
      ...(made.among > 1 ? ['', others] : []),
    ].map(printable);
  return { document, lines, diagnostics, folder };
}
