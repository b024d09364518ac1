// The worker's job for the Export dialog.
import type { Diagnostic } from '../../base/diagnostic.ts';
import { resolveProject } from '../../contract/resolve.ts';
import { untrustedReason } from '../../engine/trust.ts';
import type { Export } from '../../export/export.ts';
import type { ExportedFile } from '../../export/types.ts';
import type { TuneProgress } from '../../tune/types.ts';
import type { PolicyChanges } from '../session/page.ts';
import { job } from './calls.ts';
import { outlineOf, singleSelectionOf, type Choice } from './outline.ts';
import { policyOf } from './policy.ts';
import type { Turn } from './turn.ts';

export interface ExportRequest {
  choice: Choice;
  /** Null for the kernel's own choice among all. */
  variant: string | null;
  policy: PolicyChanges;
  trusted: boolean;
  /** Search where the cache has no winner. */
  tune: boolean;
}

/** A file may be tens of megabytes, and a Blob reaches the page without a copy. */
export type Download = Omit<ExportedFile, 'text'> & { blob: Blob };
export type Offer = Omit<Export, 'files'> & { files: Download[] };

export type ExportEvent =
  | { kind: 'progress'; progress: TuneProgress }
  /** Why a stranger's project waits for a click. */
  | { kind: 'held'; reason: string }
  /** The search's best so far is in the cache. A stopped job must end soon, so another makes the files. */
  | { kind: 'stopped' }
  | { kind: 'done'; offer: Offer | null; diagnostics: Diagnostic[] };

const PROGRESS_MS = 250;

async function prepareExport(turn: Turn<ExportEvent>, request: ExportRequest): Promise<void> {
  const { engine, project, signal, stop, emit } = turn;
  const among = singleSelectionOf(resolveProject(project).kernels.map(outlineOf), request.choice);
  const selection = { ...among, variant: request.variant ?? undefined };
  // The winner among all variants may be verified too.
  const reason = request.trusted ? undefined : untrustedReason(project, among);
  if (reason) return emit({ kind: 'held', reason });
  const policy = policyOf(request.policy);
  if (request.tune) policy.mode = 'explore';
  else if (policy.mode === 'explore') policy.mode = 'cache-only';
  const cut = new AbortController();
  let told = 0;
  const report = await engine
    .export(project, {
      ...{ selection, policy, stop },
      signal: AbortSignal.any([signal, cut.signal]),
      onEvent(event) {
        if (event.kind === 'decision' && stop.aborted) cut.abort();
        if (event.kind !== 'progress' || performance.now() - told < PROGRESS_MS) return;
        told = performance.now();
        emit(event);
      },
    })
    .catch((thrown: unknown) => (cut.signal.aborted ? null : Promise.reject(thrown)));
  if (!report) return emit({ kind: 'stopped' });
  const { made, diagnostics } = report;
  const blobOf = ({ text, ...file }: ExportedFile): Download => ({
    ...file,
    blob: new Blob([text], { type: 'application/octet-stream' }),
  });
  emit({ kind: 'done', offer: made && { ...made, files: made.files.map(blobOf) }, diagnostics: diagnostics });
}

export const exportCalls = { prepareExport: job(prepareExport) };
