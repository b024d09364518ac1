import { isError, type Diagnostic } from '../base/diagnostic.ts';
import type { Project } from '../base/project.ts';
import type { Subject } from '../verify/result.ts';
import { diagnosticsOf, problemsOf, type Selection } from '../verify/select.ts';
import type { FunctionRequest, TypeRequest } from '../wgsl/generics/request.ts';
import type { SourceMap } from '../wgsl/syntax/printer.ts';

export interface LoweredModule extends Subject {
  config: Record<string, number>;
  /** Counts the variant's distinct shaders from 0, in the order of their first run. */
  step: number;
  /** What the step runs, for people: `passes.wgsl::finish`. */
  label: string;
  wgsl: string;
  map: SourceMap;
  requests: TypeRequest[];
  functionRequests: FunctionRequest[];
}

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
      shaders.forEach(({ wgsl, map, requests, functionRequests }, step) => {
        const { label } = origins[step]!;
        if (label !== null)
          modules.push({ ...problem.subject(variant), config, step, label, wgsl, map, requests, functionRequests });
      });
    }
  }
  return { modules, diagnostics: diagnosticsOf(project, selection, diagnostics) };
}
