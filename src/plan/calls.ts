// Which variant and tune values each `kernel` step runs.
import { isError } from '../base/diagnostic.ts';
import { capture, fail, failWith } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import { namesOf } from '../contract/expr.ts';
import type { Kernel, Variant } from '../contract/kernel.ts';
import { resolveProject } from '../contract/resolve.ts';
import type { CallStep } from '../contract/steps.ts';
import { argumentsOf, calleeWorkload, checkBind, type Arguments } from './callee.ts';
import { chooseConfig } from './config.ts';
import type { StepScope } from './frame.ts';
import { checkCount } from './limits.ts';
import type { Config } from './plan.ts';
import { skip, type Workload } from './workload.ts';

/** A kernel that a Plan calls. One that a step calls again and again on one workload is listed once. */
export interface Call {
  /** Usable by itself, with default data. */
  workload: Workload;
  variant: string;
  config: Config;
  /** The step names the variant. */
  pinned: boolean;
  /** 1 for a step of the planned variant itself. */
  depth: number;
}

/**
 * Chooses for a call, whose step names the variant `pinned` if any. Such a step keeps its variant, and a choice of
 * another one is ignored whole. What is left out is chosen as usual.
 */
export type ChooseCall = (
  workload: Workload,
  pinned: string | null,
) => { variant?: string; config?: Config } | undefined;

interface Chosen {
  call: Call;
  variant: Variant;
}

function firstEligible(step: CallStep, variants: Variant[], workload: Workload, set?: Config): [Variant, Config] {
  const reasons: string[] = [];
  for (const variant of variants) {
    const config = capture(() => chooseConfig(variant, workload, set));
    if (config.ok) return [variant, config.value];
    if (config.diagnostics.some(isError)) failWith(config.diagnostics);
    reasons.push(config.diagnostics[0]!.message);
  }
  const { name } = workload.kernel;
  const who =
    variants.length === 1 ? `\`${variants[0]!.name}\` of \`${name}\` cannot take` : `No variant of \`${name}\` takes`;
  return skip(
    'not-eligible',
    `${who} this call, with ${workload.case.name}. ${reasons[0]}`,
    (step.variant ?? step.kernel).span,
  );
}

/** All that the callee's Workload can depend on. Most iterations of a step make the same call. */
function keyOf({ bind }: CallStep, kernel: Kernel, { workload, scope }: StepScope): string {
  const named = [...bind.values()].flatMap(({ value }) => [value].flat().flatMap(namesOf));
  const own = [...kernel.params.map(({ name }) => name), ...(kernel.cases[0]?.dims.keys() ?? [])];
  const counts = [...named, ...own].includes('iteration');
  return String([workload.key.dtypes, ...[...scope].filter(([name]) => counts || name !== 'iteration')]);
}

export class Calls {
  readonly made: Call[] = [];
  private kernels?: Map<string, Kernel>;
  private readonly chosen = new Map<CallStep, Map<string, Chosen>>();

  constructor(
    private readonly project: Project,
    private readonly choose?: ChooseCall,
  ) {}

  resolve(step: CallStep, stepScope: StepScope, depth: number): Chosen & { args: Arguments } {
    this.kernels ??= new Map(resolveProject(this.project).kernels.map((one) => [one.name, one]));
    const { name, span } = step.kernel;
    const kernel = this.kernels.get(name) ?? fail('binding', `No kernel is called \`${name}\`.`, span);
    if (!this.chosen.has(step)) {
      checkBind(step, kernel);
      this.chosen.set(step, new Map());
    }
    const args = argumentsOf(step, kernel, stepScope);
    const known = this.chosen.get(step)!;
    const key = keyOf(step, kernel, stepScope);
    if (!known.has(key)) {
      checkCount('calls', this.made.length + 1, span);
      known.set(key, this.decide(step, calleeWorkload(step, kernel, args, stepScope), depth));
      this.made.push(known.get(key)!.call);
    }
    return { ...known.get(key)!, args };
  }

  private decide(step: CallStep, workload: Workload, depth: number): Chosen {
    const pinned = step.variant?.name ?? null;
    const choice = this.choose?.(workload, pinned);
    const name = pinned ?? choice?.variant;
    const variants = workload.kernel.variants.filter((one) => name === undefined || one.name === name);
    if (variants.length === 0) fail('binding', `\`${step.kernel.name}\` has no variant \`${name}\`.`, step.kernel.span);
    const set = (choice?.variant ?? name) === name ? choice?.config : undefined;
    const [variant, config] = firstEligible(step, variants, workload, set);
    // A callee's reference plays no part in a call.
    const diagnostics = variant.diagnostics.filter(({ code }) => code !== 'reference');
    if (diagnostics.length > 0) failWith(diagnostics);
    return { variant, call: { workload, variant: variant.name, config, pinned: pinned !== null, depth } };
  }
}
