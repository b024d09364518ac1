// Asks the worker for an export, and holds its answer while the dialog is open.
import { create } from 'zustand';
import { subjectOf } from '../../engine/result.ts';
import { cancelJob } from '../runs/jobs.ts';
import { refresh, startLongJob, trust } from '../runs/runner.ts';
import { usePage } from '../session/page.ts';
import { update, useSession } from '../session/store.ts';
import type { ExportEvent } from '../worker/export.ts';
import { chosenKernel } from '../worker/outline.ts';

/** `ended` is without an answer. */
type Stage = ExportEvent | { kind: 'idle' | 'verifying' | 'ended' };

interface Exporting {
  stage: Stage;
  tuning: boolean;
  /** Null for the kernel's own choice among all. */
  variant: string | null;
}

export const useExport = create<Exporting>(() => ({ stage: { kind: 'idle' }, tuning: false, variant: null }));

let working = false;

export function prepareExport({ tune = false, trusting = false } = {}): void {
  if (tune || trusting) trust();
  const { choice } = useSession.getState();
  const { variant } = useExport.getState();
  const request = {
    choice,
    variant,
    tune,
    policy: usePage.getState().policy,
    trusted: useSession.getState().trusted,
  };
  startLongJob<ExportEvent>({
    name: 'export',
    start: (core, id) => core.prepareExport(id, request),
    onEvent: (stage) => useExport.setState({ stage }),
    end(how) {
      working = false;
      if (how !== 'done') useExport.setState({ stage: { kind: 'ended' } });
      else if (useExport.getState().stage.kind === 'stopped') prepareExport();
      // The Tuning panel asks the cache again.
      if (tune) update('tuning', { answered: null });
    },
  });
  working = true;
  useExport.setState({ stage: { kind: 'verifying' }, tuning: tune });
}

export function exportVariant(variant: string | null): void {
  if (working) cancelJob();
  useExport.setState({ variant });
  prepareExport();
}

/** The variant whose row the visitor pressed in Results, if it is one of the chosen kernel's. */
export function selectedVariant(): string | null {
  const { outline, choice } = useSession.getState();
  const { picked } = useSession.getState().focus;
  const kernel = chosenKernel(outline?.kernels ?? [], choice);
  const subject = picked === null ? null : subjectOf(picked);
  if (!kernel || subject?.kernel !== kernel.name || kernel.variants.length < 2) return null;
  return kernel.variants.find(({ name }) => name === subject.variant)?.name ?? null;
}

/** Gives the device back to the runs, and lets the files go. */
export function dropExport(): void {
  if (working) {
    cancelJob();
    refresh();
  }
  useExport.setState({ stage: { kind: 'idle' } });
}
