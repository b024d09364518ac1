// Makes a case of the tensors in a .npz or .safetensors file.
import { startOf } from '../base/diagnostic.ts';
import { capture, fail, unwrap } from '../base/outcome.ts';
import { addCase, type WrittenCase } from '../contract/edit/add-case.ts';
import { itemOf } from '../contract/edit/set-case.ts';
import { namesOf } from '../contract/expr.ts';
import { kernelNamed } from '../contract/resolve.ts';
import { relativePath } from '../contract/webgpu/parts.ts';
import { inputRecipes, recipeOf } from '../plan/data.ts';
import { workloadOf } from '../plan/workload.ts';
import { openArchive } from '../tensor/files.ts';
import type { CaseEdit, SelectedCase } from './chosen.ts';

export interface ArchiveOffer {
  /** Those that can be read. */
  tensors: { name: string; shape: number[] }[];
  /** Each with the tensor that is likeliest to be meant for it, if any is. */
  operands: { name: string; role: 'input' | 'output'; likeliest: string | null }[];
}

export function offerOf({ kernel }: SelectedCase, bytes: Uint8Array, path: string): ArchiveOffer {
  const opened = [...openArchive(bytes, { path, span: startOf(path) })].map(([name, open]) => ({
    name,
    stored: capture(open),
  }));
  const tensors = opened.flatMap(({ name, stored }) => (stored.ok ? { name, shape: stored.value.shape } : []));
  if (tensors.length === 0) {
    if (opened[0]) unwrap(opened[0].stored);
    fail('binding', `\`${path}\` holds no tensors.`, startOf(path));
  }
  // A model's tensors have names such as `proj.weight`.
  const likeliest = (operand: string): string | null =>
    (tensors.find(({ name }) => name === operand) ?? tensors.find(({ name }) => name.endsWith(`.${operand}`)))?.name ??
    null;
  const operands = (['input', 'output'] as const).flatMap((role) =>
    kernel[`${role}s`]
      .filter(({ element }) => !element)
      .map(({ name }) => ({ name, role, likeliest: likeliest(name) })),
  );
  return { tensors, operands };
}

/** `picks` has a tensor's name for some operands. The new case has the chosen one's params, and its dims where no file settles them. */
export function attachArchive(
  chosen: SelectedCase,
  bytes: Uint8Array,
  path: string,
  picks: Record<string, string>,
): CaseEdit {
  const { kernel, case: old, key } = chosen;
  const project = new Map(chosen.project).set(path, bytes);
  const written = relativePath(kernel.span.file, path);
  const [inputs, outputs] = [kernel.inputs, kernel.outputs].map((operands) => {
    const picked = operands.filter(({ name }) => Object.hasOwn(picks, name));
    const files = picked.map(({ name }) => [name, { file: `${written}::${picks[name]}` }] as const);
    return files.length > 0 ? Object.fromEntries(files) : undefined;
  });
  const shaping = [...kernel.inputs, ...kernel.outputs.filter(({ valid }) => valid === null)];
  const settled = shaping.flatMap(({ name, shape }) => (Object.hasOwn(picks, name) && shape?.flatMap(namesOf)) || []);
  const { params } = (itemOf(chosen)?.node?.toJSON() ?? {}) as WrittenCase;
  const title = path.slice(path.lastIndexOf('/') + 1, path.lastIndexOf('.'));
  const withDims = (dims: [string, number][]): ReturnType<typeof addCase> =>
    addCase(project, kernel.name, {
      name: title,
      dims: dims.length > 0 ? Object.fromEntries(dims) : undefined,
      params,
      inputs,
      outputs,
    });
  const free = withDims([...old.dims].filter(([dim]) => !settled.includes(dim)));
  // An extent such as `rows * cols` settles neither.
  const { file, text, name } = unwrap(free.ok ? free : withDims([...old.dims]));

  const now = kernelNamed(project.set(file, text), kernel.name)!;
  const workload = workloadOf(
    now,
    now.cases.find((one) => one.name === name)!,
    key,
  );
  const recipes = inputRecipes(workload, project);
  for (const operand of Object.keys(inputs ?? {})) recipes.get(operand)?.make();
  for (const tensor of workload.outputs.filter((one) => workload.case.outputs.has(one.name)))
    recipeOf(workload.case.outputs.get(tensor.name)!, tensor, workload, project).make();
  return {
    files: [
      [path, bytes],
      [file, text],
    ],
    case: name,
    notes: [],
  };
}
