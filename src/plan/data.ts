// A case's numbers. A recipe is small and says all that decides them, so it also serves as their cache key.
import type { Span } from '../base/diagnostic.ts';
import { digest, digestData } from '../base/digest.ts';
import { fail } from '../base/outcome.ts';
import { isImagePath, readBytes, type Project } from '../base/project.ts';
import { evaluate, type Expr } from '../contract/expr.ts';
import type { Data, Input } from '../contract/kernel.ts';
import { DTYPES, roundTo } from '../tensor/dtype.ts';
import { openTensor } from '../tensor/files.ts';
import { normal, uniform } from '../tensor/random.ts';
import { elementCount } from '../tensor/shape.ts';
import type { Values } from '../tensor/values.ts';
import { imageRangeOf, readImage } from './images.ts';
import { byMember } from './members.ts';
import { asTexels, checkTexels, texelRange, usualRangeOf } from './texels.ts';
import type { Tensor, Workload } from './workload.ts';

export interface Recipe {
  key: string;
  /** Dense, row-major, and rounded to the tensor's dtype or format. */
  make: () => Values;
}

/** Rounding a float is expected. Turning 1.5 or -1 into a u32, or 1e6 into an infinite f16, would be a silent misreading. */
function representable(values: Values, tensor: Tensor, at: Span): Values {
  const { name, dtype } = tensor;
  checkTexels(values, tensor, at);
  const held = asTexels(tensor, roundTo(dtype, values));
  if (held === values) return held;
  const { float } = DTYPES[dtype];
  const odd = values.findIndex((value, i) =>
    float ? Number.isFinite(value) && !Number.isFinite(held[i]) : value !== held[i],
  );
  return odd < 0 ? held : fail('binding', `\`${name}\` is ${dtype}, which cannot hold ${values[odd]}.`, at);
}

function drawn(kind: 'uniform' | 'normal', [a, b]: [number, number], tensor: Tensor, seed: number, at: Span): Recipe {
  if (!Number.isFinite(a) || !Number.isFinite(b) || b < (kind === 'uniform' ? a : 0)) {
    const form = kind === 'uniform' ? '[lo, hi], with lo at most hi' : '[mean, sd], with sd at least 0';
    fail('binding', `[${a}, ${b}] is not a finite ${form}.`, at);
  }
  if (kind === 'uniform' && DTYPES[tensor.dtype].least === 0 && a < 0 && b <= 0) {
    fail('binding', `\`${tensor.name}\` is ${tensor.dtype}, which has no value in [${a}, ${b}).`, at);
  }
  const draw = kind === 'uniform' ? uniform : normal;
  const { dtype, shape, name } = tensor;
  const [first, second] = kind === 'uniform' ? texelRange([a, b], tensor, at) : [a, b];
  const make = (): Values => asTexels(tensor, draw(dtype, elementCount(shape), first, second, seed, name));
  return { key: `${kind} ${a} ${b} ${seed}`, make };
}

export const fileText = ({ file, tensor }: Extract<Data, { kind: 'file' }>): string =>
  tensor === undefined ? file.path : `${file.path}::${tensor}`;

export function recipeOf(data: Data, tensor: Tensor, workload: Workload, project: Project): Recipe {
  const count = elementCount(tensor.shape);
  const value = (expr: Expr): number => evaluate(expr, workload.scope);
  const written = (key: string, make: () => Values): Recipe => {
    return { key: `${data.kind} ${key}`, make: () => representable(make(), tensor, data.span) };
  };
  const wrongSize = (has: string): never =>
    fail('binding', `\`${tensor.name}\` has shape [${tensor.shape.join(', ')}], but ${has}.`, data.span);
  // Where only some rows count, the expected values may stop after them.
  const mayStop = workload.kernel.outputs.some(({ name, valid }) => name === tensor.name && valid !== null);
  const width = elementCount(tensor.shape.slice(1));
  const fits = (shape: number[]): boolean => {
    const given = elementCount(shape);
    const isWhole = given === count || (mayStop && given < count && given % width === 0);
    // Flat data can be read in only one way; any other shape may be a transposition.
    return isWhole && (shape.length <= 1 || String(shape.slice(1)) === String(tensor.shape.slice(1)));
  };
  switch (data.kind) {
    case 'uniform':
      return drawn('uniform', [value(data.lo), value(data.hi)], tensor, workload.case.seed, data.span);
    case 'normal':
      return drawn('normal', [value(data.mean), value(data.sd)], tensor, workload.case.seed, data.span);
    case 'constant': {
      const constant = value(data.value);
      return written(digestData(constant), () => new Float64Array(count).fill(constant));
    }
    case 'iota': {
      const start = value(data.start);
      return written(String(start), () => new Float64Array(count).map((_, i) => start + i));
    }
    case 'values': {
      if (!fits([data.values.length])) wrongSize(`this list has ${data.values.length}`);
      const values = Float64Array.from(data.values);
      return written(digest(new Uint8Array(values.buffer)), () => values);
    }
    case 'file': {
      const bytes = readBytes(project, data.file, 'binding');
      if (isImagePath(data.file.path)) {
        const range = imageRangeOf(tensor, workload);
        return written(`${digest(bytes)} ${range} ${data.tensor}`, () => readImage(bytes, data, tensor, range));
      }
      return written(`${digest(bytes)} ${data.tensor}`, () => {
        const { shape, read } = openTensor(bytes, data.file, data.tensor);
        return fits(shape) ? read() : wrongSize(`\`${fileText(data)}\` has shape [${shape.join(', ')}]`);
      });
    }
  }
}

/** The inputs, or members of inputs, that `generate` fills in this case. */
export function generatedIn(workload: Workload): Input[] {
  const { kernel, case: testCase, key } = byMember(workload);
  return kernel.inputs.filter(({ name, generate }) => generate && name !== key.absent && !testCase.inputs.has(name));
}

/** For each input that is present and not generated, or each of its members: the case's data, else uniform in its `range`, else the dtype's default. */
export function inputRecipes(whole: Workload, project: Project): Map<string, Recipe> {
  const workload = byMember(whole);
  const recipes = new Map<string, Recipe>();
  const generated = generatedIn(workload);
  workload.inputs.forEach((tensor, i) => {
    if (tensor.name === workload.key.absent || generated.includes(workload.kernel.inputs[i]!)) return;
    const { range } = workload.kernel.inputs[i]!;
    const ranged: Data | null = range && { kind: 'uniform', lo: range[0], hi: range[1], span: range[0].span };
    const data = workload.case.inputs.get(tensor.name) ?? ranged;
    const recipe = data
      ? recipeOf(data, tensor, workload, project)
      : drawn('uniform', usualRangeOf(tensor), tensor, workload.case.seed, tensor.span);
    recipes.set(tensor.name, recipe);
  });
  return recipes;
}
