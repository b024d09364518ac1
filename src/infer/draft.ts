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

/** A template's sizes and strides go together, so where guessed macros do not fit, they are fitted as dims and params. */
async function bestFit(given: Project, request: DraftRequest, missing: string[]): Promise<Fit> {
  const source = await readSource(given, request, missing);
  const first = await fit(sketchOf(source));
  if (first.cost === 0 || source.template.macros.size === 0) return first;
  const second = await captureAsync(async () => {
    const open = await readSource(given, request, [], true);
    return open.defines.size < source.defines.size ? fit(sketchOf(open)) : first;
  });
  return second.ok && second.value.cost < first.cost ? second.value : first;
}

/** `given` holds the shader, and may hold what it includes. Its other files are read only for a name that is missing. */
export async function draftProject(given: Project, request: DraftRequest = {}): Promise<Draft> {
  const missing: string[] = [];
  const fitted = await captureAsync(() => bestFit(given, request, missing));
  if (!fitted.ok) return { project: null, diagnostics: fitted.diagnostics, missing };
  const project = projectOf(fitted.value.sketch, contractText(fitted.value));
  return { project, diagnostics: warningsOf(fitted.value), missing };
}
