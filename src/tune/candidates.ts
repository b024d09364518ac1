// The candidates for one workload, and what can be known of them without running any.
import { LRUCache } from 'lru-cache';
import { formatNumber } from '../base/count.ts';
import { isError } from '../base/diagnostic.ts';
import { attempt, need, type Outcome } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { Variant } from '../contract/kernel.ts';
import type { Heat } from '../engine/select.ts';
import type { Device } from '../gpu/device.ts';
import { checkLimits } from '../gpu/limits.ts';
import type { ChooseCall } from '../plan/calls.ts';
import { scratchBytesOf } from '../plan/plan.ts';
import { planVariant, type Planned } from '../plan/planner.ts';
import { skip, type Workload } from '../plan/workload.ts';
import type { Verified, Verifier } from '../verify/verifier.ts';
import type { Keys } from './cache.ts';
import { keyFor } from './entry.ts';
import { familiesOf, scopeOf, signatureOf } from './families.ts';
import type { Policy } from './policy.ts';
import { codeRevisions } from './revisions.ts';
import type { PlannedCandidate } from './safety.ts';
import { idOf, Space } from './space.ts';
import type { Choice } from './types.ts';

export interface Venue {
  project: Project;
  device: Device;
  /** Names the browser or the build of Dawn. */
  runtime: string;
  policy: Policy;
}

/** What was chosen for the kernels that candidates call, by `callKey`. */
export type CallChoices = ReadonlyMap<string, Choice>;

export function callKey(workload: Workload, pinned: string | null): string {
  return JSON.stringify([workload.kernel.name, pinned, signatureOf(workload)]);
}

export class Roster {
  readonly space: Space;
  private readonly plans = new LRUCache<string, Outcome<Planned>>({ max: 16 });

  constructor(
    readonly venue: Venue,
    readonly workload: Workload,
    readonly variants: Variant[],
    readonly calls: CallChoices = new Map(),
  ) {
    this.space = new Space(familiesOf(variants, workload));
  }

  get keys(): Required<Keys> {
    const revisions = codeRevisions(this.venue.project, this.workload.kernel.name);
    return {
      key: this.keyWith(({ name }) => revisions.get(name)!),
      formerKey: this.keyWith(({ revision }) => revision),
    };
  }

  private keyWith(revisionOf: (variant: Variant) => string): string {
    const { workload, variants, venue } = this;
    const { details, languageFeatures } = venue.device;
    const identity = {
      scope: scopeOf(variants),
      operation: workload.kernel.name,
      environment: [details, [...languageFeatures].sort(), venue.runtime],
      workload: signatureOf(workload),
      candidates: variants.map((variant) => ({ name: variant.name, revision: revisionOf(variant) })),
      calls: [...this.calls],
    };
    return keyFor(identity, venue.policy);
  }

  variantOf({ variant }: Choice): Variant {
    return this.variants.find(({ name }) => name === variant)!;
  }

  /** One that needs more scratch memory than the policy allows is skipped. */
  plan(choice: Choice): Outcome<Planned> {
    const id = idOf(choice);
    if (!this.plans.has(id))
      this.plans.set(
        id,
        attempt(() => this.planNow(choice)),
      );
    return this.plans.get(id)!;
  }

  /** Refuses one that cannot be planned. */
  candidate(choice: Choice): PlannedCandidate {
    const { venue, workload } = this;
    return { project: venue.project, workload, variant: this.variantOf(choice), planned: need(this.plan(choice)) };
  }

  /** With the choices that a Plan has made for its calls. */
  withCallsOf({ calls }: Planned): Roster {
    const choices = calls.map(({ workload, pinned, variant, config }): [string, Choice] => [
      callKey(workload, pinned ? variant : null),
      { variant, config },
    ]);
    return new Roster(this.venue, this.workload, this.variants, new Map(choices));
  }

  /** As a run of `heat` would: the variant that is the reference, in its usual form, is vouched for by nothing. */
  verifyIn(heat: Heat, verifier: Verifier, choice: Choice): Promise<Verified> {
    // The verifier knows the reference by the heat's own objects, which need not be the roster's.
    const variant = heat.variants.find(({ name }) => name === choice.variant)!;
    const [usual, planned] = [heat.usual?.(variant) ?? heat.plan(variant), this.plan(choice)];
    const same =
      planned.ok &&
      usual.ok &&
      this.calls.size === 0 &&
      idOf({ ...choice, config: usual.value.plan.config }) === idOf(choice);
    return same ? verifier.verifyUsual(variant) : verifier.verifyPlan(variant, planned);
  }

  /** Whether `run` would not skip it. */
  isEligible(planned: Outcome<Planned>): boolean {
    const checked = attempt(() => checkLimits(need(planned).plan, this.venue.device, Infinity));
    return checked.ok || checked.problems.some(isError);
  }

  private planNow(choice: Choice): Planned {
    const { project, policy } = this.venue;
    const variant = this.variantOf(choice);
    const choose: ChooseCall = (workload, pinned) => this.calls.get(callKey(workload, pinned));
    const planned = planVariant(project, this.workload, variant, choice.config, choose);
    const bytes = scratchBytesOf(planned.plan);
    if (bytes <= policy.maxScratchBytes) return planned;
    const limit = `the policy allows ${formatNumber(policy.maxScratchBytes)}`;
    return skip('not-eligible', `It needs ${formatNumber(bytes)} bytes of scratch memory; ${limit}.`, variant.span);
  }
}
