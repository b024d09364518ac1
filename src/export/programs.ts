// The Programs of one module: each case's choice, and for one that needs an optional feature, the best that does not.
import { warning, type Diagnostic } from '../base/diagnostic.ts';
import { captureAsync, fail, unwrap } from '../base/outcome.ts';
import { listed } from '../base/suggest.ts';
import { bytesFor, type Operand, type Program } from '../runtime/choose.ts';
import type { Settled } from '../tune/session.ts';
import { idOf } from '../tune/space.ts';
import { sameChoices, type Choice } from '../verify/candidate.ts';
import type { Problem } from '../verify/problem.ts';
import { build, idOfBuilt, type BuildOptions, type Built } from './build.ts';
import { firstChoices, verifyAndSanitize, type Shipped } from './choose.ts';
import type { Needs } from './module.ts';
import { featuresOf, meetsConditions } from './shipment.ts';

export interface Member extends Built {
  /** The names of the cases that it is here for. */
  cases: string[];
  /** On one of them, no other Program does with fewer features. */
  required: boolean;
  /** On the first of them, it stands in for one that needs more features. */
  fallback: boolean;
}

/** Of the candidates that could do without a feature, how many are verified. */
const MOST_FALLBACKS = 8;

/** Those that a search has timed, the fastest first, and then those that a baseline is looked for among. */
async function* ranked({ decision, candidates }: Settled): AsyncGenerator<Choice> {
  const timed = decision.candidates.filter(({ status }) => ['measured', 'noisy', 'pruned'].includes(status));
  yield* timed.toSorted((a, b) => (a.ratio ?? Infinity) - (b.ratio ?? Infinity) || 0);
  const isKnown = (choice: Choice): boolean =>
    decision.candidates.some(({ id, status }) => id === idOf(choice) && status !== 'not-tried');
  for await (const choice of firstChoices(candidates)) if (!isKnown(choice)) yield choice;
}

const rolesOf = ({ shipment }: Built): string =>
  JSON.stringify(Object.entries(shipment.operands).map(([name, { role }]) => [name, role]));

function serves({ shipment: { program } }: Built, values: Map<string, number>): boolean {
  return (
    Object.keys(program.fixed).every((name) => Object.is(program.values[name], values.get(name))) &&
    meetsConditions(program, values)
  );
}

export class Programs {
  /** The first is the choice for the first case. */
  readonly members: Member[] = [];
  readonly warnings: Diagnostic[] = [];

  constructor(private readonly options: BuildOptions) {}

  /** `settled` has the candidates for a fallback. Without it there is none. */
  async add(problem: Problem, shipped: Shipped, settled: Settled | undefined): Promise<void> {
    let last = await this.admit(problem, shipped, false);
    for (let next; settled && (next = await this.fallback(problem, last, settled));) last = next;
    last.required = true;
  }

  get needs(): Needs {
    const programs = this.members.map(({ shipment }) => shipment.program);
    const required = programs.filter((_, i) => this.members[i]!.required);
    const featuresIn = (some: Program[]): GPUFeatureName[] => [...new Set(some.flatMap(({ features }) => features))];
    const requiredFeatures = featuresIn(required);
    const requiredLimits: Record<string, number> = {};
    for (const [name, amount] of required.flatMap(({ limits }) => Object.entries(limits)))
      requiredLimits[name] = Math.max(amount, requiredLimits[name] ?? 0);
    const optionalFeatures = featuresIn(programs).filter((name) => !requiredFeatures.includes(name));
    return { requiredFeatures, optionalFeatures, requiredLimits };
  }

  /** At the first case's values, and large enough for whichever Program a device comes to use. */
  get operands(): Record<string, Operand> {
    const shipments = this.members.map(({ shipment }) => shipment);
    const sizes = bytesFor(shipments.map(({ program }) => program));
    return Object.fromEntries(
      Object.entries(shipments[0]!.operands).map(([name, operand]) => {
        const writable = shipments.some(({ operands }) => operands[name]!.writable);
        const usage = shipments.reduce((all, { operands }) => all | operands[name]!.usage, 0);
        return [name, { ...operand, bytes: sizes[name]!, writable, usage }];
      }),
    );
  }

  /** A Program that is here already, and serves this case too, is not held twice. */
  private async admit(problem: Problem, shipped: Shipped, fallback: boolean): Promise<Member> {
    const { members } = this;
    const { variant } = shipped.candidate;
    const planned = unwrap(problem.plan(shipped.candidate));
    const { values } = planned.program;
    const known = members.find(
      (one) =>
        one.shipped.candidate.variant.name === variant.name && sameChoices(one.planned, planned) && serves(one, values),
    );
    if (known) {
      (known.shipment.program.alsoBestAt ??= []).push(Object.fromEntries(values));
      known.cases.push(problem.case.name);
      return known;
    }
    const built = await build(problem, shipped, this.options);
    if (members[0] && rolesOf(members[0]) !== rolesOf(built)) {
      const both = `\`${idOfBuilt(members[0])}\` and \`${idOfBuilt(built)}\``;
      fail('binding', `${both} take different buffers, so one module cannot hold both. Export one case.`, variant.span);
    }
    members.push({ ...built, cases: [problem.case.name], required: false, fallback });
    return members.at(-1)!;
  }

  /** The best right candidate that needs only some of the features of `better`. */
  private async fallback(problem: Problem, better: Member, settled: Settled): Promise<Member | undefined> {
    const { features } = better.shipment.program;
    if (features.length === 0) return undefined;
    let left = MOST_FALLBACKS;
    let failure: Diagnostic | undefined;
    for await (const choice of ranked(settled)) {
      if (!problem.variants.some(({ name }) => name === choice.variant)) continue;
      const candidate = settled.candidates.candidateOf(choice);
      const planned = problem.plan(candidate);
      const own = planned.ok ? featuresOf(planned.value.plan.shaders) : features;
      if (own.length >= features.length || own.some((name) => !features.includes(name))) continue;
      const { coverage, ...verified } = await verifyAndSanitize(problem, candidate);
      const member =
        coverage && (await captureAsync(() => this.admit(problem, { ...verified, coverage, passedOver: [] }, true)));
      if (member?.ok) return member.value;
      failure ??= (member?.diagnostics ?? verified.findings).at(-1);
      if (--left === 0) break;
    }
    if (failure) {
      const message = `The module requires ${listed(features)}, since no candidate that needs less could be exported. ${failure.message}`;
      this.warnings.push(warning('passed-over', message, failure));
    }
    return undefined;
  }
}
