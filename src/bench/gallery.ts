// The gallery's kernels, and what is known of their cases before anything runs.
import { digestData } from '../base/digest.ts';
import { capture, unwrap } from '../base/outcome.ts';
import type { Project } from '../base/project.ts';
import type { Kernel } from '../contract/kernel.ts';
import { costOf } from '../plan/cost.ts';
import { inputRecipes } from '../plan/data.ts';
import { elementsOf } from '../plan/workload.ts';
import { familiesOf } from '../tune/families.ts';
import type { Problem } from '../verify/problem.ts';
import { problemOf } from '../verify/select.ts';
import type { Best } from './report.ts';

/** Projects by the names of their folders. */
export type Gallery = ReadonlyMap<string, Project>;

/** From the smallest. */
const CASES = ['small', 'bench', 'large'];

/** One case of a kernel, under the dtypes that every adapter runs. */
export interface Size extends Pick<Best, 'case' | 'dims' | 'problem' | 'flops' | 'bytes'> {
  dtypes: string[];
  /** Of all operands. */
  elements: number;
  /** Those that serve it, in the contract's order. */
  variants: string[];
}

/** An example is in the gallery if it has a case named `bench`. */
export function benchedKernel(project: Project): Kernel | undefined {
  return problemOf(project, { case: 'bench' })?.kernel;
}

/** A variant that moves more bytes than it must has no better a share of the roofline for that. */
function leastCost(problem: Problem, unit: 'flops' | 'bytes'): number {
  const amounts = problem.variants.flatMap((variant) => {
    const cost = capture(() => costOf(variant, unwrap(problem.workload), {}));
    return (cost.ok ? cost.value[unit] : null) ?? [];
  });
  return amounts.length > 0 ? Math.min(...amounts) : 0;
}

function sizeOf(problem: Problem): Size {
  const { project, kernel, key, variants } = problem;
  const { name, dims, params } = problem.case;
  const workload = unwrap(problem.workload);
  const data = [...inputRecipes(workload, project).values()].map((recipe) => recipe.key);
  return {
    case: name,
    dims: Object.fromEntries(dims),
    problem: digestData([kernel.name, [...dims].sort(), [...params].sort(), key.dtypes, data]).slice(0, 8),
    flops: leastCost(problem, 'flops'),
    bytes: leastCost(problem, 'bytes'),
    dtypes: key.dtypes,
    elements: elementsOf(workload),
    variants: [...new Set(familiesOf(variants, workload).map((family) => family.name))],
  };
}

/** The variants whose threads share workgroup memory. That pays on a GPU, and on a CPU its barriers cost more. */
export function cooperatingIn(project: Project, kernel: Kernel, { case: name, dtypes }: Size): Set<string> {
  const problem = problemOf(project, { kernel: kernel.name, case: name, dtypes })!;
  const cooperating = problem.variants.filter((variant) => {
    const planned = problem.plan(variant);
    return planned.ok && planned.value.plan.shaders.some(({ workgroupBytes }) => workgroupBytes > 0);
  });
  return new Set(cooperating.map((variant) => variant.name));
}

/** From the smallest, up to the case named `largest` if there is one. */
export function sizesOf(project: Project, kernel: Kernel, largest: string | undefined): Size[] {
  const names = CASES.slice(0, CASES.indexOf(largest ?? '') + 1 || undefined);
  return names.flatMap((name) => {
    const problem = problemOf(project, { kernel: kernel.name, case: name });
    return problem?.workload.ok ? sizeOf(problem) : [];
  });
}
