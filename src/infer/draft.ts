// A project that runs a bare compute shader. All of its contract is a guess, which its prose owns up to.
import { warning, type Diagnostic } from '../base/diagnostic.ts';
import { captureAsync } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import { fit, type Fit } from './fit/fit.ts';
import { sketchOf } from './guessed.ts';
import { projectOf } from './project.ts';
import { readSource, type DraftRequest } from './source/source.ts';
import { contractText, troubleOf } from './text.ts';

export interface Draft {
  /** Null where `diagnostics` has an error. */
  project: Project | null;
  diagnostics: Diagnostic[];
  /** The files that the shader includes, and that were not given. */
  missing: string[];
}

function warningsOf(fitted: Fit): Diagnostic[] {
  const { stop, sketch } = fitted;
  const trouble = troubleOf(fitted);
  const entry = sketch.source.module.declarations.find(
    (one) => one.kind === 'fn' && one.name === sketch.passes[0]!.entry,
  )!;
  return trouble ? [warning('draft', trouble, stop ?? entry.span)] : [];
}

/** `given` holds the shader, and may hold what it includes. No other file of it is read. */
export async function draftProject(given: Project, request: DraftRequest = {}): Promise<Draft> {
  const missing: string[] = [];
  const fitted = await captureAsync(async () => fit(sketchOf(await readSource(given, request, missing))));
  if (!fitted.ok) return { project: null, diagnostics: fitted.diagnostics, missing };
  const project = projectOf(fitted.value.sketch, contractText(fitted.value));
  return { project, diagnostics: warningsOf(fitted.value), missing };
}
