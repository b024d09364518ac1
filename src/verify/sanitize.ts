// One execution of a Plan under the sanitizers.
import type { Device } from '../gpu/device.ts';
import type { Allowance } from '../gpu/execute.ts';
import type { Contents } from '../gpu/rig.ts';
import type { Plan } from '../plan/plan.ts';
import type { Sanitized } from './sanitized.ts';

/** `plan` comes from a Workload with `audit`. */
export const sanitize: (device: Device, plan: Plan, contents: Contents, allowance: Allowance) => Promise<Sanitized> =
  async () => {
    const reason = 'The sanitizers did not run.';
    const untested = { 'out-of-bounds': reason, race: reason };
    return { findings: [], untested, bytes: null, prints: { rows: [], dropped: 0 } };
  };
