// How much an untrusted project may ask of this machine before somebody presses Run.
import { formatNumber } from '../base/count.ts';
import type { Project } from '../base/project.ts';
import { DEFAULT_LOOP_LIMIT } from '../plan/limits.ts';
import { workOf } from '../plan/plan.ts';
import { elementsOf } from '../plan/workload.ts';
import { extentOf } from '../tensor/layout.ts';
import type { Candidate } from '../verify/candidate.ts';
import type { Problem } from '../verify/problem.ts';
import { problemsOf, type Selection } from '../verify/select.ts';

/** The most of each thing that an untrusted project may ask for, and how a message names it. */
const CAPS = {
  iterations: [DEFAULT_LOOP_LIMIT, 'The project raises loop_limit to # iterations'],
  elements: [2 ** 23, 'The cases have at least # elements in all'],
  // Scratch, gaps and dense copies may come to as much again as the operands.
  stored: [2 ** 24, "A variant's buffers hold # elements"],
  variants: [24, 'The kernel has # variants'],
  shaders: [64, 'A case has at least # shaders to compile'],
  dispatches: [4096, "A case's steps make at least # launches"],
  inlinedSize: [50_000, "A case's shaders have an inlined size of at least #"],
  work: [2 ** 33, 'The threads of all cases do at least # operations'],
} as const;

type Demand = [cap: keyof typeof CAPS, amount: number];

function referenceOf(problem: Problem): Candidate[] {
  return problem.referenceVariant ? [problem.candidateOf(problem.referenceVariant, true)] : [];
}

/** What the problems ask for, as running totals. It plans only as far as it is read, since planning is work too. */
function* demandsOf(problems: Problem[], generated?: Candidate): Generator<Demand> {
  let elements = 0;
  let work = 0;
  for (const problem of problems) {
    const { kernel, variants, workload } = problem;
    yield ['iterations', kernel.loopLimit?.iterations ?? 0];
    if (!workload.ok) continue;
    yield ['elements', (elements += elementsOf(workload.value))];
    // The variant that serves as the reference runs even where it is not selected.
    const running = problem.referenceVariant ? kernel.variants : variants;
    yield ['variants', running.length];
    const steps = kernel.play?.stepsPerFrame ?? 1;
    const totals = { shaders: 0, dispatches: 0, inlinedSize: 0 };
    // A chosen variant's usual form runs too, as the reference or the baseline.
    const candidates = running.flatMap((variant) => [problem.candidateOf(variant), problem.candidateOf(variant, true)]);
    for (const candidate of new Set(generated ? [generated, ...referenceOf(problem)] : candidates)) {
      const planned = problem.plan(candidate);
      if (!planned.ok) continue;
      const { plan } = planned.value;
      yield ['iterations', plan.loopLimit];
      yield ['stored', plan.buffers.reduce((sum, { tensor }) => sum + (tensor ? extentOf(tensor.layout) : 0), 0)];
      yield ['shaders', (totals.shaders += plan.shaders.length)];
      yield ['dispatches', (totals.dispatches += steps * plan.dispatches.length)];
      for (const shader of plan.shaders) totals.inlinedSize += shader.inlinedSize;
      yield ['inlinedSize', totals.inlinedSize];
      for (const dispatch of plan.dispatches) work += steps * workOf(plan, dispatch);
      yield ['work', work];
    }
  }
}

function firstExcess(demands: Iterable<Demand>): string | undefined {
  for (const [cap, amount] of demands) {
    const [most, claim] = CAPS[cap];
    if (amount > most) return `${claim.replace('#', formatNumber(amount))}, over the limit of ${formatNumber(most)}.`;
  }
  return undefined;
}

/** Why these must wait for a click, if they must. */
export const reasonToWait = (problems: Problem[]): string | undefined => firstExcess(demandsOf(problems));

export function untrustedReason(project: Project, selection: Selection = {}): string | undefined {
  return reasonToWait(problemsOf(project, selection));
}

/** The same for a case that a check generates, since a launch that is small on the written cases can be vast on others. */
export function untrustedCaseReason(problem: Problem, candidate: Candidate): string | undefined {
  const excess = firstExcess(demandsOf([problem], candidate));
  return excess && `It is too large to run before the project is trusted. ${excess}`;
}
