// Runs a Plan until it is plain whether it is right.
import { compile, withGuards, type Programs } from '../gpu/compile.ts';
import type { Device } from '../gpu/device.ts';
import { execute, type Timeout } from '../gpu/execute.ts';
import { checkLimits } from '../gpu/limits.ts';
import { usesOf, type Plan } from '../plan/plan.ts';
import { extentOf, overlaps } from '../tensor/layout.ts';
import { elementCount } from '../tensor/shape.ts';
import { outputsOf } from './outputs.ts';
import { JUNK, poisonCount, startingContents } from './poison.ts';
import type { Execution, Expectation, Verification } from './verdict.ts';
import { unwrittenIn, verdictOf } from './verdict.ts';

export interface PlanToVerify extends Pick<Expectation, 'plan' | 'precision'> {
  /** Each is asked for only once the Plan has got as far as needing it. */
  inputs(): ReadonlyMap<string, Uint8Array>;
  expectationOf(): Promise<Pick<Expectation, 'expected' | 'sensitivity'>>;
}

/** One poison settles it, unless the kernel may read some, or an absent input, or seems to have missed an element. */
function roundsNeeded(plan: Plan, first: Execution): number {
  const read = plan.buffers.map(({ tensor }, index) => {
    if (!tensor || !usesOf(plan, index).read) return 1;
    const { start, dtype, shape, layout } = tensor;
    if (start === 'junk') return JUNK.length;
    const gaps = extentOf(layout) > elementCount(shape) || overlaps(layout);
    return start === 'poison' || gaps ? poisonCount(dtype) : 1;
  });
  const missed = outputsOf(plan).some((output) => unwrittenIn([first], output)?.includes(1));
  return read.reduce((most, rounds) => Math.max(most, rounds), missed ? 2 : 1);
}

/**
 * The guarded build runs first. The plain build is the one that is timed and shipped, and the guard's barriers can
 * hide a race, so that has to be right too.
 */
export async function verifyPlan(device: Device, subject: PlanToVerify, timeout: Timeout): Promise<Verification> {
  const { plan, precision } = subject;
  checkLimits(plan, device, timeout.seconds);
  const { programs: plain, warnings } = await compile(device, plan, timeout.signal);
  const guarded = await withGuards(device, plan, plain, false, timeout.signal);
  const run = async (programs: Programs, round: number): Promise<Execution> => {
    const before = startingContents(plan, subject.inputs(), round);
    return { before, after: await execute(device, plan, programs, before, timeout) };
  };

  const first = await run(guarded, 0);
  const needed = roundsNeeded(plan, first);
  const others: Execution[] = [];
  for (let round = 1; round < needed; round++) others.push(await run(guarded, round));

  const expectation = { plan, precision, ...(await subject.expectationOf()) };
  let verification = await verdictOf(first, [first, ...others], expectation);
  for (const other of others)
    if (verification.verdict !== 'fail') verification = await verdictOf(other, [first, ...others], expectation);
  const guards = [...guarded.values()].flatMap((program) => program.guard ?? []);
  if (verification.verdict !== 'fail' && guards.length > 0) {
    if (guards.some((one) => one.addsBarriers))
      await run(await withGuards(device, plan, plain, true, timeout.signal), 0);
    const unguarded = await run(plain, 0);
    verification = await verdictOf(unguarded, [unguarded, ...others], expectation);
  }
  return { ...verification, findings: [...verification.findings, ...warnings] };
}
