// The worker's job for the Check panel.
import type { Project } from '../../base/project.ts';
import type { CheckSummary } from '../../check/summary.ts';
import type { CheckResult } from '../../check/types.ts';
import { resolveProject } from '../../contract/resolve.ts';
import type { Progress, Selection } from '../../engine/types.ts';
import { outlineOf, selectionOf, type Choice, type KernelOutline } from './outline.ts';
import { printingFiles } from './printing.ts';
import type { Turn } from './turn.ts';

export interface CheckRequest {
  choice: Choice;
  /** Only the chosen case and key, and not all of the chosen kernel's. */
  narrow: boolean;
  variant?: string;
}

/** By kernel, then by variant. */
export type Revisions = Map<string, Map<string, string>>;

export type CheckEvent =
  | { kind: 'start'; kernel: KernelOutline; selection: Selection; revisions: Revisions; printing: string[] }
  | { kind: 'progress'; progress: Progress }
  | { kind: 'result'; result: CheckResult }
  | { kind: 'audit'; summary: CheckSummary }
  | { kind: 'stopped' };

export function revisionsOf(project: Project): Revisions {
  const { kernels } = resolveProject(project);
  return new Map(kernels.map(({ name, variants }) => [name, new Map(variants.map((one) => [one.name, one.revision]))]));
}

export async function check(turn: Turn<CheckEvent>, { choice, narrow, variant }: CheckRequest): Promise<void> {
  const { engine, project, signal, stop, emit } = turn;
  const kernels = resolveProject(project).kernels.map(outlineOf);
  const selection = { ...selectionOf(kernels, narrow ? choice : { ...choice, case: null, dtypes: null }), variant };
  const kernel = kernels.find(({ name }) => name === selection.kernel);
  if (!kernel || !(await engine.adapter())) return;
  emit({
    kind: 'start',
    kernel,
    selection,
    revisions: revisionsOf(project),
    printing: printingFiles(project, [kernel]),
  });
  try {
    await engine.check(project, {
      selection,
      signal: AbortSignal.any([signal, stop]),
      onProgress: (progress) => emit({ kind: 'progress', progress }),
      onResult: (result) => emit({ kind: 'result', result }),
      onSummary: (summary) => emit({ kind: 'audit', summary }),
    });
  } catch (thrown) {
    if (!stop.aborted) throw thrown;
    emit({ kind: 'stopped' });
  }
}
