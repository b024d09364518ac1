// The two ways in which a right kernel's answer is disturbed on purpose, to see how far each element moves.
//
// Rounding anywhere in a stable computation is as if its inputs had been a little different (backward error analysis),
// so moving the inputs by a few ULP shows what rounding may do: much to a sum that cancels, and little to the rest.
// The built-ins, which WGSL allows more than rounding, are moved in the kernel itself.
import { LRUCache } from 'lru-cache';
import type { Diagnostic } from '../base/diagnostic.ts';
import { captureAsync, failWith } from '../base/outcome.ts';
import { DEFAULT_LOOP_LIMIT } from '../plan/limits.ts';
import type { Workload } from '../plan/workload.ts';
import { decode, DTYPES, type Dtype } from '../tensor/dtype.ts';
import { uniform } from '../tensor/random.ts';
import { elementCount } from '../tensor/shape.ts';
import { mapValues, type Values } from '../tensor/values.ts';
import type { Arrays, Changes, TestData } from './test-data.ts';

/** How far each element of each output moves under one draw of noise, `gain` times its usual size. Empty if unknown. */
export type Perturbation = (draw: number, gain: number) => Promise<Arrays<Float32Array>>;

/** What computes the outputs: the reference, or a kernel. Equal keys give equal outputs. */
export interface Model<Change> {
  key: string;
  evaluate(change?: Change): Promise<Arrays<Values>>;
  /** It rounds the moved inputs to their dtypes, as a kernel does. */
  rounds?: true;
  onFailure?(cause: Diagnostic): void;
}

/**
 * The largest of a dozen draws is about twice their rms. With this, a right element misses less than once in 10^7,
 * a figure that is modelled and not measured.
 */
const MARGIN = 3;
/** How many elements are moved to count the terms of a sum, which it overestimates by at most this factor. */
const PROBES = 4;
/** The least move that a BF16 input keeps when it is rounded. */
const BF16_STEP = 2 ** -7;
const SCALINGS = 16;
/** One draw may leave a function's domain by chance, and each failure may cost a whole time limit. */
const MOST_FAILURES = 3;

const cache = new LRUCache<string, Arrays<Float32Array>>({
  maxSize: 2 ** 28,
  sizeCalculation: (moves) => [...moves.values()].reduce((sum, { byteLength }) => sum + byteLength, 1024),
});

/** `|model(change) - model()|`, or 0 where either is not finite. A model that fails on such data shows no move. */
function movesOf<Change>(model: Model<Change>): (name: string, change: () => Change) => Promise<Arrays<Float32Array>> {
  let exact: Promise<Arrays<Values>> | undefined;
  let failures = 0;
  return async (name, change) => {
    const key = `${model.key} ${name}`;
    const known = cache.get(key);
    if (known || failures >= MOST_FAILURES) return known ?? new Map();
    const both = await captureAsync(async () => [await (exact ??= model.evaluate()), await model.evaluate(change())]);
    if (!both.ok) {
      // That says nothing of the data, and a kernel must not fail for want of its slack.
      if (both.diagnostics[0]!.code === 'not-simulated') failWith(both.diagnostics);
      failures++;
      model.onFailure?.(both.diagnostics[0]!);
      return new Map();
    }
    const [before, after] = both.value;
    const moves = new Map<string, Float32Array>();
    for (const [output, values] of after!) {
      const was = before!.get(output)!;
      const move = new Float32Array(mapValues(values, (value, i) => Math.abs(value - was[i]!)));
      moves.set(
        output,
        move.map((one) => (Number.isFinite(one) ? one : 0)),
      );
    }
    cache.set(key, moves);
    return moves;
  };
}

/**
 * The relative error of adding up `count` such values in f32. Scattered values round either way and stay near the root
 * of `count` ULP, but nearly equal ones all round the same way. A kernel adds some function of them, hence the scalings.
 */
function driftOf(values: Values, count: number): number {
  let worst = 0;
  for (let scaling = 0; scaling < SCALINGS; scaling++) {
    const factor = Math.SQRT2 ** (scaling * 0.1237);
    let rounded = 0;
    let exact = 0;
    for (let i = 0; i < Math.min(count, values.length); i++) {
      const term = Math.fround(factor * (Math.abs(values[i]!) || 1));
      rounded = Math.fround(rounded + term);
      exact += term;
    }
    worst = Math.max(worst, Math.abs(rounded - exact) / exact || 0);
  }
  return Number.isFinite(worst) ? 1.5 * worst : 0;
}

function floatInputs({ workload }: TestData): Workload['inputs'] {
  return workload.inputs.filter(({ name, dtype }) => DTYPES[dtype].float && name !== workload.key.absent);
}

/** Moves the float inputs and the f32 params. `expected` are the right values. */
export function inputPerturbation(testData: TestData, model: Model<Changes>, expected: Arrays<Values>): Perturbation {
  const { workload } = testData;
  const inputs = floatInputs(testData);
  const params = workload.kernel.params.filter(({ kind }) => kind === 'f32').map(({ name }) => name);
  const valuesOf = ({ name, dtype }: (typeof inputs)[number]): Values => decode(dtype, testData.inputs().get(name)!);
  const moves = movesOf(model);

  /** How many terms go into one element, from how many elements a few of the largest input reach. */
  async function measureLength(): Promise<{ terms: number; drift: number }> {
    const [largest] = inputs.toSorted((a, b) => elementCount(b.shape) - elementCount(a.shape));
    const size = largest ? elementCount(largest.shape) : 0;
    if (size <= PROBES) return { terms: 1, drift: 0 };
    const reached = await moves('probe', () => {
      const values = mapValues(valuesOf(largest!), (value) => value);
      for (const at of uniform('U32', PROBES, 0, size, 1, 'probes')) values[at]! += (Math.abs(values[at]!) || 1) / 4;
      return { inputs: new Map([[largest!.name, values]]) };
    });
    const shares = [...reached.values()].map((move) => move.filter(Boolean).length / (move.length || 1));
    // A longer sum than a thread may loop over is not serial.
    const terms = Math.min(DEFAULT_LOOP_LIMIT, Math.max(1, ...shares.map((share) => share * size)));
    return { terms, drift: Math.max(...inputs.map((input) => driftOf(valuesOf(input), terms))) };
  }

  let length: ReturnType<typeof measureLength> | undefined;
  return async (draw, gain) => {
    if (inputs.length + params.length === 0) return new Map();
    const { terms, drift } = await (length ??= measureLength());
    const moved = (values: Values, stream: string, size: number): Values => {
      const noise = uniform('F32', values.length, -0.5, 0.5, draw, `noise ${stream}`);
      // Each moves by at least half of `size`, and no two by the same, so that a difference never stays put.
      return mapValues(values, (value, i) => value * (1 + gain * size * (noise[i]! + (noise[i]! < 0 ? -0.5 : 0.5))));
    };
    const sizeFor = (dtype: Dtype, count: number): number => {
      const { unit, most } = DTYPES[dtype].float!.roundoff;
      return Math.min(most, unit * (3 + Math.sqrt(count)));
    };
    // A kernel feels no less than a step of BF16, so it gets that, and its moves are scaled back. F16 moves far enough.
    const dtypes = inputs.map(({ dtype }) => dtype);
    const isCoarse = model.rounds && dtypes.includes('BF16') && !dtypes.includes('F16');
    const boost = isCoarse ? BF16_STEP / (sizeFor('BF16', terms) + drift / 2) : 1;
    const found = await moves(`inputs ${draw} ${gain}`, () => ({
      inputs: new Map(
        inputs.map((input) => [
          input.name,
          moved(valuesOf(input), input.name, boost * (sizeFor(input.dtype, terms) + drift / 2)),
        ]),
      ),
      params: new Map(
        params.map((name) => [name, moved(Float64Array.of(workload.values.get(name)!), name, sizeFor('F32', 1))[0]!]),
      ),
    }));
    // Independent signs average out over a sum, and its drift does not.
    const lean = Math.abs(gain) * drift;
    return new Map(
      [...found].map(([name, move]) => {
        const want = expected.get(name);
        return [name, move.map((one, i) => (MARGIN * one) / boost + lean * (Math.abs(want?.[i] ?? 0) || 0))];
      }),
    );
  };
}

/** Moves the results of a kernel's inexact built-ins. */
export function builtinPerturbation(model: Model<{ draw: number; gain: number }>): Perturbation {
  const moves = movesOf(model);
  return (draw, gain) => moves(`built-ins ${draw} ${gain}`, () => ({ draw, gain }));
}
