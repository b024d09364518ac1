// Executes a Plan under as many poisons as it takes, and turns what it leaves in the buffers into a verdict.
import { isError, type Diagnostic } from '../base/diagnostic.ts';
import type { CompiledPlan } from '../gpu/backend.ts';
import type { Contents } from '../gpu/bound-plan.ts';
import { elementBytes, lastSpanOf, usesOf, type Plan } from '../plan/plan.ts';
import { memberViewsOf } from '../plan/stored.ts';
import { DTYPES } from '../tensor/dtype.ts';
import { overlaps } from '../tensor/layout.ts';
import { elementCount } from '../tensor/shape.ts';
import { gather } from '../tensor/strided.ts';
import { operandOf } from '../tensor/struct.ts';
import { mapValues } from '../tensor/values.ts';
import { changedInputs } from './changed.ts';
import { compare, errorsIn, excessOf, type Comparison, type OutputView, type Readback } from './compare.ts';
import { isJudged, outputsOf, type PlannedOutput } from './outputs.ts';
import { JUNK, poisonCount, startingContents, stillPoisoned, withoutUnreadPoison } from './poison.ts';
import { propertyFinding, type Property } from './property.ts';
import { readBack, type Standard } from './readback.ts';
import { inExpectedOrder, inKernelOrder, matched } from './rows.ts';
import type { Sensitivity } from './sensitivity.ts';
import { texelPoisonsOf } from './texels.ts';

/** Of one execution. */
export interface Buffers {
  before: Contents;
  after: Contents;
}

export interface Verification {
  verdict: 'pass' | 'fail' | 'unverified';
  findings: Diagnostic[];
  views: OutputView[];
  /** Something says whether each output is right. */
  judged: boolean;
  /** Which poison it failed under. */
  round?: number;
  /** It fails, but only where a few ULP in an input would change the reference's answer as much. */
  onlyJumps?: boolean;
}

export interface Expectation extends Standard {
  plan: Plan;
  sensitivity: Sensitivity;
  property: Property | null;
}

/** `rounds` holds an execution under each poison in turn. */
function unwrittenIn(rounds: Buffers[], { start, dtype, layout, index, texture }: PlannedOutput): Uint8Array | null {
  if (start !== 'poison' || (rounds.length < 2 && texelPoisonsOf({ texture }))) return null;
  const afters = rounds.map(({ after }) => gather(dtype, layout, after[index]!));
  return stillPoisoned(dtype, afters, texture);
}

function leansOnPoison({ start, read, dtype, layout, index }: PlannedOutput, rounds: Buffers[]): boolean {
  if (start !== 'poison' || !read) return false;
  const [first, ...others] = rounds.map(({ after }) => gather(dtype, layout, after[index]!));
  return others.some((other) => other.some((byte, i) => byte !== first![i]));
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
  // Executions may rightly differ in the order of their rows, and in those that do not count.
  if (!view.rows && view.cutFrom === undefined && leansOnPoison(output, rounds))
    return ` The kernel reads \`${operand}\`, which starts as junk. If it should start at zero, give it \`aliasing: accumulate(${operand})\`.`;
  if (tolerance?.terms && sensitivity.failure)
    return ` No slack for rounding could be measured, since the inputs could not be moved a little. ${sensitivity.failure.message}`;
  // Declared bounds are often missed by rounding alone, which is no jump.
  const errors = tolerance?.terms || !DTYPES[output.dtype].float ? errorsIn(view) : [];
  const origins =
    view.rows &&
    inKernelOrder(
      mapValues(view.got, (_, i) => i),
      view.rows,
    );
  const places = errors.map(([index, size]): [number, number] => [origins?.[index] ?? index, size]);
  return errors.length > 0 && (await sensitivity.jumps(name, places)) ? JUMP_HINT : '';
}

/** The verdict of one of `rounds`, all of which tell what was never written. */
async function verdictOf(execution: Buffers, rounds: Buffers[], expectation: Expectation): Promise<Verification> {
  const { plan, precision, sensitivity, rules, property } = expectation;
  const outputs = outputsOf(plan).filter((output) => isJudged(output, expectation.expected));
  const unmatched = readBack(plan, execution.after, expectation, (output) => unwrittenIn(rounds, output));
  const first = matched(unmatched, rules);
  const excess = first.flatMap((one) => {
    const over = excessOf(one);
    return over ? [[one.name, inExpectedOrder(over, one.rows)] as const] : [];
  });
  const slack = await sensitivity.slack(new Map(excess));
  const read = [...slack.values()].some((one) => one.some(Boolean)) ? matched(unmatched, rules, slack) : first;
  const compared: Comparison[] = [];
  const atJumps = new Set<Diagnostic>();
  for (const [i, output] of outputs.entries()) {
    const own = slack.get(output.name);
    const comparison = compare(
      read[i]!,
      own && inKernelOrder(own, read[i]!.rows),
      precision,
      output.store ?? lastSpanOf(plan),
    );
    const [finding] = comparison.findings;
    if (finding && isError(finding)) {
      const hint = await hintFor(output, comparison, rounds, read[i]!, expectation);
      finding.message = finding.message.replace(/$/m, () => hint);
      if (hint === JUMP_HINT && finding.code === 'mismatch') atJumps.add(finding);
    }
    compared.push(comparison);
  }
  // Poison is no answer of the kernel's.
  const violation = read.some(({ unwritten }) => unwritten?.includes(1)) ? null : await property?.violationBy(read);
  const views = compared.map(({ view }) => (violation ? { ...view, violation: violation.text } : view));
  const findings = [
    ...compared.flatMap((one) => one.findings),
    ...(violation ? [propertyFinding(violation, outputs[0]!.store ?? lastSpanOf(plan))] : []),
    ...changedInputs(plan, execution.before, execution.after),
  ];
  const judged = Boolean(property?.suffices) || outputs.every(({ name }) => expectation.expected.has(name));
  const verdict = findings.some(isError) ? 'fail' : judged ? 'pass' : 'unverified';
  const onlyJumps = verdict === 'fail' && findings.filter(isError).every((one) => atJumps.has(one));
  return { verdict, findings, views, judged, ...(onlyJumps && { onlyJumps }) };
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
  const missed = outputsOf(plan).some((output) => texelPoisonsOf(output) ?? unwrittenIn([first], output)?.includes(1));
  return read.reduce((most, rounds) => Math.max(most, rounds), missed ? 2 : 1);
}

/** The first verdict that fails, or else the last. Unless it `isFinal`, one that does not fail gives null. */
async function verdictOfAll(
  rounds: Buffers[],
  expectation: Expectation,
  isFinal: boolean,
): Promise<Verification | null> {
  let verification!: Verification;
  for (const [round, execution] of rounds.entries()) {
    verification = await verdictOf(execution, rounds, expectation);
    if (verification.verdict === 'fail') return { ...verification, round };
  }
  return isFinal ? verification : null;
}

/**
 * The guarded build runs first. The plain build is the one that is timed and shipped, and the guard's barriers can
 * hide a race, so that has to be right too. The reference is not called for a kernel that does not end.
 */
export async function verifyPlan(
  plan: Plan,
  { execute, executePlain }: CompiledPlan,
  inputs: ReadonlyMap<string, Uint8Array>,
  expect: () => Promise<Expectation>,
): Promise<Verification> {
  const run = async (build: typeof execute, round: number): Promise<Buffers> => {
    const before = startingContents(plan, inputs, round);
    return { before: withoutUnreadPoison(plan, before), after: await build(before) };
  };
  const rounds = [await run(execute, 0)];
  for (const needed = roundsNeeded(plan, rounds[0]!); rounds.length < needed;)
    rounds.push(await run(execute, rounds.length));

  const expectation = await expect();
  // Where the plain build follows, nothing is kept of a verdict that passes, since its views hold the outputs.
  const settled = await verdictOfAll(rounds, expectation, !executePlain);
  if (settled) return settled;
  rounds.shift();
  rounds.unshift(await run(executePlain!, 0));
  return verdictOf(rounds[0]!, rounds, expectation);
}
