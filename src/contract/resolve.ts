// From a project's files to its sections, records and kernels. Each contract is resolved alone and cached; what
// depends on other files (missing files, revisions, a name used twice) is added afresh on every call.
import { distinct, error, startOf, type Diagnostic } from '../base/diagnostic.ts';
import { attempt } from '../base/outcome.ts';
import { kindOf, readText, type Project } from '../base/project.ts';
import { resolveFile, tooMuch } from './file.ts';
import type { Kernel } from './kernel.ts';
import { LIMITS } from './limits.ts';
import { reject, type Resolved, type Section } from './section.ts';
import { linker } from './webgpu/link.ts';

export type { Section };

/** Parts of it are shared with later resolutions, so it must not be changed. */
export interface Resolution {
  /** By path, and then in each file's order. */
  sections: Section[];
  /** The WebGpu sections that resolved. */
  kernels: Kernel[];
  diagnostics: Diagnostic[];
}

export function resolveProject(project: Project): Resolution {
  const paths = [...project.keys()].filter((path) => kindOf(path) === 'contract').sort();
  if (paths.length > 0) return resolveAll(paths, project);
  const message = 'The project has no contract: add a file whose name ends in `.fkc.md`.';
  return { sections: [], kernels: [], diagnostics: [error('NoContract', message, startOf('contract.fkc.md'))] };
}

/** One contract of a project. */
export function resolveContract(path: string, project: Project): Resolution {
  return resolveAll([path], project);
}

function resolveAll(paths: string[], project: Project): Resolution {
  const sections: Section[] = [];
  const kernels = new Map<string, Kernel>();
  const diagnostics: Diagnostic[][] = [];
  const link = linker(project);
  let expanded = 0;

  for (const path of paths) {
    if (expanded > LIMITS.expanded) {
      diagnostics.push([tooMuch(startOf(path))]);
      break;
    }
    const text = attempt(() => readText(project, { path, span: startOf(path) }, 'NoContract'));
    if (!text.ok) {
      diagnostics.push(text.problems);
      continue;
    }
    const file = resolveFile(path, text.value);
    const found = [file.diagnostics];
    expanded += file.expanded;
    for (const alone of file.sections) {
      const resolved = link(rejectNamesake(alone, kernels));
      sections.push(resolved.section);
      found.push(resolved.diagnostics);
      if (resolved.runnable) kernels.set(resolved.section.kernel, resolved.runnable.kernel);
    }
    diagnostics.push(distinct(found.flat()).sort((a, b) => a.line - b.line || a.column - b.column));
  }
  return { sections, kernels: [...kernels.values()], diagnostics: diagnostics.flat() };
}

function rejectNamesake(resolved: Resolved, kernels: Map<string, Kernel>): Resolved {
  const kernel = resolved.runnable?.kernel;
  const first = kernel && kernels.get(kernel.name);
  if (!first) return resolved;
  const message = `A kernel called \`${kernel.name}\` is already at ${first.span.file}:${first.span.line}. Rename this one, or make it a variant there.`;
  return reject(resolved, error('DuplicateKernel', message, kernel.span));
}
