// Runs a Plan again and again from the same buffers, and compares its outputs bit for bit.
import { error, type Diagnostic } from '../base/diagnostic.ts';
import type { Contents } from '../gpu/bound-plan.ts';
import { lastSpanOf, type Plan } from '../plan/plan.ts';
import { decode, formatValue } from '../tensor/dtype.ts';
import { matchRows } from '../tensor/match.ts';
import { elementCount } from '../tensor/shape.ts';
import { gather, wordsOf } from '../tensor/strided.ts';
import { elementName, share } from './compare.ts';
import { outputsOf, valuesOf } from './outputs.ts';
import type { Execution } from './problem.ts';
import { inKernelOrder, orderGroupsOf, validShape, widthOf, type RowRule } from './rows.ts';

type Bits = ReturnType<typeof wordsOf>;

/** The bits of the rows that count, for each output. */
function bitsOf(plan: Plan, rules: RowRule[], after: Contents): { shape: number[]; bits: Bits }[] {
  const outputs = outputsOf(plan);
  const countIn = (name: string): number =>
    valuesOf(
      outputs.find((output) => output.name === name)!,
      after,
    )[0]!;
  return outputs.map(({ name, dtype, shape: whole, layout, index }) => {
    const shape = validShape(
      whole,
      rules.find((rule) => rule.name === name),
      countIn,
    );
    return { shape, bits: wordsOf(dtype, gather(dtype, layout, after[index]!)).subarray(0, elementCount(shape)) };
  });
}

/** How `again` differs from `first`, if it does other than in the order of rows that have none. */
function differenceOf(plan: Plan, rules: RowRule[], first: Contents, again: Contents): Diagnostic | undefined {
  const [before, now] = [bitsOf(plan, rules, first), bitsOf(plan, rules, again)];
  const both = outputsOf(plan).map((output, i) => ({
    ...output,
    shape: before[i]!.shape,
    was: before[i]!.bits,
    is: now[i]!.bits,
  }));
  // Where the counts of rows differ, the output that holds the count says so.
  const alike = both.filter(({ was, is }) => was.length === is.length);
  for (const names of orderGroupsOf(rules)) {
    const group = alike.filter(({ name }) => names.includes(name));
    const tables = group.map(({ was, is, shape }) => ({ got: was, want: is, width: widthOf(shape), allows: null }));
    const rows = matchRows(tables, group[0]?.shape[0] ?? 0);
    for (const one of group) one.is = inKernelOrder(one.is, rows);
  }
  for (const { name, dtype, shape, store, was, is } of alike) {
    const differs = (word: number, i: number): boolean => word !== is[i];
    const at = was.findIndex(differs);
    if (at < 0) continue;
    const [then, later] = [was, is].map((bits) =>
      formatValue(decode(dtype, new Uint8Array(bits.slice(at, at + 1).buffer))[0]!, dtype),
    );
    const message = `${share(was.filter(differs).length, was.length, name)}: ${elementName(name, at, shape)} was ${then}, then ${later}`;
    return error('not-deterministic', message, store ?? lastSpanOf(plan));
  }
  return undefined;
}

/** It runs the plain build, so the guarded one must have ended on these contents. */
export async function findNondeterminism(
  plan: Plan,
  rules: RowRule[],
  runs: number,
  execution: Execution,
): Promise<Diagnostic[]> {
  const compiled = await execution.backend.compile(plan, execution.timeout);
  const execute = compiled.executePlain ?? compiled.execute;
  const contents = execution.contents();
  const first = await execute(contents);
  for (let run = 2; run <= runs; run++) {
    const found = differenceOf(plan, rules, first, await execute(contents));
    const fix = 'If the order of atomics decides it, claim `determinism: nondeterministic`.';
    if (found)
      return [{ ...found, message: `Runs 1 and ${run} on the same inputs differ in ${found.message}. ${fix}` }];
  }
  return [];
}
