// One output against what it should be, as findings and as a picture's data.
import { formatNumber } from '../base/count.ts';
import { error, warning, type Diagnostic, type Span } from '../base/diagnostic.ts';
import { DTYPES, ulpDistance, type Dtype } from '../tensor/dtype.ts';
import { formatValue } from '../tensor/format.ts';
import { coordinatesOf } from '../tensor/shape.ts';
import { toleranceFor, type Precision } from './tolerance.ts';

/** One output of a result, to draw. Arrays are dense and row-major. */
export interface OutputView {
  name: string;
  dtype: Dtype;
  shape: number[];
  got: Float64Array;
  /** Null where nothing says what is right. */
  want: Float64Array | null;
  /** For each element: 0 within tolerance, 1 wrong, 2 never written. */
  status: Uint8Array;
  /** The index of the element that the finding names, if one is wrong. */
  worst: number | null;
}

const [WRONG, UNWRITTEN] = [1, 2];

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

function errorText(dtype: Dtype, got: number, want: number): string {
  if (!Number.isFinite(got) || !Number.isFinite(want)) return 'no finite error in ULP';
  const ulps = formatNumber(ulpDistance(dtype, got, want));
  return DTYPES[dtype].float ? `off by ${ulps} ULP` : `off by ${ulps} (${ulps} ULP)`;
}

/** `unwritten` marks the elements that were never written. Findings are placed `at`. */
export function compare(
  output: Omit<OutputView, 'status' | 'worst'>,
  unwritten: Uint8Array | null,
  precision: Precision,
  at: Span,
): Comparison {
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
  if (!want) return { view: { ...output, status, worst }, findings };

  const tolerance = toleranceFor(dtype, precision, want, precision.leastRms?.[name]);
  let [count, most] = [0, -1];
  for (let i = 0; i < got.length; i++) {
    if (status[i] === UNWRITTEN || tolerance.allows(got[i]!, want[i]!)) continue;
    status[i] = WRONG;
    count++;
    const badness = tolerance.badness(got[i]!, want[i]!);
    if (badness > most) [most, worst] = [badness, i];
  }
  if (count > 0) {
    const [has, should] = [got[worst!]!, want[worst!]!];
    const head = `${share(count, got.length, name)} ${count === 1 ? 'is' : 'are'} wrong (${tolerance.text}).`;
    const values = `got ${formatValue(has, dtype)}, want ${formatValue(should, dtype)}, ${errorText(dtype, has, should)}`;
    findings.unshift(error('mismatch', `${head} Worst is ${elementName(name, worst!, shape)}: ${values}.`, at));
  }
  if (tolerance.declared && want.every((value) => tolerance.allows(0, value)) && want.some((value) => value !== 0)) {
    const message = `With ${tolerance.text}, a kernel that fills \`${name}\` with zeros would pass. Tighten the bounds.`;
    findings.push(warning('weak-tolerance', message, precision.span ?? at));
  }
  return { view: { ...output, status, worst }, findings };
}
