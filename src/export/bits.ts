import { elementBytes, type Plan, type PlanTensor } from '../plan/plan.ts';
import { denseLayout } from '../tensor/layout.ts';
import { startingContents } from '../verify/poison.ts';
import { roundUp } from '../wgsl/sema/types.ts';

/** As 32-bit words. The bytes of `rest` fill up the last. */
export function wordsFrom(bytes: Uint8Array, rest = 0): number[] {
  const words = new Uint32Array(roundUp(bytes.length, 4) / 4).fill(rest);
  new Uint8Array(words.buffer).set(bytes);
  return [...words];
}

/** A word of what Assay starts such a buffer with, so that an export is run as it was verified. */
export function startingWord(plan: Plan, like: PlanTensor, start: 'poison' | 'junk', round = 0): number {
  const tensor = { ...like, start, shape: [2], layout: denseLayout([2]) };
  const probe = { ...plan.buffers[0]!, bytes: elementBytes(tensor), tensor };
  return wordsFrom(startingContents({ ...plan, buffers: [probe] }, new Map(), round)[0]!)[0]!;
}
