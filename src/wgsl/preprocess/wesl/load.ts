// The `wesl` package is as large as Assay's own compiler, so it loads only for a project that needs it. Planning cannot
// wait, and so whoever plans such a project calls `loadWesl` first.
import type { Span } from '../../../base/diagnostic.ts';
import { fail } from '../../../base/outcome.ts';
import type { Project } from '../../../base/project.ts';
import { isWesl } from '../includes.ts';

type Linker = typeof import('./link.ts').linkWesl;

let linker: Linker | undefined;

/** Does nothing for a project with no `.wesl` file. */
export async function loadWesl(project: Project): Promise<void> {
  if (!linker && [...project.keys()].some(isWesl)) linker = (await import('./link.ts')).linkWesl;
}

export function weslLinker(at: Span): Linker {
  return linker ?? fail('usage', 'The WESL linker is not loaded. Call `await loadWesl(project)` first.', at);
}
