// Joins each variant to the kernels that its steps call, which may be in any contract of the project.
import { error, warning, type Diagnostic } from '../../base/diagnostic.ts';
import { digest } from '../../base/digest.ts';
import type { Kernel, Variant } from '../kernel.ts';
import { LIMITS } from '../limits.ts';
import type { Resolved } from '../section.ts';
import { callStepsOf, type CallStep } from '../steps.ts';
import { callDiagnostics, unknownName } from './chosen.ts';
import { withRevisions } from './link.ts';
import { withKernel } from './parts.ts';

/** The names of the kernels that its steps call. */
export function calledBy({ variants }: Kernel): string[] {
  return variants.flatMap(({ steps }) => callStepsOf(steps).map(({ kernel }) => kernel.name));
}

export function callsAny({ runnable }: Resolved): boolean {
  return runnable ? calledBy(runnable.kernel).length > 0 : false;
}

export function lacksCases({ runnable }: Resolved): boolean {
  return runnable?.kernel.cases.some(({ standIn, diagnostics }) => standIn && diagnostics.length > 0) ?? false;
}

/** A kernel that others call gets its dims from them, so it needs no case of its own. */
function withoutCases(resolved: Resolved): Resolved {
  const { name, cases } = resolved.runnable!.kernel;
  const only = cases[0]!;
  const message = `\`${name}\` has no \`cases\`, so it runs only where a step calls it.`;
  const kept = resolved.diagnostics.filter((one) => !only.diagnostics.includes(one));
  const spared = { ...only, diagnostics: [warning('not-eligible', message, only.span)] };
  return withKernel(resolved, { cases: [spared] }, kept);
}

/** Reports what `chosen` asks of the called kernels and they do not have. */
function withChosenCalls(resolved: Resolved, kernels: Map<string, Kernel>): Resolved {
  const { chosen } = resolved.runnable!.kernel;
  if (!chosen) return resolved;
  const found = chosen.items.map(({ calls }) => calls.flatMap((call) => callDiagnostics(call, kernels)));
  const sound = {
    items: chosen.items.filter((_, i) => found[i]!.length === 0),
    diagnostics: [...chosen.diagnostics, ...found.flat()],
  };
  return withKernel(resolved, { chosen: sound }, [...resolved.diagnostics, ...found.flat()]);
}

/** Gives a function that reports a section's calls of what is not there, and adds the callees to its revisions. */
export function callLinker(project: Resolved[]): (resolved: Resolved) => Resolved {
  const kernels = new Map<string, Kernel>();
  for (const { runnable } of project) if (runnable) kernels.set(runnable.kernel.name, runnable.kernel);
  const sections = new Map(project.map(({ section }) => [section.kernel, section]));

  const callees = new Set([...kernels.values()].flatMap(calledBy));

  function diagnosticOf({ kernel, variant }: CallStep): Diagnostic | undefined {
    const variants = kernels.get(kernel.name)?.variants.map(({ name }) => name);
    if (variants) {
      if (!variant || variants.includes(variant.name)) return undefined;
      return unknownName(`\`${kernel.name}\` has no variant \`${variant.name}\`.`, variant, variants);
    }
    const section = sections.get(kernel.name);
    if (!section) return unknownName(`No kernel is called \`${kernel.name}\`.`, kernel, [...kernels.keys()]);
    const why = section.outcome === 'rejected' ? 'has errors: fix those first' : 'is not one that runs on WebGPU';
    return error('binding', `The section \`${kernel.name}\`, at ${section.file}:${section.line}, ${why}.`, kernel.span);
  }

  // Calls may go in a circle, so they are followed only as deep as they can run.
  const digests = new Map<string, string>();
  function ofCall({ kernel, variant }: CallStep, depth: number): string {
    const key = JSON.stringify([kernel.name, variant?.name, depth]);
    if (!digests.has(key)) {
      const variants = kernels.get(kernel.name)?.variants.filter(({ name }) => !variant || name === variant.name);
      digests.set(key, digest(variants?.map((one) => one.revision + ofCalls(one, depth + 1)).join() ?? ''));
    }
    return digests.get(key)!;
  }
  function ofCalls({ steps }: Variant, depth: number): string {
    return depth < LIMITS.callDepth ? String(callStepsOf(steps).map((step) => ofCall(step, depth))) : '';
  }

  return (written) => {
    const resolved =
      lacksCases(written) && callees.has(written.runnable!.kernel.name) ? withoutCases(written) : written;
    if (!callsAny(resolved)) return resolved;
    const { reference, variants } = resolved.runnable!.kernel;
    const model = reference?.kind === 'variant' ? variants.find(({ name }) => name === reference.variant) : undefined;
    const diagnostics = [...resolved.diagnostics];
    const joined = variants.map((variant) => {
      const errors = callStepsOf(variant.steps).flatMap((step) => diagnosticOf(step) ?? []);
      diagnostics.push(...errors);
      const called = ofCalls(variant, 0) + (model ? ofCalls(model, 0) : '');
      const revision = called ? digest(variant.revision + called).slice(0, 16) : variant.revision;
      return { ...variant, revision, diagnostics: [...variant.diagnostics, ...errors] };
    });
    return withChosenCalls(withRevisions({ ...resolved, diagnostics }, joined), kernels);
  };
}
