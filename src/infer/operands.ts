// What each buffer is to the contract, and how each entry point is launched.
import { DTYPES, type Dtype } from '../tensor/dtype.ts';
import type { Fn } from '../wgsl/syntax/ast.ts';
import type { Buffer } from './buffers.ts';
import { Extents, roughSize, type InferredLaunch } from './extents.ts';
import type { Assumption, ShaderFacts } from './facts.ts';
import { axisOf, isPrefixSums, isStatus } from './guess.ts';
import { atom, atomsOf, constant, numberOf, polyKey, textOf, times, type Poly } from './poly.ts';
import type { PastedShader } from './reader.ts';
import { trace } from './trace.ts';

/** A `patchy` output may not be written everywhere. */
export type OperandRole = 'input' | 'output' | 'patchy' | 'atomic' | 'in place';

/** A `range`, with numbers or expressions; all zeros; or each element's own index. */
export type InputData = [lo: number, hi: number | string] | 'zeros' | 'ascending';

export interface InferredOperand extends Buffer {
  dtype: Dtype;
  role: OperandRole;
  shape: Poly[];
  /** Nothing in the code shows its size. */
  blind: boolean;
  /** A trial run gave its size. */
  measured?: boolean;
  /** What an input is filled with, where not the default: by the path of a member, or else under ''. */
  data: ReadonlyMap<string, InputData>;
  /** It has the same data on every case. Each element here was drawn again, last in the round that it maps to. */
  pinned?: ReadonlyMap<number, number>;
}

export interface InferredPass extends InferredLaunch {
  entry: string;
  facts: ShaderFacts;
  assumptions: Assumption[];
  /** More keys of its step, and those of a step that follows each of its runs. */
  keys?: { repeat?: number; bind?: Record<string, string>; then?: object };
}

/** Its range is declared, since on a scale of its own a brighter picture would look the same. */
export const isColour = ({ dtype, shape, element }: InferredOperand): boolean =>
  dtype === 'F32' && !element && shape.length === 3 && [3, 4].includes(numberOf(shape[2]!) ?? 0);

const sizeOf = (shape: Poly[]): Poly => shape.reduce(times, constant(1));

/** `width * height` as `[height, width]`. */
function unfolded(extent: Poly): Poly[] {
  const [term = '', factor = 1] = [...extent][0] ?? [];
  const names = atomsOf(term).sort((a, b) => ((axisOf(b) + 4) % 4) - ((axisOf(a) + 4) % 4));
  if (extent.size !== 1 || names.length < 2 || names.some((name) => name.includes(' '))) return [extent];
  return [...names.map(atom), ...(factor > 1 ? [constant(factor)] : [])];
}

function roleOf({ name, atomic, element }: Buffer, passes: InferredPass[], covered: boolean): OperandRole {
  const touches = passes.map(({ facts }) => facts.touches.filter(({ buffer }) => buffer === name));
  if (!touches.flat().some(({ store }) => store)) return 'input';
  // What a later pass reads, an earlier one wrote.
  const read = touches.find((some) => some.length > 0)!.some(({ store }) => !store);
  // Beside its counters, a struct may hold what an earlier kernel left.
  if (atomic && !(read && element)) return 'atomic';
  if (read) return 'in place';
  return covered ? 'output' : 'patchy';
}

/** The data that suits the shader's use of an integer input: as indices, or as packed words. */
function withData(operand: InferredOperand, all: InferredOperand[], passes: InferredPass[]): InferredOperand {
  const { name, dtype, element, texture, inner, shape, role } = operand;
  const statuses = [...(element?.members ?? [])].filter(([path, dtype]) => isStatus(path) && !DTYPES[dtype].float);
  if (element) return { ...operand, data: new Map(statuses.map(([path]) => [path, 'zeros'])) };
  if (texture || DTYPES[dtype].float || (role !== 'input' && role !== 'in place')) return operand;
  if (isPrefixSums(name) && role === 'input') return { ...operand, data: new Map([['', 'ascending']]) };
  const indexed = passes.flatMap(({ facts }) =>
    facts.touches.filter(({ index }) => index?.length === 1 && facts.originOf(index[0]) === name),
  );
  const extents = all
    .filter((one) => indexed.some(({ buffer }) => buffer === one.name) && one.shape.length === one.inner.length + 1)
    .map((one) => one.shape[0]!);
  const [least] = extents.sort((a, b) => roughSize(a) - roughSize(b));
  if (least && numberOf(least) !== 1)
    return { ...operand, data: new Map([['', [0, numberOf(least) ?? textOf(least)]]]) };
  const packed = passes.map(({ facts }) => facts.packed.get(name)).find(Boolean);
  if (packed === 'bits' && dtype === 'U32') return { ...operand, data: new Map([['', [0, 2 ** 32]]]) };
  if (packed !== 'halves') return operand;
  const lanes = 2 * (inner.at(-1) ?? 1);
  const outer = inner.length > 0 ? shape.slice(0, -1) : shape;
  return { ...operand, dtype: 'F16', inner: [...inner.slice(0, -1), lanes], shape: [...outer, constant(lanes)] };
}

export function survey(
  shader: PastedShader,
  entries: Fn[],
  dim: (name: string) => Poly,
): { operands: InferredOperand[]; passes: InferredPass[] } {
  const buffers = [...shader.buffers.values()];
  const shaped = new Map<string, Poly[]>();
  for (const { name, count, texture } of buffers) {
    if (texture) shaped.set(name, shader.extentsOf(texture));
    else if (count !== null) shaped.set(name, count ? [constant(count)] : []);
  }
  const covered = new Set<string>();
  const passes = entries.map((entry): InferredPass => {
    const facts = trace(shader, entry);
    const extents = new Extents(facts, shader, shaped, dim);
    for (const { name, count, padded } of buffers) {
      const touches = facts.touches.filter(({ buffer }) => buffer === name);
      const ranked = touches.some((touch) => touch.ranked);
      const found = touches.flatMap((touch) => (ranked && !touch.ranked ? [] : (extents.shapeOf(touch) ?? [])));
      const [best] = found.sort(
        (a, b) => b.shape.length - a.shape.length || roughSize(sizeOf(b.shape)) - roughSize(sizeOf(a.shape)),
      );
      // `bins[0]` beside `bins[x[i]]` says nothing of the size.
      const telling = best && (ranked || found.length === touches.length || roughSize(sizeOf(best.shape)) > 8);
      if (telling && !shaped.has(name)) shaped.set(name, best.shape);
      const size = shaped.has(name) && polyKey(sizeOf(shaped.get(name)!));
      const whole =
        count === undefined
          ? touches.some(({ certain }) => certain)
          : found.some(({ shape, covers }) => covers && polyKey(sizeOf(shape)) === size);
      if (whole && !padded) covered.add(name);
    }
    return { entry: entry.name, facts, assumptions: extents.assumptions(shaped), ...extents.launch() };
  });

  const [{ unit, counts }] = passes as [InferredPass];
  const inputs = buffers.filter((one) => roleOf(one, passes, false) === 'input');
  const read = new Set(inputs.map(({ dtype }) => dtype ?? 'F32'));
  const operands = buffers.map((buffer): InferredOperand => {
    const { name, atomic, inner } = buffer;
    const role = roleOf(buffer, passes, covered.has(name));
    const outer =
      shaped.get(name) ?? (atomic ? [dim('num_bins')] : unit === 'threads' ? counts.toReversed() : [shader.length()]);
    const ranked = passes.some(({ facts }) => facts.touches.some((one) => one.ranked && one.buffer === name));
    return {
      ...buffer,
      dtype: buffer.dtype ?? (role !== 'input' && read.size === 1 ? [...read][0]! : 'F32'),
      role,
      shape: [...(outer.length === 1 && !ranked ? unfolded(outer[0]!) : outer), ...inner.map(constant)],
      blind: !shaped.has(name),
      data: new Map(),
    };
  });
  return { operands: operands.map((operand) => withData(operand, operands, passes)), passes };
}
