// The candidates for one problem, and what can be known of them without running any.
import { LRUCache } from 'lru-cache';
import { isError } from '../base/diagnostic.ts';
import { capture, unwrap, type Outcome } from '../base/outcome.ts';
import type { Variant } from '../contract/kernel.ts';
import type { Device } from '../gpu/device.ts';
import { checkLimits } from '../gpu/limits.ts';
import type { ChooseCall } from '../plan/calls.ts';
import type { Planned } from '../plan/planner.ts';
import type { Workload } from '../plan/workload.ts';
import type { Candidate, Choice } from '../verify/candidate.ts';
import type { Problem } from '../verify/problem.ts';
import type { CacheKeys } from './cache.ts';
import { keyFor } from './entry.ts';
import { decisionScope, familiesOf, signatureOf } from './families.ts';
import type { Policy } from './policy.ts';
import { codeRevisions } from './revisions.ts';
import { idOf, Space } from './space.ts';

export interface TuningContext {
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
  readonly workload: Workload;
  readonly variants: Variant[];
  /** Each holds its plans, so few are kept. */
  private readonly recent = new LRUCache<string, Candidate>({ max: 16 });

  /** Fails where the case is broken. */
  constructor(
    readonly context: TuningContext,
    readonly problem: Problem,
    readonly calls: CallChoices = new Map(),
  ) {
    this.workload = unwrap(problem.workload);
    this.variants = problem.variants;
    this.space = new Space(familiesOf(this.variants, this.workload));
  }

  get keys(): Required<CacheKeys> {
    const revisions = codeRevisions(this.problem.project, this.workload.kernel.name);
    return {
      key: this.keyWith(({ name }) => revisions.get(name)!),
      formerKey: this.keyWith(({ revision }) => revision),
    };
  }

  private keyWith(revisionOf: (variant: Variant) => string): string {
    const { workload, variants, context } = this;
    const { details, languageFeatures } = context.device;
    const identity = {
      scope: decisionScope(variants),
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

  candidateOf(choice: Choice): Candidate {
    const id = idOf(choice);
    const candidate = this.recent.get(id) ?? {
      variant: this.variantOf(choice),
      config: choice.config,
      chooseCalls: (): ChooseCall => (workload, pinned) => this.calls.get(callKey(workload, pinned)),
      maxScratchBytes: this.context.policy.maxScratchBytes,
    };
    this.recent.set(id, candidate);
    return candidate;
  }

  plan(choice: Choice): Outcome<Planned> {
    return this.problem.plan(this.candidateOf(choice));
  }

  /** The same for a problem with another context. */
  on(problem: Problem): Candidates {
    return new Candidates(this.context, problem, this.calls);
  }

  /** With the choices that a Plan has made for its calls. */
  withCallsOf({ calls }: Planned): Candidates {
    const choices = calls.map(({ workload, pinned, variant, config }): [string, Choice] => [
      callKey(workload, pinned ? variant : null),
      { variant, config },
    ]);
    return new Candidates(this.context, this.problem, new Map(choices));
  }

  /** Whether `run` would not skip it. */
  isEligible(planned: Outcome<Planned>): boolean {
    const checked = capture(() => checkLimits(unwrap(planned).plan, this.context.device, Infinity));
    return checked.ok || checked.diagnostics.some(isError);
  }
}
