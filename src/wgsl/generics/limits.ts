// Where specialization is taken not to end.
import type { Span } from '../../base/diagnostic.ts';
import { fail } from '../../base/outcome.ts';

export const LIMITS = {
  /** Specializations, each asked for by the last. Below the depth to which calls may nest. */
  depth: 384,
  specializations: 20_000,
  rounds: 16_384,
  /** Terms and statements written out. More than an entry point may weigh. */
  nodes: 300_000,
  /** Characters in a type, which `Pair<E, E>` doubles at each level. */
  typeLength: 16_384,
};

export function endless(message: string, at: Span): never {
  return fail('specialization-limit', message, at);
}
