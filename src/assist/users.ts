// Which kernel, variant and case a file is read for.
import { counted } from '../base/count.ts';
import { attempt, type Outcome } from '../base/outcome.ts';
import type { Kernel, Variant } from '../contract/kernel.ts';
import { resolveProject } from '../contract/resolve.ts';
import { workloadOf, type Workload } from '../plan/workload.ts';
import { formatShape, elementCount } from '../tensor/shape.ts';
import type { Chosen, Entry, Query } from './types.ts';

export interface User {
  kernel: Kernel;
  variant: Variant;
  workload: Outcome<Workload>;
}

/** `served` are the first input's dtypes that a variant can take. */
export function chosenWorkload(kernel: Kernel, chosen: Chosen, served: string[] | null = null): Outcome<Workload> {
  const one = kernel.cases.find(({ name }) => name === chosen.case) ?? kernel.cases[0]!;
  const keys = kernel.keys.filter(({ operands }) => served?.includes(operands.get(kernel.inputs[0]!.name)!) ?? true);
  const key = keys.find(({ dtypes }) => String(dtypes) === String(chosen.dtypes)) ?? keys[0]!;
  return attempt(() => workloadOf(kernel, one, key));
}

/** The variant that runs a WGSL file: the chosen kernel's if it has one, and the one that starts at `entry` if any does. */
export function userOf({ project, chosen, file }: Query, entry?: string): User | undefined {
  const users = resolveProject(project).kernels.flatMap((kernel) =>
    kernel.variants.flatMap((variant) =>
      variant.steps
        .filter((step) => step.file.path === file)
        .map((step) => ({
          kernel,
          variant,
          rank: 2 * Number(step.entry === entry) + Number(kernel.name === chosen.kernel),
        })),
    ),
  );
  const [best] = users.sort((a, b) => b.rank - a.rank);
  return best && { ...best, workload: chosenWorkload(best.kernel, chosen, best.variant.dtypes) };
}

/** Adds what a name of the contract comes to in one case. */
export function inCase(entry: Entry, workload: Workload): Entry {
  const tensor = [...workload.inputs, ...workload.outputs].find(({ name }) => name === entry.name);
  const value = workload.scope.get(entry.name);
  const fact = tensor
    ? `${tensor.dtype}, ${formatShape(tensor.shape)}, ${counted(elementCount(tensor.shape), 'element')}`
    : entry.name.startsWith('has_') &&
        !workload.case.dims.has(entry.name) &&
        !workload.case.params.has(entry.name) &&
        value !== undefined
      ? value !== 0
      : value;
  if (fact === undefined) return entry;
  const told = entry.name === workload.key.absent ? 'absent' : fact;
  return { ...entry, help: [...(entry.help ?? []), `In the case \`${workload.case.name}\`: ${told}.`] };
}
