// How much a stranger's project may ask of this machine before somebody presses Run.
import { formatNumber } from '../base/count.ts';
import type { Project } from '../base/project.ts';
import { DEFAULT_LOOP_LIMIT } from '../plan/limits.ts';
import { workOf } from '../plan/plan.ts';
import { elementsOf } from '../plan/workload.ts';
import { extentOf } from '../tensor/layout.ts';
import type { Problem } from '../verify/problem.ts';
import type { Selection } from '../verify/select.ts';
import { problemsOf } from '../verify/select.ts';

/** Over a case's variants: their number, shaders, dispatches and `weightOf`. Over all cases: elements and `workOf`. */
const CAPS = { elements: 2 ** 23, variants: 24, shaders: 64, dispatches: 4096, inlinedSize: 50_000, work: 2 ** 33 };

const raises = (iterations: number): string => `It raises loop_limit to ${formatNumber(iterations)} iterations.`;

function reasonFor(problem: Problem, all: { elements: number; work: number }): string | undefined {
  const { kernel, variants, workload } = problem;
  const iterations = kernel.loopLimit?.iterations ?? 0;
  if (iterations > DEFAULT_LOOP_LIMIT) return raises(iterations);
  if (!workload.ok) return undefined;
  const elements = elementsOf(workload.value);
  if (elements > CAPS.elements)
    return `This case has ${formatNumber(elements)} elements, over ${formatNumber(CAPS.elements)}.`;
  if ((all.elements += elements) > CAPS.elements)
    return `These cases have over ${formatNumber(CAPS.elements)} elements in all.`;
  // The variant that serves as the reference runs even where it is not selected.
  const running = kernel.reference?.kind === 'variant' ? kernel.variants : variants;
  if (running.length > CAPS.variants) return `It has ${running.length} variants, over ${CAPS.variants}.`;
  let [inlinedSize, shaders, dispatches] = [0, 0, 0];
  // A chosen variant's usual form runs too, as the reference or the baseline.
  const candidates = running.flatMap((variant) => [problem.candidateOf(variant), problem.candidateOf(variant, true)]);
  for (const planned of [...new Set(candidates)].map((candidate) => problem.plan(candidate))) {
    if (!planned.ok) continue;
    const { plan } = planned.value;
    if (plan.loopLimit > DEFAULT_LOOP_LIMIT) return raises(plan.loopLimit);
    // Scratch, gaps and dense copies may come to as much again as the operands.
    const stored = plan.buffers.reduce((sum, { tensor }) => sum + (tensor ? extentOf(tensor.layout) : 0), 0);
    if (stored > 2 * CAPS.elements)
      return `Its buffers hold ${formatNumber(stored)} elements, over ${formatNumber(2 * CAPS.elements)}.`;
    if ((shaders += plan.shaders.length) > CAPS.shaders) return `It has over ${CAPS.shaders} shaders to compile.`;
    if ((dispatches += plan.dispatches.length) > CAPS.dispatches)
      return `Its steps make over ${formatNumber(CAPS.dispatches)} launches.`;
    for (const shader of plan.shaders) inlinedSize += shader.inlinedSize;
    for (const dispatch of plan.dispatches) all.work += workOf(plan, dispatch);
    if (inlinedSize > CAPS.inlinedSize) return 'Its kernels are large, and may take long to compile.';
    if (all.work > CAPS.work) return 'It launches a great many threads.';
  }
  return undefined;
}

/** Why this must wait for a click, if it must. */
export function untrustedReason(project: Project, selection: Selection = {}): string | undefined {
  const all = { elements: 0, work: 0 };
  for (const problem of problemsOf(project, selection)) {
    const reason = reasonFor(problem, all);
    if (reason) return reason;
  }
  return undefined;
}
