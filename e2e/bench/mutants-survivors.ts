// Why a mutant that survives is still right. Model-labelled: read from the kernels, and not proved.
import type { Mutant } from './mutants-examples.ts';

/** For each reason, how the ids of its mutants start. */
const REASONS: Record<string, string[]> = {};

export function reasonFor({ id }: Mutant): string | undefined {
  return Object.keys(REASONS).find((reason) => REASONS[reason]!.some((start) => id.startsWith(start)));
}
