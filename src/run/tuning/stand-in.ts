import type { Outcome } from '../../base/outcome.ts';
import type { Project } from '../../base/project.ts';
import type { Variant } from '../../contract/kernel.ts';
import type { Planned } from '../../plan/planner.ts';
import type { Heat } from '../select.ts';
import type { RunOptions } from '../types.ts';
import { Verifier, type Bench, type Verified } from '../verifier.ts';

export class PlanVerifier extends Verifier {
  private readonly plans: WeakMap<Variant, Outcome<Planned>>;

  constructor(bench: Bench, project: Project, heat: Heat, options: RunOptions) {
    const plans = new WeakMap<Variant, Outcome<Planned>>();
    super(bench, project, { ...heat, plan: (variant) => plans.get(variant) ?? heat.plan(variant) }, options);
    this.plans = plans;
  }

  /** Of a variant in another configuration than its first. Nothing of it is kept. */
  async verifyPlan(variant: Variant, planned: Outcome<Planned>): Promise<Verified> {
    const standIn = { ...variant };
    this.plans.set(standIn, planned);
    return this.verify(standIn).finally(() => this['reached'].delete(standIn));
  }
}
