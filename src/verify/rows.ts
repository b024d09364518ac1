// Outputs of which only some rows count, or whose rows come in any order. A verdict cuts them to the rows that count, and
// puts the expected rows in the kernel's order, so that an element's index is still its place in the kernel's buffer.
import { groupBy } from '../base/maps.ts';
import type { Output } from '../contract/kernel.ts';
import type { Workload } from '../plan/workload.ts';
import { matchRows, type Table } from '../tensor/match.ts';
import { elementCount } from '../tensor/shape.ts';
import { operandOf } from '../tensor/struct.ts';
import type { Values } from '../tensor/values.ts';
import type { OutputView, Readback } from './compare.ts';
import type { Arrays } from './test-data.ts';

/** Of an output, or of a member of one. */
export type RowRule = Pick<Output, 'name' | 'valid' | 'unordered'>;

/** The members that come before a struct's array are no part of its rows. */
export function rowRulesOf(workload: Workload): RowRule[] {
  const { kernel, outputs } = workload.whole ?? workload;
  return kernel.outputs.flatMap(({ name, valid, unordered }, i) => {
    const members = outputs[i]!.struct?.members.filter(({ leads }) => !leads);
    return (members?.map(({ path }) => `${name}.${path}`) ?? [name]).map((name) => ({ name, valid, unordered }));
  });
}

type Copy = Values & { [index: number]: number; set(values: ArrayLike<number>): void };

const arrayLike = (values: Values, length: number): Copy =>
  new (values.constructor as new (length: number) => Copy)(length);

export const widthOf = (shape: number[]): number => elementCount(shape.slice(1));

/** The shape of the rows that count. `countIn` gives the value of a scalar output. */
export function validShape(shape: number[], rule: RowRule | undefined, countIn: (name: string) => number): number[] {
  return rule?.valid ? shape.with(0, Math.max(0, Math.min(shape[0]!, countIn(rule.valid)))) : shape;
}

/** Cut short, or filled up with zeros. */
export function resized<Array extends Values>(values: Array, length: number): Array {
  if (values.length === length) return values;
  const copy = arrayLike(values, length);
  copy.set(values.subarray(0, length));
  return copy as Values as Array;
}

/** The names of the outputs that share each order. */
export function orderGroupsOf(rules: RowRule[]): string[][] {
  const unordered = rules.filter((rule) => rule.unordered);
  return [...groupBy(unordered, ({ name, valid }) => valid ?? operandOf(name)).values()].map((group) =>
    group.map(({ name }) => name),
  );
}

/** Row `i` of the result is row `rows[i]` of `values`. */
export function inKernelOrder<Array extends Values>(values: Array, rows: Int32Array | undefined): Array {
  if (!rows) return values;
  const width = values.length / rows.length;
  const copy = arrayLike(values, values.length);
  for (let i = 0; i < copy.length; i++) copy[i] = values[rows[Math.floor(i / width)]! * width + (i % width)]!;
  return copy as Values as Array;
}

export function inExpectedOrder<Array extends Values>(values: Array, rows: Int32Array | undefined): Array {
  if (!rows) return values;
  const inverse = new Int32Array(rows.length);
  rows.forEach((want, got) => (inverse[want] = got));
  return inKernelOrder(values, inverse);
}

/** The expected values that a verdict used, as the reference gave them. */
export function expectedIn(views: OutputView[]): Map<string, Values> {
  return new Map(views.flatMap(({ name, want, rows }) => (want ? [[name, inExpectedOrder(want, rows)]] : [])));
}

function tableOf({ shape, got, want, integers, tolerance }: Readback, slack: Float32Array | undefined): Table {
  const allows: Table['allows'] = (has, should, more, column) =>
    !integers?.[column] && tolerance!.allows(has, should, more);
  return { got, want: want!, width: widthOf(shape), slack, allows: tolerance!.exact ? null : allows };
}

/** With the expected rows of each unordered output in the kernel's order. `slack` is in the reference's. */
export function matched(read: Readback[], rules: RowRule[], slack?: Arrays<Float32Array>): Readback[] {
  const orders = new Map<string, Int32Array>();
  for (const names of orderGroupsOf(rules)) {
    const group = read.filter(({ name, want }) => want && names.includes(name));
    if (group.length === 0) continue;
    const rows = matchRows(
      group.map((one) => tableOf(one, slack?.get(one.name))),
      group[0]!.shape[0]!,
    );
    for (const { name } of group) orders.set(name, rows);
  }
  return read.map((one) => {
    const rows = orders.get(one.name);
    return rows ? { ...one, want: inKernelOrder(one.want!, rows), rows } : one;
  });
}
