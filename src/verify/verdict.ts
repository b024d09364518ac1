// Executes a Plan under as many poisons as it takes, and turns what it leaves in the buffers into a verdict.
import { isError, type Diagnostic } from '../base/diagnostic.ts';
import type { CompiledPlan } from '../gpu/backend.ts';
import type { Contents } from '../gpu/bound-plan.ts';
import { operandOf } from '../plan/members.ts';
import { elementBytes, lastSpanOf, usesOf, type Plan } from '../plan/plan.ts';
import { memberViewsOf } from '../plan/stored.ts';
import { DTYPES } from '../tensor/dtype.ts';
import { overlaps } from '../tensor/layout.ts';
import { elementCount } from '../tensor/shape.ts';
import { gather } from '../tensor/strided.ts';
import { changedInputs } from './changed.ts';
import { compare, errorsIn, excessOf, type Comparison, type OutputView, type Readback } from './compare.ts';
import { floatsOf, integersIn, isJudged, outputsOf, valuesOf, type PlannedOutput } from './outputs.ts';
import { JUNK, poisonCount, startingContents, stillPoisoned } from './poison.ts';
import type { Sensitivity } from './sensitivity.ts';
import { toleranceFor, type Precision } from './tolerance.ts';

/** Of one execution. */
interface Buffers {
  before: Contents;
  after: Contents;
}

export interface Verification {
  verdict: 'pass' | 'fail' | 'unverified';
  findings: Diagnostic[];
  views: OutputView[];
  /** Which poison it failed under. */
  round?: number;
  /** It fails, but only where a few ULP in an input would change the reference's answer as much. */
  onlyJumps?: boolean;
}

export interface Expectation {
  plan: Plan;
  precision: Precision;
  /** The right values, of those outputs that have any. */
  expected: ReadonlyMap<string, Float64Array>;
  sensitivity: Sensitivity;
}

/** `rounds` holds an execution under each poison in turn. */
function unwrittenIn(rounds: Buffers[], { start, dtype, layout, index }: PlannedOutput): Uint8Array | null {
  if (start !== 'poison') return null;
  const afters = rounds.map(({ after }) => gather(dtype, layout, after[index]!));
  return stillPoisoned(dtype, afters);
}

function leansOnPoison({ start, read, dtype, layout, index }: PlannedOutput, rounds: Buffers[]): boolean {
  if (start !== 'poison' || !read) return false;
  const [first, ...others] = rounds.map(({ after }) => gather(dtype, layout, after[index]!));
  return others.some((other) => other.some((byte, i) => byte !== first![i]));
}

function readBack(output: PlannedOutput, { after }: Buffers, rounds: Buffers[], expectation: Expectation): Readback {
  const { plan, precision, expected } = expectation;
  const { name, dtype, shape } = output;
  const got = valuesOf(output, after);
  const want = expected.get(name) ?? null;
  const integers = integersIn(plan, output);
  const tolerance = want && toleranceFor(dtype, precision, floatsOf(want, integers), precision.leastScale?.[name]);
  return { name, dtype, shape, got, want, integers, tolerance, unwritten: unwrittenIn(rounds, output) };
}

const JUMP_HINT =
  " A few ULP in an input would change the reference's answer as much: it computes in f64, and the kernel does not. If the kernel is right, round in the reference where it does, with `Math.fround`.";

/** A likely cause of an output's first error, as a sentence to follow its message. */
async function hintFor(
  output: PlannedOutput,
  { view }: Comparison,
  rounds: Buffers[],
  { tolerance }: Readback,
  { sensitivity }: Expectation,
): Promise<string> {
  const { name } = output;
  const operand = operandOf(name);
  if (leansOnPoison(output, rounds))
    return ` The kernel reads \`${operand}\`, which starts as junk. If it should start at zero, give it \`aliasing: accumulate(${operand})\`.`;
  if (tolerance?.terms && sensitivity.failure)
    return ` No slack for rounding could be measured, since the inputs could not be moved a little. ${sensitivity.failure.message}`;
  // Declared bounds are often missed by rounding alone, which is no jump.
  const errors = tolerance?.terms || !DTYPES[output.dtype].float ? errorsIn(view) : [];
  return errors.length > 0 && (await sensitivity.jumps(name, errors)) ? JUMP_HINT : '';
}

/** The verdict of one of `rounds`, all of which tell what was never written. */
async function verdictOf(execution: Buffers, rounds: Buffers[], expectation: Expectation): Promise<Verification> {
  const { plan, precision, sensitivity } = expectation;
  const outputs = outputsOf(plan).filter((output) => isJudged(output, expectation.expected));
  const read = outputs.map((output) => readBack(output, execution, rounds, expectation));
  const excess = read.flatMap((one) => {
    const over = excessOf(one);
    return over ? [[one.name, over] as const] : [];
  });
  const slack = await sensitivity.slack(new Map(excess));
  const compared: Comparison[] = [];
  const atJumps = new Set<Diagnostic>();
  for (const [i, output] of outputs.entries()) {
    const comparison = compare(read[i]!, slack.get(output.name), precision, output.store ?? lastSpanOf(plan));
    const [first] = comparison.findings;
    if (first && isError(first)) {
      const hint = await hintFor(output, comparison, rounds, read[i]!, expectation);
      first.message = first.message.replace(/$/m, () => hint);
      if (hint === JUMP_HINT && first.code === 'mismatch') atJumps.add(first);
    }
    compared.push(comparison);
  }
  const findings = [
    ...compared.flatMap((one) => one.findings),
    ...changedInputs(plan, execution.before, execution.after),
  ];
  const complete = outputs.every(({ name }) => expectation.expected.has(name));
  const verdict = findings.some(isError) ? 'fail' : complete ? 'pass' : 'unverified';
  const onlyJumps = verdict === 'fail' && findings.filter(isError).every((one) => atJumps.has(one));
  return { verdict, findings, views: compared.map((one) => one.view), ...(onlyJumps && { onlyJumps }) };
}

/** The verdict of one execution under the first poison. */
export function verifyExecution(execution: Buffers, expectation: Expectation): Promise<Verification> {
  return verdictOf(execution, [execution], expectation);
}

/** One poison settles it, unless the kernel may read some, or an absent input, or seems to have missed an element. */
function roundsNeeded(plan: Plan, first: Buffers): number {
  const read = plan.buffers.map(({ tensor }, index) => {
    if (!tensor || !usesOf(plan, index).read) return 1;
    const { start, layout } = tensor;
    const members = memberViewsOf(tensor);
    if (start === 'junk') return JUNK.length;
    const used = members.reduce((sum, { dtype, shape }) => sum + DTYPES[dtype].bytes * elementCount(shape), 0);
    const gaps = elementBytes(tensor) > used || overlaps(layout);
    return start === 'poison' || gaps ? Math.max(...members.map(({ dtype }) => poisonCount(dtype))) : 1;
  });
  const missed = outputsOf(plan).some((output) => unwrittenIn([first], output)?.includes(1));
  return read.reduce((most, rounds) => Math.max(most, rounds), missed ? 2 : 1);
}

/**
 * The guarded build runs first. The plain build is the one that is timed and shipped, and the guard's barriers can
 * hide a race, so that has to be right too. The reference is not called for a kernel that does not end.
 */
export async function verifyPlan(
  plan: Plan,
  { execute, executePlain }: CompiledPlan,
  inputs: ReadonlyMap<string, Uint8Array>,
  expect: () => Promise<Omit<Expectation, 'plan'>>,
): Promise<Verification> {
  const run = async (build: typeof execute, round: number): Promise<Buffers> => {
    const before = startingContents(plan, inputs, round);
    return { before, after: await build(before) };
  };
  const rounds = [await run(execute, 0)];
  for (const needed = roundsNeeded(plan, rounds[0]!); rounds.length < needed;)
    rounds.push(await run(execute, rounds.length));

  const expectation = { plan, ...(await expect()) };
  let verification!: Verification;
  for (const [round, execution] of rounds.entries()) {
    verification = await verdictOf(execution, rounds, expectation);
    if (verification.verdict === 'fail') return { ...verification, round };
  }
  if (!executePlain) return verification;
  const plain = await run(executePlain, 0);
  return verdictOf(plain, rounds.with(0, plain), expectation);
}
