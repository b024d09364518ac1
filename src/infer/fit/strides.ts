// Strides that the host passes one by one, as tensor libraries do. No formula in the shader ties them to the sizes, so
// each is set in turn to the span that the axes before it are seen to cover, which lays the tensor out densely.
import { captureAsync } from '../../base/outcome.ts';
import { isStride } from '../guess.ts';
import { namesIn } from '../numbers.ts';
import { constant, factorOf, moving, runnersOf, type Poly } from '../poly.ts';
import type { ShaderFacts } from '../facts.ts';
import { operandName, valueIn, withOperands, withValues, type Sketch } from '../sketch.ts';
import { problemsFor } from './assess.ts';
import type { Observer } from './observe.ts';

interface Stride {
  name: string;
  operand: string;
  /** What multiplies the coordinate, in elements. It may be a part of the stride, or a product with earlier ones. */
  step: Poly;
  /** The index is divided by this afterwards. */
  unit: number;
}

/** The steps of an index, and those of each number that is divided by a constant on the way to it. */
function stepsOf(index: Poly, facts: ShaderFacts, sketch: Sketch, unit = 1): Pick<Stride, 'step' | 'unit'>[] {
  return runnersOf(index).flatMap((runner) => {
    const quotient = facts.quotients.find((one) => one.runner === runner);
    const by = quotient && unit === 1 && namesIn(quotient.by).length === 0 ? valueIn(sketch, quotient.by) : undefined;
    const factor = factorOf(index, runner);
    // A thread that takes four rows still steps by one stride from each to the next.
    const step = factor.size === 1 ? new Map([[[...factor.keys()][0]!, 1]]) : factor;
    return [
      ...(moving(step).size === 0 ? [{ step, unit }] : []),
      ...(by ? stepsOf(quotient!.of, facts, sketch, by) : []),
    ];
  });
}

/** The names that bound or divide something, or that the launch has: sizes, and so no strides. */
export function extentNames({ passes }: Sketch, withLimits = true): Set<string> {
  const polys = passes.flatMap(({ facts, counts }) => [
    ...[...(withLimits ? facts.limits : []), ...facts.wraps].map(({ below }) => below),
    ...facts.quotients.map(({ by }) => by),
    ...counts,
  ]);
  return new Set(polys.flatMap(namesIn));
}

/** In the order of their declarations. */
export function stridesOf(sketch: Sketch): Stride[] {
  const extents = extentNames(sketch);
  const steps = sketch.passes.flatMap(({ facts }) => {
    // The `stride` of a convolution is in a coordinate that is tested.
    for (const { of } of facts.limits)
      for (const runner of runnersOf(of)) for (const name of namesIn(factorOf(of, runner))) extents.add(name);
    return facts.touches.flatMap(({ buffer, index, ranked, store }) => {
      const operand = operandName(
        sketch.operands.find(({ name }) => name === buffer)!,
        sketch,
      );
      return index && !ranked ? stepsOf(index[0]!, facts, sketch).map((one) => ({ ...one, operand, store })) : [];
    });
  });
  // It matters most that stores do not overlap.
  steps.sort((a, b) => Number(b.store) - Number(a.store) || namesIn(a.step).length - namesIn(b.step).length);
  const strides: Stride[] = [];
  for (const { name, kind, flag } of sketch.values) {
    if (extents.has(name) || kind === 'f32' || flag) continue;
    const isKnown = (other: string): boolean =>
      other === name || extents.has(other) || (isStride(name) && strides.some((one) => one.name === other));
    const found = steps.find(({ step }) => namesIn(step).includes(name) && namesIn(step).every(isKnown));
    if (found) strides.push({ name, ...found });
  }
  return strides;
}

/** The least value at which the step covers `span` elements. */
function solve(sketch: Sketch, { name, step, unit }: Stride, span: number): number {
  const covers = (value: number): boolean =>
    (valueIn(
      withValues(sketch, (one) => (one.name === name ? value : undefined)),
      step,
    ) ?? Infinity) >=
    span * unit;
  let [lo, hi] = [0, 2 ** 24];
  while (hi - lo > 1) {
    const middle = (lo + hi) >> 1;
    if (covers(middle)) hi = middle;
    else lo = middle;
  }
  return hi;
}

/** Undefined where the first case does not run. */
async function spansOf(sketch: Sketch, observer: Observer): Promise<((operand: string) => number) | undefined> {
  // A shape may name a stride that is 0 for now.
  const isEmpty = (extent: Poly): boolean => !(valueIn(sketch, extent)! >= 1);
  const runnable = withOperands(sketch, ({ shape }) => ({
    shape: shape.map((one) => (isEmpty(one) ? constant(1) : one)),
  }));
  const seen = await captureAsync(() => {
    const [problem] = problemsFor(runnable);
    return observer.observe(problem!, problem!.candidateOf(problem!.variants[0]!));
  });
  if (!seen.ok) return undefined;
  return (operand) => {
    const [least, most] = seen.value.reaches.reaches.get(operand) ?? [0, 0];
    return most - least + 1;
  };
}

export async function withDenseStrides(sketch: Sketch, observer: Observer): Promise<Sketch> {
  let pending = stridesOf(sketch);
  let now = withValues(sketch, ({ name }) => (pending.some((one) => one.name === name) ? 0 : undefined));
  while (pending.length > 0) {
    const spans = await spansOf(now, observer);
    if (!spans) return sketch;
    const next = pending.filter((one) => pending.find(({ operand }) => operand === one.operand) === one);
    const solved = new Map(next.map((one) => [one.name, solve(now, one, spans(one.operand))]));
    now = withValues(now, ({ name }) => solved.get(name));
    pending = pending.filter((one) => !next.includes(one));
  }
  return now;
}
