import { POLICY, type Policy } from '../../tune/policy.ts';
import type { PolicyChanges } from '../session/page.ts';

/** A stored value that the policy has no place for, or does not allow, gives way to the default. */
export function policyOf(changes: PolicyChanges): Policy {
  const sound = Object.entries(POLICY.shape).map(([name, field]) => [name, field.safeParse(changes[name]).data]);
  return POLICY.parse(Object.fromEntries(sound));
}
