// Which kernel, variant and case a file is read for.
import { counted } from '../base/count.ts';
import { capture, type Outcome } from '../base/outcome.ts';
import type { Kernel, Variant } from '../contract/kernel.ts';
import { resolveProject } from '../contract/resolve.ts';
import { entryStepsOf, type EntryStep } from '../contract/steps.ts';
import { elementText, workloadOf, type Tensor, type Workload } from '../plan/workload.ts';
import { elementCount, formatShape } from '../tensor/shape.ts';
import type { Mention } from './contract/mentions.ts';
import { child } from './contract/tree.ts';
import { spanHolds } from './text.ts';
import type { CursorQuery, OnScreen, SymbolInfo } from './types.ts';

export interface User {
  variant: Variant;
  step: EntryStep;
  workload: Outcome<Workload>;
}

/** `served` are the first input's dtypes that a variant can take. */
export function chosenWorkload(kernel: Kernel, chosen: OnScreen, served: string[] | null = null): Outcome<Workload> {
  const one = kernel.cases.find(({ name }) => name === chosen.case) ?? kernel.cases[0]!;
  const keys = kernel.keys.filter(({ operands }) => served?.includes(operands.get(kernel.inputs[0]!.name)!) ?? true);
  const key = keys.find(({ dtypes }) => String(dtypes) === String(chosen.dtypes)) ?? keys[0]!;
  return capture(() => workloadOf(kernel, one, key));
}

/** The step that a mention of a WGSL file is in, if its section resolves. */
export function userOf({ project, chosen }: CursorQuery, mention: Mention): User | undefined {
  const at = child(mention.step, 'entry_point')?.value?.span;
  if (!at) return undefined;
  for (const kernel of resolveProject(project).kernels) {
    for (const variant of kernel.variants) {
      const step = entryStepsOf(variant.steps).find(
        ({ file: { span } }) => span.file === at.file && spanHolds(span, at),
      );
      if (step) return { variant, step, workload: chosenWorkload(kernel, chosen, variant.dtypes) };
    }
  }
  return undefined;
}

/** Adds what a name of the contract comes to in one case. */
export function inCase(
  entry: SymbolInfo,
  workload: Workload,
  tensor: Tensor | undefined = [...workload.inputs, ...workload.outputs].find(({ name }) => name === entry.name),
): SymbolInfo {
  const value = workload.scope.get(entry.name);
  const { dims, params } = workload.case;
  const isFlag = entry.name.startsWith('has_') && !dims.has(entry.name) && !params.has(entry.name);
  const scalar = isFlag && value !== undefined ? value !== 0 : value;
  const fact = tensor
    ? `${elementText(tensor)}, ${formatShape(tensor.shape)}, ${counted(elementCount(tensor.shape), 'element')}`
    : scalar;
  if (fact === undefined) return entry;
  const told = entry.name === workload.key.absent ? 'absent' : fact;
  return { ...entry, help: [...(entry.help ?? []), `In the case \`${workload.case.name}\`: ${told}.`] };
}
