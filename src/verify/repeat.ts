// Runs a Plan again and again from the same buffers, and compares its outputs bit for bit.
import { error, type Diagnostic } from '../base/diagnostic.ts';
import { lastSpanOf, type Plan } from '../plan/plan.ts';
import { decode, formatValue } from '../tensor/dtype.ts';
import { gather, wordsOf } from '../tensor/strided.ts';
import { elementName, share } from './compare.ts';
import { outputsOf } from './outputs.ts';
import type { Execution } from './problem.ts';

/** It runs the plain build, so the guarded one must have ended on these contents. */
export async function findNondeterminism(plan: Plan, runs: number, execution: Execution): Promise<Diagnostic[]> {
  const compiled = await execution.backend.compile(plan, execution.timeout);
  const execute = compiled.executePlain ?? compiled.execute;
  const contents = execution.contents();
  const first = await execute(contents);
  for (let run = 2; run <= runs; run++) {
    const again = await execute(contents);
    for (const { name, dtype, shape, layout, index, store } of outputsOf(plan)) {
      const both = [first, again].map((after) => gather(dtype, layout, after[index]!));
      const [was, is] = both.map((bytes) => wordsOf(dtype, bytes));
      const differs = (word: number, i: number): boolean => word !== is![i];
      const at = was!.findIndex(differs);
      if (at < 0) continue;
      const [before, now] = both.map((bytes) => formatValue(decode(dtype, bytes)[at]!, dtype));
      const head = `Runs 1 and ${run} on the same inputs differ in ${share(was!.filter(differs).length, was!.length, name)}`;
      const fix = 'If the order of atomics decides it, claim `determinism: nondeterministic`.';
      const message = `${head}: ${elementName(name, at, shape)} was ${before}, then ${now}. ${fix}`;
      return [error('not-deterministic', message, store ?? lastSpanOf(plan))];
    }
  }
  return [];
}
