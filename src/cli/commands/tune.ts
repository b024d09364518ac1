import { distinct, error, startOf } from '../../base/diagnostic.ts';
import { formatTime } from '../../engine/format.ts';
import { loadFolder } from '../../node/folder.ts';
import { placeFor } from '../../node/tuning-file.ts';
import type { Policy } from '../../tune/policy.ts';
import type { Lead, TuneEvent } from '../../tune/types.ts';
import { decisionLines } from '../decisions.ts';
import { tuneApart } from '../engine/client.ts';
import type { Output } from '../output.ts';
import { showStatus } from '../terminal.ts';

export interface TuneFlags extends Policy {
  kernel?: string;
  variant?: string;
  case?: string;
  cache?: string;
  fresh?: boolean;
  peaks?: boolean;
}

/** npm hands on a Ctrl-C that the terminal has sent here already. */
const ECHO_MS = 500;

/** The first Ctrl-C aborts `stop`, and another ends the command. */
function onInterrupt(stop: AbortController): () => void {
  let first = Infinity;
  const interrupted = (): void => {
    if (performance.now() - first > ECHO_MS) process.exit(130);
    first = Math.min(first, performance.now());
    stop.abort();
    showStatus('Stopping with the best so far. Ctrl-C again gives up.');
  };
  process.on('SIGINT', interrupted);
  return () => process.off('SIGINT', interrupted);
}

function statusLine(stop: AbortSignal): (event: TuneEvent) => void {
  let lead: Lead | null = null;
  return (event) => {
    if (event.kind === 'topic' || event.kind === 'lead') lead = event.kind === 'lead' ? event.lead : null;
    if (event.kind !== 'progress' || stop.aborted) return;
    const { fraction, secondsLeft, label } = event.progress;
    const best = lead ? `best ${formatTime(lead.medianNs)} · ` : '';
    showStatus(`${Math.round(100 * fraction)}% · ${Math.ceil(secondsLeft)} s left · ${best}${label}`);
  };
}

export async function tune(folder: string, flags: TuneFlags): Promise<Output> {
  const { kernel, variant, case: name, cache: file, fresh = false, peaks: roof = false, ...policy } = flags;
  const { project, diagnostics: skipped } = loadFolder(folder);
  const cache = placeFor(folder, file);
  const job = { project, selection: { kernel, variant, case: name }, tuning: { policy, cache, fresh, peaks: roof } };
  const stop = new AbortController();
  const restore = onInterrupt(stop);
  const { adapter, decisions, diagnostics, peaks } = await tuneApart(job, statusLine(stop.signal), stop.signal).finally(
    restore,
  );
  const stopped = stop.signal.aborted;
  if (stopped && decisions.length === 0)
    diagnostics.push(error('stopped', 'Stopped before any candidate was found right.', startOf('')));
  return {
    document: { adapter, decisions, stopped, ...(roof && { peaks }) },
    lines: () => decisionLines({ adapter, decisions, peaks, policy, stopped }, folder),
    diagnostics: distinct([...skipped, ...diagnostics]),
    folder,
    failed: decisions.some(({ winner }) => winner === null),
  };
}
