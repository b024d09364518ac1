// A decision as a store keeps it. A store may be anyone's, so nothing in it is believed unread.
import { z } from 'zod';
import { digestData } from '../base/digest.ts';
import type { Policy } from './policy.ts';
import { ENDINGS, STATUSES } from './types.ts';

export const ENTRY_VERSION = 1;
/** The most candidates, changes of lead and bans that an entry holds, each. */
export const KEPT = 256;
export const LONGEST_REASON = 300;

const amount = z.number().nonnegative();
const choice = z.object({ variant: z.string(), config: z.record(z.string(), z.number()) });
const candidate = choice.extend({
  id: z.string(),
  status: z.enum(STATUSES),
  reason: z.string().max(LONGEST_REASON).nullable(),
  finding: z.null(),
  samples: amount,
  medianNs: amount.nullable(),
  lowNs: amount.nullable(),
  highNs: amount.nullable(),
  spread: amount.nullable(),
  ratio: amount.nullable(),
  atMs: amount.nullable(),
  flops: amount.nullable(),
  bytes: amount.nullable(),
});
const lead = z.object({ id: z.string(), atMs: amount, tried: amount, medianNs: amount });

export const ENTRY = z.object({
  version: z.literal(ENTRY_VERSION),
  key: z.string(),
  /** That of the search which decided. */
  budget: amount,
  /** Candidates' ids. If the winner's is among them, the entry only serves to keep them out of the next search. */
  banned: z.array(z.string()).max(KEPT),
  winner: choice,
  baseline: choice,
  speedup: amount,
  candidates: z.array(candidate).max(KEPT),
  search: z.object({
    strategy: z.string(),
    ended: z.enum(ENDINGS),
    tried: amount,
    seconds: amount,
    at: amount,
    leads: z.array(lead).max(KEPT),
  }),
});

export type Entry = z.output<typeof ENTRY>;

/** What must be the same for a decision to hold, beside the policy. */
export interface Identity {
  scope: string;
  operation: string;
  environment: unknown;
  workload: unknown;
  candidates: { name: string; revision: string }[];
  /** What was chosen for the kernels that the candidates call. */
  calls: unknown;
}

/** These say how the cache is used. The budget is in the entry, since it means nothing where there is no search. */
const NOT_IN_KEY = { mode: null, budget: null, cacheEntries: null, cacheDays: null };

export function keyFor(identity: Identity, policy: Policy): string {
  return digestData([ENTRY_VERSION, identity, { ...policy, ...NOT_IN_KEY }]);
}

/** For a decision of one set of data alone, on which the shared winner is wrong. */
export function keyOn(key: string, data: string): string {
  return digestData([key, data]);
}
