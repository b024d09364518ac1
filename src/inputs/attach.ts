// Makes an array or an image the data of an input, with dims to match.
import { startOf } from '../base/diagnostic.ts';
import { capture, fail, unwrap } from '../base/outcome.ts';
import { listed } from '../base/suggest.ts';
import { addCase, type WrittenCase } from '../contract/edit/add-case.ts';
import { itemOf, setFile, setNumber, type CaseIn } from '../contract/edit/set-case.ts';
import { namesOf } from '../contract/expr.ts';
import type { Case, Data } from '../contract/kernel.ts';
import { solveDims } from '../contract/solve-dims.ts';
import { relativePath } from '../contract/webgpu/parts.ts';
import { fileText, recipeOf } from '../plan/data.ts';
import { imageRangeOf } from '../plan/images.ts';
import { checkWhere, type Workload } from '../plan/workload.ts';
import { DTYPES } from '../tensor/dtype.ts';
import { openImage } from '../tensor/files.ts';
import { imageEndingOf, imageFormOf, PACKED_PIXELS } from '../tensor/image.ts';
import { overlaps } from '../tensor/layout.ts';
import { readNpy, writeNpy } from '../tensor/npy.ts';
import { elementCount, formatShape } from '../tensor/shape.ts';
import { isSized, matesOf, workloadWith, type CaseEdit, type SelectedCase } from './chosen.ts';
import { likeShapesOf, productIn, unpacksWords } from './forms.ts';

/** The bytes of a .npy file, or of a PNG or JPEG image. */
export type Given = Uint8Array;

export interface Fit {
  /** The case as it would be. */
  workload: Workload;
  /** For people: "640×480 RGB". */
  form: string;
  bytes(): Uint8Array;
  /** What follows `::` in the case's `file`. */
  selector?: string;
}

const COLOURS = ['grey', 'red and green', 'RGB', 'RGBA'];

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
  const product = extents[0] && productIn(extents[0]);
  if (product && sides.length === 2 && elementCount(sides) * product.channels === shape[0])
    product.sides.forEach((dim, axis) => old.has(dim) && known.set(dim, sides[axis]!));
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
  const { width, height } = image;
  const { shape: old, texture } = now.inputs[index]!;
  const likes = texture ? [old] : likeShapesOf(chosen.kernel.inputs[index]!.shape, old, width * height);
  const tried = likes.map((like) => {
    const form = imageFormOf(image, like, texture);
    return capture(() => ({ ...form, workload: reshaped(chosen, index, form.shape, [height, width]) }));
  });
  const { shape, channels, workload } = unwrap(tried.find(({ ok }) => ok) ?? tried[0]!);
  const tensor = workload.inputs[index]!;
  const range = imageRangeOf(tensor, workload);
  const fit = (form: string): Fit => ({ workload, form: `${formatShape(shape)}, ${form}`, bytes: () => given });
  if (tensor.dtype === 'U32' && channels === 1 && range[1] >= 2 ** 24 && unpacksWords(chosen))
    return { ...fit('RGBA packed in words'), selector: PACKED_PIXELS };
  return fit(`${COLOURS[channels - 1]} ${DTYPES[tensor.dtype].float ? `from ${range.join(' to ')}` : 'as levels'}`);
}

/** The other inputs that some case fills from one file with this one, unless the chosen case gives them data of their own. */
export function twinsOf({ kernel, case: chosen }: SelectedCase, name: string): string[] {
  const share = ({ inputs }: Case, other: string): boolean => {
    const [ours, theirs] = [inputs.get(name), inputs.get(other)];
    return ours?.kind === 'file' && theirs?.kind === 'file' && fileText(ours) === fileText(theirs);
  };
  const casesFor = (other: string): Case[] => (chosen.inputs.has(other) ? [chosen] : kernel.cases);
  return kernel.inputs
    .map((input) => input.name)
    .filter((other) => other !== name && casesFor(other).some((one) => share(one, other)));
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
  const { workload, bytes, selector } = fitOf(chosen, index, given);
  const [tensor, { dims }, { file }] = [workload.inputs[index]!, workload.case, kernel.span];
  const content = bytes();
  const project = new Map(chosen.project).set(path, content);
  const data: Data = { kind: 'file', file: { path, span: old.span }, tensor: selector, span: old.span };
  recipeOf(data, tensor, workload, project).make();
  const named = twinsOf(chosen, tensor.name);
  const twins = workload.inputs.filter((one) => named.includes(one.name) && String(one.shape) === String(tensor.shape));
  const filled = [tensor, ...twins].map(({ name }) => name);
  const notes =
    twins.length > 0
      ? [`So ${twins.length > 1 ? 'do' : 'does'} ${listed(filled.slice(1))}, which shared its data.`]
      : [];

  const before = workloadWith(withEveryDim(chosen, index)).inputs;
  const stale = workload.inputs
    .filter(
      ({ name, shape }, i) =>
        !filled.includes(name) && isSized(old.inputs.get(name)) && String(shape) !== String(before[i]!.shape),
    )
    .map(({ name }) => name);
  const item = itemOf(chosen);
  const written = relativePath(file, path) + (selector ? `::${selector}` : '');
  // Where the case's strides make elements share an address, only the first of them would be kept.
  const lossy = [tensor, ...twins].some(({ layout }) => overlaps(layout));
  if (item && !lossy && stale.length === 0 && old.outputs.size === 0 && matesOf(chosen).length === 0) {
    let at: CaseIn = { ...chosen, project };
    for (const name of filled) at = setFile(at, name, written);
    for (const [dim, value] of dims) if (value !== (at.case.dims.get(dim) ?? value)) at = setNumber(at, dim, value);
    return {
      files: [
        [path, content],
        [file, at.project.get(file)!],
      ],
      case: at.case.name,
      notes,
    };
  }

  // Rewriting it would spoil a sweep, or data that was given for other inputs, so a copy is added.
  const { inputs, params, seed } = (item?.node?.toJSON() ?? {}) as WrittenCase;
  const kept = Object.entries(inputs ?? {}).filter(([name]) => !stale.includes(name));
  const copy = {
    name: path.slice(path.lastIndexOf('/') + 1, path.lastIndexOf('.')),
    dims: dims.size > 0 ? Object.fromEntries(dims) : undefined,
    params,
    inputs: Object.fromEntries([...kept, ...filled.map((name) => [name, { file: written }] as const)]),
    seed,
  };
  const { text, name } = unwrap(addCase(project, kernel.name, copy));
  notes.push(`The case \`${old.name}\` stays as it is.`);
  if (lossy) notes.push(`Its strides for ${listed(filled)} would lose some of this data, so the new case has none.`);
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
