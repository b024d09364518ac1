// Runs a Plan until it is plain whether it is right.
import { compile, withGuards, type Programs } from '../gpu/compile.ts';
import type { Device } from '../gpu/device.ts';
import { execute, type Allowance } from '../gpu/execute.ts';
import { checkLimits } from '../gpu/limits.ts';
import { usesOf, type Plan } from '../plan/plan.ts';
import { extentOf, overlaps } from '../tensor/layout.ts';
import { elementCount } from '../tensor/shape.ts';
import { outputsOf } from './outputs.ts';
import { JUNK, poisonCount, startingContents } from './poison.ts';
import type { Execution, Judgement, Standard } from './verdict.ts';
import { assess, unwrittenIn } from './verdict.ts';

export interface Trial extends Pick<Standard, 'plan' | 'precision'> {
  /** Each is asked for only once the Plan has got as far as needing it. */
  inputs(): ReadonlyMap<string, Uint8Array>;
  expected(): Promise<Pick<Standard, 'answers' | 'sensitivity'>>;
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
export async function judge(device: Device, trial: Trial, allowance: Allowance): Promise<Judgement> {
  const { plan, precision } = trial;
  checkLimits(plan, device, allowance.seconds);
  const { programs: plain, warnings } = await compile(device, plan, allowance.signal);
  const guarded = await withGuards(device, plan, plain, false, allowance.signal);
  const run = async (programs: Programs, round: number): Promise<Execution> => {
    const before = startingContents(plan, trial.inputs(), round);
    return { before, after: await execute(device, plan, programs, before, allowance) };
  };

  const first = await run(guarded, 0);
  const needed = roundsNeeded(plan, first);
  const others: Execution[] = [];
  for (let round = 1; round < needed; round++) others.push(await run(guarded, round));

  const standard = { plan, precision, ...(await trial.expected()) };
  let judgement = await assess(first, [first, ...others], standard);
  for (const other of others)
    if (judgement.verdict !== 'fail') judgement = await assess(other, [first, ...others], standard);
  const guards = [...guarded.values()].flatMap((program) => program.guard ?? []);
  if (judgement.verdict !== 'fail' && guards.length > 0) {
    if (guards.some((one) => one.addsBarriers))
      await run(await withGuards(device, plan, plain, true, allowance.signal), 0);
    const unguarded = await run(plain, 0);
    judgement = await assess(unguarded, [unguarded, ...others], standard);
  }
  return { ...judgement, findings: [...judgement.findings, ...warnings] };
}
