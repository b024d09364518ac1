// Which work a selection means.
import { distinct, error, isError, startOf, type Diagnostic } from '../base/diagnostic.ts';
import { capture, failWith, unwrap, type Outcome } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import { didYouMean, listed } from '../base/suggest.ts';
import {
  casesNamed,
  casesOfSweep,
  chosenOn,
  type Case,
  type Chosen,
  type Kernel,
  type Key,
  type Variant,
} from '../contract/kernel.ts';
import { resolveProject } from '../contract/resolve.ts';
import { callStepsOf, filesOf } from '../contract/steps.ts';
import type { Planned } from '../plan/planner.ts';
import { workloadOf, type Workload } from '../plan/workload.ts';
import { departedFrom, planForRun } from '../verify/chosen.ts';
import type { Selection, Subject } from './types.ts';

/** The variants that meet on one case and key. They are verified on the same data and timed against each other. */
export interface Problem {
  kernel: Kernel;
  case: Case;
  key: Key;
  variants: Variant[];
  workload: Outcome<Workload>;
  /** The item of `chosen` that holds here: it names one of `variants`, and no tune values are set. */
  chosen?: Chosen;
  /** As a run has it, with what is chosen or set. */
  plan(variant: Variant): Outcome<Planned>;
  /** Its plan without `chosen`, where that is another. As the reference, a variant runs in this form. */
  usual?(variant: Variant): Outcome<Planned> | undefined;
  subject(variant: Variant): Subject;
}

const chosen = <T extends { name: string }>(all: T[], name: string | undefined): T[] =>
  all.filter((one) => name === undefined || one.name === name);

const casesOf = (kernel: Kernel, { case: name, sweep }: Selection): Case[] =>
  sweep === undefined ? casesNamed(kernel, name) : casesOfSweep(kernel, sweep);

export function problemsOf(project: Project, selection: Selection): Problem[] {
  const { set = {} } = selection;
  return chosen(resolveProject(project).kernels, selection.kernel).flatMap((kernel) => {
    const variants = chosen(kernel.variants, selection.variant);
    const keys = kernel.keys.filter(({ dtypes }) => !selection.dtypes || String(dtypes) === String(selection.dtypes));
    return casesOf(kernel, selection).flatMap((one) =>
      (variants.length > 0 ? keys : []).map((key): Problem => {
        const workload = capture(() => workloadOf(kernel, one, key));
        const adopted = Object.keys(set).length === 0 ? chosenOn(kernel, one, key) : undefined;
        const plan: Problem['plan'] = (variant) => capture(() => planForRun(project, unwrap(workload), variant, set));
        return {
          kernel,
          case: one,
          key,
          variants,
          workload,
          chosen: variants.some(({ name }) => name === adopted?.variant.name) ? adopted : undefined,
          plan,
          usual: (variant) =>
            variant.name === adopted?.variant.name && workload.ok
              ? departedFrom(project, workload.value, variant, plan(variant))
              : undefined,
          subject: (variant) => ({ kernel: kernel.name, variant: variant.name, case: one.name, dtypes: key.dtypes }),
        };
      }),
    );
  });
}

/** Whether a problem is one of these variants' own. It goes by place, since each resolution may make its problems anew. */
export function ownedBy(variants: Variant[]): (problem: Diagnostic) => boolean {
  const place = ({ file, line, column }: Diagnostic | Variant['span']): string => `${file}:${line}:${column}`;
  const theirs = new Set(
    variants.flatMap((variant) => [...variant.diagnostics, ...filesOf(variant).map(({ span }) => span)].map(place)),
  );
  return (problem) => theirs.has(place(problem));
}

/** The contracts' problems, less those of variants that the selection leaves out, and then `others`. */
export function diagnosticsOf(project: Project, selection: Selection, others: Diagnostic[]): Diagnostic[] {
  const { kernels, diagnostics } = resolveProject(project);
  const wanted = new Set(
    chosen(kernels, selection.kernel).flatMap(({ variants }) => chosen(variants, selection.variant)),
  );
  const isLeftOut = ownedBy(kernels.flatMap(({ variants }) => variants.filter((variant) => !wanted.has(variant))));
  return distinct([...diagnostics.filter((one) => !isLeftOut(one)), ...others]);
}

/** The variant that is chosen for a heat. It refuses a mistake in `chosen`, or something else would ship in its place. */
export function adoptedVariant({ kernel, chosen: item, variants, plan }: Problem): Variant | undefined {
  if (kernel.chosen?.diagnostics.length) failWith(kernel.chosen.diagnostics);
  const variant = variants.find(({ name }) => name === item?.variant.name);
  const planned = variant && plan(variant);
  if (planned?.ok === false && planned.diagnostics.some(isError)) failWith(planned.diagnostics);
  return variant;
}

/** Skips alone must not look like success. `why` is the first of them. */
export function nothingRan(sentence: string, why: Diagnostic | undefined): Diagnostic {
  return error('nothing-ran', why ? `${sentence} ${why.message}` : sentence, why ?? startOf(''));
}

/** Why a selection names something that the project does not have, if it does. */
export function selectionProblem(project: Project, selection: Selection): string | undefined {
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
  const kernels = chosen(all, selection.kernel);
  const owners = kernels.filter((kernel) => chosen(kernel.variants, selection.variant).length > 0);
  const running = owners.flatMap((kernel) => chosen(kernel.variants, selection.variant));
  const calls = running.some(({ steps }) => callStepsOf(steps).length > 0);
  const tunes = (calls ? all.flatMap(({ variants }) => variants) : running).flatMap(({ tune }) => tune);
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
      missing('tune value', name, chosen(tunes, name).length > 0, tunes),
    ),
  ].find(Boolean);
}
