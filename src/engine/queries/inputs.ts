// Queries about the inputs of one case, and the edits that change them.
import { counted } from '../../base/count.ts';
import { capture, fail, type Outcome } from '../../base/outcome.ts';
import type { Project } from '../../base/project.ts';
import type { Data, Input } from '../../contract/kernel.ts';
import { resolveProject } from '../../contract/resolve.ts';
import { filesOf } from '../../contract/steps.ts';
import { attach, fitOf, type Given } from '../../inputs/attach.ts';
import { chosenIn, isSized, workloadWith, type CaseEdit } from '../../inputs/chosen.ts';
import { slidersOf, turn, type Slider, type Turning } from '../../inputs/sliders.ts';
import { inputRecipes } from '../../plan/data.ts';
import type { Tensor } from '../../plan/workload.ts';
import { DTYPES } from '../../tensor/dtype.ts';
import { writeNpy } from '../../tensor/npy.ts';
import { envelopeOf, framesOf, picturesOf, type Envelope, type Pictures } from '../../tensor/picture.ts';
import { elementCount } from '../../tensor/shape.ts';
import type { Selection } from '../../verify/select.ts';
import { elementsRead, inputValues, MAX_DRAWN_ELEMENTS } from './inspect.ts';
import { declaresUnitRange } from './overview.ts';

const THUMBNAIL_COLUMNS = 96;
const MAX_SAVED_ELEMENTS = 2 ** 26;

export interface InputRow extends Pick<Tensor, 'name' | 'dtype' | 'shape'> {
  source: string;
  /** Text where there is one value, or a reason why there is nothing to draw. */
  preview: string | Envelope | Pictures['images'][number];
}

/** The shaders and data files that the contracts name. Null while a rejected section may name others. */
export function namedFiles(project: Project): string[] | null {
  const { kernels, sections } = resolveProject(project);
  if (sections.some(({ outcome }) => outcome === 'rejected')) return null;
  const data = kernels
    .flatMap(({ cases }) => cases)
    .flatMap(({ inputs, outputs }) => [...inputs.values(), ...outputs.values()]);
  const code = kernels.flatMap(({ variants }) => variants).flatMap(filesOf);
  return [
    ...new Set([...code, ...data.flatMap((one) => (one.kind === 'file' ? one.file : []))].map(({ path }) => path)),
  ];
}

function sourceOf(data: Data | undefined, { range }: Input, { dtype }: Tensor): string {
  switch (data?.kind) {
    case undefined:
      return `uniform [${(range?.map(({ text }) => text) ?? DTYPES[dtype].usual).join(', ')})`;
    case 'uniform':
      return `uniform [${data.lo.text}, ${data.hi.text})`;
    case 'normal':
      return `normal, mean ${data.mean.text}, sd ${data.sd.text}`;
    case 'constant':
      return `constant ${data.value.text}`;
    case 'iota':
      return `counting from ${data.start.text}`;
    case 'values':
      return counted(data.values.length, 'written value');
    case 'file':
      return data.file.path;
  }
}

function previewOf(values: Float64Array, { shape }: Tensor, input: Input): InputRow['preview'] {
  if (values.length <= 1) return values.length === 0 ? 'empty' : String(Number(values[0]!.toPrecision(6)));
  const frames = framesOf(shape);
  if (!frames) return envelopeOf(values, THUMBNAIL_COLUMNS);
  const first = frames.count === null ? shape : shape.slice(1);
  return picturesOf(values.subarray(0, elementCount(first)), first, declaresUnitRange(input) ? [0, 1] : undefined)
    .images[0]!;
}

export function inputsOf(
  project: Project,
  selection: Selection,
): Outcome<{ sliders: Slider[]; rows: Outcome<InputRow[]> }> {
  return capture(() => {
    const chosen = chosenIn(project, selection);
    const rows = capture(() => {
      const workload = workloadWith(chosen);
      let budget = MAX_DRAWN_ELEMENTS;
      const recipes = capture(() => inputRecipes(workload, project));
      return workload.inputs.map((tensor, index): InputRow => {
        const { name, dtype, shape } = tensor;
        const input = chosen.kernel.inputs[index]!;
        const recipe = recipes.ok ? recipes.value.get(name) : undefined;
        const fits = elementsRead(tensor) <= budget;
        if (fits) budget -= elementsRead(tensor);
        const made = recipe && fits ? capture(() => previewOf(inputValues(tensor, recipe), tensor, input)) : undefined;
        const source = name === chosen.key.absent ? 'absent' : sourceOf(chosen.case.inputs.get(name), input, tensor);
        return { name, dtype, shape, source, preview: made?.ok ? made.value : fits ? 'no data' : 'too large to draw' };
      });
    });
    return { sliders: slidersOf(chosen), rows };
  });
}

/** Null for an absent input. */
export function inputFile(
  project: Project,
  selection: Selection,
  index: number,
): Outcome<Uint8Array<ArrayBuffer> | null> {
  return capture(() => {
    const workload = workloadWith(chosenIn(project, selection));
    const tensor = workload.inputs[index];
    const recipe = tensor && inputRecipes(workload, project).get(tensor.name);
    if (!recipe) return null;
    const { dtype, shape, span } = tensor;
    if (elementCount(shape) > MAX_SAVED_ELEMENTS)
      fail('binding', `An input of over ${counted(MAX_SAVED_ELEMENTS, 'element')} cannot be saved.`, span);
    return writeNpy(dtype, shape, inputValues(tensor, recipe));
  });
}

export function moveSlider(project: Project, selection: Selection, turning: Turning): Outcome<ReturnType<typeof turn>> {
  return capture(() => turn(chosenIn(project, selection), turning));
}

export interface Fitting {
  name: string;
  /** It has data of its own already. */
  taken: boolean;
  /** What it would become, or why it cannot. */
  form: Outcome<string>;
}

export function fitsOf(
  project: Project,
  selection: Selection,
  given: Given,
): Outcome<{ case: string; inputs: Fitting[] }> {
  return capture(() => {
    const chosen = chosenIn(project, selection);
    const inputs = chosen.kernel.inputs.map(({ name }, index) => ({
      name,
      taken: isSized(chosen.case.inputs.get(name)),
      form: capture(() => fitOf(chosen, index, given).form),
    }));
    return { case: chosen.case.name, inputs };
  });
}

export function attachFile(
  project: Project,
  selection: Selection,
  index: number,
  given: Given,
  path: string,
): Outcome<CaseEdit> {
  return capture(() => attach(chosenIn(project, selection), index, given, path));
}
