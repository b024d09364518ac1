// Gaussian-process regression: a guess at a smooth function from a few values, with how unsure the guess is.

export interface Guess {
  mean: number;
  deviation: number;
}

/** Of a measured value, as a share of the values' variance. */
const NOISE = 0.02;

function dot(a: number[], b: number[], length = a.length): number {
  let sum = 0;
  for (let i = 0; i < length; i++) sum += a[i]! * b[i]!;
  return sum;
}

export class Gaussian<X> {
  /** The rows of the Cholesky factor of the covariance, and the values solved through it. */
  private readonly factor: number[][] = [];
  private readonly whitened: number[] = [];
  private readonly known: X[] = [];

  /** `likeness` is 1 for a place and itself. Values should have a mean near 0 and a variance near 1. */
  constructor(private readonly likeness: (a: X, b: X) => number) {}

  /** The logarithm of how likely the values so far are under this likeness, but for a constant. */
  get evidence(): number {
    return -this.factor.reduce((sum, row, i) => sum + Math.log(row[i]!) + this.whitened[i]! ** 2 / 2, 0);
  }

  add(x: X, value: number): void {
    const row = this.solved(x);
    const pivot = Math.sqrt(Math.max(NOISE, 1 + NOISE - dot(row, row)));
    this.whitened.push((value - dot(row, this.whitened)) / pivot);
    this.factor.push([...row, pivot]);
    this.known.push(x);
  }

  guess(x: X): Guess {
    const row = this.solved(x);
    return { mean: dot(row, this.whitened), deviation: Math.sqrt(Math.max(1e-9, 1 - dot(row, row))) };
  }

  private solved(x: X): number[] {
    const row: number[] = [];
    this.factor.forEach((above, i) => row.push((this.likeness(x, this.known[i]!) - dot(above, row, i)) / above[i]!));
    return row;
  }
}
