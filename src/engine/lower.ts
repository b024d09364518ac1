import { isError, type Diagnostic } from '../base/diagnostic.ts';
import type { Project } from '../base/project.ts';
import { diagnosticsOf, problemsOf } from './select.ts';
import type { LoweredModule, Selection } from './types.ts';

/** The standard WGSL of each variant on each case and key. Needs no GPU. */
export function lowerProject(
  project: Project,
  selection: Selection = {},
): { modules: LoweredModule[]; diagnostics: Diagnostic[] } {
  const modules: LoweredModule[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const problem of problemsOf(project, selection)) {
    for (const variant of problem.variants) {
      const planned = problem.plan(variant);
      diagnostics.push(...(planned.ok ? planned.value.warnings : planned.diagnostics.filter(isError)));
      if (!planned.ok) continue;
      const { shaders, origins, config } = planned.value.plan;
      shaders.forEach(({ wgsl, map, requests }, step) => {
        const { label } = origins[step]!;
        if (label !== null) modules.push({ ...problem.subject(variant), config, step, label, wgsl, map, requests });
      });
    }
  }
  return { modules, diagnostics: diagnosticsOf(project, selection, diagnostics) };
}
