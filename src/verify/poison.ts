// What an output holds before the kernel runs. An element that keeps two different poisons was never written, and a
// kernel that reads its output first, say through `max` or `atomicMin`, is wrong under at least one of them.
import { LRUCache } from 'lru-cache';
import type { Contents } from '../gpu/bound-plan.ts';
import { elementBytes, usesOf, type Plan, type PlanTensor } from '../plan/plan.ts';
import { memberViewsOf } from '../plan/stored.ts';
import { asTexels } from '../plan/texels.ts';
import { DTYPES, encode, type Dtype } from '../tensor/dtype.ts';
import { elementCount } from '../tensor/shape.ts';
import { scatter, scatterInto, wordsOf } from '../tensor/strided.ts';
import type { TextureFormat } from '../tensor/texture.ts';
import { texelPoisonsOf } from './texels.ts';

/**
 * What an absent input holds in turn. The first is wrong if it is added in, and the second as a cap or a mask. Both are
 * harmless if they are multiplied by `has_NAME`.
 */
export const JUNK = [12345, 0];

export const poisonCount = (dtype: Dtype): number => DTYPES[dtype].poisons.length;

/** Bits, by round. */
export function poisonsOf({ dtype, texture }: Pick<PlanTensor, 'dtype' | 'texture'>): number[] {
  const texels = texelPoisonsOf({ texture });
  return texels ? [...wordsOf(dtype, encode(dtype, texels))] : DTYPES[dtype].poisons;
}

function poisonBits(dtype: Dtype, round: number, texture?: TextureFormat): number {
  const poisons = poisonsOf({ dtype, texture });
  return poisons[round % poisons.length]!;
}

/**
 * The padding between members is a gap like any other. It holds a float's poison, which spoils what reads it,
 * and another than the outputs', or an element that came from it would seem unwritten.
 */
function startingStructs(tensor: PlanTensor, inputs: ReadonlyMap<string, Uint8Array>, round: number): Uint8Array {
  const bytes = new Uint8Array(elementBytes(tensor));
  wordsOf(tensor.dtype, bytes).fill(poisonBits(tensor.dtype === 'F16' ? 'F16' : 'F32', round + 1));
  for (const { dtype, layout, start, input } of memberViewsOf(tensor)) {
    const junk = wordsOf(dtype, encode(dtype, [JUNK[round % JUNK.length]!]))[0]!;
    // Only a variant's own padding has no data.
    const held = start === 'input' ? (inputs.get(input!) ?? 0) : start === 'junk' ? junk : poisonBits(dtype, round);
    scatterInto(bytes, dtype, layout, held);
  }
  return bytes;
}

/** Contents are only read, so executions and variants share these for as long as any of them is alive. */
const shared = new LRUCache<string, WeakRef<Uint8Array>>({ max: 64 });

function poisoned(dtype: Dtype, count: number, bits: number): Uint8Array {
  const key = `${dtype} ${count} ${bits}`;
  const known = shared.get(key)?.deref();
  if (known) return known;
  const bytes = new Uint8Array(count * DTYPES[dtype].bytes);
  wordsOf(dtype, bytes).fill(bits);
  shared.set(key, new WeakRef(bytes));
  return bytes;
}

/** What a Plan's buffers start with, under the poison of this `round`. `inputs` are dense, and their gaps get poison. */
export function startingContents(plan: Plan, inputs: ReadonlyMap<string, Uint8Array>, round: number): Contents {
  return plan.buffers.map(({ tensor }) => {
    if (!tensor) return null;
    const { dtype, start, texture } = tensor;
    const count = elementCount(tensor.shape);
    if (tensor.structs && start !== 'zero') return startingStructs(tensor, inputs, round);
    if (start === 'input') return scatter(dtype, tensor.layout, inputs.get(tensor.input!)!, poisonBits(dtype, round));
    if (start === 'zero' && tensor.output === null) return null;
    if (start === 'junk')
      return encode(dtype, asTexels(tensor, new Float64Array(count).fill(JUNK[round % JUNK.length]!)));
    if (start === 'poison') return poisoned(dtype, count, poisonBits(dtype, round, texture));
    return new Uint8Array(count * DTYPES[dtype].bytes);
  });
}

/** Less the poison that no dispatch reads, which bears on nothing but what stays unwritten, and takes memory. */
export function withoutUnreadPoison(plan: Plan, contents: Contents): Contents {
  const isUnread = (index: number): boolean =>
    plan.buffers[index]!.tensor?.start === 'poison' && !usesOf(plan, index).read;
  return contents.map((bytes, index) => (isUnread(index) ? null : bytes));
}

/** Marks the elements that still hold their poison after every execution, if any may. `afters` is by round. */
export function stillPoisoned(dtype: Dtype, afters: Uint8Array[], texture?: TextureFormat): Uint8Array | null {
  if (!wordsOf(dtype, afters[0]!).includes(poisonBits(dtype, 0, texture))) return null;
  const marks = new Uint8Array(afters[0]!.length / DTYPES[dtype].bytes).fill(1);
  afters.forEach((after, round) => {
    const [words, poison] = [wordsOf(dtype, after), poisonBits(dtype, round, texture)];
    for (let i = 0; i < marks.length; i++) if (words[i] !== poison) marks[i] = 0;
  });
  return marks;
}
