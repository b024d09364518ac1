// From what executions left in the buffers to findings.
import { isError, type Diagnostic } from '../base/diagnostic.ts';
import type { Contents } from '../gpu/rig.ts';
import { lastSpanOf, usesOf, type Plan, type PlanTensor } from '../plan/plan.ts';
import { decode } from '../tensor/dtype.ts';
import { gather } from '../tensor/strided.ts';
import { changedInputs } from './changed.ts';
import { compare, type Comparison, type OutputView } from './compare.ts';
import { stillPoisoned } from './poison.ts';
import type { Precision } from './tolerance.ts';

export interface Execution {
  before: Contents;
  after: Contents;
}

/** An output's buffer, and how the Plan uses it. */
export type PlannedOutput = PlanTensor & ReturnType<typeof usesOf> & { name: string; index: number };

export interface Judgement {
  verdict: 'pass' | 'fail' | 'unverified';
  findings: Diagnostic[];
  views: OutputView[];
}

export interface Standard {
  plan: Plan;
  precision: Precision;
  /** The right values, of those outputs that have any. */
  answers: ReadonlyMap<string, Float64Array>;
}

export function outputsOf(plan: Plan): PlannedOutput[] {
  return plan.buffers.flatMap(({ tensor }, index) =>
    tensor?.output ? { ...tensor, ...usesOf(plan, index), name: tensor.output, index } : [],
  );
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

function compareOutput(
  output: PlannedOutput,
  { after }: Execution,
  rounds: Execution[],
  standard: Standard,
): Comparison {
  const { name, dtype, shape, layout, index, store } = output;
  const got = decode(dtype, gather(dtype, layout, after[index]!));
  const values = { name, dtype, shape, got, want: standard.answers.get(name) ?? null };
  const at = store ?? lastSpanOf(standard.plan);
  const comparison = compare(values, unwrittenIn(rounds, output), standard.precision, at);
  const [first] = comparison.findings;
  if (first && isError(first) && leansOnPoison(output, rounds)) {
    const fix = `If it should start at zero, give it \`aliasing: accumulate(${name})\`.`;
    first.message += ` The kernel reads \`${name}\`, which starts as junk. ${fix}`;
  }
  return comparison;
}

/** Judges one of `rounds`, all of which tell what was never written. */
export function assess(execution: Execution, rounds: Execution[], standard: Standard): Judgement {
  const outputs = outputsOf(standard.plan);
  const compared = outputs.map((output) => compareOutput(output, execution, rounds, standard));
  const findings = [
    ...compared.flatMap((one) => one.findings),
    ...changedInputs(standard.plan, execution.before, execution.after),
  ];
  const complete = outputs.every(({ name }) => standard.answers.has(name));
  const verdict = findings.some(isError) ? 'fail' : complete ? 'pass' : 'unverified';
  return { verdict, findings, views: compared.map((one) => one.view) };
}
