import { create } from 'zustand';
import { STORED_POLICY } from './schema.ts';

export type PolicyChanges = Record<string, unknown>;

const KEY = 'assay.policy';

/** With storage blocked or damaged there are none, and changes last until the page is left. */
function stored(): PolicyChanges {
  try {
    return STORED_POLICY.parse(JSON.parse(localStorage.getItem(KEY) ?? '')).changed;
  } catch {
    return {};
  }
}

/** Not a whole `Policy`, whose schema the first paint does not wait for. */
export const usePolicyChanges = create<PolicyChanges>(stored);

export function setPolicyChanges(changed: PolicyChanges): void {
  usePolicyChanges.setState(changed, true);
  try {
    if (Object.keys(changed).length === 0) localStorage.removeItem(KEY);
    else localStorage.setItem(KEY, JSON.stringify({ version: 1, changed }));
  } catch {
    // As in `stored`.
  }
}
