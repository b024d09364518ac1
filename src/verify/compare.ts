// One output against what it should be, as findings and as a picture's data.
import { formatNumber } from '../base/count.ts';
import { error, warning, type Diagnostic, type Span } from '../base/diagnostic.ts';
import { DTYPES, encode, formatValue, type Dtype } from '../tensor/dtype.ts';
import { coordinatesOf } from '../tensor/shape.ts';
import { wordsOf } from '../tensor/strided.ts';
import type { TextureFormat } from '../tensor/texture.ts';
import type { Values } from '../tensor/values.ts';
import { stepsBetween, type Precision, type Tolerance } from './tolerance.ts';

/** One output of a result, to draw. Arrays are dense and row-major. */
export interface OutputView {
  name: string;
  dtype: Dtype;
  texture?: TextureFormat;
  shape: number[];
  /** For a member such as `ps.pos`: how many of its first axes count structs. */
  structAxes?: number;
  got: Values;
  /** Null where nothing says what is right. */
  want: Values | null;
  /** For each element: 0 within tolerance, 1 wrong, 2 never written. */
  status: Uint8Array;
  /** The index of the element that the finding names, if one is wrong. */
  worst: number | null;
  /** Under `valid`, how many rows the buffer has. `shape` has only those that count. */
  cutFrom?: number;
  /** Under `order: any`, which of the reference's rows each row of `want` is. */
  rows?: Int32Array;
  /** Why `verify` rejects the outputs that this is one of, as a clause. */
  violation?: string;
}

const WRONG = 1;
export const UNWRITTEN = 2;

/** An output as an execution left it. `want` and `tolerance` are null together. */
export interface Readback extends Omit<OutputView, 'status' | 'worst'> {
  /** Marks the elements that were never written. */
  unwritten: Uint8Array | null;
  /** Marks the floats that hold the bits of an integer. */
  integers: Uint8Array | null;
  tolerance: Tolerance | null;
}

export interface Comparison {
  view: OutputView;
  findings: Diagnostic[];
}

export function elementName(name: string, index: number, shape: number[]): string {
  return shape.length === 0 ? name : `${name}[${coordinatesOf(index, shape).join(', ')}]`;
}

export function share(count: number, total: number, name: string): string {
  const [some, all] = [count, total].map(formatNumber);
  return total === 1 ? `\`${name}\`` : `${some} of ${all} elements of \`${name}\``;
}

/** A count of ULP says little of an error this large, unless the bound is in ULP. */
const MOST_ULPS_SHOWN = 2 ** 16;

function ulpText(
  { dtype, texture }: Pick<Readback, 'dtype' | 'texture'>,
  got: number,
  want: number,
  { maxUlp }: Precision,
): string {
  if (!DTYPES[dtype].float || !Number.isFinite(got - want)) return '';
  const ulps = stepsBetween(dtype, texture, got, want);
  return maxUlp !== null || (dtype === 'F32' && ulps <= MOST_ULPS_SHOWN)
    ? `, which is ${formatNumber(ulps)} ULP away`
    : '';
}

/** How far each element is past the default tolerance. Null where none is, or where no slack could make it right. */
export function excessOf({ got, want, unwritten, integers, tolerance }: Readback): Float64Array | null {
  if (!want || !tolerance?.terms || unwritten?.includes(1)) return null;
  const { relative, floor } = tolerance.terms;
  let excess: Float64Array | null = null;
  for (let i = 0; i < got.length; i++) {
    if (integers?.[i] || tolerance.allows(got[i]!, want[i]!)) continue;
    const over = Math.abs(got[i]! - want[i]!) - relative * Math.abs(want[i]!) - floor;
    // With a little to spare, as slack is held in f32.
    if (Number.isFinite(over)) (excess ??= new Float64Array(got.length))[i] = over * (1 + 2 ** -20);
  }
  return excess;
}

/** The first of the wrong elements, each with the size of its error. */
export function errorsIn({ got, want, status }: OutputView): [index: number, size: number][] {
  const errors: [number, number][] = [];
  for (let i = status.indexOf(WRONG); i >= 0 && errors.length < 1000; i = status.indexOf(WRONG, i + 1))
    errors.push([i, Math.abs(got[i]! - want![i]!)]);
  return errors;
}

/** A reference holds an integer's bits as a float, and JavaScript may make any NaN the usual one. */
function sameBits(dtype: Dtype, { got, want }: Readback): (i: number) => boolean {
  const bitsOf = (values: ArrayLike<number>): ArrayLike<number> => wordsOf(dtype, encode(dtype, values));
  // As a number, like the reference's, a signalling NaN becomes a quiet one.
  const has = bitsOf(Float64Array.from(got));
  const should = bitsOf(want!);
  const nan = bitsOf([NaN])[0];
  return (i) => has[i] === should[i] || (should[i] === nan && Number.isNaN(got[i]));
}

function valuesText({ dtype, got, want, integers, texture }: Readback, i: number, precision: Precision): string {
  if (integers?.[i]) {
    const [has, should] = wordsOf(dtype, encode(dtype, [got[i]!, want![i]!]));
    return `got ${has}, expected ${should}, in an integer member, which must match`;
  }
  const ulps = ulpText({ dtype, texture }, got[i]!, want![i]!, precision);
  return `got ${formatValue(got[i]!, dtype)}, expected ${formatValue(want![i]!, dtype)}${ulps}`;
}

function driftText({ got, want, tolerance }: Readback, i: number, { drift }: Precision): string {
  if (!drift || !tolerance?.allows(got[i]!, want![i]!, drift.absolute + drift.relative * Math.abs(want![i]!)))
    return '';
  return ' Textures round between the dispatches, which may explain that. If so, declare a `precision`.';
}

/** Findings are placed `at`. */
export function compare(read: Readback, slack: Float32Array | undefined, precision: Precision, at: Span): Comparison {
  const { unwritten, integers, tolerance, ...output } = read;
  const { name, dtype, shape, got, want } = output;
  const status = unwritten?.map((mark) => mark * UNWRITTEN) ?? new Uint8Array(got.length);
  const findings: Diagnostic[] = [];
  let worst: number | null = null;

  const firstMissed = status.indexOf(UNWRITTEN);
  if (firstMissed >= 0) {
    const count = unwritten!.reduce((sum, mark) => sum + mark, 0);
    const first = got.length > 1 ? `; the first is ${elementName(name, firstMissed, shape)}` : '';
    const message = `${share(count, got.length, name)} ${count === 1 ? 'was' : 'were'} never written${first}.`;
    findings.push(error('unwritten', `${message} Do the launch and the bounds check cover it?`, at));
    worst = firstMissed;
  }
  if (!want || !tolerance) return { view: { ...output, status, worst }, findings };

  const matches = integers && sameBits(dtype, read);
  let [count, most] = [0, -1];
  for (let i = 0; i < got.length; i++) {
    if (status[i] === UNWRITTEN) continue;
    if (integers?.[i] ? matches!(i) : tolerance.allows(got[i]!, want[i]!, slack?.[i])) continue;
    status[i] = WRONG;
    count++;
    const badness = tolerance.badness(got[i]!, want[i]!);
    if (count === 1 || badness > most) [most, worst] = [badness, i];
  }
  if (count > 0) {
    const head = `${share(count, got.length, name)} ${count === 1 ? 'is' : 'are'} wrong (${tolerance.text}).`;
    const order = output.rows
      ? ' Its rows may come in any order, so each is held to the expected row most like it.'
      : '';
    const place = elementName(name, worst!, shape);
    const message = `${head}${order} The worst is ${place}: ${valuesText(read, worst!, precision)}.${driftText(read, worst!, precision)}`;
    findings.unshift({ ...error('mismatch', message, at), element: { output: name, index: worst! } });
  }
  const passesZeros = want.every((value, i) => tolerance.allows(0, value, slack?.[i])) && want.some(Boolean);
  const zeros = `a kernel that fills \`${name}\` with zeros would pass`;
  if (passesZeros && !tolerance.terms && !integers)
    findings.push(
      warning('weak-tolerance', `With ${tolerance.text}, ${zeros}. Tighten the bounds.`, precision.span ?? at),
    );
  else if (passesZeros && slack) {
    const why = 'On this case, rounding and the error that WGSL allows its built-ins are larger than the answer';
    findings.push(warning('weak-tolerance', `${why}, so ${zeros}. Add a case with other data.`, at));
  }
  return { view: { ...output, status, worst }, findings };
}
