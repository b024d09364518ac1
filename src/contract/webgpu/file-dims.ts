// What a case's data files say before any of their elements is read: the dims that it leaves out, and a tensor that is not there.
import { error, type Diagnostic } from '../../base/diagnostic.ts';
import { capture } from '../../base/outcome.ts';
import { isArchive, isImagePath, readBytes, type Project } from '../../base/project.ts';
import { listed } from '../../base/suggest.ts';
import { openImage, openTensor } from '../../tensor/files.ts';
import { imageFormOf } from '../../tensor/image.ts';
import { elementCount } from '../../tensor/shape.ts';
import { evaluate, parseExpr, type Expr } from '../expr.ts';
import type { Case, Kernel, Operand, Output } from '../kernel.ts';
import { solveDims, type Equation } from '../solve-dims.ts';

export const lacksDims = (dims: string[]): string => `This case needs a value under \`dims\` for ${listed(dims)}.`;

const productOf = (extents: Expr[]): Expr =>
  parseExpr(extents.map(({ text }) => `(${text})`).join(' * '), extents[0]!.span);

/** A member of a struct may add axes, a flat file may fill any shape, and expected values may stop after the valid rows. */
function equationsOf(operand: Operand | Output, stored: number[]): Equation[] {
  const shape = operand.shape ?? [];
  const mayStop = 'valid' in operand && operand.valid !== null;
  if (operand.element ? stored.length >= shape.length : stored.length === shape.length)
    return shape.map((expr, axis) => ({ expr, extent: stored[axis]! })).slice(Number(mayStop));
  const isFlat = stored.length <= 1 && shape.length > 0 && !mayStop && !operand.element;
  return isFlat ? [{ expr: productOf(shape), extent: elementCount(stored) }] : [];
}

/** NaN where the case leaves a dim out. An image finds its axis of channels among the others. */
function knownExtentsOf({ shape }: Operand, { dims, params }: Case): number[] {
  const extents = (shape ?? []).map((expr) => capture(() => evaluate(expr, new Map([...params, ...dims]))));
  return extents.map((extent) => (extent.ok ? extent.value : NaN));
}

/** The case with the dims that its files settle, and with `found` among its diagnostics. */
export function withFileDims(testCase: Case, kernel: Kernel, project: Project): { settled: Case; found: Diagnostic[] } {
  const { unsettled, ...rest } = testCase;
  const found: Diagnostic[] = [];
  const equations = [...testCase.inputs, ...testCase.outputs].flatMap(([name, data]) => {
    if (data.kind !== 'file' || !(unsettled || isArchive(data.file.path))) return [];
    const operand = [...kernel.inputs, ...kernel.outputs].find((one) => one.name === name.split('.')[0])!;
    const own = capture(() => {
      const bytes = readBytes(project, data.file, 'binding');
      const { shape } = isImagePath(data.file.path)
        ? imageFormOf(openImage(bytes, data.file), knownExtentsOf(operand, testCase), operand.texture)
        : openTensor(bytes, data.file, data.tensor);
      return equationsOf(operand, shape);
    });
    if (!own.ok) found.push(...own.diagnostics);
    return own.ok ? own.value : [];
  });
  if (!unsettled && found.length === 0) return { settled: testCase, found };

  const dims = new Map(testCase.dims);
  const known = new Map([...testCase.params, ...dims]);
  solveDims(unsettled?.dims ?? [], equations, known, new Map());
  for (const dim of unsettled?.dims ?? []) if (known.has(dim)) dims.set(dim, known.get(dim)!);
  const open = unsettled?.dims.filter((dim) => !dims.has(dim)) ?? [];
  if (open.length > 0 && found.length === 0)
    found.push(error('binding', `${lacksDims(open)} The shapes of its files do not settle that.`, unsettled!.span));
  return { settled: { ...rest, dims, diagnostics: [...testCase.diagnostics, ...found] }, found };
}
