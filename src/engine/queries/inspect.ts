// Queries about one problem: its lowering, the layouts of its operands, and its inputs as pictures.
import { isError, type Diagnostic, type Span } from '../../base/diagnostic.ts';
import { capture, unwrap, type Outcome } from '../../base/outcome.ts';
import type { Project } from '../../base/project.ts';
import type { Recipe } from '../../plan/data.ts';
import { byMember } from '../../plan/members.ts';
import type { Tensor } from '../../plan/workload.ts';
import { decode } from '../../tensor/dtype.ts';
import { extentOf, overlaps } from '../../tensor/layout.ts';
import { framesOf, picturesOf, type Pictures } from '../../tensor/picture.ts';
import { elementCount } from '../../tensor/shape.ts';
import type { Values } from '../../tensor/values.ts';
import { problemOf, type Selection } from '../../verify/select.ts';
import { inputBytes, knownRecipes } from '../../verify/test-data.ts';
import { lowerProject, type LoweredModule } from '../lower.ts';
import { originsOf, type Origins } from './origins.ts';
import { declaresUnitRange } from './overview.ts';

/** Making a larger input again, only to draw it, would hold up the next run. */
export const MAX_DRAWN_ELEMENTS = 2 ** 22;

/** As the kernel reads them, which under a stride of 0 is not as the recipe makes them. */
export const inputValues = (tensor: Tensor, recipe: Recipe): Values => decode(tensor.dtype, inputBytes(tensor, recipe));

/** The elements that `inputValues` goes through. */
export const elementsRead = ({ shape, layout }: Tensor): number =>
  Math.max(elementCount(shape), overlaps(layout) ? extentOf(layout) : 0);

export interface LoweredStep extends Pick<
  LoweredModule,
  'label' | 'wgsl' | 'config' | 'requests' | 'functionRequests'
> {
  origins: Origins;
}

export interface LoweredVariant {
  steps: LoweredStep[];
  /** Why there are no steps. */
  diagnostics: Diagnostic[];
}

function withPlainSite<Request extends { site: Span }>(request: Request): Request {
  const { file, line, column, endLine, endColumn } = request.site;
  return { ...request, site: { file, line, column, endLine, endColumn } };
}

/** `selection` names one variant, case and key. */
export function lowering(project: Project, selection: Selection): LoweredVariant {
  const { modules, diagnostics } = lowerProject(project, selection);
  const steps = modules.map(({ label, wgsl, config, map, requests, functionRequests }) => ({
    label,
    wgsl,
    config,
    origins: originsOf(wgsl, map),
    requests: requests.map(withPlainSite),
    functionRequests: functionRequests.map(withPlainSite),
  }));
  const errors = steps.length > 0 ? [] : diagnostics.filter(isError);
  if (steps.length > 0 || errors.length > 0) return { steps, diagnostics: errors };
  // A skip is no diagnostic of the project.
  const problem = problemOf(project, selection);
  const planned = problem?.plan(problem.variants[0]!);
  return { steps, diagnostics: planned?.ok === false ? planned.diagnostics : [] };
}

export type OperandLayout = Pick<Tensor, 'name' | 'span' | 'layout'>;

/** The inputs and outputs of one case and key. */
export function operandLayouts(project: Project, selection: Selection): Outcome<OperandLayout[]> {
  return capture(() => {
    const problem = problemOf(project, selection);
    if (!problem) return [];
    const { inputs, outputs } = unwrap(problem.workload);
    return [...inputs, ...outputs].map(({ name, span, layout }) => ({ name, span, layout }));
  });
}

/** The inputs that have a picture's shape. Those that hold the same values are drawn once. */
export function inputPictures(project: Project, selection: Selection): { names: string[]; pictures: Pictures }[] {
  const drawn = new Map<string, { names: string[]; pictures: Pictures }>();
  // What stops the data has stopped the run too, and is reported there.
  capture(() => {
    const problem = problemOf(project, selection);
    if (!problem) return;
    const workload = byMember(unwrap(problem.workload));
    const recipes = knownRecipes(workload, project);
    workload.inputs.forEach((tensor, index) => {
      const { name, shape, dtype, layout, texture } = tensor;
      const recipe = recipes.get(name);
      if (!recipe || !framesOf(shape, texture) || elementsRead(tensor) > MAX_DRAWN_ELEMENTS) return;
      const unit = declaresUnitRange(workload.kernel.inputs[index]!);
      // Random data also depends on the operand's name.
      const own = /^(uniform|normal) /.test(recipe.key) && name;
      const key = JSON.stringify([recipe.key, own, texture ?? dtype, shape, layout.strides, unit]);
      const same = drawn.get(key);
      if (same) same.names.push(name);
      else
        drawn.set(key, {
          names: [name],
          pictures: picturesOf(inputValues(tensor, recipe), shape, unit ? [0, 1] : undefined, undefined, texture),
        });
    });
  });
  return [...drawn.values()];
}
