// The candidates for one workload, and what can be known of them without running any.
import { LRUCache } from 'lru-cache';
import { formatNumber } from '../base/count.ts';
import { isError } from '../base/diagnostic.ts';
import { capture, unwrap, type Outcome } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { Variant } from '../contract/kernel.ts';
import type { Problem } from '../engine/select.ts';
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

export interface TuningContext {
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

export class Candidates {
  readonly space: Space;
  private readonly plans = new LRUCache<string, Outcome<Planned>>({ max: 16 });

  constructor(
    readonly context: TuningContext,
    readonly workload: Workload,
    readonly variants: Variant[],
    readonly calls: CallChoices = new Map(),
  ) {
    this.space = new Space(familiesOf(variants, workload));
  }

  get keys(): Required<Keys> {
    const revisions = codeRevisions(this.context.project, this.workload.kernel.name);
    return {
      key: this.keyWith(({ name }) => revisions.get(name)!),
      formerKey: this.keyWith(({ revision }) => revision),
    };
  }

  private keyWith(revisionOf: (variant: Variant) => string): string {
    const { workload, variants, context } = this;
    const { details, languageFeatures } = context.device;
    const identity = {
      scope: scopeOf(variants),
      operation: workload.kernel.name,
      environment: [details, [...languageFeatures].sort(), context.runtime],
      workload: signatureOf(workload),
      candidates: variants.map((variant) => ({ name: variant.name, revision: revisionOf(variant) })),
      calls: [...this.calls],
    };
    return keyFor(identity, context.policy);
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
        capture(() => this.planNow(choice)),
      );
    return this.plans.get(id)!;
  }

  /** Refuses one that cannot be planned. */
  candidate(choice: Choice): PlannedCandidate {
    const { context, workload } = this;
    return { project: context.project, workload, variant: this.variantOf(choice), planned: unwrap(this.plan(choice)) };
  }

  /** With the choices that a Plan has made for its calls. */
  withCallsOf({ calls }: Planned): Candidates {
    const choices = calls.map(({ workload, pinned, variant, config }): [string, Choice] => [
      callKey(workload, pinned ? variant : null),
      { variant, config },
    ]);
    return new Candidates(this.context, this.workload, this.variants, new Map(choices));
  }

  /** As a run of `heat` would: the variant that is the reference, in its usual form, is vouched for by nothing. */
  verifyIn(problem: Problem, verifier: Verifier, choice: Choice): Promise<Verified> {
    // The verifier knows the reference by the heat's own objects, which need not be the roster's.
    const variant = problem.variants.find(({ name }) => name === choice.variant)!;
    const [usual, planned] = [problem.usual?.(variant) ?? problem.plan(variant), this.plan(choice)];
    const same =
      planned.ok &&
      usual.ok &&
      this.calls.size === 0 &&
      idOf({ ...choice, config: usual.value.plan.config }) === idOf(choice);
    return same ? verifier.verifyUsual(variant) : verifier.verifyPlan(variant, planned);
  }

  /** Whether `run` would not skip it. */
  isEligible(planned: Outcome<Planned>): boolean {
    const checked = capture(() => checkLimits(unwrap(planned).plan, this.context.device, Infinity));
    return checked.ok || checked.diagnostics.some(isError);
  }

  private planNow(choice: Choice): Planned {
    const { project, policy } = this.context;
    const variant = this.variantOf(choice);
    const choose: ChooseCall = (workload, pinned) => this.calls.get(callKey(workload, pinned));
    const planned = planVariant(project, this.workload, variant, choice.config, choose);
    const bytes = scratchBytesOf(planned.plan);
    if (bytes <= policy.maxScratchBytes) return planned;
    const limit = `the policy allows ${formatNumber(policy.maxScratchBytes)}`;
    return skip('not-eligible', `It needs ${formatNumber(bytes)} bytes of scratch memory; ${limit}.`, variant.span);
  }
}
