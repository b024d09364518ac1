// What each buffer is to the contract, and how each entry point is launched.
import type { Dtype } from '../tensor/dtype.ts';
import type { Fn } from '../wgsl/syntax/ast.ts';
import type { Buffer } from './buffers.ts';
import { Extents, roughSize, type InferredLaunch } from './extents.ts';
import type { Assumption, ShaderFacts } from './facts.ts';
import { axisOf } from './guess.ts';
import { atom, atomsOf, constant, polyKey, times, type Poly } from './poly.ts';
import type { PastedShader } from './reader.ts';
import { trace } from './trace.ts';

/** A `patchy` output may not be written everywhere. */
export type OperandRole = 'input' | 'output' | 'patchy' | 'atomic' | 'in place';

export interface InferredOperand extends Buffer {
  dtype: Dtype;
  role: OperandRole;
  shape: Poly[];
  /** Nothing in the code shows its size. */
  blind: boolean;
}

export interface InferredPass extends InferredLaunch {
  entry: string;
  facts: ShaderFacts;
  assumptions: Assumption[];
}

const sizeOf = (shape: Poly[]): Poly => shape.reduce(times, constant(1));

/** `width * height` as `[height, width]`. */
function unfolded(extent: Poly): Poly[] {
  const [term = '', factor = 1] = [...extent][0] ?? [];
  const names = atomsOf(term).sort((a, b) => ((axisOf(b) + 4) % 4) - ((axisOf(a) + 4) % 4));
  if (extent.size !== 1 || names.length < 2 || names.some((name) => name.includes(' '))) return [extent];
  return [...names.map(atom), ...(factor > 1 ? [constant(factor)] : [])];
}

function roleOf({ name, atomic }: Buffer, passes: InferredPass[], covered: boolean): OperandRole {
  const touches = passes.map(({ facts }) => facts.touches.filter(({ buffer }) => buffer === name));
  if (!touches.flat().some(({ store }) => store)) return 'input';
  if (atomic) return 'atomic';
  // What a later pass reads, an earlier one wrote.
  if (touches.find((some) => some.length > 0)!.some(({ store }) => !store)) return 'in place';
  return covered ? 'output' : 'patchy';
}

export function survey(
  shader: PastedShader,
  entries: Fn[],
  dim: (name: string) => Poly,
): { operands: InferredOperand[]; passes: InferredPass[] } {
  const buffers = [...shader.buffers.values()];
  const shaped = new Map(
    buffers.flatMap(({ name, count }) => (count === null ? [] : [[name, count ? [constant(count)] : []]])),
  );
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
    };
  });
  return { operands, passes };
}
