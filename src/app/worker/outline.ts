// What the visitor's choice comes to, against the outline of the project as it is now.
import type { KernelOutline } from '../../engine/queries/overview.ts';
import type { Selection } from '../../index.ts';

/** What the visitor picked. Null is all of them. What is left out, or is no longer there, takes the default. */
export interface Choice {
  kernel?: string;
  case?: string | null;
  dtypes?: string[] | null;
  variant?: string;
  /** A swept case stands for its whole sweep. */
  wholeSweep?: boolean;
}

export function chosenKernel(kernels: KernelOutline[], choice: Choice): KernelOutline | undefined {
  return kernels.find(({ name }) => name === choice.kernel) ?? kernels[0];
}

export function selectionOf(kernels: KernelOutline[], choice: Choice): Selection {
  const kernel = chosenKernel(kernels, choice);
  if (!kernel) return {};
  const { name, cases, sweeps, keys } = kernel;
  const chosenKey = keys.find((key) => key.join() === choice.dtypes?.join());
  // The default is a key that every adapter can run, so that the first screen is not a list of skips.
  const plainKey = keys.find((key) => key.every((dtype) => ['F32', 'I32', 'U32'].includes(dtype)));
  const chosenCase = choice.case === null ? undefined : (cases.find((name) => name === choice.case) ?? cases[0]);
  return {
    kernel: name,
    variant: choice.variant,
    case: chosenCase,
    sweep: (choice.wholeSweep && sweeps[cases.indexOf(chosenCase ?? '')]) || undefined,
    dtypes: choice.dtypes === null ? undefined : (chosenKey ?? plainKey ?? keys[0]),
  };
}

/** One case and key, even where all are chosen. */
export function single(choice: Choice): Choice {
  return { ...choice, case: choice.case ?? undefined, dtypes: choice.dtypes ?? undefined };
}

export function singleSelectionOf(kernels: KernelOutline[], choice: Choice): Selection {
  return selectionOf(kernels, single(choice));
}

/** The names of the kernel's cases that a selection covers. */
export function casesIn({ cases, sweeps }: KernelOutline, { case: name, sweep }: Selection): string[] {
  if (sweep !== undefined) return cases.filter((_, index) => sweeps[index] === sweep);
  return name === undefined ? cases : [name];
}

/** How many cases, times dtype keys, a choice covers. */
export function countProblems(kernels: KernelOutline[], choice: Choice): number {
  const kernel = chosenKernel(kernels, choice);
  const selection = selectionOf(kernels, choice);
  return kernel ? casesIn(kernel, selection).length * (selection.dtypes ? 1 : kernel.keys.length) : 0;
}
