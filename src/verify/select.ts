// Which work a selection means.
import { distinct, error, isError, startOf, type Diagnostic } from '../base/diagnostic.ts';
import { capture, failWith, type Outcome } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import { didYouMean, listed } from '../base/suggest.ts';
import { casesNamed, casesOfSweep, type Case, type Kernel, type Variant } from '../contract/kernel.ts';
import { resolveProject } from '../contract/resolve.ts';
import { callStepsOf, filesOf } from '../contract/steps.ts';
import { skip } from '../plan/workload.ts';
import { playMistakesOf } from '../plan/play.ts';
import { Problem, type Context } from './problem.ts';

/** Narrows the work. What is left out is not narrowed. */
export interface Selection {
  kernel?: string;
  variant?: string;
  /** Several variants, in place of `variant`. They go in this order, so the first is the baseline. */
  variants?: string[];
  /** A case, or else a sweep. */
  case?: string;
  /** A sweep, even where a case has its name. It takes the place of `case`. */
  sweep?: string;
  /** One key of the kernel. */
  dtypes?: string[];
  /** Tune values to use in place of the contract's lists. */
  set?: Record<string, number>;
}

const named = <T extends { name: string }>(all: T[], name: string | undefined): T[] =>
  all.filter((one) => name === undefined || one.name === name);

const casesOf = (kernel: Kernel, { case: name, sweep }: Selection): Case[] =>
  sweep === undefined ? casesNamed(kernel, name) : casesOfSweep(kernel, sweep);

/** The skip of an explicit case that the selection does not name. A mistake in such a case is still an error. */
function unasked(one: Case, { case: name, sweep }: Selection): Outcome<never> | undefined {
  if (!one.explicit || (name ?? sweep) !== undefined || one.diagnostics.length > 0) return undefined;
  const message = `The case \`${one.name}\` is \`explicit\`, so it runs only when you choose it by name.`;
  return capture(() => skip('not-eligible', message, one.span));
}

/** In the contracts' order: by kernel, then case, then dtype key. Without a context they can only be planned. */
export function problemsOf(project: Project, selection: Selection, context?: Context): Problem[] {
  return named(resolveProject(project).kernels, selection.kernel).flatMap((kernel) => {
    const variants = (selection.variants ?? [selection.variant]).flatMap((name) => named(kernel.variants, name));
    const keys = kernel.keys.filter(({ dtypes }) => !selection.dtypes || String(dtypes) === String(selection.dtypes));
    return (variants.length > 0 ? casesOf(kernel, selection) : []).flatMap((one) =>
      keys.map((key) => {
        const definition = { project, kernel, case: one, key, variants, set: selection.set };
        return new Problem(definition, context, unasked(one, selection));
      }),
    );
  });
}

/** Exactly one: the first case, under a key that every adapter can run if it has one. */
export function problemOf(project: Project, selection: Selection, context?: Context): Problem | undefined {
  const problems = problemsOf(project, selection, context);
  const first = problems.filter((problem) => problem.case === problems[0]!.case);
  return first.find(({ key }) => key.dtypes.every((dtype) => /^[FIU]32$/.test(dtype))) ?? first[0];
}

/** Whether a diagnostic is one of these variants' own. It goes by place, since each resolution may make them anew. */
export function ownedBy(variants: Variant[]): (diagnostic: Diagnostic) => boolean {
  const place = ({ file, line, column }: Diagnostic | Variant['span']): string => `${file}:${line}:${column}`;
  const theirs = new Set(
    variants.flatMap((variant) => [...variant.diagnostics, ...filesOf(variant).map(({ span }) => span)].map(place)),
  );
  return (diagnostic) => theirs.has(place(diagnostic));
}

/** The contracts' diagnostics, less those of variants that the selection leaves out, and then `others`. */
export function diagnosticsOf(project: Project, selection: Selection, others: Diagnostic[]): Diagnostic[] {
  const { kernels, diagnostics } = resolveProject(project);
  const wanted = new Set(
    named(kernels, selection.kernel).flatMap(({ variants }) => named(variants, selection.variant)),
  );
  const isLeftOut = ownedBy(kernels.flatMap(({ variants }) => variants.filter((variant) => !wanted.has(variant))));
  const unplayable = named(kernels, selection.kernel).flatMap(playMistakesOf);
  return distinct([...diagnostics.filter((one) => !isLeftOut(one)), ...unplayable, ...others]);
}

/** The variant that `chosen` names. A mistake in `chosen` fails, or something else would ship in its place. */
export function adoptedVariant(problem: Problem): Variant | undefined {
  const { kernel, chosen, variants } = problem;
  if (kernel.chosen?.diagnostics.length) failWith(kernel.chosen.diagnostics);
  const variant = variants.find(({ name }) => name === chosen?.variant.name);
  const planned = variant && problem.plan(variant);
  if (planned?.ok === false && planned.diagnostics.some(isError)) failWith(planned.diagnostics);
  return variant;
}

/** Skips alone must not look like success. `why` is the first of them. */
export function nothingRan(sentence: string, why: Diagnostic | undefined): Diagnostic {
  return error('nothing-ran', why ? `${sentence} ${why.message}` : sentence, why ?? startOf(''));
}

/** Why a selection names something that the project does not have, if it does. */
export function selectionMistake(project: Project, selection: Selection): string | undefined {
  const { kernels: all, sections } = resolveProject(project);
  // What is missing may be in a rejected section, whose error says more.
  if (sections.some(({ outcome }) => outcome === 'rejected')) return undefined;
  const missing = (
    what: string,
    name: string | undefined,
    found: boolean,
    known: { name: string }[],
  ): string | undefined => {
    const names = [...new Set(known.map((one) => one.name))];
    if (name === undefined || found) return undefined;
    return `There is no ${what} \`${name}\`.${didYouMean(name, names)} There are: ${listed(names.slice(0, 20))}.`;
  };
  const kernels = named(all, selection.kernel);
  const owners = kernels.filter((kernel) => named(kernel.variants, selection.variant).length > 0);
  const running = owners.flatMap((kernel) => named(kernel.variants, selection.variant));
  const calls = running.some(({ steps }) => callStepsOf(steps).length > 0);
  const tunes = (calls ? all.flatMap(({ variants }) => variants) : running).flatMap(({ tune }) => tune);
  const keys = owners.flatMap((kernel) => kernel.keys.map(({ dtypes }) => ({ name: dtypes.join() })));
  const hasKey = keys.length === 0 || named(keys, selection.dtypes?.join()).length > 0;
  const hasCase = owners.some((kernel) => casesOf(kernel, selection).length > 0);
  return [
    missing('kernel', selection.kernel, kernels.length > 0, all),
    missing(
      'variant',
      selection.variant,
      owners.length > 0,
      kernels.flatMap(({ variants }) => variants),
    ),
    missing(
      'case',
      selection.case,
      hasCase,
      owners.flatMap(({ cases }) => cases),
    ),
    ...Object.keys(selection.set ?? {}).map((name) =>
      missing('tune value', name, named(tunes, name).length > 0, tunes),
    ),
    missing('dtype key', selection.dtypes?.join(), hasKey, keys),
  ].find(Boolean);
}
