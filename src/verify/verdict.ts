// From what executions left in the buffers to findings.
import { isError, type Diagnostic } from '../base/diagnostic.ts';
import type { Contents } from '../gpu/bound-plan.ts';
import { lastSpanOf, type Plan } from '../plan/plan.ts';
import { decode, DTYPES } from '../tensor/dtype.ts';
import { gather } from '../tensor/strided.ts';
import { changedInputs } from './changed.ts';
import { compare, errorsIn, excessOf, type Comparison, type OutputView, type Readback } from './compare.ts';
import { floatsOf, integersIn, outputsOf, type PlannedOutput } from './outputs.ts';
import { stillPoisoned } from './poison.ts';
import type { Sensitivity } from './sensitivity.ts';
import { toleranceFor, type Precision } from './tolerance.ts';

export interface Execution {
  before: Contents;
  after: Contents;
}

export interface Verification {
  verdict: 'pass' | 'fail' | 'unverified';
  findings: Diagnostic[];
  views: OutputView[];
}

export interface Expectation {
  plan: Plan;
  precision: Precision;
  /** The right values, of those outputs that have any. */
  expected: ReadonlyMap<string, Float64Array>;
  sensitivity: Sensitivity;
}

/** `rounds` holds an execution under each poison in turn. */
export function unwrittenIn(rounds: Execution[], { start, dtype, index }: PlannedOutput): Uint8Array | null {
  const afters = rounds.map(({ after }) => after[index]!);
  return start === 'poison' ? stillPoisoned(dtype, afters) : null;
}

function leansOnPoison({ start, read, index }: PlannedOutput, [first, ...others]: Execution[]): boolean {
  const differs = ({ after }: Execution): boolean => after[index]!.some((byte, i) => byte !== first!.after[index]![i]);
  return start === 'poison' && read && others.some(differs);
}

function readBack(
  output: PlannedOutput,
  { after }: Execution,
  rounds: Execution[],
  expectation: Expectation,
): Readback {
  const { plan, precision, expected } = expectation;
  const { name, dtype, shape, layout, index } = output;
  const got = decode(dtype, gather(dtype, layout, after[index]!));
  const want = expected.get(name) ?? null;
  const integers = integersIn(plan, output);
  const tolerance = want && toleranceFor(dtype, precision, floatsOf(want, integers), precision.leastScale?.[name]);
  return { name, dtype, shape, got, want, integers, tolerance, unwritten: unwrittenIn(rounds, output) };
}

/** A likely cause of an output's first error, as a sentence to follow its message. */
async function causeOf(
  output: PlannedOutput,
  { view }: Comparison,
  rounds: Execution[],
  { tolerance }: Readback,
  { sensitivity }: Expectation,
): Promise<string> {
  const { name } = output;
  if (leansOnPoison(output, rounds))
    return ` The kernel reads \`${name}\`, which starts as junk. If it should start at zero, give it \`aliasing: accumulate(${name})\`.`;
  // Declared bounds are often missed by rounding alone, which is no jump.
  const errors = tolerance?.terms || !DTYPES[output.dtype].float ? errorsIn(view) : [];
  if (errors.length === 0 || !(await sensitivity.jumps(name, errors))) return '';
  return " A few ULP in an input would change the reference's answer as much: it computes in f64, and the kernel does not. If the kernel is right, round in the reference where it does, with `Math.fround`.";
}

/** Judges one of `rounds`, all of which tell what was never written. */
export async function verdictOf(
  execution: Execution,
  rounds: Execution[],
  expectation: Expectation,
): Promise<Verification> {
  const { plan, precision, sensitivity } = expectation;
  const outputs = outputsOf(plan);
  const read = outputs.map((output) => readBack(output, execution, rounds, expectation));
  const excess = read.flatMap((one) => {
    const over = excessOf(one);
    return over ? [[one.name, over] as const] : [];
  });
  const slack = await sensitivity.slack(new Map(excess));
  const compared: Comparison[] = [];
  for (const [i, output] of outputs.entries()) {
    const comparison = compare(read[i]!, slack.get(output.name), precision, output.store ?? lastSpanOf(plan));
    const [first] = comparison.findings;
    if (first && isError(first)) first.message += await causeOf(output, comparison, rounds, read[i]!, expectation);
    compared.push(comparison);
  }
  const findings = [
    ...compared.flatMap((one) => one.findings),
    ...changedInputs(plan, execution.before, execution.after),
  ];
  const complete = outputs.every(({ name }) => expectation.expected.has(name));
  const verdict = findings.some(isError) ? 'fail' : complete ? 'pass' : 'unverified';
  return { verdict, findings, views: compared.map((one) => one.view) };
}
