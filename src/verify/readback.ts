// The outputs of one execution, each beside what it should be.
import type { Contents } from '../gpu/bound-plan.ts';
import type { Plan } from '../plan/plan.ts';
import { elementCount } from '../tensor/shape.ts';
import type { Values } from '../tensor/values.ts';
import type { Readback } from './compare.ts';
import { floatsOf, integersIn, isJudged, outputsOf, valuesOf, type PlannedOutput } from './outputs.ts';
import { resized, validShape, type RowRule } from './rows.ts';
import { toleranceFor, type Precision } from './tolerance.ts';

/** What outputs are held to, less what takes further work. */
export interface Standard {
  precision: Precision;
  /** The right values, of those outputs that have any. They may stop after the rows that count. */
  expected: ReadonlyMap<string, Values>;
  rules: RowRule[];
}

/** Cut to the rows that count, which the kernel's own count decides only where none is expected. */
export function readBack(
  plan: Plan,
  after: Contents,
  { precision, expected, rules }: Standard,
  unwrittenIn: (output: PlannedOutput) => Uint8Array | null = () => null,
): Readback[] {
  const outputs = outputsOf(plan).filter((output) => isJudged(output, expected));
  const countIn = (name: string): number =>
    (expected.get(name) ??
      valuesOf(
        outputs.find((output) => output.name === name)!,
        after,
      ))[0]!;
  return outputs.map((output) => {
    const { name, dtype, structAxes, texture } = output;
    const shape = validShape(
      output.shape,
      rules.find((rule) => rule.name === name),
      countIn,
    );
    const cut = <Array extends Values>(values: Array | null | undefined): Array | null =>
      values ? resized(values, elementCount(shape)) : null;
    const want = cut(expected.get(name));
    const integers = cut(integersIn(plan, output));
    const tolerance =
      want && toleranceFor(dtype, precision, floatsOf(want, integers), precision.leastScale?.[name], texture);
    const got = cut(valuesOf(output, after))!;
    const cutFrom = shape !== output.shape && { cutFrom: output.shape[0]! };
    return {
      name,
      dtype,
      shape,
      structAxes,
      got,
      want,
      integers,
      tolerance,
      unwritten: cut(unwrittenIn(output)),
      ...cutFrom,
      ...(texture && { texture }),
    };
  });
}
