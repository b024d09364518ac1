// Asks the worker for an export, and holds its answer while the dialog is open.
import { create } from 'zustand';
import type { ExportEvent } from '../core/export.ts';
import { cancelJob } from '../runs/jobs.ts';
import { refresh, startLongJob, vouch } from '../runs/runner.ts';
import { useRun } from '../runs/store.ts';
import { usePolicyChanges } from '../storage/policy.ts';
import { useTuning } from '../tuning/store.ts';
import { useWorkspace } from '../workspace/store.ts';

/** `ended` is without an answer. */
type Stage = ExportEvent | { kind: 'idle' | 'verifying' | 'ended' };

export const useExport = create<{ stage: Stage; tuning: boolean }>(() => ({ stage: { kind: 'idle' }, tuning: false }));

let working = false;

export function prepareExport({ tune = false, vouched = false } = {}): void {
  if (tune || vouched) vouch();
  const { choice } = useRun.getState();
  const request = { choice, tune, policy: usePolicyChanges.getState(), trusted: useWorkspace.getState().trusted };
  startLongJob<ExportEvent>({
    name: 'export',
    start: (core, id) => core.prepareExport(id, request),
    hear: (stage) => useExport.setState({ stage }),
    end(how) {
      working = false;
      if (how !== 'done') useExport.setState({ stage: { kind: 'ended' } });
      else if (useExport.getState().stage.kind === 'stopped') prepareExport();
      // The Tuning panel asks the cache again.
      if (tune) useTuning.setState({ answered: null });
    },
  });
  working = true;
  useExport.setState({ stage: { kind: 'verifying' }, tuning: tune });
}

/** Gives the device back to the runs, and lets the files go. */
export function dropExport(): void {
  if (working) {
    cancelJob();
    refresh();
  }
  useExport.setState({ stage: { kind: 'idle' } });
}
