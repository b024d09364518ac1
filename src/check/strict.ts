// What `test` fails and `check` lets by: in CI, a variant that nothing has judged must not look like one that passed.
import { distinct, error, isError, type Diagnostic } from '../base/diagnostic.ts';
import type { Project } from '../base/project.ts';
import type { Kernel, Variant } from '../contract/kernel.ts';
import { resolveProject } from '../contract/resolve.ts';
import { nothingRan, problemsOf, type Selection } from '../verify/select.ts';
import type { CheckReport, CheckResult } from './types.ts';

/** Those of a kernel with nothing to run are among them, unless the selection asks for a case or a key. */
function selectedVariants(project: Project, selection: Selection): { kernel: Kernel; variant: Variant }[] {
  const narrowed = selection.case !== undefined || selection.dtypes !== undefined;
  const withProblems = new Set(problemsOf(project, selection).map(({ kernel }) => kernel.name));
  return resolveProject(project)
    .kernels.filter(({ name }) => (narrowed ? withProblems.has(name) : name === (selection.kernel ?? name)))
    .flatMap((kernel) => kernel.variants.map((variant) => ({ kernel, variant })))
    .filter(({ variant }) => variant.name === (selection.variant ?? variant.name));
}

function unverified(kernel: Kernel, { name, span }: Variant, first: CheckResult): Diagnostic {
  const reference =
    kernel.cases.find((one) => !first.generated && one.name === first.case)?.reference ?? kernel.reference;
  const which = `the ${first.generated ? 'generated ' : ''}case \`${first.case}\``;
  const why =
    reference?.kind === 'variant'
      ? `The reference variant, \`${reference.variant}\`, did not run on ${which}. Let it take every case that \`${name}\` takes.`
      : `Nothing says what is right on ${which}. Give the section a \`reference\`.`;
  return error('unverified', `\`${name}\` is not verified. ${why}`, span);
}

function neverRan({ name, span }: Variant, [first]: CheckResult[]): Diagnostic {
  const why = first?.findings[0]?.message ?? 'Its kernel has no dtypes that can run.';
  return error('nothing-ran', `\`${name}\` ran on no case. ${why}`, span);
}

/** The report with an error for each variant that is unverified, the reference variant aside, or that ran on no case. */
export function strictly(project: Project, selection: Selection, report: CheckReport): CheckReport {
  const errors = new Map<CheckResult, Diagnostic>();
  const diagnostics = [...report.diagnostics];
  for (const { kernel, variant } of selectedVariants(project, selection)) {
    const own = report.results.filter((one) => one.kernel === kernel.name && one.variant === variant.name);
    if (own.every(({ verdict }) => verdict === 'skipped')) diagnostics.push(neverRan(variant, own));
    if (kernel.reference?.kind === 'variant' && kernel.reference.variant === variant.name) continue;
    const judges = kernel.cases.filter(({ reference }) => reference?.variant === variant.name).map(({ name }) => name);
    const unjudged = own.filter((one) => one.verdict === 'unverified' && (one.generated || !judges.includes(one.case)));
    for (const result of unjudged) errors.set(result, unverified(kernel, variant, unjudged[0]!));
  }
  if (report.results.length === 0 && !diagnostics.some(isError))
    diagnostics.push(nothingRan('Nothing ran: the project has no WebGpu kernel.', undefined));
  const results = report.results.map((result) =>
    errors.has(result) ? { ...result, findings: [...result.findings, errors.get(result)!] } : result,
  );
  return { ...report, results, diagnostics: distinct([...diagnostics, ...errors.values()]) };
}
