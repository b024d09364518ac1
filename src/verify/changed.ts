// What an execution changed, and had no right to.
import { counted } from '../base/count.ts';
import { error, type Diagnostic } from '../base/diagnostic.ts';
import type { Contents } from '../gpu/bound-plan.ts';
import { lastSpanOf, usesOf, type Plan, type PlanTensor } from '../plan/plan.ts';
import { memberViewsOf } from '../plan/stored.ts';
import { decode } from '../tensor/dtype.ts';
import { isDense } from '../tensor/layout.ts';
import { addressesOf, gather, wordsOf } from '../tensor/strided.ts';
import { operandOf } from '../tensor/struct.ts';
import { elementName, share } from './compare.ts';

/** `before` and `after` are dense. */
function changedElements(
  { input, dtype, layout }: PlanTensor,
  before: Uint8Array,
  after: Uint8Array,
): string | undefined {
  const [was, is] = [decode(dtype, before), decode(dtype, after)];
  const changed = (value: number, i: number): boolean => !Object.is(value, is[i]);
  const count = was.filter(changed).length;
  if (count === 0) return undefined;
  const first = elementName(input!, was.findIndex(changed), layout.shape);
  const fix = `If it is meant to, give an output \`aliasing: in_place(${operandOf(input!)})\`.`;
  return `The kernel changed ${share(count, was.length, input!)}, an input; the first is ${first}. ${fix}`;
}

/** The gaps of a view belong to some other tensor, even where the kernel works in place. */
function changedGaps({ input, dtype, layout }: PlanTensor, before: Uint8Array, after: Uint8Array): string | undefined {
  if (isDense(layout)) return undefined;
  const is = wordsOf(dtype, after);
  const marks = Uint8Array.from(wordsOf(dtype, before), (word, i) => Number(word !== is[i]));
  for (const address of addressesOf(layout)) marks[address] = 0;
  const count = marks.reduce((sum, mark) => sum + mark, 0);
  if (count === 0) return undefined;
  const changed = `The kernel wrote to ${counted(count, 'gap')} between the elements of \`${input}\``;
  return `${changed}; the first is at index ${marks.indexOf(1)} of its buffer. Follow its strides, as \`${input}_store\` does.`;
}

export function changedInputs(plan: Plan, before: Contents, after: Contents): Diagnostic[] {
  return plan.buffers.flatMap(({ tensor }, index) => {
    if (!tensor?.input) return [];
    const { kept, copyOf } = tensor;
    const { writers, store } = usesOf(plan, index);
    if (writers === (copyOf === null ? 0 : 1)) return [];
    // A dense copy starts as what its source holds.
    const source = copyOf ?? index;
    const sources = memberViewsOf(plan.buffers[source]!.tensor!);
    const changes = (kept ? memberViewsOf(tensor) : []).flatMap((one, i) => {
      const was = gather(one.dtype, sources[i]!.layout, before[source]!);
      return changedElements(one, was, gather(one.dtype, one.layout, after[index]!)) ?? [];
    });
    const message = changes[0] ?? changedGaps(tensor, before[index]!, after[index]!);
    return message ? error('input-changed', message, store ?? lastSpanOf(plan)) : [];
  });
}
