// Runs a Plan until it is plain whether it is right.
import { error, isError, type Diagnostic, type Span } from '../base/diagnostic.ts';
import { compile, withGuards, type Programs } from '../gpu/compile.ts';
import type { Device } from '../gpu/device.ts';
import { execute, type Allowance } from '../gpu/execute.ts';
import { checkLimits } from '../gpu/limits.ts';
import type { Contents } from '../gpu/rig.ts';
import { usesOf, type Plan } from '../plan/plan.ts';
import { decode } from '../tensor/dtype.ts';
import { compare, elementName, share, type OutputView } from './compare.ts';
import { poisonCount, startingContents, stillPoisoned } from './poison.ts';
import type { Precision } from './tolerance.ts';

export interface Trial {
  plan: Plan;
  precision: Precision;
  /** Each is asked for only once the Plan has got as far as needing it. */
  inputs(): ReadonlyMap<string, Uint8Array>;
  /** The right values, of those outputs that have any. */
  answers(): Promise<ReadonlyMap<string, Float64Array>>;
}

export interface Judgement {
  verdict: 'pass' | 'fail' | 'unverified';
  findings: Diagnostic[];
  views: OutputView[];
}

function changedInputs(plan: Plan, before: Contents, after: Contents, entry: Span): Diagnostic[] {
  return plan.buffers.flatMap(({ tensor }, index) => {
    if (tensor?.start !== 'input' || tensor.output !== null || before[index] === after[index]) return [];
    const [was, is] = [before, after].map((contents) => decode(tensor.dtype, contents[index]!));
    const changed = (value: number, i: number): boolean => !Object.is(value, is![i]);
    const count = was!.filter(changed).length;
    if (count === 0) return [];
    const first = elementName(tensor.input!, was!.findIndex(changed), tensor.shape);
    const message = `The kernel changed ${share(count, was!.length, tensor.input!)}, an input; the first is ${first}.`;
    const fix = `If it is meant to, give an output \`aliasing: in_place(${tensor.input})\`.`;
    return error('input-changed', `${message} ${fix}`, usesOf(plan, index).store ?? entry);
  });
}

/**
 * The guarded build runs first, under more than one poison where one cannot settle it. The plain build is the one
 * that is timed and shipped, and the guard's barriers can hide a race, so that has to be right too.
 */
export async function judge(device: Device, trial: Trial, allowance: Allowance): Promise<Judgement> {
  const { plan, precision } = trial;
  checkLimits(plan, device, allowance.seconds);
  const { programs: plain, warnings } = await compile(device, plan, allowance.signal);
  const guarded = await withGuards(device, plan, plain, allowance.signal);
  const entry = plan.shaders.at(-1)!.span;
  const outputs = plan.buffers.flatMap(({ tensor }, index) =>
    tensor?.output ? { ...tensor, ...usesOf(plan, index), name: tensor.output, index } : [],
  );
  const poisoned = outputs.filter(({ start }) => start === 'poison');

  type Execution = { before: Contents; after: Contents };
  const run = async (programs: Programs, round: number): Promise<Execution> => {
    const before = startingContents(plan, trial.inputs(), round);
    return { before, after: await execute(device, plan, programs, before, allowance) };
  };
  const unwrittenIn = (executions: Execution[], { dtype, index }: (typeof outputs)[number]): Uint8Array =>
    stillPoisoned(
      dtype,
      executions.map(({ after }) => after[index]!),
    );
  const executions = [await run(guarded, 0)];
  const roundsFor = (output: (typeof outputs)[number]): number =>
    output.read ? poisonCount(output.dtype) : unwrittenIn(executions, output).includes(1) ? 2 : 1;
  const rounds = Math.max(1, ...poisoned.map(roundsFor));
  while (executions.length < rounds) executions.push(await run(guarded, executions.length));

  const answers = await trial.answers();
  const assess = ({ before, after }: Execution, evidence: Execution[]): Judgement => {
    const compared = outputs.map((output) => {
      const { name, dtype, shape, index, store } = output;
      const unwritten = output.start === 'poison' ? unwrittenIn(evidence, output) : null;
      const values = { name, dtype, shape, got: decode(dtype, after[index]!), want: answers.get(name) ?? null };
      const comparison = compare(values, unwritten, precision, store ?? entry);
      const [first] = comparison.findings;
      if (first && isError(first) && output.start === 'poison' && output.read && dependsOnPoison(index)) {
        first.message += ` The kernel reads \`${name}\`, which starts as junk. If it should start at zero, give it \`aliasing: accumulate(${name})\`.`;
      }
      return comparison;
    });
    const findings = [
      ...compared.flatMap((one) => one.findings),
      ...changedInputs(plan, before, after, entry),
      ...warnings,
    ];
    const complete = outputs.every(({ name }) => answers.has(name));
    const verdict = findings.some(isError) ? 'fail' : complete ? 'pass' : 'unverified';
    return { verdict, findings, views: compared.map((one) => one.view) };
  };
  const dependsOnPoison = (index: number): boolean =>
    executions.some(({ after }) => after[index]!.some((byte, i) => byte !== executions[0]!.after[index]![i]));

  let judgement = assess(executions[0]!, executions);
  for (const execution of executions.slice(1))
    if (judgement.verdict !== 'fail') judgement = assess(execution, executions);
  if (judgement.verdict === 'fail' || ![...guarded.values()].some((program) => program.guard)) return judgement;
  const unguarded = await run(plain, 0);
  return assess(unguarded, [unguarded, ...executions.slice(1)]);
}
