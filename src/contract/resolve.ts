// From a project's files to its sections, records and kernels. Each contract is resolved alone and cached; what
// depends on other files (missing files, calls, revisions, a name used twice) is added for each project.
import { distinct, error, startOf, type Diagnostic } from '../base/diagnostic.ts';
import { capture } from '../base/outcome.ts';
import { contractsOf, readText, type Project } from '../base/project.ts';
import { resolveFile, tooMuch, type ContractFile } from './file.ts';
import type { Kernel } from './kernel.ts';
import { LIMITS } from './limits.ts';
import { reject, type Resolved, type Section } from './section.ts';
import { callLinker, callsAny, lacksCases } from './webgpu/calls.ts';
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

/** One request resolves its project several times. `files` shows whether the caller has changed its Map since. */
const resolutions = new WeakMap<Project, { files: Project; resolution: Resolution }>();

export function resolveProject(project: Project): Resolution {
  const known = resolutions.get(project);
  if (known?.files.size === project.size && [...project].every(([path, content]) => known.files.get(path) === content))
    return known.resolution;
  const resolution = resolveAfresh(project);
  resolutions.set(project, { files: new Map(project), resolution });
  return resolution;
}

function resolveAfresh(project: Project): Resolution {
  const files = linkFiles(contractsOf(project), project);
  if (files.length > 0) return joined(files, files);
  const message = 'The project has no contract: add a file whose name ends in `.fkc.md`.';
  return { sections: [], kernels: [], diagnostics: [error('NoContract', message, startOf('contract.fkc.md'))] };
}

export function kernelNamed(project: Project, name: string): Kernel | undefined {
  return resolveProject(project).kernels.find((kernel) => kernel.name === name);
}

/** One contract of a project. */
export function resolveContract(path: string, project: Project): Resolution {
  const files = linkFiles([path], project);
  // The other contracts are read only if it may call a kernel of theirs, or must be called by one.
  const tied = files[0]!.sections.some((one) => callsAny(one) || lacksCases(one));
  return joined(files, tied ? linkFiles(contractsOf(project), project) : files);
}

type Linked = Omit<ContractFile, 'expanded'>;

function linkFiles(paths: string[], project: Project): Linked[] {
  const files: Linked[] = [];
  const kernels = new Map<string, Kernel>();
  const link = linker(project);
  let expanded = 0;

  for (const path of paths) {
    if (expanded > LIMITS.expanded) return [...files, { sections: [], diagnostics: [tooMuch(startOf(path))] }];
    const code = project.has(path) ? 'Encoding' : 'NoContract';
    const text = capture(() => readText(project, { path, span: startOf(path) }, code));
    if (!text.ok) {
      files.push({ sections: [], diagnostics: text.diagnostics });
      continue;
    }
    const file = resolveFile(path, text.value);
    expanded += file.expanded;
    const sections = file.sections.map((alone) => {
      const resolved = link(rejectNamesake(alone, kernels));
      if (resolved.runnable) kernels.set(resolved.section.kernel, resolved.runnable.kernel);
      return resolved;
    });
    files.push({ sections, diagnostics: file.diagnostics });
  }
  return files;
}

/** Resolves `files`, whose steps may call the kernels of `project`. */
function joined(files: Linked[], project: Linked[]): Resolution {
  const linkCalls = callLinker(project.flatMap(({ sections }) => sections));
  const whole = files.map((file) => ({ ...file, sections: file.sections.map(linkCalls) }));
  const sections = whole.flatMap((file) => file.sections);
  return {
    sections: sections.map(({ section }) => section),
    kernels: sections.flatMap(({ runnable }) => runnable?.kernel ?? []),
    diagnostics: whole.flatMap((file) =>
      distinct([file, ...file.sections].flatMap(({ diagnostics }) => diagnostics)).sort(
        (a, b) => a.line - b.line || a.column - b.column,
      ),
    ),
  };
}

function rejectNamesake(resolved: Resolved, kernels: Map<string, Kernel>): Resolved {
  const kernel = resolved.runnable?.kernel;
  const first = kernel && kernels.get(kernel.name);
  if (!first) return resolved;
  const message = `A kernel called \`${kernel.name}\` is already at ${first.span.file}:${first.span.line}. Rename this one, or make it a variant there.`;
  return reject(resolved, error('DuplicateKernel', message, kernel.span));
}
