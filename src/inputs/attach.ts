// Makes an array or an image the data of an input, with dims to match.
import { startOf } from '../base/diagnostic.ts';
import { fail, unwrap } from '../base/outcome.ts';
import { listed } from '../base/suggest.ts';
import { addCase, type WrittenCase } from '../contract/edit/add-case.ts';
import { itemOf, setFile, setNumber, type CaseIn } from '../contract/edit/set-case.ts';
import { namesOf, type Expr } from '../contract/expr.ts';
import type { Data } from '../contract/kernel.ts';
import { solveDims } from '../contract/solve-dims.ts';
import { relativePath } from '../contract/webgpu/parts.ts';
import { axisOf } from '../infer/guess.ts';
import { imageRangeOf, recipeOf } from '../plan/data.ts';
import { checkWhere, type Workload } from '../plan/workload.ts';
import { openImage } from '../tensor/files.ts';
import { imageEndingOf, imageFormOf } from '../tensor/image.ts';
import { overlaps } from '../tensor/layout.ts';
import { readNpy, writeNpy } from '../tensor/npy.ts';
import { elementCount, formatShape } from '../tensor/shape.ts';
import { isSized, matesOf, workloadWith, type CaseEdit, type SelectedCase } from './chosen.ts';

/** The bytes of a .npy file, or of a PNG or JPEG image. */
export type Given = Uint8Array;

export interface Fit {
  /** The case as it would be. */
  workload: Workload;
  /** For people: "640×480 RGB". */
  form: string;
  bytes(): Uint8Array;
}

const COLOURS = ['grey', 'red and green', 'RGB', 'RGBA'];

/** The dims of an extent such as `width * height`, the one for rows first. */
function sidesOf({ tree }: Expr): string[] {
  if (tree.kind !== 'binary' || tree.op !== '*' || tree.left.kind !== 'name' || tree.right.kind !== 'name') return [];
  const names = [tree.left.name, tree.right.name];
  return axisOf(names[0]!) === 0 || axisOf(names[1]!) === 1 ? names.reverse() : names;
}

/** `sides` are the rows and columns that were flattened into the first axis, if any were. */
function reshaped(chosen: SelectedCase, index: number, shape: number[], sides: number[] = []): Workload {
  const { name, shape: extents, span } = chosen.kernel.inputs[index]!;
  const misfit = (): never =>
    fail(
      'binding',
      `${formatShape(shape)} does not fit the shape of \`${name}\`, [${extents.map(({ text }) => text).join(', ')}].`,
      span,
    );
  if (shape.length !== extents.length) misfit();
  const old = chosen.case.dims;
  const known = new Map(chosen.case.params);
  if (extents[0] && sides.length === 2 && elementCount(sides) === shape[0])
    sidesOf(extents[0]).forEach((dim, axis) => old.has(dim) && known.set(dim, sides[axis]!));
  solveDims(
    [...old.keys()],
    extents.map((expr, axis) => ({ expr, extent: shape[axis]! })),
    known,
    old,
  );
  const workload = workloadWith(chosen, { dims: new Map([...old.keys()].map((dim) => [dim, known.get(dim)!])) });
  if (String(workload.inputs[index]!.shape) !== String(shape)) misfit();
  checkWhere(workload, formatShape(shape));
  return workload;
}

/** An image is kept as the file that it is. */
function imageFitOf(chosen: SelectedCase, index: number, given: Given, now: Workload): Fit {
  const image = openImage(given, { path: `image${imageEndingOf(given)}`, span: startOf('') });
  const { shape, channels } = imageFormOf(image, now.inputs[index]!.shape, now.inputs[index]!.texture);
  const workload = reshaped(chosen, index, shape, [image.height, image.width]);
  const range = imageRangeOf(workload.inputs[index]!, workload);
  const values = range ? `from ${range.join(' to ')}` : 'as levels';
  return { workload, form: `${formatShape(shape)}, ${COLOURS[channels - 1]} ${values}`, bytes: () => given };
}

/** A case may leave dims to a file that cannot be read. They get a made-up size, so that another file can replace it. */
function withEveryDim(chosen: SelectedCase, index: number): SelectedCase {
  const { name, shape } = chosen.kernel.inputs[index]!;
  const { dims, params, inputs } = chosen.case;
  if (inputs.get(name)?.kind !== 'file') return chosen;
  const open = shape.flatMap(namesOf).filter((dim) => !dims.has(dim) && !params.has(dim));
  return { ...chosen, case: { ...chosen.case, dims: new Map([...dims, ...open.map((dim) => [dim, 16] as const)]) } };
}

/** Fails on what the input cannot take. */
export function fitOf(selected: SelectedCase, index: number, given: Given): Fit {
  const chosen = withEveryDim(selected, index);
  const now = workloadWith(chosen);
  const { dtype, shape: like } = now.inputs[index]!;
  if (imageEndingOf(given)) return imageFitOf(chosen, index, given, now);
  const { shape, values } = readNpy(given, startOf(''));
  // A flat file may fill any shape of its size.
  if (shape.length <= 1 && values.length === elementCount(like))
    return { workload: now, form: formatShape(like), bytes: () => given };
  if (like.length !== 1 || shape.length === 1)
    return { workload: reshaped(chosen, index, shape), form: formatShape(shape), bytes: () => given };
  const flat = [values.length];
  const bytes = (): Uint8Array => {
    const data: Data = { kind: 'values', values: [...values], span: chosen.case.span };
    return writeNpy(dtype, flat, recipeOf(data, { ...now.inputs[index]!, shape: flat }, now, chosen.project).make());
  };
  return { workload: reshaped(chosen, index, flat, shape), form: `${flat[0]}, flattened`, bytes };
}

/** `path` is free in the project, and the data is stored there. */
export function attach(chosen: SelectedCase, index: number, given: Given, path: string): CaseEdit {
  const { kernel, case: old } = chosen;
  const { workload, bytes } = fitOf(chosen, index, given);
  const [tensor, { dims }, { file }] = [workload.inputs[index]!, workload.case, kernel.span];
  const content = bytes();
  const project = new Map(chosen.project).set(path, content);
  recipeOf({ kind: 'file', file: { path, span: old.span }, span: old.span }, tensor, workload, project).make();

  const before = workloadWith(withEveryDim(chosen, index)).inputs;
  const stale = workload.inputs
    .filter(
      ({ name, shape }, i) =>
        i !== index && isSized(old.inputs.get(name)) && String(shape) !== String(before[i]!.shape),
    )
    .map(({ name }) => name);
  const item = itemOf(chosen);
  const written = relativePath(file, path);
  // Where the case's strides make elements share an address, only the first of them would be kept.
  const lossy = overlaps(tensor.layout);
  if (item && !lossy && stale.length === 0 && old.outputs.size === 0 && matesOf(chosen).length === 0) {
    let at: CaseIn = setFile({ ...chosen, project }, tensor.name, written);
    for (const [dim, value] of dims) if (value !== (at.case.dims.get(dim) ?? value)) at = setNumber(at, dim, value);
    return {
      files: [
        [path, content],
        [file, at.project.get(file)!],
      ],
      case: at.case.name,
      notes: [],
    };
  }

  // Rewriting it would spoil a sweep, or data that was given for other inputs, so a copy is added.
  const { inputs, params, seed } = (item?.node?.toJSON() ?? {}) as WrittenCase;
  const kept = Object.entries(inputs ?? {}).filter(([name]) => !stale.includes(name));
  const copy = {
    name: path.slice(path.lastIndexOf('/') + 1, path.lastIndexOf('.')),
    dims: dims.size > 0 ? Object.fromEntries(dims) : undefined,
    params,
    inputs: Object.fromEntries([...kept, [tensor.name, { file: written }]]),
    seed,
  };
  const { text, name } = unwrap(addCase(project, kernel.name, copy));
  const notes = [`The case \`${old.name}\` stays as it is.`];
  if (lossy) notes.push(`Its strides for \`${tensor.name}\` would lose some of this data, so the new case has none.`);
  if (stale.length > 0)
    notes.push(`The data of ${listed(stale)} does not fit the new dims, so random numbers take its place.`);
  return {
    files: [
      [path, content],
      [file, text],
    ],
    case: name,
    notes,
  };
}
