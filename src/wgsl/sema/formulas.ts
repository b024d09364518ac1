// The built-ins that WGSL defines by a formula. On constants, a compiler rounds each step of it, and rejects an overflow
// in any. Here a step that overflows gives NaN, which reaches the result.
import { componentwise, FAULT, resultIn, type Folded, type Value } from './constants.ts';
import type { Scalar } from './types.ts';

type Vector = number[];
type Matrix = number[][];

export const transpose = (matrix: Matrix): Matrix => matrix[0]!.map((_, row) => matrix.map((column) => column[row]!));

class Steps {
  constructor(private readonly scalar: Scalar) {}

  readonly round = (x: number): number => {
    const result = resultIn(x, this.scalar);
    return result === FAULT ? NaN : result;
  };

  times(a: number, b: number): number {
    return this.round(a * b);
  }

  minus(a: number, b: number): number {
    return this.round(a - b);
  }

  dot(a: Vector, b: Vector): number {
    return a.map((x, i) => this.times(x, b[i]!)).reduce((sum, x) => this.round(sum + x));
  }

  length(a: Vector): number {
    return a.length === 1 ? Math.abs(a[0]!) : this.round(Math.sqrt(this.dot(a, a)));
  }

  determinant(matrix: Matrix): number {
    if (matrix.length === 1) return matrix[0]![0]!;
    const minor = (column: number): Matrix => matrix.toSpliced(column, 1).map((other) => other.slice(1));
    const signed = matrix.map((column, i) => (-1) ** i * column[0]!);
    const minors = matrix.map((_, i) => this.determinant(minor(i)));
    return this.dot(signed, minors);
  }
}

const OF_COMPONENTS: Record<string, (steps: Steps, ...args: number[]) => number> = {
  degrees: (steps, x) => x * steps.round(180 / steps.round(Math.PI)),
  radians: (steps, x) => x * steps.round(steps.round(Math.PI) / 180),
  fma: (steps, a, b, c) => steps.times(a, b) + c,
  inverseSqrt: (steps, x) => 1 / steps.round(Math.sqrt(x)),
  mix: (steps, a, b, t) => steps.times(a, steps.minus(1, t)) + steps.times(b, t),
  smoothstep(steps, low, high, x) {
    const t = Math.min(Math.max(steps.round(steps.minus(x, low) / steps.minus(high, low)), 0), 1);
    return steps.times(t, t) * steps.minus(3, 2 * t);
  },
};

/** A scalar comes as a vector of one. */
const OF_VECTORS: Record<string, (steps: Steps, ...args: Vector[]) => Value> = {
  length: (steps, a) => steps.length(a),
  distance: (steps, a, b) => steps.length(a.map((x, i) => steps.minus(x, b[i]!))),
  normalize: (steps, a) => a.map((x) => x / steps.length(a)),
  determinant: (steps, columns) => steps.determinant(columns as unknown as Matrix),
  cross: (steps, a, b) => [1, 2, 0].map((i) => steps.dot([a[i]!, -a[(i + 1) % 3]!], [b[(i + 1) % 3]!, b[i]!])),
  faceForward(steps, a, b, c) {
    const facing = steps.dot(b, c);
    return Number.isNaN(facing) ? NaN : a.map((x) => (facing < 0 ? x : -x));
  },
  reflect: (steps, a, b) => a.map((x, i) => x - steps.times(steps.times(2, steps.dot(a, b)), b[i]!)),
  refract(steps, a, b, [ratio = 0]) {
    const cosine = steps.dot(a, b);
    const k = steps.minus(1, steps.times(steps.times(ratio, ratio), steps.minus(1, steps.times(cosine, cosine))));
    const scale = steps.round(steps.times(ratio, cosine) + steps.round(Math.sqrt(k)));
    return a.map((x, i) => (k < 0 ? 0 : steps.times(ratio, x) - steps.times(scale, b[i]!)));
  },
};

const lastStep = (value: Value, scalar: Scalar): Folded => componentwise([value], (x) => resultIn(Number(x), scalar));

/** Undefined for a built-in that has no formula. */
export function foldFormula(name: string, args: Value[], scalar: Scalar): Folded {
  const steps = new Steps(scalar);
  if (Object.hasOwn(OF_VECTORS, name))
    return lastStep(OF_VECTORS[name]!(steps, ...args.map((arg) => [arg].flat() as Vector)), scalar);
  if (!Object.hasOwn(OF_COMPONENTS, name)) return undefined;
  return componentwise(args, (...atoms) => resultIn(OF_COMPONENTS[name]!(steps, ...atoms.map(Number)), scalar));
}

/** The product of a matrix and a matrix or vector, in either order. */
export function foldProduct(left: Value, right: Value, scalar: Scalar): Folded {
  const steps = new Steps(scalar);
  const isMatrix = (value: Value): value is Matrix => Array.isArray((value as Value[])[0]);
  const times = (vector: Value, matrix: Matrix): Vector => matrix.map((column) => steps.dot(vector as Vector, column));
  if (!isMatrix(left)) return lastStep(times(left, right as Matrix), scalar);
  const rows = transpose(left);
  return lastStep(isMatrix(right) ? right.map((column) => times(column, rows)) : times(right, rows), scalar);
}
