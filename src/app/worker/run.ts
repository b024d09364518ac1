import type { Diagnostic } from '../../base/diagnostic.ts';
import { resolveProject } from '../../contract/resolve.ts';
import { lowerProject } from '../../engine/lower.ts';
import { untrustedReason } from '../../engine/trust.ts';
import type { Progress, Report, Result } from '../../engine/types.ts';
import type { AdapterDetails } from '../../gpu/adapter.ts';
import type { PolicyChanges } from '../session/page.ts';
import { outlineOf, selectionOf, type Choice, type Outline } from './outline.ts';
import { policyOf } from './policy.ts';
import { printingFiles } from './printing.ts';
import type { Turn } from './turn.ts';

export interface RunRequest {
  choice: Choice;
  live: boolean;
  trusted: boolean;
  policy: PolicyChanges;
}

export type RunEvent =
  | { kind: 'outline'; outline: Outline }
  | { kind: 'adapter'; adapter: AdapterDetails | null }
  | { kind: 'progress'; progress: Progress }
  | { kind: 'result'; result: Result }
  | { kind: 'done'; report: Report }
  /** Nothing ran: there is no adapter, or else `reason` says why a stranger's project waits for a click. */
  | { kind: 'held'; reason: string | null; diagnostics: Diagnostic[] };

export async function run(
  { engine, project, signal, emit }: Turn<RunEvent>,
  { choice, live, trusted, policy }: RunRequest,
): Promise<void> {
  const resolved = resolveProject(project);
  const kernels = resolved.kernels.map(outlineOf);
  const printing = printingFiles(project, kernels);
  emit({ kind: 'outline', outline: { kernels, diagnostics: resolved.diagnostics, printing } });
  const selection = selectionOf(kernels, choice);
  const adapter = await engine.adapter();
  emit({ kind: 'adapter', adapter });
  if (!adapter) return emit({ kind: 'held', reason: null, diagnostics: lowerProject(project, selection).diagnostics });
  const reason = trusted ? undefined : untrustedReason(project, selection);
  if (reason) return emit({ kind: 'held', reason, diagnostics: [] });
  const report = await engine.run(project, {
    selection,
    live,
    signal,
    tuned: policyOf(policy),
    onResult: (result) => emit({ kind: 'result', result }),
    onProgress: (progress) => emit({ kind: 'progress', progress }),
  });
  emit({ kind: 'done', report });
}
